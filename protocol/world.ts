// What a game can say about itself. The wire and the episode log share these shapes.
import { z } from 'zod';
import { boundsSchema, perspectiveSchema, positionSchema } from '../common/geometry.ts';

export const nameSchema = z.string().min(1).max(200);
export const fieldsSchema = z.record(z.string(), z.json());
export type Fields = z.infer<typeof fieldsSchema>;

export const countsSchema = z.record(nameSchema, z.number().nonnegative());
export type Counts = z.infer<typeof countsSchema>;

/** Item names come from games, so one called "constructor" must not find Object's. */
export function countOf(counts: Counts, item: string): number {
  return Object.hasOwn(counts, item) ? counts[item]! : 0;
}

/** By how much each count in `a` is above its count in `b`. */
export function surplus(a: Counts, b: Counts): Counts {
  const differences = Object.entries(a).map(([item, count]) => [item, count - countOf(b, item)] as const);
  return Object.fromEntries(differences.filter(([, count]) => count > 0));
}

export function addCounts(a: Counts, b: Counts): Counts {
  const sums = Object.entries(b).map(([item, count]) => [item, count + countOf(a, item)] as const);
  return { ...a, ...Object.fromEntries(sums) };
}

export function formatCounts(counts: Counts): string {
  return Object.entries(counts)
    .map(([item, count]) => `${count} ${item}`)
    .join(', ');
}

export const objectKindSchema = z.enum(['resource', 'hazard', 'station', 'obstacle', 'agent', 'other']);
export type ObjectKind = z.infer<typeof objectKindSchema>;

/** The box around a node's collision shapes, aligned with the world's axes. */
export const extentShape = {
  size: positionSchema.optional(),
  /** From the node's position to the center of the box. Absent if zero. */
  offset: positionSchema.optional(),
};

export const worldObjectSchema = z.object({
  name: nameSchema,
  type: nameSchema,
  kind: objectKindSchema,
  position: positionSchema,
  radius: z.number().nonnegative(),
  /** Seen only on contact, or by an agent that sees concealed objects. */
  concealed: z.boolean(),
  ...extentShape,
  /** The radius is a guess, which memory corrects from where the object hurts. */
  estimated: z.boolean().optional(),
  fields: fieldsSchema.optional(),
});
export type WorldObject = z.infer<typeof worldObjectSchema>;

/** Whether it has no optional field but its extent, so that it can be copied or stored field by field. */
export function isPlain({ estimated, fields }: WorldObject): boolean {
  return estimated === undefined && fields === undefined;
}

export const agentStateSchema = z.object({
  max_health: z.number(),
  sees_concealed: z.boolean(),
  inventory: countsSchema,
  fields: fieldsSchema,
});
export type AgentState = z.infer<typeof agentStateSchema>;

export const gameEventSchema = z.object({
  /** "damage" is understood by memory; any other name is passed on as it is. */
  event: nameSchema,
  position: positionSchema,
  text: z.string().optional(),
  amount: z.number().optional(),
  source: nameSchema.optional(),
});
export type GameEvent = z.infer<typeof gameEventSchema>;

/** With no `inputs`, the agent is told that the item exists but not how to make it. */
export const recipeSchema = z.object({
  item: nameSchema,
  inputs: countsSchema.optional(),
  station: nameSchema.optional(),
  description: z.string().optional(),
});
export type Recipe = z.infer<typeof recipeSchema>;

export const actionSpecSchema = z.object({
  name: z.string().regex(/^[a-zA-Z][\w-]{0,63}$/, 'use up to 64 letters, digits, _ or -'),
  description: z.string(),
  /** A JSON Schema for each parameter, in the order that the wire packs them. */
  params: z.array(z.object({ name: nameSchema, required: z.boolean(), schema: fieldsSchema })),
  /** Marks one of the addon's ready-made actions, whose parameters docs/protocol.md defines. */
  role: z
    .enum(['press_inputs', 'input_sequence', 'press_button', 'wait', 'move_to'])
    .optional()
    .catch(undefined),
  /** The inputs that an input action can press. */
  inputs: z.array(nameSchema).optional(),
});
export type ActionSpec = z.infer<typeof actionSpecSchema>;

export const episodeInfoSchema = z.object({
  scenario: nameSchema,
  map: nameSchema,
  goal: z.string(),
  /** What the inventory must hold to win, where the goal is of that kind. */
  needs: countsSchema.default({}),
  max_ticks: z.int().positive().optional(),
  ticks_per_second: z.number().positive().optional(),
  bounds: boundsSchema.optional(),
  /** In a `side_view` game, +x is right and +z is down. Absent for a 3D or top-down game. */
  perspective: perspectiveSchema.optional(),
  recipes: z.array(recipeSchema).default([]),
  /** The game gives no score, so the bridge works one out. */
  score_derived: z.boolean().optional(),
});
export type EpisodeInfo = z.infer<typeof episodeInfoSchema>;

export const endCauseSchema = z.enum(['objective', 'death', 'time', 'defeat', 'interrupted']);
export type EndCause = z.infer<typeof endCauseSchema>;
