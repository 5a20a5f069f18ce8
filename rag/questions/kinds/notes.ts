// Questions about the notes themselves. Any other question reaches them through passage search.
import { plural } from '../../../common/lists.ts';
import { describeNote, type Note } from '../../../memory/notes/store.ts';
import type { Condition } from '../../../memory/query/contract.ts';
import { hasTag, listNames, type QuestionKind } from '../../../memory/query/question.ts';

const MAX_NOTES = 10;
const NOT_TOPICS = 'not|episode|number|ordinal|first|last|before|after|or|more|less|most|least';

export const noteKind: QuestionKind = {
  name: 'notes',
  phrases: {
    note: 'note notes noted notebook memo memos write_down wrote_down written_down i_write i_wrote jot_down',
  },
  plan(question) {
    if (!question.take('note (?<! ~type | ~event | ~action)')) return undefined;
    question.takeAll('note|count|say|all');
    const topics = question.listIgnored().filter((token) => !hasTag(token, NOT_TOPICS));
    question.use(...topics);
    const where = topics.map((token): Condition => ({
      field: 'text',
      op: 'has',
      value: [token.text, ...listNames([token], 'type', 'object')],
    }));
    const about = topics.length > 0 ? ` about "${topics.map(({ text }) => text).join(' ')}"` : '';
    return {
      async run(context) {
        const { count, rows } = await context.query<Note>({ from: 'notes', where, count: MAX_NOTES });
        const lead = `I have ${plural(count, 'note')}${about}.`;
        return {
          text: [lead, ...rows.map((note) => describeNote(note))].join('\n'),
          verdict: question.isYesNo ? count > 0 : undefined,
          isEmpty: count === 0,
          evidence: rows.map(({ episode, text, author: subject }) => ({
            episode,
            tick: 0,
            text,
            kind: 'note',
            subject,
            source: 'past',
            times: 1,
          })),
        };
      },
    };
  },
};
