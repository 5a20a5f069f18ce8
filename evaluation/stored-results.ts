import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../common/json-file.ts';
import { WORLDS } from './jobs.ts';

const variantSchema = z.object({
  agent: z.string(),
  model: z.string().optional(),
  setting: z.string(),
  world: z.enum(WORLDS),
});
const intervalSchema = z.object({ mean: z.number(), low: z.number(), high: z.number() });

/** The fields with defaults are absent from the results of version 0.1.0. */
const resultsSchema = z.object({
  scenario: z.string(),
  model: z.string().optional(),
  curves: z
    .array(
      variantSchema.extend({
        seeds: z.number(),
        scores: z.array(intervalSchema),
        deaths: z.number(),
        unplayed_decisions: z.number(),
        model_calls: z.number().default(0),
        input_tokens: z.number().default(0),
        output_tokens: z.number().default(0),
      }),
    )
    .min(1),
  comparisons: z
    .array(
      z.object({
        variant: variantSchema,
        baseline: variantSchema,
        difference: intervalSchema,
        last_episode: intervalSchema,
        verdict: z.enum(['better', 'worse', 'identical', 'unclear']),
        more_seeds: z.number().nullable(),
      }),
    )
    .default([]),
});

export type StoredEvaluation = z.infer<typeof resultsSchema> & { directory: string };

/** The results that `arena eval` wrote into a directory. */
export async function readEvaluation(directory: string): Promise<StoredEvaluation> {
  const hint = 'Pass an output directory of `arena eval`.';
  const path = directory.endsWith('.json') ? directory : join(directory, 'results.json');
  const results = await readJson(path, resultsSchema, (_, problem) => {
    throw new Error(`${path} does not hold an evaluation (${problem}). ${hint}`);
  });
  if (!results) throw new Error(`There is no ${path}. ${hint}`);
  return { ...results, directory };
}
