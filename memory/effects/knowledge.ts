// What inputs and contacts do in one scenario, and how an episode revises that.
import { z } from 'zod';
import { positionSchema, roundPosition } from '../../common/geometry.ts';
import { isConclusive, type Contact, type ContactTracker } from '../digest/control/contacts.ts';
import {
  createInputSamples,
  MAX_MOTION_SAMPLES,
  type MotionSamples,
} from '../digest/control/input-samples.ts';
import type { EpisodeDigest } from '../digest/digest.ts';

/** Only the latest samples are kept, so that a changed game overturns them. */
const MAX_INPUT_SAMPLES = 7;
const MAX_TOUCHES_PER_GROUP = 20;
const MAX_SPAWNS = 120;

const numbers = z.array(z.number());
const vectors = z.array(z.object({ x: z.number(), z: z.number() }));
const touchSchema = z.object({
  episode: z.int(),
  tick: z.number(),
  results: z.array(z.enum(['reward', 'damage', 'death', 'win', 'menu', 'pickup'])),
  reward: z.number(),
  damage: z.number(),
  side: z.enum(['above', 'below', 'the side']),
  distance: z.number(),
  separation: z.number(),
});
export type Touch = z.infer<typeof touchSchema>;

export const effectKnowledgeSchema = z.object({
  ticks_per_second: z.number(),
  is_side_view: z.boolean(),
  has_camera: z.boolean(),
  inputs: z.array(
    z.object({
      input: z.string(),
      tries: z.int(),
      moves: vectors,
      runs: vectors,
      lags: z.array(z.object({ ticks: z.number(), speed: z.number() })),
      launches: numbers,
      airLaunches: numbers,
    }),
  ),
  motion: z.object({ rising: numbers, falling: numbers, running: numbers, steering: numbers }),
  types: z.array(
    z.object({
      type: z.string(),
      size: positionSchema.optional(),
      offset: positionSchema.optional(),
      touches: z.array(touchSchema),
      /** In the body frame, on the map named `spawn_map`. */
      spawns: z.array(positionSchema),
      spawn_map: z.string(),
    }),
  ),
  overlay_buttons: z.array(z.string()),
  /** How often the score rose with nothing in reach, in the latest episode. */
  unexplained_rewards: z.int(),
});
export type EffectKnowledge = z.infer<typeof effectKnowledgeSchema>;
export type TypeKnowledge = EffectKnowledge['types'][number];

/** Those from above and the others, since landing on an object may do the opposite of walking into it. */
export function splitTouches<T extends Pick<Touch, 'side'>>(
  touches: readonly T[],
  count: number,
): [above: T[], others: T[]] {
  const select = (isAbove: boolean) =>
    touches.filter(({ side }) => (side === 'above') === isAbove).slice(-count);
  return [select(true), select(false)];
}

function keepLatestTouches<T extends Pick<Touch, 'side'>>(touches: readonly T[]): T[] {
  const kept = new Set(splitTouches(touches, MAX_TOUCHES_PER_GROUP).flat());
  return touches.filter((touch) => kept.has(touch));
}

const groupsByTracker = new WeakMap<
  ContactTracker,
  { contactCount: number; byType: Map<string, Contact[]> }
>();

/** By type: the last contact, and those that are or may become the latest touches. Reads each settled one once. */
function groupContacts(
  tracker: ContactTracker,
  isTouch: (contact: Contact) => boolean,
): Map<string, Contact[]> {
  const groups = groupsByTracker.getOrInsertComputed(tracker, () => ({ contactCount: 0, byType: new Map() }));
  const { byType } = groups;
  for (const contact of tracker.contacts.slice(groups.contactCount))
    byType.getOrInsert(contact.object.type, []).push(contact);
  groups.contactCount = tracker.contacts.length;
  for (const [type, contacts] of byType) {
    const kept = new Set(keepLatestTouches(contacts.filter((it) => tracker.isSettled(it) && isTouch(it))));
    byType.set(
      type,
      contacts.filter((it) => kept.has(it) || !tracker.isSettled(it) || it === contacts.at(-1)),
    );
  }
  return byType;
}

/** What one episode shows, in the same form as what is stored. */
export function extractEffects({ control, observer, start }: EpisodeDigest): EffectKnowledge | undefined {
  if (!control) return undefined;
  const { body, inputs, contacts } = control.readTick();
  // An object that has paid may stay, and touching it again says nothing of its type.
  const isTouch = (contact: Contact) =>
    isConclusive(contact, body) && !(contact.isAfterReward && contact.results.size === 0);
  const toTouch = ({ tick, results, reward, damage, side, distance, separation }: Contact): Touch => ({
    episode: start.episode,
    tick,
    results: [...results],
    reward,
    damage,
    side,
    distance,
    separation,
  });
  const contactsByType = groupContacts(contacts, isTouch);
  const types = new Set([...contactsByType.keys(), ...contacts.spawns.keys()]);
  return {
    ticks_per_second: body.ticksPerSecond,
    is_side_view: body.isSideView,
    has_camera: observer.senses?.body?.camera_direction !== undefined,
    inputs: [...inputs.samples].map(([input, samples]) => ({ input, ...samples })),
    motion: inputs.motion,
    types: [...types].map((type) => {
      const ofType = contactsByType.get(type) ?? [];
      const { size, offset } = ofType.at(-1)?.object ?? {};
      const spawns = (contacts.spawns.get(type) ?? []).map(roundPosition);
      return {
        type,
        size,
        offset,
        touches: keepLatestTouches(ofType.filter(isTouch)).map(toTouch),
        spawns,
        spawn_map: start.map,
      };
    }),
    overlay_buttons: [...inputs.overlayButtons],
    unexplained_rewards: contacts.unexplainedRewardCount,
  };
}

function mergeByKey<T>(
  known: T[],
  added: T[],
  getKey: (item: T) => string,
  merge: (a: T | undefined, b: T) => T,
): T[] {
  const items = new Map(known.map((item) => [getKey(item), item]));
  for (const item of added) items.set(getKey(item), merge(items.get(getKey(item)), item));
  return [...items.values()];
}

export function mergeEffects(known: EffectKnowledge | undefined, added: EffectKnowledge): EffectKnowledge {
  const append = <T>(a: T[] | undefined, b: T[], count: number) => [...(a ?? []), ...b].slice(-count);
  const mergeMotion = (kind: keyof MotionSamples) =>
    append(known?.motion[kind], added.motion[kind], MAX_MOTION_SAMPLES);
  // An episode that ends in a menu has shown nothing of the body.
  const base = added.inputs.length > 0 || !known ? added : known;
  return {
    ...base,
    inputs: mergeByKey(
      known?.inputs ?? [],
      added.inputs,
      ({ input }) => input,
      (previous, next) => {
        const { tries, moves, runs, lags, launches, airLaunches } = previous ?? createInputSamples();
        return {
          input: next.input,
          tries: tries + next.tries,
          moves: append(moves, next.moves, MAX_INPUT_SAMPLES),
          runs: append(runs, next.runs, MAX_INPUT_SAMPLES),
          lags: append(lags, next.lags, MAX_INPUT_SAMPLES),
          launches: append(launches, next.launches, MAX_INPUT_SAMPLES),
          airLaunches: append(airLaunches, next.airLaunches, MAX_INPUT_SAMPLES),
        };
      },
    ),
    motion: {
      rising: mergeMotion('rising'),
      falling: mergeMotion('falling'),
      running: mergeMotion('running'),
      steering: mergeMotion('steering'),
    },
    types: mergeByKey(
      known?.types ?? [],
      added.types,
      ({ type }) => type,
      (previous, next) => ({
        ...next,
        size: next.size ?? previous?.size,
        offset: next.size ? next.offset : previous?.offset,
        touches: keepLatestTouches([...(previous?.touches ?? []), ...next.touches]),
        spawns: append(
          previous?.spawn_map === next.spawn_map ? previous.spawns : [],
          next.spawns,
          MAX_SPAWNS,
        ),
      }),
    ),
    overlay_buttons: [...new Set([...(known?.overlay_buttons ?? []), ...added.overlay_buttons])],
    unexplained_rewards: Math.max(
      added.unexplained_rewards,
      Math.floor((known?.unexplained_rewards ?? 0) / 2),
    ),
  };
}
