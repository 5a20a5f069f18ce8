import { round } from '../../../common/geometry.ts';
import { plural, rankBy } from '../../../common/lists.ts';
import type { EpisodeRow } from '../../../memory/history/episode-source.ts';
import { equals, type Condition } from '../../../memory/query/contract.ts';
import type { Finding, PlanContext, Token } from '../../../memory/query/question.ts';
import type { StrategyNote } from '../../../memory/strategy/schemas.ts';
import { capitalize, citeEpisode, describeEpisode, joinSentences } from '../citations.ts';
import { negate } from '../clauses.ts';
import {
  formatList,
  NO_SUCH_EPISODE,
  resolveReference,
  resolveSelector,
  WON,
  type EpisodeSelector,
} from '../episode-selector.ts';
import { formatConditions, formatField, formatMeasure, getOrder } from '../measures.ts';
import { summarizeCauses } from './setbacks.ts';

const MAX_COMPARED = 6;

interface EpisodeComparison {
  selector: EpisodeSelector;
  measures: string[];
  /** A word such as "more" or "better". */
  direction: Token | undefined;
  isTested: boolean;
  asksSame: boolean;
  asksWhy: boolean;
  /** With "than", the first episode is the one asked about; in "from A to B", the last. */
  hasThan: boolean;
  /** Conditions that all must meet for a yes. */
  tests: Condition[];
  /** Conditions that describe the episodes, so that one of them must meet each. */
  presupposed: Condition[];
}

export async function compareEpisodes(context: PlanContext, comparison: EpisodeComparison): Promise<Finding> {
  const { selector, measures, direction, isTested, asksSame, hasThan, tests } = comparison;
  const sides: EpisodeRow[][] = [];
  for (const reference of selector.references)
    sides.push(await resolveReference(context, reference, selector.range));
  if (sides.some((side) => side.length === 0)) return NO_SUCH_EPISODE;

  const rows = sides.flat();
  const [measure = 'score'] = measures;
  const values: { name: string; value: number; sum: number }[] = [];
  for (const [index, side] of sides.entries()) {
    const where = [
      equals(
        'episode',
        side.map(({ episode }) => episode),
      ),
    ];
    const { mean, sum } = (await context.query({ from: 'episodes', where, measure, count: 0 })).stats!;
    values.push({
      name:
        side.length > 1 ? `${selector.references[index]!.label} on average` : `episode ${side[0]!.episode}`,
      value: mean,
      sum,
    });
  }
  const order = direction ? getOrder(direction, measure) : 'highest';
  const [top, ...rest] = rankBy(values, ({ value }) => (order === 'highest' ? value : -value)) as [
    (typeof values)[0],
    ...typeof values,
  ];
  const gap = round(Math.abs(top.value - rest[0]!.value));
  const others = formatList(rest.map(({ name, value }) => `${value} in ${name}`));
  const total =
    measure !== 'score' && !direction
      ? ` Together that is ${round(values.reduce((all, { sum }) => all + sum, 0))}.`
      : '';
  const lead =
    gap === 0
      ? `${capitalize(top.name)} and ${rest[0]!.name} are tied, with ${formatMeasure(measure, top.value)}.`
      : `${capitalize(top.name)} is ${order === 'highest' ? 'higher' : 'lower'}, with ${formatMeasure(measure, top.value)} against ${others}: a difference of ${gap}.${total}`;
  const where = [
    equals(
      'episode',
      rows.map(({ episode }) => episode),
    ),
    ...tests,
  ];
  let verdict: boolean | undefined;
  if (tests.length > 0)
    verdict = (await context.query({ from: 'episodes', where, count: 0 })).count === rows.length;
  else if (isTested && asksSame) verdict = values.every(({ value }) => value === top.value);
  else if (isTested && direction) verdict = gap > 0 && top === values.at(hasThan ? 0 : -1);
  let caveat: string | undefined;
  for (const condition of comparison.presupposed)
    if ((await context.lookUp({ from: 'episodes', where: [where[0]!, condition], count: 0 })).count === 0)
      caveat = `None of these is an episode${formatConditions([condition])}.`;
  const [first, second] = rows as [EpisodeRow, EpisodeRow];
  const [worse] = rankBy(rows, ({ score }) => -score);
  const summary = (direction ?? measures.length > 0) && lead;
  return {
    verdict,
    caveat,
    text: joinSentences(
      comparison.asksWhy
        ? joinSentences(summary && summary.replace(/\.$/, ';'), await summarizeCauses(context, worse!))
        : summary,
      ...(rows.length <= MAX_COMPARED ? rows.map(describeEpisode) : []),
      rows.length === 2 && capitalize(await describeDifferences(context, first, second)),
    ),
    evidence: rows.map(citeEpisode),
  };
}

/** Such as "episode 6 had 4.1 less score and 276 more ticks than episode 5." */
export async function describeDifferences(
  context: PlanContext,
  row: EpisodeRow,
  other: EpisodeRow,
): Promise<string> {
  const readValues = async ({ episode, score, ticks, damage }: EpisodeRow) => {
    const query = { from: 'episodes', where: [equals('episode', episode)], measure: 'failed', count: 0 };
    const { stats, caveat } = await context.lookUp(query);
    return { score, ticks, damage, failed: caveat ? NaN : stats!.sum };
  };
  const [values, otherValues] = [await readValues(row), await readValues(other)];
  const differences = (['score', 'ticks', 'damage', 'failed'] as const).flatMap((field) => {
    const gap = round(values[field] - otherValues[field]);
    const less = field === 'score' || field === 'damage' ? 'less' : 'fewer';
    return gap ? `${Math.abs(gap)} ${gap > 0 ? 'more' : less} ${formatField(field)}` : [];
  });
  if (differences.length === 0)
    return `episode ${row.episode} had the same figures as episode ${other.episode}.`;
  return `episode ${row.episode} had ${formatList(differences)} than episode ${other.episode}.`;
}

interface GroupComparison {
  selector: EpisodeSelector;
  where: Condition[];
  /** The first group meets this, and the second does not. */
  split: Condition;
  measures: string[];
  /** The crafted item that splits the groups, which a strategy note may be about. */
  item: string | undefined;
  /** Set if a verdict is asked for. */
  direction: Token | undefined;
}

export async function compareGroups(context: PlanContext, comparison: GroupComparison): Promise<Finding> {
  const { split, measures, item, direction } = comparison;
  const within = await resolveSelector(context, comparison.selector);
  if (!within) return NO_SUCH_EPISODE;
  const fields = [...new Set([...measures, 'score', 'ticks', 'damage'])];
  const isAmount = split.value === 0;
  const groups = [];
  for (const condition of [
    split,
    isAmount ? ({ ...split, op: split.op === '=' ? '>' : '=' } as const) : negate(split),
  ]) {
    const where = [...within.where, ...comparison.where, condition];
    const { count, rows, stats } = await context.query<EpisodeRow>({
      from: 'episodes',
      where,
      measure: fields[0],
      count: 2,
    });
    const getMean = async (measure: string, more: Condition[] = []) =>
      (await context.lookUp({ from: 'episodes', where: [...where, ...more], measure, count: 0 })).stats!;
    const means = [stats!.mean];
    for (const field of fields.slice(1)) means.push((await getMean(field)).mean);
    const wins = await getMean('score', [WON]);
    const winNote =
      isAmount && wins.count > 0 && wins.count < count
        ? `; the ${plural(wins.count, 'win')} among them scored ${wins.mean}`
        : '';
    const figures =
      count > 0
        ? ` averaged ${formatList(fields.map((field, index) => formatMeasure(field, means[index]!)))}${winNote}`
        : '';
    const name = isAmount
      ? ` ${condition.op === '=' ? 'without' : 'with'} ${formatField(split.field)}`
      : formatConditions([condition]);
    groups.push({ count, rows, mean: means[0]!, text: `${plural(count, 'episode')}${name}${figures}.` });
  }
  const [first, second] = groups as [(typeof groups)[0], (typeof groups)[0]];
  const notes = item
    ? (await context.lookUp<StrategyNote>({ from: 'strategies', count: Infinity })).rows
    : [];
  const note = notes.find(({ habit }) => habit?.kind === 'crafted' && habit.value === item);
  const isComparable = first.count > 0 && second.count > 0;
  const judgement =
    note?.status === 'confirmed'
      ? `With practice held fixed, ${note.text}.`
      : item && 'With practice held fixed, there is no clear effect yet.';
  return {
    verdict:
      direction && isComparable
        ? first.mean !== second.mean &&
          first.mean > second.mean === (getOrder(direction, fields[0]!) === 'highest')
        : undefined,
    text: joinSentences(first.text, second.text, isComparable && judgement),
    evidence: [...first.rows, ...second.rows].map(citeEpisode),
    caveat: isComparable ? undefined : 'One of the two groups has no episode.',
    isEmpty: (split.op === '=' && isAmount ? second : first).count === 0,
  };
}
