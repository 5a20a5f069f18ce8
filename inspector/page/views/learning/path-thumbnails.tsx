import type { EpisodeRow } from '../../../data/history.ts';
import { Card, LoadingStatus } from '../../components/common.tsx';
import { formatNumber } from '../../format.ts';
import { getLastFrame, hasMap } from '../../map/scene.ts';
import { WorldMap } from '../../map/world-map.tsx';
import { useLink, useReplay } from '../../session.ts';

/** Of one map's episodes: the first three, in which most is learned, the middle one and the last. */
export function PathThumbnails({ rows }: { rows: EpisodeRow[] }) {
  const played = rows.filter(({ ticks }) => ticks > 0);
  const sampleIndexes = [0, 1, 2, Math.max(played.length >> 1, 3), played.length - 1];
  const samples = played.filter((_, index) => sampleIndexes.includes(index));
  const { data: lastReplay } = useReplay(samples.length > 1 ? samples.at(-1)!.episode : undefined);
  if (samples.length < 2 || (lastReplay && !hasMap(lastReplay))) return null;
  return (
    <Card title="How the path changed">
      <div class="thumbnails">
        {samples.map((row, index) => (
          <Thumbnail key={index} row={row} />
        ))}
      </div>
    </Card>
  );
}

function Thumbnail({ row }: { row: EpisodeRow }) {
  const { data: replay, error, stale } = useReplay(row.episode);
  const link = useLink();
  return (
    <a href={link({ view: 'episode', episode: row.episode })}>
      <div class={`thumbnail ${stale ? 'stale' : ''}`}>
        {replay ? (
          <WorldMap replay={replay} frame={getLastFrame(replay)} thumbnail />
        ) : (
          <LoadingStatus text={error} />
        )}
      </div>
      <span class="row">
        <strong>Episode {row.episode}</strong>
        <span class={`badge dot ${row.outcome}`}>{formatNumber(row.score)}</span>
      </span>
      <span class="muted">
        {formatNumber(row.ticks)} ticks, {formatNumber(row.damage)} damage
      </span>
    </a>
  );
}
