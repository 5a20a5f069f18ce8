// A turn as a multiple-choice question, for a model that is too small to compose tool calls.
import { z } from 'zod';
import { parseJson } from '../../agent/coerce.ts';
import type { Turn } from '../../agent/contract.ts';
import { formatStep } from '../../agent/result-text.ts';
import type { PlanStep } from '../../protocol/records.ts';

export const MAX_SMALL_MODEL_PARAMETERS = 2e9;

export const CHOICE_INSTRUCTIONS =
  'You are playing a game. Read the situation, and choose the one of its Options that best serves the goal. ' +
  'Answer with JSON: {"option": "..."}';

const replySchema = z.object({ option: z.string() });

/** The turn's options that would do something, by their text in the context. */
export function listValidOptions(turn: Turn): Map<string, PlanStep> {
  const options = turn.options.filter((option) => 'tool' in turn.previewAction(option));
  return new Map(options.map((option) => [formatStep(option), option]));
}

export function buildChoiceSchema(options: ReadonlyMap<string, PlanStep>) {
  const option = { type: 'string', enum: [...options.keys()] };
  return { type: 'object', properties: { option }, required: ['option'] };
}

export function parseChoice(reply: string, options: ReadonlyMap<string, PlanStep>): PlanStep | undefined {
  return options.get(replySchema.safeParse(parseJson(reply)).data?.option ?? '');
}
