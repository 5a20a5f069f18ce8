import {
  Card,
  EmptyState,
  InterruptionNote,
  SegmentedControl,
  usePagination,
} from '../../components/common.tsx';
import { capitalize } from '../../format.ts';
import { buildHref } from '../../route.ts';
import { useLink, useSession } from '../../session.ts';
import { EpisodeTable } from './episode-table.tsx';
import { Evaluations } from './evaluations.tsx';
import { GroupChart } from './group-chart.tsx';
import { useEpisodeGroups, type EpisodeGroup } from './groups.ts';
import { listAvailableMetrics, type Metric } from './metrics.ts';
import { PathThumbnails } from './path-thumbnails.tsx';
import { SummaryCards } from './summary-cards.tsx';

const GROUPS_PER_PAGE = 6;

export function LearningView() {
  const { rows, isLive } = useSession();
  const link = useLink();
  return (
    <>
      <Evaluations />
      <InterruptionNote />
      {rows.length > 0 ? (
        <Progress />
      ) : (
        isLive && (
          <EmptyState title="The first episode has not ended">
            Its score appears here when it does. <a href={link({ view: 'episode' })}>Watch it</a> meanwhile.
          </EmptyState>
        )
      )}
    </>
  );
}

/** The selected episode's group in detail, then a chart for each other group. */
function Progress() {
  const { agent, rows, episode, route, change } = useSession();
  const groups = useEpisodeGroups();
  const selectedRow = rows.find((row) => row.episode === episode) ?? rows.at(-1)!;
  const group = groups.find(({ rowsByAgent }) => rowsByAgent.get(agent.id)?.includes(selectedRow))!;
  const groupRows = group.rowsByAgent.get(agent.id)!;
  const metrics = listAvailableMetrics(groups.flatMap(({ rowsByAgent }) => [...rowsByAgent.values()].flat()));
  const metric = metrics.find(({ name }) => name === route.measure) ?? metrics[0]!;
  const metricSelector = (
    <SegmentedControl
      label="Measure"
      options={metrics.map(({ name }) => ({ value: name, text: capitalize(name) }))}
      value={metric.name}
      onChange={(measure) => change({ measure })}
    />
  );
  return (
    <>
      <header class="section-heading">
        <h2>
          {agent.id} in {group.scenario}
        </h2>
        <span class="muted">{group.description}</span>
      </header>
      <SummaryCards rows={groupRows} />
      <Card title={`${capitalize(metric.name)} by episode`} aside={metricSelector}>
        <GroupChart key={group.key} group={group} metric={metric} />
      </Card>
      {!group.hasSeveralMaps && <PathThumbnails key={group.key} rows={groupRows} />}
      <OtherGroups groups={groups.filter((other) => other !== group)} metric={metric} />
      <EpisodeTable rows={rows} />
    </>
  );
}

function OtherGroups({ groups, metric }: { groups: EpisodeGroup[]; metric: Metric }) {
  const { route } = useSession();
  const [shownGroups, moreButton] = usePagination(groups, GROUPS_PER_PAGE);
  if (groups.length === 0) return null;
  return (
    <>
      <header class="section-heading">
        <h2>Other scenarios and maps</h2>
      </header>
      <div class="chart-grid">
        {shownGroups.map((group) => {
          const [agent, rows] = group.rowsByAgent.entries().next().value!;
          const href = buildHref({ agent, episode: rows.at(-1)!.episode, measure: route.measure });
          const detailsLink = (
            <a href={href} onClick={() => scrollTo(0, 0)}>
              Details
            </a>
          );
          return (
            <Card key={group.key} title={group.scenario} subtitle={group.description} aside={detailsLink}>
              <GroupChart group={group} metric={metric} />
            </Card>
          );
        })}
      </div>
      {moreButton}
    </>
  );
}
