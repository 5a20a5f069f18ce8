// Every event of an episode. Memory's own list merges repeats, and has no teleports.
import { distance, formatPosition, round, type Position } from '../../common/geometry.ts';
import type { EpisodeDigest } from '../../memory/digest/digest.ts';
import { describeEvent } from '../../memory/digest/event-text.ts';
import { listEvents, listFailures, type EpisodeEvent } from '../../memory/digest/events.ts';
import type { EpisodeRecord } from '../../protocol/records.ts';

export interface TimelineEvent {
  tick: number;
  kind: EpisodeEvent['kind'] | 'teleported' | 'touched' | 'pressed';
  text: string;
}

/** A move that the agent did not walk. */
export interface Teleport {
  tick: number;
  /** The frame at which it arrived. */
  frame: number;
  to: Position;
  /** Whether its health had run out. */
  isRespawn: boolean;
}

/** A teleport is over this many times as long as the steps before and after it. Fast travel is not. */
const MIN_STEP_RATIO = 2;

export function listTeleports(
  { history, damage }: EpisodeDigest,
  records: readonly EpisodeRecord[],
): Teleport[] {
  const frames = records.filter((record) => record.type === 'tick');
  const teleportTicks = new Set(history.teleports.map(({ tick }) => tick));
  const knockoutTicks = new Set(damage.hits.flatMap(({ knockoutTick }) => knockoutTick ?? []));
  const getStepLength = (frame: number) =>
    frames[frame - 1] && frames[frame] ? distance(frames[frame - 1]!.position, frames[frame].position) : 0;
  return frames.flatMap(({ tick, position, health }, frame) => {
    const isRespawn = knockoutTicks.has(tick) || (health > 0 && frame > 0 && frames[frame - 1]!.health <= 0);
    if (!isRespawn && !teleportTicks.has(tick)) return [];
    const minLength = isRespawn
      ? 0
      : MIN_STEP_RATIO * Math.max(getStepLength(frame - 1), getStepLength(frame + 1));
    return getStepLength(frame) > minLength ? { tick, frame, to: position, isRespawn } : [];
  });
}

export function listTimelineEvents(
  digest: EpisodeDigest,
  records: readonly EpisodeRecord[],
  teleports: readonly Teleport[],
): TimelineEvent[] {
  const unmerged = listEvents(digest).filter(({ kind }) => kind !== 'event' && kind !== 'failed');
  const events = [...unmerged, ...listFailures(digest)].map((event): TimelineEvent => ({
    tick: event.tick,
    kind: event.kind,
    text: describeEvent(event),
  }));
  let tick = 0;
  for (const record of records) {
    if (record.type === 'tick') tick = record.tick;
    else if (record.type === 'event' && record.event !== 'damage')
      events.push({ tick, kind: 'event', text: record.text || record.event });
  }
  for (const { object, reward, tick: contactTick } of digest.control?.contacts.contacts ?? []) {
    if (reward > 0)
      events.push({
        tick: contactTick,
        kind: 'touched',
        text: `Touched ${object.type}, and gained ${round(reward)}.`,
      });
  }
  const pressTool = digest.start.actions?.find(({ role }) => role === 'press_button')?.name;
  for (const { action, result, tick: pressTick } of digest.steps) {
    if (action.tool === pressTool && result?.status !== 'failed')
      events.push({
        tick: pressTick,
        kind: 'pressed',
        text: `Pressed ${JSON.stringify(action.params.text)}.`,
      });
  }
  for (const { tick: arrivalTick, to, isRespawn } of teleports) {
    const text = `${isRespawn ? 'Sent back' : 'Teleported'} to ${formatPosition(to)}.`;
    events.push({ tick: arrivalTick, kind: 'teleported', text });
  }
  return events.sort((a, b) => a.tick - b.tick);
}
