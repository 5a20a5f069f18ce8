// Request schemas of the Agent Arena HTTP routes. docs/agent-arena.md lists the fields.
import { z } from 'zod';
import { countsSchema, nameSchema } from '../../protocol/world.ts';

export const MAX_BODY_BYTES = 1024 * 1024;
const MAX_LIST_LENGTH = 1000;

const numberSchema = z.number().min(-1e9).max(1e9);
const tickNumberSchema = z.int().nonnegative();
const textSchema = z.string().transform((value) => value.slice(0, 500));
/** Games send "" or null for a missing name. */
const optionalNameSchema = z
  .string()
  .max(200)
  .nullish()
  .transform((name) => name || undefined);

export type Vector = [x: number, y: number, z: number];
const vectorSchema = z
  .tuple([numberSchema, numberSchema, numberSchema], 'expected [x, y, z]')
  .transform(([x, y, z]) => ({ x, y, z }));

function createListSchema<Item extends z.ZodType>(item: Item) {
  // The length is checked first, so that an oversized array is rejected before its items are parsed.
  return z.array(z.unknown()).max(MAX_LIST_LENGTH).pipe(z.array(item)).default([]);
}

const nearbySchema = createListSchema(
  z.object({ name: optionalNameSchema, type: nameSchema, position: vectorSchema }),
);
const recipesSchema = z.record(
  nameSchema,
  z.object({ inputs: countsSchema.optional(), station: optionalNameSchema }),
);
const stacksSchema = z.array(z.object({ name: nameSchema, quantity: z.number().nonnegative().default(1) }));

const toolResultSchema = z.object({
  tool: z.string(),
  success: z.boolean(),
  error: textSchema.nullish(),
  result: z
    .object({
      item: optionalNameSchema,
      resource_name: optionalNameSchema,
      resources_collected: tickNumberSchema.optional(),
      resources_remaining: tickNumberSchema.optional(),
    })
    .optional()
    .catch(undefined),
});

export const observeSchema = z.object({
  agent_id: nameSchema,
  tick: tickNumberSchema,
  position: vectorSchema,
  health: numberSchema.optional(),
  max_health: numberSchema.default(100),
  energy: numberSchema.optional(),
  perception_radius: numberSchema.positive().default(50),
  nearby_resources: nearbySchema,
  nearby_hazards: nearbySchema,
  nearby_stations: nearbySchema,
  inventory: z.union([countsSchema, stacksSchema]).optional(),
  custom: z
    .looseObject({ inventory: countsSchema.optional(), recipes: recipesSchema.optional() })
    .default({}),
  exploration: z
    .object({
      exploration_percentage: numberSchema.optional(),
      frontiers_by_direction: z.record(z.string(), numberSchema).optional().catch(undefined),
      explore_targets: createListSchema(z.object({ position: vectorSchema })),
    })
    .nullish(),
  tool_result: toolResultSchema.nullish(),
  scenario_name: optionalNameSchema,
  map_name: optionalNameSchema,
  objective: z.object({ description: textSchema, time_limit: tickNumberSchema.optional() }).nullish(),
  current_progress: z.record(nameSchema, numberSchema).optional(),
});
export type GameObservation = z.infer<typeof observeSchema>;

const scalarSchema = z.union([textSchema, z.number(), z.boolean()]);
/** The `custom` values that are passed on to the agent. */
export const customFieldSchema = z.union([
  scalarSchema,
  z.array(scalarSchema),
  z.record(z.string(), scalarSchema),
]);

/** Each entry's `observations` is then read as an observation. */
export const tickSchema = z.object({
  tick: tickNumberSchema,
  agents: createListSchema(z.object({ agent_id: nameSchema, observations: z.looseObject({}) })),
});

export const experienceSchema = z.object({
  agent_id: nameSchema,
  tick: tickNumberSchema,
  event_type: nameSchema,
  description: textSchema.optional(),
  position: vectorSchema.optional(),
  object_name: optionalNameSchema,
  damage_taken: numberSchema.nonnegative().default(0),
  metadata: z.object({ hazard_type: optionalNameSchema, agent_health: numberSchema.optional() }).nullish(),
});
export type Experience = z.infer<typeof experienceSchema>;

export const executeSchema = z.object({ tool: z.string() });

/** The only commands that the game executes. */
export type Command =
  | { tool: 'move_to'; params: { target_position: Vector } }
  | { tool: 'craft_item'; params: { recipe: string } }
  | { tool: 'idle'; params: Record<string, never> };

/** The game drops a reply that has no `reasoning`. */
export type CommandReply = Command & { reasoning: string };
