import { z } from 'zod';
import { distance, getRegion, positionSchema, round, roundPosition } from '../../common/geometry.ts';
import { countsSchema } from '../../protocol/world.ts';
import { isSameLevel } from './clusters.ts';
import type { EpisodeDigest } from './digest.ts';
import type { Gain } from './inventory.ts';
import { memoizeByVersion } from './memoize.ts';

/** Something notable in an episode, as data. Each optional field is present where it applies. */
export const episodeEventSchema = z.object({
  tick: z.int().nonnegative(),
  kind: z.enum(['found', 'collected', 'crafted', 'failed', 'hurt', 'healed', 'died', 'event']),
  /** The type, item, action or event name that it is about. */
  subject: z.string(),
  position: positionSchema,
  /** Absent if its position means nothing, as when a mover or hunger was the cause. */
  region: z.string().optional(),
  /** The type of the place in spatial memory that it is about. */
  place_type: z.string().optional(),
  /** How many objects, items or repeats. */
  count: z.number().optional(),
  /** The health lost or gained, and the health after that. */
  amount: z.number().optional(),
  health: z.number().optional(),
  inputs: countsSchema.optional(),
  station: z.string().optional(),
  is_hazard: z.boolean().optional(),
  is_hidden: z.boolean().optional(),
  is_moving: z.boolean().optional(),
  /** The damage took all health, and the game revived the agent at once. */
  is_knockout: z.boolean().optional(),
  /** The action in progress, or the failed action with its text parameters. */
  action: z.string().optional(),
  /** The game's own words: an event's text, or why an action failed. */
  message: z.string().optional(),
});
export type EpisodeEvent = z.infer<typeof episodeEventSchema>;

/** The gains in order, with consecutive pickups of one item at one place counted as one. */
export function mergePickups(digest: EpisodeDigest): Gain[] {
  const runs: Gain[] = [];
  for (const gain of digest.inventory.gains) {
    const last = runs.at(-1);
    const continues =
      last?.item === gain.item &&
      !gain.inputs &&
      !last.inputs &&
      distance(last.position, gain.position) < digest.scale &&
      isSameLevel(last.position, gain.position, digest);
    if (continues) last.count += gain.count;
    else runs.push({ ...gain });
  }
  return runs;
}

/** One event for each failed action. */
export function listFailures(digest: EpisodeDigest): EpisodeEvent[] {
  return digest.failedSteps.map(({ tick, position, action: { tool, params }, result }) => {
    const action = [tool, ...Object.values(params).filter((value) => typeof value === 'string')].join(' ');
    return {
      tick,
      kind: 'failed',
      subject: tool,
      position,
      action,
      message: result!.reason ?? 'no reason given',
    };
  });
}

/** All that was notable in an episode, whole or so far, in order. */
export const listEvents = memoizeByVersion((digest: EpisodeDigest): readonly EpisodeEvent[] => {
  const { objects, damage, start } = digest;
  const frame = { ...start, extent: digest.getExtent() };
  const events: EpisodeEvent[] = [];
  const addEvent = (event: EpisodeEvent, isLocated = true) =>
    events.push({
      ...event,
      position: roundPosition(event.position),
      ...(isLocated && { region: getRegion(event.position, frame) }),
    });

  for (const cluster of objects.clusters.list()) {
    const { type, kind, position, seed, detection, count } = cluster;
    if (kind === 'obstacle' || detection === 'touch' || cluster.hitCount > 0 || !objects.isPlace(cluster))
      continue;
    addEvent({
      tick: seed.tick,
      kind: 'found',
      subject: type,
      position,
      place_type: type,
      ...(kind === 'resource' && { count }),
      ...(kind === 'hazard' && { is_hazard: true }),
      ...(detection === 'concealed' && { is_hidden: true }),
    });
  }
  for (const [type, { movers }] of objects.types) {
    const [first] = movers;
    if (!first || first.object.kind === 'obstacle') continue;
    const { position, kind } = first.object;
    const traits = { count: movers.size, is_moving: true, ...(kind === 'hazard' && { is_hazard: true }) };
    addEvent({ tick: first.tick, kind: 'found', subject: type, position, ...traits }, false);
  }
  for (const hit of damage.hits) {
    const place = damage.getPlace(hit);
    const event = {
      tick: hit.tick,
      kind: hit.fatal ? ('died' as const) : ('hurt' as const),
      subject: place?.type ?? hit.type,
      position: place?.position ?? hit.position,
      amount: round(hit.amount),
      health: round(hit.healthAfter),
      ...(hit.knockoutTick !== undefined && { health: 0, is_knockout: true }),
      ...(hit.step && { action: hit.step.action.tool }),
      ...(place && { place_type: place.type }),
      ...(place?.detection === 'concealed' && { is_hidden: true }),
      ...(!place && objects.types.get(hit.type)?.movers.size && { is_moving: true }),
    };
    addEvent(event as EpisodeEvent, place !== undefined);
  }
  for (const { tick, item, count, inputs, station, position, placeType } of mergePickups(digest)) {
    const details = inputs
      ? { inputs, ...(station && { station }) }
      : placeType
        ? { place_type: placeType }
        : {};
    addEvent({ tick, kind: inputs ? 'crafted' : 'collected', subject: item, position, count, ...details });
  }
  const knockoutTicks = new Set(damage.hits.map(({ knockoutTick }) => knockoutTick));
  for (const { tick, position, from, to, action } of digest.heals) {
    if (knockoutTicks.has(tick)) continue;
    const change = { amount: round(to - from), health: round(to), ...(action && { action: action.tool }) };
    addEvent({ tick, kind: 'healed', subject: 'health', position, ...change });
  }
  const failures = listFailures(digest);
  for (const repeats of Map.groupBy(failures, ({ action, message }) => `${action}\n${message}`).values()) {
    addEvent({ ...repeats[0]!, count: repeats.length }, false);
  }
  for (const [message, { tick, event, position, ticks }] of digest.events) {
    addEvent({ tick, kind: 'event', subject: event, position, message, count: ticks.length }, false);
  }
  return events.sort((a, b) => a.tick - b.tick);
});
