import { isDeepStrictEqual } from 'node:util';
import { Packr } from 'msgpackr';
import type { WebSocket } from 'ws';
import { describeIssues, hasCode, getErrorMessage, ABORT_EARLY } from '../../common/errors.ts';
import { MAX_UNREAD_BYTES, LimitExceededError, assertNestingDepth } from '../../protocol/limits.ts';
import {
  CloseCode,
  gameMessageSchema,
  MAX_MESSAGE_BYTES,
  PROTOCOL_VERSION,
  ProtocolError,
  versionSchema,
  type BridgeMessage,
  type GameMessage,
} from '../../protocol/messages.ts';
import { decodeTicks, encodeReplies, type Reply, type Tick } from '../../protocol/packed.ts';
import type { ActionSpec } from '../../protocol/world.ts';
import type { SessionHost } from '../session/contracts.ts';
import { Scene } from './scene.ts';
import { AgentSession } from '../session/agent-session.ts';
import { SocketAgent, type AgentNote, type GameChannel } from './socket-agent.ts';
import { ScreenshotRequests } from './screenshot-requests.ts';
import { AdaptiveBusyPoll } from './busy-poll.ts';

const HEARTBEAT_MS = 1000;
/** Long, because a game may connect and then block in its first frame while loading. */
const HELLO_TIMEOUT_MS = 60_000;
const MAX_CLOSE_REASON_BYTES = 123;
const NO_NOTES: AgentNote[] = [];
const FINISHED_REASON = 'all episodes are played';

// By default msgpackr writes `undefined` as an extension of its own, which no game could read.
const codec = new Packr({
  useRecords: false,
  structuredClone: false,
  int64AsType: 'number',
  variableMapSize: true,
  skipValues: [undefined],
  encodeUndefinedAsNil: true,
});

/** One game on one WebSocket. */
export class Connection implements GameChannel {
  hasDisplay = false;
  readonly #closed = Promise.withResolvers<void>();
  /** Resolves once the socket is closed and every episode on it is stored. */
  readonly closed = this.#closed.promise;
  #isOpen = true;
  #game: string | undefined;
  #protocol = PROTOCOL_VERSION;
  #lastLeftSession: AgentSession | undefined;
  /** Those of the latest agent to join. An equal list is replaced by it, so that caches by identity hit. */
  #latestActions: ActionSpec[] = [];
  #replies: Reply[] = [];
  #isInTick = false;
  readonly #agents = new Map<number, SocketAgent>();
  readonly #pendingLeaves = new Set<Promise<void>>();
  readonly #scene = new Scene();
  readonly #busyPoll = new AdaptiveBusyPoll();
  readonly #screenshots = new ScreenshotRequests((message) => this.send(message));
  #timer: NodeJS.Timeout;

  constructor(
    private readonly socket: WebSocket,
    private readonly host: SessionHost,
  ) {
    this.#timer = setTimeout(
      () => this.#fail(new ProtocolError('The game sent no hello. See docs/protocol.md.')),
      HELLO_TIMEOUT_MS,
    );
    socket.on('message', (data: Buffer, isBinary) => {
      this.#busyPoll.onMessageReceived();
      try {
        if (this.#isOpen) this.#receive(decodeFrame(data, isBinary));
      } catch (error) {
        this.#fail(error);
      }
    });
    socket.on('error', (error) => {
      if (!this.#isOpen) return;
      const isTooLarge = hasCode(error, 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH');
      this.#fail(
        isTooLarge
          ? new ProtocolError(`A message is over the limit of ${MAX_MESSAGE_BYTES} bytes. Send less.`)
          : error,
      );
    });
    socket.on('close', (code, reason) => {
      // A game echoes the bridge's close code, which must not be reported again.
      if (this.#isOpen && code === CloseCode.badMessage) this.#fail(new ProtocolError(reason.toString()));
      else this.close('the game disconnected');
    });
  }

  send(message: BridgeMessage): void {
    this.#transmit(message);
  }

  /** Replies that are ready in the same event-loop turn are sent in one message. */
  reply(reply: Reply): void {
    if (this.#replies.push(reply) === 1 && !this.#isInTick) process.nextTick(() => this.#sendReplies());
  }

  close(reason: string, code: number = CloseCode.finished): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    clearTimeout(this.#timer);
    this.#screenshots.rejectAll(reason);
    const bytes = new Uint8Array(MAX_CLOSE_REASON_BYTES);
    const { written } = new TextEncoder().encodeInto(reason, bytes);
    this.socket.close(code, Buffer.from(bytes.subarray(0, written)));
    for (const slot of this.#agents.keys()) this.#removeAgent(slot, reason);
    this.#closed.resolve(Promise.all(this.#pendingLeaves).then(() => undefined));
  }

  #sendReplies(): void {
    if (this.#replies.length === 0) return;
    this.#transmit(encodeReplies(this.#replies.splice(0)));
    this.#busyPoll.onReplySent();
  }

  #transmit(message: unknown): void {
    if (!this.#isOpen) return;
    if (this.socket.bufferedAmount > MAX_UNREAD_BYTES) {
      return this.#fail(
        new LimitExceededError('The game has stopped reading. Poll the socket on every frame.'),
      );
    }
    const bytes = codec.pack(message);
    if (bytes.length <= MAX_MESSAGE_BYTES) return this.socket.send(bytes);
    const size = `${bytes.length} bytes is over the limit of ${MAX_MESSAGE_BYTES}`;
    this.#fail(new Error(`A message to the game of ${size}. Send smaller parameters or config.`));
  }

  #fail(error: unknown): void {
    this.host.onGameFault(getErrorMessage(error));
    this.close(getErrorMessage(error), error instanceof ProtocolError ? error.closeCode : CloseCode.refused);
  }

  #receive(raw: unknown): void {
    assertNestingDepth(raw);
    if (this.#game === undefined) checkVersion(raw);
    if (Array.isArray(raw)) {
      for (const tick of decodeTicks(raw)) this.#handleTick(tick);
      return;
    }
    const parsed = gameMessageSchema.safeParse(raw, ABORT_EARLY);
    if (!parsed.success) {
      throw new ProtocolError(`Bad message (${describeIssues(parsed.error)}). See docs/protocol.md.`);
    }
    this.#handleMessage(parsed.data);
  }

  #handleMessage(message: GameMessage): void {
    switch (message.type) {
      case 'hello':
        this.#protocol = message.protocol;
        return this.#handleHello(message.game, message.display);
      case 'join': {
        const { slot, agent_id: agentId } = message;
        if (!isDeepStrictEqual(message.actions, this.#latestActions)) this.#latestActions = message.actions;
        const actions = this.#latestActions;
        if (this.#agents.has(slot)) throw new ProtocolError(`Slot ${slot} joined twice. Use a new slot.`);
        const takeScreenshot = message.screenshots ? () => this.#screenshots.request() : undefined;
        const request = { agentId, game: this.#game!, actions, takeScreenshot };
        const session = new AgentSession(this.host, request, (error) => this.#fail(error));
        this.#agents.set(slot, new SocketAgent(session, slot, actions, this));
        return;
      }
      case 'leave':
        this.#removeAgent(message.slot, 'the agent left the game');
        return this.#closeIfFinished();
      case 'ready':
        return void this.#offerEpisode();
      case 'start':
        return this.#getAgent(message.slot).startEpisode(message.serial, message.info, () =>
          this.#closeIfFinished(),
        );
      case 'end':
        return this.#getAgent(message.slot).endEpisode(message);
      case 'screenshot':
        return this.#screenshots.settle(message);
      case 'fault':
        return this.host.onGameFault(message.text);
      case 'warning':
        return this.host.onGameWarning(message.text);
    }
  }

  #handleHello(game: string, hasDisplay: boolean): void {
    if (this.#game !== undefined) throw new ProtocolError('The game sent hello twice. Send it once.');
    this.#game = game;
    this.hasDisplay = hasDisplay;
    // Heartbeats let the game distinguish a slow agent from a lost connection.
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => this.send({ type: 'heartbeat' }), HEARTBEAT_MS);
    const { clock = null, config } = this.host;
    this.send({ type: 'welcome', protocol: this.#protocol, clock, config });
  }

  /** A game that starts its own episodes never sends `ready`, so the episode limit is enforced here. */
  #closeIfFinished(): void {
    const agents = [...this.#agents.values()];
    if (agents.length > 0 && agents.every(({ session }) => session.isExhausted)) this.close(FINISHED_REASON);
  }

  async #offerEpisode(): Promise<void> {
    if (this.#agents.size === 0 && this.#protocol === 1) {
      return this.host.onGameFault('The scene has no agent. Add an ArenaAgent node under a body.');
    }
    const sessions = Array.from(this.#agents.values(), ({ session }) => session);
    // With no agent, the episode follows that of the agent that left last.
    if (sessions.length === 0 && this.#lastLeftSession) sessions.push(this.#lastLeftSession);
    const nextEpisodes = await Promise.all(sessions.map((session) => session.getNextEpisode()));
    const episodes = nextEpisodes.filter((episode) => episode !== undefined);
    if (sessions.length > 0 && episodes.length === 0) this.close(FINISHED_REASON);
    else this.send({ type: 'next_episode', episode: Math.max(1, ...episodes) });
  }

  #handleTick({ rows, moved, notes }: Tick): void {
    let notesBySlot: Map<number, AgentNote[]> | undefined;
    for (const note of notes) {
      if (note.type === 'object') this.#scene.describe(note.handle, note.object);
      else if (note.type === 'gone') this.#scene.remove(note.handle);
      else (notesBySlot ??= new Map<number, AgentNote[]>()).getOrInsert(note.slot, []).push(note);
    }
    // An object may move and be removed in one tick.
    const removed =
      notes.length > 0 && new Set(notes.flatMap((note) => (note.type === 'gone' ? note.handle : [])));
    for (const { handle, position } of moved) {
      if (!removed || !removed.has(handle)) this.#scene.move(handle, position);
    }
    this.#isInTick = true;
    for (const row of rows)
      this.#getAgent(row.slot).applyTick(row, notesBySlot?.get(row.slot) ?? NO_NOTES, this.#scene);
    this.#isInTick = false;
    this.#sendReplies();
  }

  #removeAgent(slot: number, detail: string): void {
    this.#lastLeftSession = this.#getAgent(slot).session;
    const pendingLeave = this.#lastLeftSession.leave(detail);
    this.#agents.delete(slot);
    this.#pendingLeaves.add(pendingLeave);
    void pendingLeave.then(() => this.#pendingLeaves.delete(pendingLeave));
  }

  #getAgent(slot: number): SocketAgent {
    const agent = this.#agents.get(slot);
    if (!agent) throw new ProtocolError(`No agent has joined slot ${slot}. Send a join first.`);
    return agent;
  }
}

function decodeFrame(data: Buffer, isBinary: boolean): unknown {
  if (!isBinary) throw new ProtocolError('The game sent a text frame. Send MessagePack in binary frames.');
  try {
    return codec.unpack(data);
  } catch {
    throw new ProtocolError('A message is not valid MessagePack. See docs/protocol.md.');
  }
}

function checkVersion(raw: unknown): void {
  const hello = versionSchema.safeParse(raw);
  if (!hello.success) throw new ProtocolError('The first message must be a hello with a protocol version.');
  const { protocol } = hello.data;
  if (protocol >= 1 && protocol <= PROTOCOL_VERSION) return;
  const olderComponent = protocol < PROTOCOL_VERSION ? "the game's addon" : 'agent-arena-bridge';
  throw new ProtocolError(
    `The game uses protocol ${protocol} and the bridge uses ${PROTOCOL_VERSION}. Update ${olderComponent}.`,
    CloseCode.versionMismatch,
  );
}
