import { z } from 'zod';
import type { QueryTool } from '../agent/contract.ts';
import { outcomeSchema } from '../memory/episodic/schemas.ts';
import type { MemoryView, StoreContext } from '../memory/store/projection.ts';
import type { Answer } from './answer.ts';
import { answerQuestion, type SearchBackend } from './ask.ts';

declare module '../agent/contract.ts' {
  interface QueryResults {
    ask_experience: Answer;
  }
}

const createFilterSchema = (what: string) =>
  z.string().min(1).max(200).optional().describe(`Only this ${what}.`);

const schema = z.object({
  question: z.string().min(1).max(2000).describe('In plain words.'),
  count: z.int().min(1).default(5).describe('How many at most (default 5).'),
  outcome: outcomeSchema.optional().describe('Only episodes that ended so.'),
  tags: z
    .array(z.string().max(400))
    .max(10)
    .optional()
    .describe('Kinds or subjects that evidence must all have.'),
  scenario: createFilterSchema('scenario'),
  map: createFilterSchema('map'),
  agent: createFilterSchema('agent, of those in the pool'),
});

export function createAskTool(
  view: MemoryView,
  backend: SearchBackend,
  context: StoreContext,
): QueryTool<typeof schema, Answer> {
  return {
    name: 'ask_experience',
    description: 'Ask about the past.',
    schema,
    run: ({ question: text, count, ...filter }) =>
      answerQuestion({ text, count, filter }, view, backend, context),
  };
}
