// The lists beside the map: one card for each part of what the agent knows of it.
import { plural, rankBy } from '../../../common/lists.ts';
import type { Mover } from '../../../memory/spatial/schemas.ts';
import type { Beliefs } from '../../data/beliefs.ts';
import type { KnownPlace } from '../../data/routes.ts';
import type { RequestState } from '../api-client.ts';
import { Card, LoadingStatus, Meter, PartialNote, usePagination } from '../components/common.tsx';
import { describeMover, describeUnreached, formatNumber, formatPercent, formatPoint } from '../format.ts';
import type { Floors } from '../map/floors.tsx';
import { isOnSelectedFloor, type Filterable } from '../map/scene.ts';
import { useLink, useSession } from '../session.ts';

const PAGE_SIZE = 200;

interface PanelProps {
  beliefs: RequestState<Beliefs>;
  floors: Floors | undefined;
  matchesFilter: (item: Filterable) => boolean;
}

/** Each word of `text` must occur in the item's name, type, kind or behaviour, or in "not reached" if that applies. */
export function createPlaceFilter(
  text = '',
): (
  item: Filterable & Partial<Pick<KnownPlace & Mover, 'failed_attempts' | 'failedTryCount' | 'behaviour'>>,
) => boolean {
  const words = text.toLowerCase().split(/\s+/);
  return ({ name, type, kind, behaviour, ...attempts }) => {
    const description = [name, type, kind, behaviour, describeUnreached(attempts) && 'not reached']
      .join(' ')
      .toLowerCase();
    return words.every((word) => description.includes(word));
  };
}

export function MapKnowledgePanel(props: PanelProps) {
  const movers = (props.beliefs.data?.map?.movers ?? []).filter(props.matchesFilter);
  return (
    <div class="map-knowledge">
      <PlaceList {...props} />
      {movers.length > 0 && <MoverList movers={movers} />}
    </div>
  );
}

function PlaceList({ beliefs: { data, error, stale }, floors, matchesFilter }: PanelProps) {
  const { overview, route, change } = useSession();
  const all = (data?.map?.places ?? []).filter(({ kind }) => kind !== 'obstacle');
  const matches = all.filter(
    (place) => matchesFilter(place) && isOnSelectedFloor({ floors }, place.position),
  );
  const [places, moreButton] = usePagination(
    rankBy(matches, ({ confidence }) => confidence),
    PAGE_SIZE,
  );
  const countText = `${matches.length < all.length ? `${matches.length} of ` : ''}${plural(all.length, 'place')}`;
  return (
    <Card
      title="Remembered places"
      aside={<span class={stale ? 'pending' : 'muted'}>{stale ? 'Loading…' : data && countText}</span>}
    >
      {(all.length > 0 || route.filter) && (
        <input
          type="search"
          aria-label="Filter places"
          placeholder="Filter by name, type or kind"
          value={route.filter ?? ''}
          onInput={({ currentTarget }) => change({ filter: currentTarget.value || undefined })}
        />
      )}
      {error && <LoadingStatus error={error} />}
      <PartialNote shown={data?.partial} />
      {data?.map?.changed_at && (
        <p class="note">The world was found changed in episode {data.map.changed_at}.</p>
      )}
      {data && matches.length === 0 && (
        <p class="muted">
          {all.length > 0
            ? 'No place matches.'
            : overview.memory === false
              ? 'Memory is off, so no place outlasts its episode.'
              : 'None yet. Places are remembered when an episode ends.'}
        </p>
      )}
      <div class={`scroll ${stale ? 'stale' : ''}`}>
        <ul class="places">
          {places.map((place, index) => (
            <PlaceItem key={index} place={place} />
          ))}
        </ul>
        {moreButton}
      </div>
    </Card>
  );
}

function PlaceItem({ place }: { place: KnownPlace }) {
  const { type, kind, count, position, confidence } = place;
  const unreachedText = describeUnreached(place);
  return (
    <li>
      <i class={`key key-${kind}`} title={kind} />
      <div>
        <strong>{place.name || type}</strong> {count > 1 && <span class="muted">×{count}</span>}{' '}
        <HarmBadges {...place} />
        {unreachedText && <span class="badge partial">{unreachedText}</span>}
        <small>
          {formatPoint(position)} · seen {place.episodes_seen} of {place.visits},{' '}
          <LastSeenLink episode={place.last_seen} />
        </small>
      </div>
      <div class="confidence">
        {formatPercent(confidence)}
        <Meter share={confidence} tone={kind} />
      </div>
    </li>
  );
}

function MoverList({ movers }: { movers: Mover[] }) {
  return (
    <Card title="Movers" aside={<span class="muted">{plural(movers.length, 'type')}</span>}>
      <ul class="places scroll">
        {movers.map((mover) => (
          <li key={mover.type}>
            <i class={`key key-${mover.kind}`} title={mover.kind} />
            <div>
              <strong>{mover.type}</strong> <span class="badge accent">{mover.behaviour}</span>{' '}
              <HarmBadges {...mover} />
              <small>
                {describeMover(mover)} · <LastSeenLink episode={mover.last_seen} />
              </small>
              {mover.routes.map(({ waypoints }, index) => (
                <small key={index}>{waypoints.map(formatPoint).join(' → ')}</small>
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function HarmBadges({ damage, deaths }: { damage: number; deaths: number }) {
  return (
    <>
      {damage > 0 && <span class="badge failure">−{formatNumber(damage)} health</span>}{' '}
      {deaths > 0 && <span class="badge failure">{plural(deaths, 'death')}</span>}{' '}
    </>
  );
}

function LastSeenLink({ episode }: { episode: number }) {
  const link = useLink();
  return (
    <>
      last in <a href={link({ view: 'episode', episode })}>episode {episode}</a>
    </>
  );
}
