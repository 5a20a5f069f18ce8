// Questions about one tick of one episode: what happened then, of whatever kind.
import type { EventRow } from '../../../memory/history/event-source.ts';
import { equals } from '../../../memory/query/contract.ts';
import type { QuestionKind } from '../../../memory/query/question.ts';
import { citeEvent, joinSentences } from '../citations.ts';
import { NO_SUCH_EPISODE, resolveSelector, takeEpisodeSelector } from '../episode-selector.ts';

const MAX_EVENTS = 12;
/** The likeliest causes come first. */
const KIND_ORDER = ['died', 'hurt', 'failed', 'event', 'crafted', 'collected', 'healed', 'acted', 'found'];

export const momentKind: QuestionKind = {
  name: 'moments',
  plan(question) {
    const selector = takeEpisodeSelector(question);
    const tick = question.take('tick_number')?.[0]!.number;
    if (tick === undefined || selector.references.length !== 1 || question.isYesNo) return undefined;
    if (!question.takeAny('why|cause|happen')) return undefined;
    question.takeAll('mistake');
    return {
      spansScenarios: true,
      async run(context) {
        const within = await resolveSelector(context, selector);
        if (!within) return NO_SUCH_EPISODE;
        const where = [...within.where, equals('tick', tick)];
        const { rows } = await context.query<EventRow>({ from: 'events', where, count: MAX_EVENTS });
        const sorted = rows.toSorted((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
        const evidence = await Promise.all(sorted.map((row) => citeEvent(context, row)));
        const text = joinSentences(...evidence.map((item) => item.text)) || 'nothing was recorded.';
        return { text: `At tick ${tick}${within.phrase}: ${text}`, evidence, isEmpty: rows.length === 0 };
      },
    };
  },
};
