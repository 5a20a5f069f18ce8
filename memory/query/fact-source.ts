import type { MemoryView } from '../store/projection.ts';
import { createMatcher } from './conditions.ts';
import type { QueryScope, QuerySource } from './contract.ts';
import { createRowSource } from './row-source.ts';

const FACT_TOPICS = ['winning_sequence', 'unreachable', 'reached', 'contact_effect', 'input_effect'] as const;
export type FactTopic = (typeof FACT_TOPICS)[number];

/** A conclusion that a projection has drawn from play. */
export interface Fact {
  /** Whole sentences, which an answer quotes. */
  text: string;
  /** The object type that it is about or, for `input_effect`, the input. */
  subject?: string;
  /** Where the logs show it. With `episode`, it is cited as evidence. */
  episode?: number;
  tick?: number;
}

export function listFacts(view: MemoryView, topic: FactTopic, scope: QueryScope): Fact[] {
  return view.projections.flatMap((projection) => projection.describeFacts?.(topic, view, scope) ?? []);
}

export function createFactSource(view: MemoryView): QuerySource {
  return createRowSource<Fact & { topic: FactTopic }>(
    'facts',
    ['topic', 'subject', 'text'],
    (scope, { where = [] }) => {
      const conditions = where.filter(({ field }) => field === 'topic').map(createMatcher);
      const topics = FACT_TOPICS.filter((topic) => conditions.every((matches) => matches(topic)));
      return topics.flatMap((topic) => listFacts(view, topic, scope).map((fact) => ({ topic, ...fact })));
    },
  );
}
