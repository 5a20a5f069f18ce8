import type { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import type { TextModel } from '../adapters/models/api.ts';
import { AgentTurn, type TurnConfig } from '../agent/turn.ts';
import type { QueryTool, ToolSpec } from '../agent/contract.ts';
import { DecisionHistory } from '../agent/context/history.ts';
import type { ContextSources } from '../agent/context/render.ts';
import { createActionFilter, createQueryRunner, mergeQueryTools } from '../agent/tool-registry.ts';
import { runHooks, type HookMemory } from './hooks.ts';
import type { EpisodeHandler, PlanReply } from '../bridge/session/contracts.ts';
import { EpisodeDigest } from '../memory/digest/digest.ts';
import { summarize } from '../memory/episodic/summary.ts';
import { reflectOnEpisode } from '../memory/reflection.ts';
import { LogWriter } from '../memory/log/writer.ts';
import { getLogPath } from '../memory/log/files.ts';
import type { Marker } from '../protocol/messages.ts';
import type { Decision, PlayRecord, StartRecord, Trigger } from '../protocol/records.ts';
import { createSecretRedactor } from '../common/secrets.ts';
import type { AgentMemory } from '../memory/agent-memory.ts';
import { getSpatialQueries } from '../memory/spatial/store.ts';
import { AgentMemoryView } from '../memory/view.ts';
import { PlanRunner } from '../skills/plans/runner.ts';
import { DEFAULT_DEADLINE_MS, HOOK_TIMEOUT_MS, type ArenaEvents, type ArenaOptions } from './options.ts';
import { getEmptyMemory } from './stored-memory.ts';

export interface EpisodeContext {
  options: ArenaOptions;
  events: EventEmitter<ArenaEvents>;
  /** What the agent may read, and where its episodes go: the same, unless nothing is stored. */
  memory: AgentMemory | undefined;
  store: AgentMemory | undefined;
  /** The memories that the agent's team shares with it. */
  getTeammates: () => AgentMemory[];
  actions: ToolSpec[];
  /** The query tools that the game answers. */
  gameQueries: QueryTool[];
}

const MAX_MARKERS = 200;

/** Joins one episode's records to its log, its memory and its agent. */
export class EpisodeRunner implements EpisodeHandler {
  readonly #digest: EpisodeDigest;
  readonly #view: AgentMemoryView;
  readonly #plans: PlanRunner;
  #turnConfig: TurnConfig;
  readonly #filterActions: ReturnType<typeof createActionFilter>;
  readonly #source: { agentId: string; episode: number };
  readonly #logPath: string | undefined;
  readonly #log: LogWriter | undefined;
  readonly #redactSecrets = createSecretRedactor();
  #turn: AgentTurn | undefined;
  /** Kept only once the agent has read its context. */
  #history: DecisionHistory | undefined;

  constructor(
    private readonly context: EpisodeContext,
    start: StartRecord,
  ) {
    const { options, events, memory, store, actions } = context;
    this.#source = { agentId: start.agent_id, episode: start.episode };
    this.#digest = new EpisodeDigest(start);
    this.#view = new AgentMemoryView(memory ?? getEmptyMemory(), {
      digest: this.#digest,
      mode: options.recall,
      teammates: context.getTeammates(),
    });
    const builtIn = this.#view
      .createTools()
      .concat(context.gameQueries)
      .filter((tool) => !actions.some(({ name }) => name === tool.name));
    const queries = mergeQueryTools(builtIn, options.queryTools?.map(withJsonResult));
    const names = [...queries, ...actions].map(({ name }) => name);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated) throw new Error(`Two tools are named "${repeated}". Rename the action or the query tool.`);
    this.#plans = new PlanRunner(this.#view, { actions, queries }, (record) => this.record(record));
    this.#filterActions = createActionFilter(actions);
    this.#turnConfig = {
      ...this.#source,
      deadlineMs: options.deadlineMs ?? DEFAULT_DEADLINE_MS,
      queries,
      actions,
      skills: this.#plans,
      getContextSources: () => this.#getContextSources(),
    };
    if (store) {
      this.#logPath = getLogPath(store.directory, start.episode);
      this.#log = new LogWriter(this.#logPath, ({ message }) => events.emit('fault', message));
      this.#log.append(start);
    }
    events.emit('record', start, this.#source);
  }

  record(record: PlayRecord): void {
    if (record.type === 'end' && this.#turn) {
      const { model_calls, input_tokens: input, output_tokens: output } = this.#turn.usage;
      if (model_calls > 0) record.open_turn_usage = { model_calls, tokens: { input, output } };
    }
    this.#log?.append(record);
    this.#digest.apply(record);
    this.#plans.apply(record);
    this.#history?.apply(record);
    if (record.type === 'sense' && record.unavailable_actions)
      this.#turnConfig = { ...this.#turnConfig, actions: this.#filterActions(record.unavailable_actions) };
    if (record.type === 'end') this.#turn?.abandon('the episode ended');
    this.context.events.emit('record', record, this.#source);
  }

  decide(trigger: Trigger): Decision | Promise<Decision> {
    const turn = new AgentTurn(this.#turnConfig, this.#digest.observer.observe(), trigger);
    const decision = turn.play(this.context.options.agent);
    // If a finished turn were kept, V8 would take every observation for long-lived, and collect it slowly.
    if (!(decision instanceof Promise)) return this.#addSourceEpisodes(this.#redactDecision(decision));
    this.#turn = turn;
    return decision.then((made) => {
      this.#turn = undefined;
      return this.#addSourceEpisodes(this.#redactDecision(made));
    });
  }

  startPlan(decision: Decision): PlanReply {
    return this.#plans.start(decision);
  }

  advancePlan(trigger: Trigger): PlanReply | undefined {
    return this.#plans.advance(trigger);
  }

  getMarkers(): Marker[] {
    return getSpatialQueries(this.#view)
      .getIndex()
      .all.filter(({ kind }) => kind !== 'obstacle')
      .take(MAX_MARKERS)
      .toArray()
      .map(({ type, kind, position, radius, confidence }) => ({ type, kind, position, radius, confidence }));
  }

  async finish(): Promise<void> {
    const { options, events, store } = this.context;
    if (options.reflectWith) await this.#reflect(options.reflectWith);
    await this.#log?.close();
    store?.assertLockHeld();
    if (
      options.discardEmptyEpisodes &&
      this.#digest.end?.cause === 'interrupted' &&
      this.#digest.totals.decisions === 0
    ) {
      if (store) store.lastEpisode--;
      return this.#logPath === undefined ? undefined : rm(this.#logPath);
    }
    const finished = {
      agentId: this.#source.agentId,
      summary: summarize(this.#digest),
      logPath: this.#logPath,
    };
    const failures = (await store?.storeEpisode(this.#digest)) ?? [];
    failures.push(
      ...(await runHooks(options.hooks ?? [], finished, HOOK_TIMEOUT_MS, this.#openHookMemory())),
    );
    for (const failure of failures) events.emit('hookFailed', failure, finished);
    events.emit('episode', finished);
  }

  async #reflect(write: TextModel): Promise<void> {
    if (!this.#logPath || this.#digest.end!.cause === 'interrupted') return;
    const reflection = await reflectOnEpisode(
      this.#view,
      (prompt) => write(prompt, AbortSignal.timeout(HOOK_TIMEOUT_MS)),
      (message) => this.context.events.emit('warning', message),
    );
    if (!reflection) return;
    const end = { ...this.#digest.end!, summary: { reflection } };
    this.#log!.append(end);
    this.#digest.apply(end);
  }

  #getContextSources(): ContextSources {
    const { contextTokens: tokenBudget } = this.context.options;
    const { sightings } = this.#digest.objects;
    return {
      tokenBudget,
      briefing: this.#view.buildBriefing(tokenBudget),
      decisions: (this.#history ??= new DecisionHistory(this.#digest.observer)).decisions,
      isNewSince: ({ name }, tick) => (sightings.get(name)?.tick ?? tick) > tick,
    };
  }

  /** The query tools on memory as it is after this episode. */
  #openHookMemory(): HookMemory {
    const { memory, options } = this.context;
    const { agentId } = this.#source;
    const query: HookMemory['query'] = (name, input) => {
      const view = new AgentMemoryView(memory ?? getEmptyMemory(), {
        mode: options.recall,
        noteAuthor: 'hook',
      });
      const runner = createQueryRunner(agentId, mergeQueryTools(view.createTools(), options.queryTools));
      return runner.query(name, input).then((result) => structuredClone(result));
    };
    return { agentId, query };
  }

  #redactDecision(decision: Decision): Decision {
    const redact = this.#redactSecrets;
    if (decision.action?.reason) decision.action.reason = redact(decision.action.reason);
    if (typeof decision.trace === 'string') decision.trace = redact(decision.trace);
    if (typeof decision.fallback === 'string') decision.fallback = redact(decision.fallback);
    decision.mistakes &&= decision.mistakes.map((mistake: unknown) => redact(String(mistake)));
    return decision;
  }

  /** Notes which earlier episodes the action rests on, if the agent read its memory at all. */
  #addSourceEpisodes(decision: Decision): Decision {
    if (!decision.action || (decision.context === undefined && decision.queries.length === 0))
      return decision;
    const episodes = new Set(getSpatialQueries(this.#view).findSourceEpisodes(decision.action));
    return episodes.size > 0 ? { ...decision, drew_on: [...episodes] } : decision;
  }
}

/** A user's result goes to a model and into the log, so it is made plain data at once. */
function withJsonResult(tool: QueryTool): QueryTool {
  const redact = createSecretRedactor();
  return {
    ...tool,
    run: async (...args) =>
      JSON.parse(JSON.stringify((await tool.run(...args)) ?? null), (_, value: unknown) =>
        typeof value === 'string' ? redact(value) : value,
      ) as unknown,
  };
}
