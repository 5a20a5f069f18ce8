// An episode's log, laid out so that any tick can be shown without walking the records again.
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import type { Hit } from '../../memory/digest/damage.ts';
import { getOutcome } from '../../memory/episodic/summary.ts';
import { round, roundPosition, type Position } from '../../common/geometry.ts';
import type { Outcome } from '../../memory/episodic/schemas.ts';
import { Observer, type Observation } from '../../protocol/observation.ts';
import type {
  DecisionRecord,
  EndRecord,
  EpisodeRecord,
  SightRecord,
  StartRecord,
} from '../../protocol/records.ts';
import type { Screen } from '../../protocol/senses.ts';
import type { AgentState, ObjectKind } from '../../protocol/world.ts';
import { listDecisions, type DecisionLine } from './decisions.ts';
import { listTeleports, listTimelineEvents, type Teleport, type TimelineEvent } from './timeline.ts';

/** A log that begins with its start record. */
export type Log = readonly [StartRecord, ...EpisodeRecord[]];

/** One object at one position. `from`, `lostAt` and `goneAt` are frames; absent means the episode's end. */
export interface Appearance extends Position {
  name: string;
  type: string;
  kind: ObjectKind;
  radius: number;
  from: number;
  lostAt?: number;
  /** From here on the agent knew that it had moved or gone. */
  goneAt?: number;
}

export interface DecisionDetail extends Pick<DecisionRecord, 'context' | 'queries'> {
  observation: Observation;
}

export interface Replay {
  start: Omit<StartRecord, 'actions' | 'config'>;
  end?: EndRecord & { outcome: Outcome };
  /** A frame is a tick record's index in the log; a game may skip tick numbers. */
  frames: Record<'tick' | 'x' | 'y' | 'z' | 'health' | 'view' | 'score', number[]>;
  /** The frames that brought new ground into view. */
  viewpoints: number[];
  states: (AgentState & { frame: number })[];
  /** Each change of the game's screen. */
  screens: (Screen & { frame: number })[];
  isSideView: boolean;
  objects: Appearance[];
  decisions: DecisionLine[];
  events: TimelineEvent[];
  teleports: Teleport[];
  /** The distance that counts as nearby. */
  scale: number;
  hits: Hit[];
}

export function buildReplay([start, ...records]: Log): Replay {
  const digest = new EpisodeDigest(start);
  const frames: Replay['frames'] = { tick: [], x: [], y: [], z: [], health: [], view: [], score: [] };
  const viewpoints: number[] = [];
  const states: Replay['states'] = [];
  const screens: Replay['screens'] = [];
  const appearances = new AppearanceTracker(digest);

  for (const record of records) {
    if (record.type === 'start') continue;
    digest.apply(record);
    const frame = frames.tick.length - 1;
    if (record.type === 'tick') {
      frames.tick.push(record.tick);
      frames.x.push(round(record.position.x));
      frames.y.push(round(record.position.y));
      frames.z.push(round(record.position.z));
      frames.health.push(round(record.health));
      frames.view.push(round(record.view_radius));
      frames.score.push(round(record.score));
      if (digest.history.viewpoints.length > viewpoints.length) viewpoints.push(frame + 1);
    } else if (record.type === 'sight') {
      appearances.apply(record, frame);
    } else if (record.type === 'state') {
      states.push({ ...record, frame });
    } else if (record.type === 'sense' && record.screen) {
      screens.push({ ...record.screen, frame });
    }
  }

  const teleports = listTeleports(digest, records);
  const { actions: _actions, config: _config, ...info } = start;
  return {
    start: info,
    end: digest.end && { ...digest.end, outcome: getOutcome(digest.end) },
    frames,
    viewpoints,
    states,
    screens,
    isSideView: start.perspective === 'side_view' || digest.control?.body.isSideView === true,
    objects: appearances.all,
    decisions: listDecisions(records),
    events: listTimelineEvents(digest, records, teleports),
    teleports,
    scale: digest.scale,
    hits: digest.damage.hits.map((hit) => ({ ...hit, step: undefined })),
  };
}

class AppearanceTracker {
  readonly all: Appearance[] = [];
  readonly #latest = new Map<string, Appearance>();

  constructor(private readonly digest: EpisodeDigest) {}

  apply({ seen, lost }: SightRecord, frame: number): void {
    for (const name of lost) {
      const last = this.#latest.get(name);
      if (!last) continue;
      last.lostAt = frame;
      if (this.digest.objects.sightings.get(name)?.isGone ?? true) last.goneAt = frame;
    }
    for (const { name, type, kind, position, radius } of seen) {
      const last = this.#latest.get(name);
      if (last) Object.assign(last, { lostAt: last.lostAt ?? frame, goneAt: last.goneAt ?? frame });
      const next = { name, type, kind, ...roundPosition(position), radius, from: frame };
      this.all.push(next);
      this.#latest.set(name, next);
    }
  }
}

/** The inputs of the decision at the zero-based `index`. */
export function getDecisionDetail([start, ...records]: Log, index: number): DecisionDetail | undefined {
  const decisions = records.filter((record) => record.type === 'decision');
  const requested = decisions[index];
  if (!requested) return undefined;
  const observer = new Observer(start);
  let asked = 0;
  for (const record of records) {
    if (record.type === 'start') continue;
    // In real time a decision is logged some ticks after the one that it was asked about.
    const next = decisions[asked]!;
    if (record === next || (record.type === 'tick' && record.tick > next.tick)) {
      const observation = observer.observe();
      if (asked++ === index) return { context: requested.context, queries: requested.queries, observation };
    }
    observer.apply(record);
  }
  return undefined;
}
