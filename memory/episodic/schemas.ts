// The content of episodes.json. docs/memory.md explains each field.
import { z } from 'zod';
import { positionSchema } from '../../common/geometry.ts';
import { countsSchema, endCauseSchema } from '../../protocol/world.ts';
import { episodeEventSchema } from '../digest/events.ts';

const count = z.int().nonnegative();
const probability = z.number().min(0).max(1);

export const outcomeSchema = z.enum(['success', 'partial', 'failure', 'interrupted']);
export type Outcome = z.infer<typeof outcomeSchema>;

const keyEventSchema = episodeEventSchema.extend({
  text: z.string(),
  importance: probability,
  valence: z.number().min(-1).max(1),
});
export type KeyEvent = z.infer<typeof keyEventSchema>;

const reflectionSchema = z.object({
  worked: z.array(z.string()),
  failed: z.array(z.string()),
  lesson: z.string(),
  /** What to do differently; only on an episode that fell short. */
  critique: z.string().optional(),
  /** The logged facts behind a lesson that a model wrote. */
  evidence: z.array(z.string()).optional(),
});
export type Reflection = z.infer<typeof reflectionSchema>;

export const summarySchema = z.object({
  episode: count,
  scenario: z.string(),
  map: z.string(),
  goal: z.string(),
  start: z.object({ position: positionSchema, health: z.number(), inventory: countsSchema }),
  outcome: outcomeSchema,
  cause: endCauseSchema,
  detail: z.string(),
  score: z.number(),
  /** Present when the game gave no score and the bridge derived this one. */
  score_derived: z.boolean().optional(),
  ticks: count,
  damage: z.number(),
  collected: countsSchema,
  crafted: z.array(z.string()),
  decisions: count,
  lost_decisions: count,
  fallbacks: count,
  /** These three are absent if no model was called. */
  model_calls: z.number().optional(),
  input_tokens: z.number().optional(),
  output_tokens: z.number().optional(),
  key_events: z.array(keyEventSchema),
  tags: z.array(z.string()),
  reflection: reflectionSchema,
  /** The earlier episodes whose knowledge steered a decision in this one. */
  drew_on: z.array(count),
});
export type EpisodeSummary = z.infer<typeof summarySchema>;
