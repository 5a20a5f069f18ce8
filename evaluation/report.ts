import { plural } from '../common/lists.ts';
import type { Comparison } from './comparisons.ts';
import type { Curve } from './curves.ts';
import type { Interval } from './intervals.ts';
import { getVariantLabel } from './variant-label.ts';

interface Results {
  curves: Curve[];
  comparisons: Comparison[];
}

/** Markdown: for each world, a table of scores and a table of paired differences. */
export function formatReport(results: Results): string {
  const tables = buildWorldReports(results).flatMap(({ scoreTable, comparisonTable, comparisons }) =>
    comparisons.length > 0 ? [scoreTable, comparisonTable] : [scoreTable],
  );
  return `${[...tables.map(formatTable), describeSeeds(results.curves[0]!.seeds)].join('\n\n')}\n`;
}

export function describeSeeds(seedCount: number): string {
  return seedCount === 1
    ? 'Score on one seed, which gives no interval.'
    : `Mean score over ${seedCount} seeds, with the 95% interval.`;
}

export function formatScore({ mean, low, high }: Interval, seedCount: number): string {
  return mean.toFixed(1) + (seedCount > 1 ? ` (${Math.round(low)} to ${Math.round(high)})` : '');
}

/** The cells of each world's tables, header row first. The inspector shows the same cells. */
export function buildWorldReports({ curves, comparisons }: Results) {
  const seedCount = curves[0]!.seeds;
  const hasUsage = curves.some(({ model_calls: callCount }) => callCount > 0);
  const formatDifference = ({ mean, low, high }: Interval) =>
    `${mean > 0 ? '+' : ''}${mean.toFixed(1)}${seedCount > 1 ? ` (${low.toFixed(1)} to ${high.toFixed(1)})` : ''}`;

  return [...Map.groupBy(curves, ({ world }) => world)].map(([world, worldCurves]) => {
    const scoreTable = [
      [
        `World: ${world}`,
        ...worldCurves[0]!.scores.map((_, index) => `Ep. ${index + 1}`),
        'Deaths',
        'Lost or fallback',
        ...(hasUsage ? ['Model calls', 'Input tokens', 'Output tokens'] : []),
      ],
      ...worldCurves.map((curve) => [
        getVariantLabel(curve, curves),
        ...curve.scores.map((score) => formatScore(score, seedCount)),
        ...[
          curve.deaths,
          curve.unplayed_decisions,
          ...(hasUsage ? [curve.model_calls, curve.input_tokens, curve.output_tokens] : []),
        ].map((count) => count.toLocaleString('en')),
      ]),
    ];
    const worldComparisons = comparisons.filter(({ variant }) => variant.world === world);
    const rows = worldComparisons.map((comparison) => [
      getVariantLabel(comparison.variant, curves),
      getVariantLabel(comparison.baseline, curves),
      formatDifference(comparison.difference),
      formatDifference(comparison.last_episode),
      formatVerdict(comparison, seedCount),
    ]);
    const header = [
      'Paired difference',
      'Against',
      'All episodes',
      'Last episode',
      'Verdict on all episodes',
    ];
    return {
      world,
      curves: worldCurves,
      comparisons: worldComparisons,
      scoreTable,
      comparisonTable: [header, ...rows],
    };
  });
}

function formatVerdict({ verdict, more_seeds: moreSeeds }: Comparison, seedCount: number): string {
  if (verdict !== 'unclear') return verdict;
  if (moreSeeds !== null) return `unclear: needs about ${plural(moreSeeds, 'more seed')}`;
  return seedCount === 1 ? 'unclear: needs more seeds' : 'unclear: too small to detect';
}

function formatTable(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = cells[0]!.map((_, column) => Math.max(...cells.map((row) => row[column]!.length)));
  return cells
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
