// All that is known of a name. It answers a bare name, and stands in for a question that was not understood.
import type { EventRow } from '../../../memory/history/event-source.ts';
import { loadHistory } from '../../../memory/history/store.ts';
import { equals } from '../../../memory/query/contract.ts';
import type { PlaceRow } from '../../../memory/query/place-source.ts';
import {
  hasTag,
  listNames,
  type Finding,
  type PlanContext,
  type QuestionKind,
  type Token,
} from '../../../memory/query/question.ts';
import type { RecipeRow } from '../../../memory/query/strategy-sources.ts';
import { plural } from '../../../common/lists.ts';
import { citeEvent, citePlaces, joinSentences } from '../citations.ts';
import { listPlaces } from './place-reports.ts';
import { describeRecipe, reportUses } from './recipes.ts';

const MAX_NAMES = 3;

export const overviewKind: QuestionKind = {
  name: 'overview',
  plan(question) {
    const tokens = question.takeAll('type|object').slice(0, MAX_NAMES);
    if (tokens.length === 0) return undefined;
    const caveat = question.isYesNo && !question.has('know') ? 'I cannot tell yes or no.' : undefined;
    question.takeAll('happen');
    return {
      includesPool: true,
      async run(context) {
        const findings: Finding[] = [];
        for (const token of tokens) findings.push(await describeName(context, token));
        const text = joinSentences(...findings.map((finding) => finding.text));
        return { text, evidence: findings.flatMap(({ evidence }) => evidence), caveat, isEmpty: text === '' };
      },
    };
  },
};

async function describeName(context: PlanContext, token: Token): Promise<Finding> {
  const [type] = listNames([token], 'type');
  const name = type ?? listNames([token], 'object')[0]!;
  const places = await context.query<PlaceRow>({
    from: 'places',
    where: [equals(type ? 'type' : 'names', name)],
    count: Infinity,
  });
  const events = await context.query<EventRow>({
    from: 'events',
    where: [equals(type ? 'subject' : 'target', name), { field: 'kind', op: '!=', value: 'found' }],
    group_by: 'kind',
    count: 2,
  });
  const { rows: recipes } = await context.lookUp<RecipeRow>({ from: 'recipes', count: Infinity });
  const recipe = recipes.find(({ item }) => item === name);
  const uses = await reportUses(
    { ...context, query: (query) => context.lookUp(query) },
    { items: [{ token, name, isNegated: false }], isYesNo: false, asksWhetherCraftable: false },
    recipes,
  );
  const totals = events.groups!.map(({ key, sum, count }) => {
    if (key === 'hurt' || key === 'died')
      return `It ${key === 'died' ? 'killed' : 'hurt'} me ${plural(count, 'time')}, for ${sum} damage.`;
    return key === 'collected' || key === 'crafted'
      ? `I ${key} ${sum} in all.`
      : `Actions on it ${key === 'failed' ? key : 'worked'} ${plural(count, 'time')}.`;
  });
  const goal =
    hasTag(token, 'goal_word') &&
    uses.isEmpty &&
    places.count > 0 &&
    (await loadHistory(context.view)).findLatestFacts(context.scenario)?.goal;
  const cited = await Promise.all(events.rows.map((row) => citeEvent(context, row)));
  return {
    text: joinSentences(
      recipe && describeRecipe(recipe),
      places.count > 0 && `${name}: ${listPlaces(places.rows)}`,
      !uses.isEmpty && uses.text,
      ...totals,
      goal && `The goal: ${goal}`,
    ),
    evidence: [
      ...(await citePlaces(context, places.rows)),
      ...cited,
      ...(cited.length > 0 ? [] : uses.evidence),
    ],
  };
}
