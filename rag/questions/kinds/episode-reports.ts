import { round } from '../../../common/geometry.ts';
import { plural, rankBy } from '../../../common/lists.ts';
import { EpisodeStore } from '../../../memory/episodic/store.ts';
import type { EpisodeRow } from '../../../memory/history/episode-source.ts';
import { equals, type Condition, type Order } from '../../../memory/query/contract.ts';
import type { Finding, PlanContext } from '../../../memory/query/question.ts';
import { capitalize, citeEpisode, describeEpisode, joinSentences } from '../citations.ts';
import {
  FINISHED,
  formatEpisodes,
  formatList,
  formatOrdinal,
  NO_SUCH_EPISODE,
  resolveReference,
  resolveSelector,
  WON,
  type EpisodeReference,
  type EpisodeSelector,
} from '../episode-selector.ts';
import { formatConditions, formatField, formatMeasure, formatPredicate } from '../measures.ts';
import { describeDifferences } from './episode-comparisons.ts';
import { summarizeCauses } from './setbacks.ts';

const MAX_LISTED = 20;
/** A streak or a median reads whole rows, and no more than this many. */
const MAX_SCANNED = 200;
/** A smaller change of the mean, as a fraction of it, is no trend. */
const MIN_TREND = 0.01;

interface Description {
  reference: EpisodeReference;
  within: EpisodeSelector;
  /** The verdict is whether this episode is among those described. */
  candidate?: EpisodeReference;
  /** The verdict is whether the episode meets these. */
  tests?: Condition[];
  /** No other episode may meet `tests`. */
  isSole?: boolean;
  measures?: string[];
  asksWhy: boolean;
  /** Episodes with the same value are named together. */
  listsTies?: boolean;
}

export async function describeEpisodes(context: PlanContext, description: Description): Promise<Finding> {
  const { reference, candidate, tests, measures = [], asksWhy } = description;
  const { measure, order, offset, label } = reference;
  const within = await resolveSelector(context, description.within);
  const rows = within ? await resolveReference(context, reference, within.where) : [];
  const conditions = reference.where.filter((it) => it !== FINISHED && it.field !== 'episode');
  const [row] = rows;
  if (!row || !within) {
    if (conditions.length === 0) return NO_SUCH_EPISODE;
    return { ...NO_SUCH_EPISODE, text: `There is no episode${formatConditions(conditions)}.` };
  }

  const episodes = rows.map(({ episode }) => episode);
  const qualifier = formatConditions(
    conditions.filter((it) => !label || it !== WON || !/wins?$/.test(label)),
  );
  let lead =
    label &&
    `${capitalize(label)}${qualifier}${within.phrase}:${rows.length > 1 ? ` ${formatEpisodes(episodes)}.` : ''}`;
  let otherExtreme: string | undefined;
  if (measure && rows.length > 1) {
    const values = rows.map(
      ({ episode, value }) => `episode ${episode} with ${formatMeasure(measure, value!)}`,
    );
    lead = `${capitalize(order!)} first${qualifier && `, of the episodes${qualifier}`}: ${values.join('; ')}.`;
  } else if (measure) {
    const where = [...reference.where, ...within.where, equals(measure, row.value!)];
    const ties = await context.lookUp<EpisodeRow>({ from: 'episodes', where, count: MAX_LISTED });
    const others = ties.rows.map(({ episode }) => episode).filter((episode) => episode !== row.episode);
    episodes.push(...others);
    const rank = `${offset > 0 ? `${formatOrdinal(offset + 1)} ` : ''}${order}`;
    const scope = `${qualifier && ` of the episodes${qualifier}`}${within.phrase}`;
    const tie = others.length > 0 ? `, tied with ${formatEpisodes(others, ties.count - 1)}` : '';
    lead = `Episode ${row.episode} is ${rank}${scope}, with ${formatMeasure(measure, row.value!)}${tie}.`;
    if (description.listsTies && tie)
      lead = `${capitalize(formatEpisodes(episodes, ties.count))} are tied for ${rank}${scope}, with ${formatMeasure(measure, row.value!)}.`;
    if (measure === 'ticks' && order === 'highest' && row.outcome !== 'success' && conditions.length === 0) {
      const [win] = (
        await context.lookUp<EpisodeRow>({
          from: 'episodes',
          where: [WON, ...within.where],
          measure,
          order,
          count: 1,
        })
      ).rows;
      otherExtreme = win && `The slowest win is episode ${win.episode}, with ${plural(win.ticks, 'tick')}.`;
    }
  }
  const isMet = async (where: Condition[]) =>
    (await context.query({ from: 'episodes', where: [equals('episode', row.episode), ...where], count: 0 }))
      .count > 0 &&
    (!description.isSole || (await context.query({ from: 'episodes', where, count: 0 })).count === 1);
  const [candidateRow] = candidate ? await resolveReference(context, candidate) : [];
  const shown = measures
    .filter((field) => field !== measure)
    .map((field) => formatMeasure(field, row[field as 'score']));
  return {
    verdict: candidate ? episodes.includes(candidateRow?.episode ?? 0) : tests && (await isMet(tests)),
    text: joinSentences(
      lead,
      asksWhy && rows.length === 1 && (await summarizeCauses(context, row)),
      !asksWhy && shown.length > 0 && `Episode ${row.episode} had ${formatList(shown)}.`,
      rows.length === 1 && !asksWhy && describeEpisode(row),
      otherExtreme,
      rows.length === 1 &&
        (asksWhy || (!measure && shown.length === 0 && !tests)) &&
        (await explainEpisode(context, row, asksWhy)),
    ),
    evidence: rows.map(citeEpisode),
  };
}

/** What went wrong in it, its lesson and, with `compares`, how it differs from the best of its scenario. */
export async function explainEpisode(
  context: PlanContext,
  row: EpisodeRow,
  compares: boolean,
): Promise<string> {
  const { reflection } = context.view.getProjection(EpisodeStore).find(row.episode) ?? {};
  const where = [equals('scenario', row.scenario), FINISHED];
  const query = { from: 'episodes', where, measure: 'score', order: 'highest', count: 1 } as const;
  const [best] = compares ? (await context.lookUp<EpisodeRow>(query)).rows : [];
  return joinSentences(
    ...(reflection?.failed.slice(0, 3) ?? []),
    !compares && reflection?.critique,
    reflection?.lesson,
    best && best.score > row.score && `Against my best, ${await describeDifferences(context, row, best)}`,
  );
}

interface Count {
  selector: EpisodeSelector;
  base: Condition[];
  tested: Condition[];
  /** How many must match for a yes. */
  verdict?: number | 'all' | 'none';
  asksStreak?: boolean;
}

export async function countEpisodes(
  context: PlanContext,
  { selector, base, tested, verdict, asksStreak }: Count,
): Promise<Finding> {
  const within = await resolveSelector(context, selector);
  if (!within) return NO_SUCH_EPISODE;
  const where = [...within.where, ...base];
  const matching = await context.query<EpisodeRow>({
    from: 'episodes',
    where: [...where, ...tested],
    count: asksStreak ? MAX_SCANNED : MAX_LISTED,
  });
  const all = await context.lookUp<EpisodeRow>({ from: 'episodes', where, group_by: 'outcome', count: 0 });
  const { count } = matching;
  const rows = matching.rows.slice(0, MAX_LISTED);
  if (asksStreak) {
    const runs: number[][] = [];
    for (const { episode } of matching.rows)
      if (runs.at(-1)?.at(-1) === episode + 1) runs.at(-1)!.push(episode);
      else runs.push([episode]);
    const [longest = []] = rankBy(runs, ({ length }) => length);
    const list =
      longest.length > 0 ? `: ${formatEpisodes(longest.slice(0, MAX_LISTED), longest.length)}` : '';
    return {
      text: `At most ${plural(longest.length, 'episode')} in a row ${formatPredicate(tested, longest.length)}${list}.`,
      verdict: typeof verdict === 'number' ? longest.length >= Math.max(verdict, 2) : undefined,
      evidence: rows.map(citeEpisode),
      caveat: count > MAX_SCANNED ? `I read only the latest ${MAX_SCANNED} episodes that match.` : undefined,
    };
  }
  const total = `${plural(all.count, 'episode')}${formatConditions(base)}${within.phrase}`;
  const list =
    count > 0
      ? `: ${formatEpisodes(
          rows.map(({ episode }) => episode),
          count,
        )}`
      : '';
  const outcomes = all.groups!.map((group) => `${group.key} ${group.count}`).join(', ');
  const share = all.count > 0 ? ` (${round((100 * count) / all.count, 1)}%)` : '';
  const lead =
    tested.length > 0
      ? `${count} of ${total} ${formatPredicate(tested, count)}${share}${list}.`
      : `I have played ${total}${base.length > 0 ? list : ''}.`;
  const showsOutcomes = outcomes && base.length === 0 && tested.every(({ field }) => field === 'outcome');
  return {
    verdict:
      verdict === undefined
        ? undefined
        : verdict === 'all'
          ? count > 0 && count === all.count
          : verdict === 'none'
            ? count === 0
            : count >= verdict,
    text: joinSentences(
      lead,
      showsOutcomes && `Outcomes: ${outcomes}.`,
      count === 1 && describeEpisode(rows[0]!),
    ),
    evidence: rows.map(citeEpisode),
    isEmpty: all.count === 0,
  };
}

function formatValues(rows: readonly EpisodeRow[], count: number): string {
  const values = rows.toReversed().map(({ episode, value }) => `${value} (episode ${episode})`);
  return `${count > rows.length ? `The latest ${rows.length}` : 'In order'}: ${values.join(', ')}.`;
}

export async function summarizeMeasure(
  context: PlanContext,
  selector: EpisodeSelector,
  conditions: Condition[],
  measures: string[],
  leadsWith: 'mean' | 'median' | 'sum' | 'values',
): Promise<Finding> {
  const within = await resolveSelector(context, selector);
  if (!within) return NO_SUCH_EPISODE;
  const phrase = `${formatConditions(conditions.filter((it) => it !== FINISHED))}${within.phrase}`;
  const sentences: string[] = [];
  let latest: EpisodeRow[] = [];
  for (const measure of measures) {
    const where = [...within.where, ...conditions];
    const { count, stats, rows } = await context.query<EpisodeRow>({
      from: 'episodes',
      where,
      measure,
      count: leadsWith === 'median' ? MAX_SCANNED : MAX_LISTED,
    });
    if (count === 0) return { ...NO_SUCH_EPISODE, text: `There is no episode${phrase}.` };
    const [mean, sum] = [`${stats!.mean} on average`, `${stats!.sum} in all`];
    const figures = leadsWith === 'sum' ? [sum, mean] : measure === 'score' ? [mean] : [mean, sum];
    if (leadsWith === 'median') {
      const sorted = rows.map(({ value }) => value!).sort((a, b) => a - b);
      const median = round((sorted[sorted.length >> 1]! + sorted[(sorted.length - 1) >> 1]!) / 2);
      figures.unshift(`a median of ${median}${count > rows.length ? ` in the latest ${rows.length}` : ''}`);
    }
    const scope = `${conditions.includes(FINISHED) ? plural(count, 'finished episode') : plural(count, 'episode')}${phrase}`;
    const summary = `${capitalize(formatField(measure))}: ${figures.join(' and ')}, from ${stats!.min} to ${stats!.max}, over ${scope}.`;
    sentences.push(summary, ...(leadsWith === 'values' && count > 1 ? [formatValues(rows, count)] : []));
    latest = rows;
  }
  return { text: sentences.join(' '), evidence: latest.map(citeEpisode) };
}

/** The episodes that share a value of `measure`; with `size`, only groups of that many. */
export async function reportTies(
  context: PlanContext,
  selector: EpisodeSelector,
  conditions: Condition[],
  measure: string,
  { size, isYesNo }: { size: number | undefined; isYesNo: boolean },
): Promise<Finding> {
  const within = await resolveSelector(context, selector);
  if (!within) return NO_SUCH_EPISODE;
  const where = [...within.where, ...conditions];
  const { count, rows } = await context.query<EpisodeRow>({
    from: 'episodes',
    where,
    measure,
    count: MAX_SCANNED,
  });
  const groups = [...Map.groupBy(rows, ({ value }) => value).values()];
  const ties = rankBy(groups, ({ length }) => length).filter(
    ({ length }) => length > 1 && (isYesNo || length === (size ?? length)),
  );
  const describeTie = (group: EpisodeRow[]) =>
    `${capitalize(
      formatEpisodes(
        group.slice(0, MAX_LISTED).map(({ episode }) => episode),
        group.length,
      ),
    )} are tied, with ${formatMeasure(measure, group[0]!.value!)}.`;
  return {
    verdict: isYesNo ? (ties[0]?.length ?? 0) >= (size ?? 2) : undefined,
    text:
      ties.slice(0, 5).map(describeTie).join(' ') ||
      `No ${size ?? 2} episodes have the same ${formatField(measure)}.`,
    evidence: ties.flat().map(citeEpisode),
    caveat: count > MAX_SCANNED ? `I read only the latest ${MAX_SCANNED} episodes that match.` : undefined,
  };
}

export async function reportTrend(
  context: PlanContext,
  selector: EpisodeSelector,
  conditions: Condition[],
  measure: string,
  expected: Order | undefined,
): Promise<Finding> {
  const within = await resolveSelector(context, selector);
  if (!within) return NO_SUCH_EPISODE;
  const where = [...within.where, ...conditions];
  const { count, trend, rows } = await context.query<EpisodeRow>({
    from: 'episodes',
    where,
    measure,
    count: MAX_LISTED,
  });
  const evidence = rows.map(citeEpisode);
  const phrase = formatConditions(conditions.filter((it) => it !== FINISHED));
  if (!trend)
    return { text: `A trend takes two episodes${phrase}, and I have ${count}.`, evidence, isEmpty: true };
  const { earlier, later } = trend;
  const isFlat = Math.abs(later - earlier) <= MIN_TREND * Math.abs(earlier);
  const change = isFlat ? 'stayed about the same' : later > earlier ? 'increased' : 'decreased';
  const halves = `the mean was ${earlier} in the earlier half and ${later} in the later half`;
  const [first] = (await context.lookUp<EpisodeRow>({ from: 'episodes', where, order: 'lowest', count: 1 }))
    .rows;
  const [from, to] = [first![measure as 'score'], rows[0]!.value!];
  return {
    verdict: expected && !isFlat && later > earlier === (expected === 'highest'),
    text: joinSentences(
      `My ${formatField(measure)} ${/^(ticks|decisions|failed|died)/.test(measure) ? 'have' : 'has'} ${change}: over ${plural(count, 'episode')}${phrase}, ${halves}.`,
      formatValues(rows, count),
      typeof from === 'number' && `From first to last, that is a change of ${round(to - from)}.`,
    ),
    evidence,
  };
}
