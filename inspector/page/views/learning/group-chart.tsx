import { useMemo } from 'preact/hooks';
import { rankBy } from '../../../../common/lists.ts';
import type { EpisodeRow } from '../../../data/history.ts';
import { Chart } from '../../chart/chart.tsx';
import type { Line } from '../../chart/lines.ts';
import { capitalize, formatNumber, formatTokens } from '../../format.ts';
import { buildHref } from '../../route.ts';
import { useSession } from '../../session.ts';
import type { EpisodeGroup } from './groups.ts';
import type { Metric } from './metrics.ts';

const MAX_AGENTS = 8;
/** An agent keeps its index while the page is open, whichever agent is selected or joins later. */
const styleIndexes = new Map<string, number>();

export function GroupChart({ group, metric }: { group: EpisodeGroup; metric: Metric }) {
  const { overview } = useSession();
  for (const { id } of overview.agents) if (!styleIndexes.has(id)) styleIndexes.set(id, styleIndexes.size);
  const allLines = useMemo(() => buildLines(group, metric), [group, metric]);
  const lines = useMemo(() => rankBy(allLines.slice(0, MAX_AGENTS), (line) => -line.styleIndex), [allLines]);
  if (lines.length === 0) return <p class="muted">No {metric.name} were reported.</p>;
  const valueName = capitalize(metric.name);
  return (
    <>
      <Chart
        label={`${valueName} by episode in ${group.scenario}, ${group.description}`}
        {...{ valueName, lines }}
      />
      {lines.length < allLines.length && (
        <p class="note">
          This shows {MAX_AGENTS} of {allLines.length} agents. To see another, choose it at the top.
        </p>
      )}
    </>
  );
}

function buildLines({ rowsByAgent, hasSeveralMaps }: EpisodeGroup, { name, getValue }: Metric): Line[] {
  const describeRow = (row: EpisodeRow, value: number) =>
    [
      name === 'tokens' ? formatTokens(row) : `${name} ${formatNumber(value)}`,
      row.outcome,
      ...(hasSeveralMaps ? [`map ${row.map}`] : []),
    ].join('; ');
  return Array.from(rowsByAgent, ([agent, rows]) => ({
    label: agent,
    styleIndex: styleIndexes.get(agent) ?? 0,
    points: rows.flatMap((row) => {
      const { episode, outcome } = row;
      const value = getValue(row);
      if (value === undefined) return [];
      return {
        episode,
        outcome,
        value,
        text: describeRow(row, value),
        href: buildHref({ view: 'episode', agent, episode }),
      };
    }),
  })).filter(({ points }) => points.length > 0);
}
