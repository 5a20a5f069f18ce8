// The content of strategies.json. docs/memory.md explains each field.
import { z } from 'zod';
import { positionSchema } from '../../common/geometry.ts';
import { countsSchema } from '../../protocol/world.ts';

const count = z.int().nonnegative();
const probability = z.number().min(0).max(1);

const habitSchema = z.object({
  kind: z.enum(['first_action', 'first_collected', 'crafted', 'crafted_first', 'explored_first', 'approach']),
  value: z.string(),
});
export type Habit = z.infer<typeof habitSchema>;

const trialSchema = z.object({
  episode: count,
  map: z.string(),
  /** How many episodes the agent had played on this map, this one included. */
  practice: z.int().positive(),
  /** Of the remembered resources that it had in view, the share that was absent. */
  missing_share: z.number().optional(),
  habits: z.array(habitSchema),
  score: z.number(),
  damage: z.number(),
  resources: z.number(),
  survival: z.number(),
});
export type Trial = z.infer<typeof trialSchema>;

const effectSchema = z.object({ difference: z.number(), low: z.number(), high: z.number() });
export type Effect = z.infer<typeof effectSchema>;

const noteSchema = z.object({
  text: z.string(),
  /** The source of damage that a warning is about. */
  source: z.string().optional(),
  status: z.enum(['hypothesis', 'confirmed']),
  confirmations: count,
  /** The latest episodes behind it. */
  episodes: z.array(count),
  habit: habitSchema.optional(),
  episodes_with: count.optional(),
  episodes_without: count.optional(),
  effects: z
    .object({ score: effectSchema, damage: effectSchema, resources: effectSchema, survival: effectSchema })
    .optional(),
  /** Habits that came in exactly the same episodes, so that the credit cannot be split. */
  always_with: z.array(z.string()).optional(),
});
export type StrategyNote = z.infer<typeof noteSchema>;

export const procedureSchema = z.object({
  goal: z.string(),
  map: z.string(),
  steps: z.array(
    z.object({ verb: z.enum(['collect', 'craft']), item: z.string(), count, position: positionSchema }),
  ),
  version: count,
  uses: count,
  success_rate: probability,
  /** The fastest success, which the steps come from. */
  episode: count,
  ticks: count,
  /** In how many episodes in a row an item that it needs was nowhere to be found. */
  misses: count.optional(),
});
export type Procedure = z.infer<typeof procedureSchema>;

export const learnedRecipeSchema = z.object({
  item: z.string(),
  inputs: countsSchema,
  station: z.string().optional(),
  description: z.string().optional(),
  /** Set if the game lists it. */
  is_told: z.boolean().optional(),
  /** False while more inputs may turn up. */
  complete: z.boolean(),
  /** Its inputs and station that a lost episode did not find anywhere: it may have changed, so try it. */
  not_found: z.array(z.string()).optional(),
  times_made: count,
  last_made: z.object({ episode: count, tick: count, position: positionSchema }).optional(),
});
export type LearnedRecipe = z.infer<typeof learnedRecipeSchema>;

const harmSchema = z.object({
  source: z.string(),
  damage: z.number(),
  deaths: count,
  times: count,
  episodes: z.array(count),
  /** Episodes since it last hurt in which the agent touched it unharmed. */
  safe_contacts: count.optional(),
  /** For a visible source: episodes in a row in which none was seen. */
  misses: count.optional(),
});
export type Harm = z.infer<typeof harmSchema>;

export const scenarioKnowledgeSchema = z.object({
  scenario: z.string(),
  game: z.string().optional(),
  strategies: z.array(noteSchema),
  procedures: z.array(procedureSchema),
  recipes: z.array(learnedRecipeSchema),
  /** Items gained just as others were spent, which become recipes if that keeps happening. */
  recipe_candidates: z.array(z.object({ item: z.string(), inputs: countsSchema, times: count })).optional(),
  harms: z.array(harmSchema),
  trials: z.array(trialSchema),
});
export type ScenarioKnowledge = z.infer<typeof scenarioKnowledgeSchema>;
