import { memo } from 'preact/compat';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { plural } from '../../../common/lists.ts';
import type { TimelineEvent } from '../../data/timeline.ts';
import { findFloorIndex } from '../arrays.ts';
import { Card } from '../components/common.tsx';
import { formatNumber } from '../format.ts';
import { useEventLink, useSession } from '../session.ts';

/** Least important first. */
export const EVENT_TONES: Record<TimelineEvent['kind'], string> = {
  found: 'interrupted',
  event: 'accent',
  pressed: 'accent',
  touched: 'success',
  collected: 'success',
  healed: 'success',
  crafted: 'station',
  failed: 'partial',
  teleported: 'other',
  hurt: 'failure',
  died: 'failure',
};
/** How many events are rendered on each side of the current one, until more are requested. */
const INITIAL_RADIUS = 200;

/** All of an episode's events. The latest by `tick` is current, and later ones are dimmed. */
export function EventList({
  events,
  episode,
  tick,
}: {
  events: TimelineEvent[];
  episode: number;
  tick: number;
}) {
  const { route } = useSession();
  const [chosenKind, setChosenKind] = useState('');
  const eventsByKind = useMemo(() => Map.groupBy(events, ({ kind }): string => kind), [events]);
  const kind = eventsByKind.has(chosenKind) ? chosenKind : '';
  const listed = eventsByKind.get(kind) ?? events;
  const lastPastIndex = findFloorIndex(listed, tick, (event) => event.tick);
  const linkedIndex = route.event
    ? listed.findIndex((event) => event.tick === route.tick && event.kind === route.event)
    : -1;
  useLayoutEffect(() => {
    if (route.event && route.event !== chosenKind) setChosenKind('');
  }, [route.event, route.tick]);
  const kindSelector = (
    <select
      aria-label="Kind of event"
      value={kind}
      onChange={({ currentTarget }) => setChosenKind(currentTarget.value)}
    >
      <option value="">{plural(events.length, 'event')}</option>
      {Array.from(eventsByKind, ([name, group]) => (
        <option key={name} value={name}>
          {name === 'event' ? 'reported by the game' : name} ({group.length})
        </option>
      ))}
    </select>
  );
  return (
    <Card title="Events" aside={events.length > 0 && kindSelector}>
      {events.length === 0 && <p class="muted">This episode has no events.</p>}
      <EventItems events={listed} {...{ episode, lastPastIndex, linkedIndex }} />
    </Card>
  );
}

interface EventItemsProps {
  events: TimelineEvent[];
  episode: number;
  lastPastIndex: number;
  /** The event that the URL names, or -1. */
  linkedIndex: number;
}

const EventItems = memo(({ events, episode, lastPastIndex, linkedIndex }: EventItemsProps) => {
  const getEventLink = useEventLink(episode);
  const listRef = useRef<HTMLDivElement>(null);
  const [radius, setRadius] = useState(INITIAL_RADIUS);
  const currentIndex = linkedIndex >= 0 ? linkedIndex : lastPastIndex;
  const [first, end] = [Math.max(currentIndex - radius, 0), currentIndex + radius];
  useLayoutEffect(() => {
    const list = listRef.current!;
    const item = list.querySelector<HTMLElement>('[aria-current]');
    if (!item) return list.scrollTo(0, 0);
    const top = item.offsetTop - list.scrollTop;
    if (top < 0 || top + item.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 2;
    // Only a link scrolls the page too; playback must leave the map in view.
    if (linkedIndex >= 0) item.scrollIntoView({ block: 'nearest' });
  }, [currentIndex, linkedIndex, episode, radius]);
  const renderMoreButton = (count: number, direction: string) =>
    count > 0 && (
      <button class="more" onClick={() => setRadius(radius * 4)}>
        Show {direction} events ({formatNumber(count)})
      </button>
    );
  return (
    <div class="events scroll" ref={listRef}>
      {renderMoreButton(first, 'earlier')}
      <ol>
        {events.slice(first, end).map((event, offset) => (
          <li key={first + offset} class={first + offset > lastPastIndex ? 'future' : ''}>
            <a href={getEventLink(event)} aria-current={first + offset === currentIndex || undefined}>
              <i class={`mark ${EVENT_TONES[event.kind]}`} />
              <span>{event.text}</span>
              <span class="muted">{event.tick}</span>
            </a>
          </li>
        ))}
      </ol>
      {renderMoreButton(events.length - end, 'later')}
    </div>
  );
});
