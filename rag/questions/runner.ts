import { loadHistory } from '../../memory/history/store.ts';
import { equals, type MemoryQuery } from '../../memory/query/contract.ts';
import { formatQuery, resolveScope, runQuery } from '../../memory/query/engine.ts';
import type { Finding, Plan, PlanContext } from '../../memory/query/question.ts';
import { MAX_SCENARIOS } from '../../memory/query/vocabulary.ts';
import type { MemoryView } from '../../memory/store/projection.ts';
import { formatCorrections, formatDisclaimer, type Answer } from '../answer.ts';
import type { QuestionFilter } from '../search/scope.ts';
import { formatList } from './episode-selector.ts';
import type { Reading } from './parser.ts';

interface PlanResult extends Finding {
  queries: string[];
  caveats: string[];
  scenarios: string[];
}

const MAX_SHOWN_QUERIES = 4;

/** An agent's question is about the scenario in play, and a person's about all of them. */
export async function runReading(
  reading: Reading,
  { count, filter }: { count: number; filter: QuestionFilter },
  view: MemoryView,
): Promise<Answer> {
  const history = await loadHistory(view);
  const known = [...history.listScenarios().keys()];
  const scenario =
    filter.scenario ??
    reading.scenario ??
    (view.digest && filter.map === undefined ? view.scenario : undefined);
  const candidates =
    scenario !== undefined
      ? [scenario]
      : filter.map === undefined
        ? known.slice(0, MAX_SCENARIOS)
        : (await runQuery(view, { from: 'episodes', where: [equals('map', filter.map)], count: 0 }))
            .scenarios;
  const results: PlanResult[] = [];
  for (const plan of reading.plans) {
    const isSpanning = plan.spansScenarios || candidates.length < 2;
    const all: PlanResult[] = [];
    for (const name of isSpanning ? [scenario] : candidates)
      all.push(await runPlan(plan, view, count, { ...filter, scenario: name }, name ?? candidates[0]));
    results.push(
      ...(all.every(({ isEmpty }) => isEmpty) ? all.slice(0, 1) : all.filter(({ isEmpty }) => !isEmpty)),
    );
  }

  const caveats = [...new Set(results.flatMap((result) => result.caveats))];
  const isDirect = reading.ignored.length + caveats.length === 0;
  const texts = results.map(({ text, verdict, scenarios, isEmpty }) => {
    const source =
      known.length > 1 && !view.digest && !isEmpty && scenarios.length > 0
        ? `In ${formatList(scenarios)}: `
        : '';
    const yesOrNo = verdict === undefined || !isDirect ? '' : verdict ? 'Yes. ' : 'No. ';
    return results.length > 1 ? source + yesOrNo + text : yesOrNo + source + text;
  });
  const isEmpty = results.every((result) => result.isEmpty);
  const isUnanswered = isEmpty && (!isDirect || results.every(({ verdict }) => verdict === undefined));
  const disclaimer = isDirect ? '' : `${formatDisclaimer(reading.ignored, caveats)} `;
  // Each scenario's first piece of evidence comes before any one's second.
  const evidence = results.flatMap((result) => result.evidence.map((item, rank) => ({ item, rank })));
  return {
    answer: disclaimer + formatCorrections(reading.corrections) + texts.join(results.length > 1 ? '\n' : ''),
    match: isUnanswered ? 'none' : isDirect ? 'direct' : 'related',
    read_as: [...new Set(results.flatMap(({ queries }) => queries))].slice(0, MAX_SHOWN_QUERIES).join('; '),
    evidence: isUnanswered
      ? []
      : evidence
          .sort((a, b) => a.rank - b.rank)
          .slice(0, count)
          .map(({ item }) => item),
  };
}

async function runPlan(
  plan: Plan,
  view: MemoryView,
  evidenceCount: number,
  { scenario, map, outcome }: QuestionFilter,
  defaultScenario: string | undefined,
): Promise<PlanResult> {
  const queries: string[] = [];
  const caveats: string[] = [];
  let scenarios = defaultScenario === undefined ? [] : [defaultScenario];
  const addFilters = (query: MemoryQuery): MemoryQuery => {
    const hasOutcome = query.from === 'episodes' || query.from === 'events';
    const filters = Object.entries({
      scenario: scenario ?? (hasOutcome ? undefined : defaultScenario),
      map,
      outcome: hasOutcome ? outcome : undefined,
    });
    const where = filters.flatMap(([field, value]) => (value === undefined ? [] : equals(field, value)));
    return { ...query, where: [...(query.where ?? []), ...where] };
  };
  const context: PlanContext = {
    ...(await resolveScope(view, defaultScenario, map)),
    view,
    evidenceCount,
    lookUp: (query) => runQuery(view, addFilters(query)),
    async query<Row>(query: MemoryQuery) {
      const result = await runQuery<Row>(view, addFilters(query));
      scenarios = queries.length === 0 || result.scenarios.length > 0 ? result.scenarios : scenarios;
      queries.push(formatQuery(query));
      if (result.caveat) caveats.push(result.caveat);
      return result;
    },
  };
  const finding = await plan.run(context);
  return { ...finding, queries, scenarios, caveats: finding.caveat ? [...caveats, finding.caveat] : caveats };
}
