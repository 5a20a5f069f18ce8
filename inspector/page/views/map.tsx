import { useMemo } from 'preact/hooks';
import { useApi } from '../api-client.ts';
import { EmptyState, LoadingStatus } from '../components/common.tsx';
import { EpisodeSlider } from '../components/episode-slider.tsx';
import { formatNumber } from '../format.ts';
import { FloorSelector, useFloors } from '../map/floors.tsx';
import { getLastFrame, hasMap, type Scene } from '../map/scene.ts';
import { MapLegend, WorldMap } from '../map/world-map.tsx';
import { useReplay, useSession } from '../session.ts';
import { createPlaceFilter, MapKnowledgePanel } from './map-knowledge.tsx';

export function MapView() {
  const { agent, isLive, rows, episodes, episode, route, change } = useSession();
  const { data: replay, error } = useReplay(episode);
  const { data: other, error: otherError } = useReplay(route.compare);
  const { map, scenario } = rows.find((row) => row.episode === episode) ?? replay?.start ?? {};
  const lastEpisode = Math.min(episode, agent.latest);
  const beliefs = useApi(
    'beliefs',
    map === undefined ? undefined : { agent: agent.id, episode: lastEpisode, map },
  );
  const known = beliefs.data?.map?.map === replay?.start.map ? beliefs.data?.map : undefined;
  const overlay = other?.start.map === replay?.start.map ? other : undefined;
  const floors = useFloors(replay, known);
  const matchesFilter = useMemo(() => createPlaceFilter(route.filter), [route.filter]);
  const scene: Scene | undefined = replay && {
    replay,
    frame: getLastFrame(replay),
    known,
    other: overlay,
    floors,
    matchesFilter,
  };

  return (
    <>
      <section class="card map-panel" aria-label="Map">
        <header>
          <div>
            <h2>
              {lastEpisode < episode
                ? `Episode ${episode}, ${isLive ? 'so far' : 'until it was interrupted'}`
                : `What it knew after episode ${episode}`}
            </h2>
            <p class="muted">{map !== undefined && `${scenario}, map ${map}`}</p>
          </div>
          <label class="row">
            <span class="muted">Lay over</span>
            <select
              value={overlay ? route.compare : ''}
              onChange={({ currentTarget }) => change({ compare: Number(currentTarget.value) || undefined })}
            >
              <option value="">no other path</option>
              {rows
                .filter((row) => row.map === map)
                .map((row) => (
                  <option key={row.episode} value={row.episode}>
                    episode {row.episode}, score {formatNumber(row.score)}
                  </option>
                ))}
            </select>
          </label>
        </header>
        {otherError && <p class="note">{otherError}</p>}
        <FloorSelector floors={floors} />
        {scene && (hasMap(scene.replay) || known?.places.length) ? (
          <>
            <WorldMap {...scene} />
            <MapLegend {...scene} />
          </>
        ) : (
          <div class="spacer">
            {scene ? (
              <EmptyState title="There is no map">
                The agent did not move or see an object in this episode.
              </EmptyState>
            ) : (
              <LoadingStatus error={error} />
            )}
          </div>
        )}
        <EpisodeSlider episodes={episodes} episode={episode} />
      </section>
      <MapKnowledgePanel {...{ beliefs, floors, matchesFilter }} />
    </>
  );
}
