// Scores compare only within one game, scenario and map, so each of those gets its own chart.
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { plural } from '../../../../common/lists.ts';
import type { EpisodeRow } from '../../../data/history.ts';
import { fetchApi } from '../../api-client.ts';
import { getRowsVersion, useSession } from '../../session.ts';

export interface EpisodeGroup {
  key: string;
  scenario: string;
  /** Names its game and its map. */
  description: string;
  /** Set if it pools the maps that no agent played twice, as in a game that generates each level. */
  hasSeveralMaps: boolean;
  rowsByAgent: Map<string, EpisodeRow[]>;
}

export const getScenarioKey = ({ game, scenario }: EpisodeRow) => JSON.stringify([game, scenario]);

function groupEpisodes(rowsByAgent: [string, EpisodeRow[]][]): EpisodeGroup[] {
  const entries = rowsByAgent.flatMap(([agent, rows]) => rows.map((row) => ({ agent, row })));
  const entriesByMap = Map.groupBy(entries, ({ row }) => getScenarioKey(row) + row.map);
  const repeatedMapKeys = new Set(
    entriesByMap
      .entries()
      .filter(([, group]) => new Set(group.map(({ agent }) => agent)).size < group.length)
      .map(([key]) => key),
  );
  const groups = Map.groupBy(entries, ({ row }) =>
    repeatedMapKeys.has(getScenarioKey(row) + row.map) ? getScenarioKey(row) + row.map : getScenarioKey(row),
  );
  return Array.from(groups, ([key, group]) => {
    const { game, scenario, map } = group[0]!.row;
    const mapCount = new Set(group.map(({ row }) => row.map)).size;
    const mapText = mapCount > 1 ? `${plural(mapCount, 'map')}, each played once` : `map ${map}`;
    const byAgent = Map.groupBy(group, ({ agent }) => agent);
    return {
      key,
      scenario,
      description: game ? `${game}, ${mapText}` : mapText,
      hasSeveralMaps: mapCount > 1,
      rowsByAgent: new Map(Array.from(byAgent, ([agent, items]) => [agent, items.map(({ row }) => row)])),
    };
  });
}

/** The groups of all agents, the selected agent's first. */
export function useEpisodeGroups(): EpisodeGroup[] {
  const { overview, agent, rows } = useSession();
  const [loaded, setLoaded] = useState(new Map<string, { version: string; rows: EpisodeRow[] }>());
  const [isLoading, setLoading] = useState(false);
  const others = overview.agents.filter(({ id, finished }) => id !== agent.id && finished > 0);
  const outdated = others.filter((other) => loaded.get(other.id)?.version !== getRowsVersion(other));
  const loadOutdated = async () => {
    setLoading(true);
    const updates = outdated.map(async (other) => {
      const version = getRowsVersion(other);
      // The banner and the Health view report failures.
      const otherRows = await fetchApi('episodes', { agent: other.id }, version).catch(() => []);
      return [other.id, { version, rows: otherRows }] as const;
    });
    setLoaded(new Map([...loaded, ...(await Promise.all(updates))]));
    setLoading(false);
  };
  useLayoutEffect(() => {
    if (outdated.length > 0 && !isLoading) void loadOutdated();
  });
  return useMemo(
    () =>
      groupEpisodes([
        [agent.id, rows],
        ...others.map(({ id }): [string, EpisodeRow[]] => [id, loaded.get(id)?.rows ?? []]),
      ]),
    [rows, loaded, others.length],
  );
}
