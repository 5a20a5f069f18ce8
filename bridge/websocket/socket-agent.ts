import { ProtocolError, type BridgeMessage, type Note } from '../../protocol/messages.ts';
import type { AgentRow, Reply, Vitals } from '../../protocol/packed.ts';
import type { EndRecord } from '../../protocol/records.ts';
import type { ActionSpec, EpisodeInfo } from '../../protocol/world.ts';
import type { DecisionCallback, Episode, GameReply } from '../session/episode.ts';
import { VisibilityTracker, type Scene } from './scene.ts';
import type { AgentSession } from '../session/agent-session.ts';

export interface GameChannel {
  /** Whether the game has a window. Reasons and markers are sent only then. */
  hasDisplay: boolean;
  send(message: BridgeMessage): void;
  reply(reply: Reply): void;
}

export type AgentNote = Extract<Note, { slot: number }>;

/** Translates between one slot of the packed wire and that agent's episodes. */
export class SocketAgent {
  #current:
    | {
        episode: Episode;
        visibility: VisibilityTracker;
        answer: DecisionCallback;
        vitals?: Vitals;
      }
    | undefined;

  constructor(
    readonly session: AgentSession,
    private readonly slot: number,
    private readonly actions: ActionSpec[],
    private readonly channel: GameChannel,
  ) {}

  startEpisode(serial: number, info: EpisodeInfo, onEpisodeLimit: () => void): void {
    const { slot, channel } = this;
    const episode = this.session.start(info, onEpisodeLimit);
    const answer: DecisionCallback = (decision, call) => {
      if (channel.hasDisplay) {
        channel.send({ type: 'markers', slot, markers: episode.getMarkers() });
        if (decision.action ?? decision.error)
          channel.send({ type: 'reason', slot, serial, text: describeDecision(decision) });
      }
      channel.reply({ slot, serial, call: this.#packCall(decision, call) });
    };
    this.#current = { episode, visibility: new VisibilityTracker(), answer };
  }

  endEpisode(end: Omit<EndRecord, 'type'>): void {
    this.#getCurrent().episode.end(end);
    this.#current = undefined;
  }

  applyTick(row: AgentRow, notes: readonly AgentNote[], scene: Scene): void {
    const current = this.#getCurrent();
    const { episode, visibility } = current;
    const vitals = (current.vitals = row.vitals ?? current.vitals);
    if (!vitals) throw new ProtocolError(`Slot ${this.slot} has no vitals. Send them before its first row.`);
    const { health, view_radius, score } = vitals;
    episode.record({ type: 'tick', tick: row.tick, position: row.position, health, view_radius, score });
    const change = visibility.update(scene, row.visible);
    if (change) episode.record(change);
    if (row.senses) episode.record({ type: 'sense', ...row.senses });
    for (const note of notes) {
      if (note.type === 'sense') {
        const { slot: _, ...record } = note;
        episode.record(record);
      }
      if (note.type === 'state') episode.record({ type: 'state', ...note.state });
      if (note.type === 'event') episode.record({ type: 'event', ...note.event });
    }
    for (const completion of row.completions) {
      const result = notes.find((note) => note.type === 'result' && note.call === completion.call);
      if (result?.type === 'result') Object.assign(completion, { reason: result.reason, data: result.data });
      if (!episode.complete(completion)) {
        throw new ProtocolError(
          `The game completed call ${completion.call}, which is not pending. Complete each call once.`,
        );
      }
    }
    if (!row.trigger) return;
    if (episode.isDeciding)
      throw new ProtocolError(`Slot ${this.slot} requested a decision twice. Wait for the reply first.`);
    episode.requestDecision(row.trigger, current.answer);
  }

  #packCall({ action }: GameReply, id: number): Reply['call'] {
    if (!action) return undefined;
    const actionIndex = this.actions.findIndex(({ name }) => name === action.tool);
    return { id, actionIndex, spec: this.actions[actionIndex]!, params: action.params };
  }

  #getCurrent() {
    if (!this.#current) throw new ProtocolError(`Slot ${this.slot} has no episode. Start one first.`);
    return this.#current;
  }
}

function describeDecision({ action, error, fallback }: GameReply): string {
  const text = action ? action.reason || action.tool : `Decision lost: ${error}`;
  return (fallback ? `Fallback: ${text}` : text).slice(0, 500);
}
