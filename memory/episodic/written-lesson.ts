// A lesson in a model's words. The model may choose and connect facts, but not add any.
import { z } from 'zod';
import { parseJson } from '../../agent/coerce.ts';
import { rankBy } from '../../common/lists.ts';
import type { EpisodeSummary } from './schemas.ts';

const replySchema = z.object({ lesson: z.string().trim().min(1).max(300), facts: z.array(z.int()).min(1) });

function listFacts({
  outcome,
  detail,
  score,
  ticks,
  key_events: events,
  reflection,
}: EpisodeSummary): string[] {
  return [
    `The episode ended in ${outcome} (${detail}) with score ${score} after ${ticks} ticks.`,
    ...rankBy(events, ({ importance }) => importance).map(({ tick, text }) => `Tick ${tick}: ${text}`),
    ...(reflection.critique ? [reflection.critique] : []),
  ];
}

export function buildLessonPrompt(summary: EpisodeSummary): string {
  return [
    `You played a game. The goal was: ${summary.goal}`,
    'These are the facts of your episode:',
    ...listFacts(summary).map((fact, index) => `${index + 1}. ${fact}`),
    'Write one sentence of advice for the next episode, using only these facts.',
    'Reply with JSON alone: {"lesson": "...", "facts": [the numbers of the facts that it rests on]}',
  ].join('\n');
}

export function parseReply(reply: string): unknown {
  const json = parseJson(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  if (json === undefined) throw new Error('the reply was not JSON');
  return json;
}

/** The lesson with its evidence quoted from the log. Throws if the reply claims what the log does not show. */
export function validateLesson(
  json: unknown,
  summary: EpisodeSummary,
): { lesson: string; evidence: string[] } {
  const { data } = replySchema.safeParse(json);
  if (!data) throw new Error('the reply had no lesson, or cited no facts');
  const facts = listFacts(summary);
  const evidence = [...new Set(data.facts)].map((number) => {
    const fact = facts[number - 1];
    if (!fact) throw new Error(`the reply cited fact ${number}, which does not exist`);
    return fact;
  });

  const cited = [summary.goal, ...evidence].join(' ');
  const extractNumbers = (text: string): string[] => text.match(/\d+(?:\.\d+)?/g) ?? [];
  const isMentioned = (text: string, subject: string) => text.toLowerCase().includes(subject.toLowerCase());
  const unsupported =
    extractNumbers(data.lesson).find((number) => !extractNumbers(cited).includes(number)) ??
    summary.key_events
      .map(({ subject }) => subject)
      .find((subject) => isMentioned(data.lesson, subject) && !isMentioned(cited, subject));
  if (unsupported) throw new Error(`the lesson mentions "${unsupported}", which its facts do not`);
  return { lesson: data.lesson, evidence };
}
