import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { McpServer as Server } from '@modelcontextprotocol/server';
import { isRecord, parseJson } from '../agent/coerce.ts';
import type { Turn } from '../agent/contract.ts';
import { ACTION_ANNOTATIONS, QUERY_ANNOTATIONS, toMcpResult, toMcpTool } from './mcp-format.ts';
import { getPortableTools, listActions, type ToolLists } from './models/tools.ts';
import { callTool, setLimits, type ToolHost, type TurnLimits } from './models/turn.ts';
import { importWithPeers, readManifest } from './peers.ts';

const { McpServer } = await importWithPeers(import('@modelcontextprotocol/server'));

export interface McpBridgeOptions {
  /** Answers queries while no turn is open. */
  stored?: () => Promise<Pick<Turn, 'query' | 'queryTools'> | undefined>;
  limits?: Partial<TurnLimits>;
  /**
   * For a client that runs the whole loop: an action returns the next turn, also as structured content,
   * and `take_action` is listed. Leave it off for a host that runs inside the agent, where the next turn
   * cannot start until it returns.
   */
  interactive?: boolean;
}

const MEMORY_INSTRUCTIONS =
  'This server lets you play a game, and read what was learned in earlier episodes. ';
const INTERACTIVE_INSTRUCTIONS =
  "Call observe to start. Then call one action tool per reply, with a short reason and the turn_id that you were shown: each returns its result and the next situation. Prefer the Options listed, or a plan of them: they run until done and avoid known hazards. A remembered place's percentage is the chance that it is there. Query tools cost no game time. Only memory and your notes carry over to the next episode.";
const TURN_INSTRUCTIONS =
  'To play: call observe, call any query tools, call exactly one action tool with a short reason, and repeat.';

/**
 * A client may run a reply's calls one after another. A second action would then apply to a turn that the
 * model has not read, and only this parameter shows it. A script may omit it.
 */
const TURN_ID = 'turn_id';

const OBSERVE_TOOL = {
  name: 'observe',
  description: 'Waits for your turn and returns the situation.',
  inputSchema: { type: 'object' as const, properties: {} },
  annotations: QUERY_ANNOTATIONS,
};

/** For clients that list tools once, possibly before the game has declared its actions. */
const GENERIC_TOOL = {
  name: 'take_action',
  description: 'Calls a tool that observe has described and that is not in your tool list.',
  inputSchema: {
    type: 'object' as const,
    properties: {
      tool: { type: 'string' },
      params: { type: 'object', additionalProperties: true },
      reason: { type: 'string' },
      [TURN_ID]: { type: 'string' },
    },
    required: ['tool', TURN_ID],
  },
  annotations: ACTION_ANNOTATIONS,
};

/** The listed name of a game's or user's own tool named "observe". */
const RENAMED_OBSERVE = 'game_observe';
const OBSERVE_FIRST = 'Call observe first: each action needs a turn that you have seen.';
/** Clients commonly time out a call after a minute. */
const CALL_TIMEOUT_MS = 45_000;
/** How long the first tool list waits for a game that is starting. Clients time out their start-up. */
const LIST_TIMEOUT_MS = 2000;
const MAX_MESSAGES = 10;
const MAX_STRUCTURED_OBJECTS = 20;

type ToolResult = ReturnType<typeof toMcpResult> & { structuredContent?: Record<string, unknown> };

interface OpenTurn {
  turn: Turn;
  id: string;
  isObserved: boolean;
  finish(): void;
}

/** Passes turns to an MCP client: give `agent` to the arena, and connect `createServer()` to a transport. */
export class McpBridge {
  readonly #openTurns = new Map<string, OpenTurn>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  #messages: string[] = [];
  #tools: ToolLists | undefined;
  #idleReason: string | undefined;
  #lastPlayed: OpenTurn | undefined;

  constructor(private readonly options: McpBridgeOptions = {}) {}

  /** Settles when the client has acted, or the turn is abandoned. */
  readonly agent = (turn: Turn): Promise<void> =>
    new Promise((finish) => {
      if (this.options.limits) setLimits(turn, this.options.limits);
      turn.signal.addEventListener('abort', () => finish());
      // Deleting first moves the agent to the back of the queue.
      this.#openTurns.delete(turn.agentId);
      this.#openTurns.set(turn.agentId, {
        turn,
        id: `t${randomBytes(3).toString('hex')}`,
        isObserved: false,
        finish,
      });
      const hasNewTools = turn.actionTools !== this.#tools?.actionTools;
      this.#tools = turn;
      if (hasNewTools) this.#events.emit('tools');
      this.#events.emit('change');
    });

  /** Reports the end of an episode. Results include `text` until the next action. */
  announce(text: string): void {
    this.#messages = [...this.#messages, text].slice(-MAX_MESSAGES);
    this.#events.emit('change');
  }

  /** Sets why no turn is expected. With no argument, calls wait for turns again. */
  setIdle(reason?: string): void {
    this.#idleReason = reason;
    this.#events.emit('change');
  }

  createServer(): Server {
    const { interactive } = this.options;
    const { name, version } = readManifest();
    const instructions = MEMORY_INSTRUCTIONS + (interactive ? INTERACTIVE_INSTRUCTIONS : TURN_INSTRUCTIONS);
    const mcp = new McpServer({ name, version }, { instructions });
    const { server } = mcp;
    /** The tools that this client has been told of. */
    const knownNames = new Set<string>();
    // Not `registerTool`: the tools change with the game, and the turn coerces and validates their input.
    server.registerCapabilities({ tools: { listChanged: true } });
    server.setRequestHandler('tools/list', async (_, { mcpReq }) => {
      if (!this.#tools) await this.#waitForTurn(mcpReq.signal, LIST_TIMEOUT_MS);
      const tools = listTools(this.#tools ?? (await this.#loadStoredMemory()), interactive);
      for (const tool of tools) knownNames.add(tool.name);
      return { tools: [OBSERVE_TOOL, ...(this.#hasGenericTool() ? [GENERIC_TOOL] : []), ...tools] };
    });
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
      const isGeneric = params.name === GENERIC_TOOL.name && this.#hasGenericTool();
      const [toolName, input] = isGeneric
        ? unwrapGenericCall(params.arguments)
        : [params.name, params.arguments];
      if (toolName === OBSERVE_TOOL.name)
        return this.#observe(await this.#waitForTurn(signal), signal, knownNames);
      return this.#call(
        toolName === RENAMED_OBSERVE ? OBSERVE_TOOL.name : toolName,
        input,
        signal,
        knownNames,
      );
    });
    // Rejects if the client has disconnected or not yet initialized, and then needs no notification.
    const notify = () => void server.sendToolListChanged().catch(() => {});
    this.#events.on('tools', notify);
    server.onclose = () => this.#events.off('tools', notify);
    return mcp;
  }

  /** A game's or user's own tool of the same name takes precedence. */
  #hasGenericTool(): boolean {
    return (
      Boolean(this.options.interactive) &&
      !listTools(this.#tools).some(({ name }) => name === GENERIC_TOOL.name)
    );
  }

  #observe(open: OpenTurn | undefined, signal: AbortSignal, knownNames: Set<string>): ToolResult {
    signal.throwIfAborted();
    const messages = this.#messages;
    if (!open) {
      const text = [...messages, this.#describeNoTurn()].join('\n');
      return { ...toMcpResult(text), structuredContent: { text, messages } };
    }
    open.isObserved = true;
    const { agentId, episode, trigger, context, observation } = open.turn;
    const lines = [...messages, `Agent ${agentId}, episode ${episode}.`, context];
    if (this.options.interactive) lines.push(`${TURN_ID}: ${open.id}`);
    const unlisted = this.#hasGenericTool()
      ? listTools(open.turn).filter(({ name }) => !knownNames.has(name))
      : [];
    if (unlisted.length > 0)
      lines.push(`Call these tools through ${GENERIC_TOOL.name}, unless they are in your tool list:`);
    for (const { name, description, inputSchema } of unlisted) {
      lines.push(JSON.stringify({ tool: name, description, params: inputSchema }));
      knownNames.add(name);
    }
    const text = lines.join('\n');
    if (!this.options.interactive) return toMcpResult(text);
    const visible = observation.visible
      .filter(({ kind }) => kind !== 'obstacle')
      .slice(0, MAX_STRUCTURED_OBJECTS);
    // Includes the text, because some clients show a model only the structured content.
    const structuredContent = {
      text,
      messages,
      agent_id: agentId,
      episode,
      trigger,
      [TURN_ID]: open.id,
      result: observation.last_result,
      observation: { ...observation, visible },
    };
    return { ...toMcpResult(text), structuredContent };
  }

  async #call(
    name: string,
    input: unknown,
    signal: AbortSignal,
    knownNames: Set<string>,
  ): Promise<ToolResult> {
    const isAction = this.#tools && listActions(this.#tools).some((tool) => tool.name === name);
    if (this.#tools?.queryTools.some((tool) => tool.name === name && tool.isWrite)) {
      const host = await this.#findWriteHost();
      if (host) return toMcpResult(await callTool(host, name, input), host);
    }
    if (isAction && isRecord(input) && !hasOwnTurnId(this.#tools!, name)) {
      const { [TURN_ID]: turnId, ...params } = input;
      input = params;
      if (this.#lastPlayed && turnId === this.#lastPlayed.id)
        return toMcpResult(
          `Error: ${name} was not run, because turn ${turnId} has had its action. Read that action's result, or call observe. For several actions, use one plan.`,
        );
    }
    const open = isAction ? this.#getOpenTurn() : await this.#waitForTurn(signal);
    // An action never applies to a turn that has not been sent to the client.
    if (open && !open.isObserved && listActions(open.turn).some((tool) => tool.name === name))
      return toMcpResult(`Error: ${OBSERVE_FIRST}`);
    if (isAction && !open) return toMcpResult(`Error: ${this.#idleReason ?? OBSERVE_FIRST}`);
    const host = open?.turn ?? (await this.#loadStoredMemory());
    if (!host) return toMcpResult(`Error: ${this.#describeNoTurn()}`);
    const text = await callTool(host, name, input);
    if (!open?.turn.action || text.startsWith('Error: ') || !isAction) return toMcpResult(text, host);
    this.#messages = [];
    this.#lastPlayed = open;
    open.finish();
    if (!this.options.interactive) return toMcpResult(text);
    // At the end of an episode, the next one is not shown until the client asks for it.
    const hasEnded = () => this.#messages.length > 0;
    const next = await this.#waitForTurn(signal, CALL_TIMEOUT_MS, hasEnded);
    return this.#observe(hasEnded() ? undefined : next, signal, knownNames);
  }

  /** A write after the action belongs to the turn or the episode just played, and not to an unseen one. */
  async #findWriteHost(): Promise<ToolHost | undefined> {
    const open = this.#getOpenTurn();
    if (open?.isObserved) return open.turn;
    const played = this.#lastPlayed?.turn;
    if (played && !played.isClosed) return played;
    return this.#messages.length > 0 ? this.#loadStoredMemory() : undefined;
  }

  #getOpenTurn(): OpenTurn | undefined {
    for (const [agentId, open] of this.#openTurns) {
      if (!open.turn.action && !open.turn.signal.aborted) return open;
      this.#openTurns.delete(agentId);
    }
    return undefined;
  }

  async #waitForTurn(
    callSignal: AbortSignal,
    timeoutMs = CALL_TIMEOUT_MS,
    shouldStop = () => false,
  ): Promise<OpenTurn | undefined> {
    const open = this.#getOpenTurn();
    if (open) return open;
    const timeout = new AbortController();
    using _timer = setTimeout(() => timeout.abort(), timeoutMs);
    const signal = AbortSignal.any([callSignal, timeout.signal]);
    while (!this.#getOpenTurn() && !this.#idleReason && !signal.aborted && !shouldStop()) {
      await once(this.#events, 'change', { signal }).catch(() => {});
    }
    return this.#getOpenTurn();
  }

  #describeNoTurn(): string {
    return this.#idleReason ?? 'Call observe to wait for the next turn or episode.';
  }

  async #loadStoredMemory(): Promise<ToolHost | undefined> {
    const memory = await this.options.stored?.();
    if (!memory) return undefined;
    // With no action tools, `act` is never called.
    const host = {
      queryTools: memory.queryTools,
      query: memory.query,
      actionTools: [],
      skillTools: [],
      act() {},
      report() {},
    };
    setLimits(host, this.options.limits ?? {});
    return host;
  }
}

function hasOwnTurnId(lists: ToolLists, name: string): boolean {
  return listActions(lists).some((tool) => tool.name === name && TURN_ID in tool.schema.shape);
}

function listTools(lists: ToolLists | undefined, requiresTurnId = false) {
  return (lists ? getPortableTools(lists) : []).map((tool) => {
    const name = tool.name === OBSERVE_TOOL.name ? RENAMED_OBSERVE : tool.name;
    if (!requiresTurnId || tool.kind !== 'action' || hasOwnTurnId(lists!, tool.name))
      return toMcpTool({ ...tool, name });
    const { properties, required = [] } = tool.parameters;
    const parameters = {
      ...tool.parameters,
      properties: { ...properties, [TURN_ID]: { type: 'string' as const } },
      required: [...required, TURN_ID],
    };
    return toMcpTool({ ...tool, name, parameters });
  });
}

function unwrapGenericCall({ tool, params, ...rest }: Record<string, unknown> = {}): [
  name: string,
  input: unknown,
] {
  const input = (typeof params === 'string' ? (parseJson(params) ?? params) : params) || {};
  return [String(tool), isRecord(input) ? { ...rest, ...input } : input];
}
