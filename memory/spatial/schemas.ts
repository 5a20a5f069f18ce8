// The content of spatial_knowledge.json. docs/memory.md explains each field.
import { z } from 'zod';
import { boundsSchema, edgesSchema, perspectiveSchema, positionSchema } from '../../common/geometry.ts';
import { objectKindSchema } from '../../protocol/world.ts';
import { DETECTIONS } from '../digest/clusters.ts';

const count = z.int().nonnegative();
const probability = z.number().min(0).max(1);

const placeSchema = z.object({
  /** Unique on its map. Format 1 has none. */
  name: z.string().default(''),
  type: z.string(),
  kind: objectKindSchema,
  position: positionSchema,
  radius: z.number().nonnegative(),
  /** How many objects stand there. */
  count,
  names: z.array(z.string()),
  /** What it takes to notice it, and so to know that it is missing. */
  detection: z.enum(DETECTIONS),
  first_seen: count,
  last_seen: count,
  episodes_seen: count,
  visits: count,
  /** The chance that the place still exists, whether or not it shows in a given episode. */
  belief: probability,
  /** The chance of finding it there in the next episode. */
  confidence: probability,
  damage: z.number(),
  deaths: count,
  /** In how many episodes in a row the agent tried to reach or take it, and failed. */
  failed_attempts: count.optional(),
});
export type Place = z.infer<typeof placeSchema>;

/** What is known of a type that has no fixed position. */
const moverSchema = z.object({
  type: z.string(),
  kind: objectKindSchema,
  /** `ambient` is damage with no object behind it, such as hunger. A `transient` hazard appears briefly. */
  behaviour: z.enum(['patrols', 'approaches', 'straight', 'wanders', 'transient', 'ambient']),
  /** Of ambient damage that the game does not name: how much, at which ticks. */
  timer: z.object({ damage: z.number(), interval: z.number(), phase: z.number() }).optional(),
  /** In units per tick. */
  speed: z.number(),
  radius: z.number(),
  routes: z.array(z.object({ waypoints: z.array(positionSchema), last_seen: count })),
  episodes_seen: count,
  last_seen: count,
  damage: z.number(),
  deaths: count,
});
export type Mover = z.infer<typeof moverSchema>;

export const mapKnowledgeSchema = z.object({
  map: z.string(),
  /** The game that it was learned in. */
  game: z.string().optional(),
  bounds: boundsSchema.optional(),
  extent: z.object({ min: positionSchema, max: positionSchema }).optional(),
  perspective: perspectiveSchema.optional(),
  edges: edgesSchema.optional(),
  /** The distance that counts as nearby on this map; all tolerances are fractions of it. */
  scale: z.number().positive(),
  episodes: count,
  /** The latest episode in which the world turned out to have changed. */
  changed_at: count.optional(),
  /** Of the remembered resources that the latest episode had in view, the share that was absent. */
  missing_share: z.number().optional(),
  places: z.array(placeSchema),
  /** By type: the highest number that a place's name has used. */
  name_counters: z.array(z.object({ type: z.string(), last: count })).optional(),
  movers: z.array(moverSchema).default([]),
  /** How often known places of each type were there when looked for. */
  recurrence: z.array(z.object({ type: z.string(), checks: z.number(), found: z.number() })),
  /** Cells of ground that were in view, as "column,row", or "column,row,layer" away from y=0. */
  explored: z.array(z.string()),
});
export type MapKnowledge = z.infer<typeof mapKnowledgeSchema>;
