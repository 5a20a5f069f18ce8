import { mean, plural } from '../../../../common/lists.ts';
import type { EpisodeRow } from '../../../data/history.ts';
import { capitalize, formatNumber, formatPercent, formatSigned } from '../../format.ts';
import { listAvailableMetrics, type Metric } from './metrics.ts';

const RECENT_EPISODES = 5;

/** `rows` are one agent's, in one group. */
export function SummaryCards({ rows }: { rows: EpisodeRow[] }) {
  const completed = rows.filter(({ outcome }) => outcome !== 'interrupted');
  if (completed.length === 0) return null;
  const winCount = completed.filter(({ outcome }) => outcome === 'success').length;
  return (
    <dl class="figures">
      {listAvailableMetrics(completed).map((metric) => (
        <MetricCard key={metric.name} metric={metric} rows={completed} />
      ))}
      <div class="card">
        <dt>Goal reached</dt>
        <dd>
          <strong>{formatPercent(winCount / completed.length)}</strong>
          <span class="muted">
            {winCount} of {plural(completed.length, 'episode')}
          </span>
        </dd>
      </div>
    </dl>
  );
}

function MetricCard({ metric: { name, getValue, direction }, rows }: { metric: Metric; rows: EpisodeRow[] }) {
  const [first, ...later] = rows.filter((row) => getValue(row) !== undefined) as [
    EpisodeRow,
    ...EpisodeRow[],
  ];
  const recent = later.length > 0 ? later.slice(-RECENT_EPISODES) : [first];
  const exactMean = mean(recent.map((row) => getValue(row)!));
  const recentMean = direction === 0 ? Math.round(exactMean) : exactMean;
  const change = recentMean - getValue(first)!;
  const improvement = change * direction;
  return (
    <div class="card">
      <dt>
        {capitalize(name)}, {recent.length > 1 ? `mean of last\u00a0${recent.length}` : 'latest'}
      </dt>
      <dd>
        <strong>{formatNumber(recentMean)}</strong>
        {later.length > 0 && (
          <span class={`badge ${improvement > 0 ? 'success' : improvement < 0 ? 'failure' : 'accent'}`}>
            {formatSigned(change)} since episode&nbsp;{first.episode}
          </span>
        )}
      </dd>
    </div>
  );
}
