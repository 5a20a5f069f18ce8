import { Fragment } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useRef } from 'preact/hooks';
import type { EpisodeRow } from '../../data/history.ts';
import { findFloorIndex } from '../arrays.ts';
import { Meter, OpenEpisodeBadge } from '../components/common.tsx';
import { formatNumber } from '../format.ts';
import { buildHref } from '../route.ts';
import { createScoreScale } from '../score-scale.ts';

/** How many episodes are listed on each side of the one shown. */
const LIST_RADIUS = 30;

interface EpisodeListProps {
  agent: string;
  rows: EpisodeRow[];
  open: number | undefined;
  episode: number;
}

export const EpisodeList = memo(({ agent, rows, open, episode }: EpisodeListProps) => {
  const list = useRef<HTMLDivElement>(null);
  const selectedIndex = findFloorIndex(rows, episode, (row) => row.episode);
  const isListed = (index: number) =>
    index === 0 || index === rows.length - 1 || Math.abs(index - selectedIndex) <= LIST_RADIUS;
  const getScoreFraction = createScoreScale(rows);
  const hasSeveralScenarios = rows.some(({ scenario }) => scenario !== rows[0]!.scenario);
  useEffect(() => {
    const element = list.current!;
    const { offsetTop = 0, offsetLeft = 0 } = element.querySelector<HTMLElement>('[aria-current]') ?? {};
    element.scrollTo(offsetLeft - element.clientWidth / 2, offsetTop - element.clientHeight / 2);
  }, [episode]);
  const getLinkProps = (number: number) => ({
    href: buildHref({ view: 'episode', agent, episode: number === open ? undefined : number }),
    'aria-current': number === episode || undefined,
    // The list is long, so the Tab key stops only at this episode and its neighbours.
    tabIndex: Math.abs(number - episode) <= 1 ? 0 : -1,
  });
  const renderRow = (row: EpisodeRow, index: number) => {
    const followsGap = index > 0 && !isListed(index - 1);
    const startsScenario = hasSeveralScenarios && (followsGap || row.scenario !== rows[index - 1]?.scenario);
    return (
      <Fragment key={row.episode}>
        {followsGap && <p class="muted">⋯</p>}
        {startsScenario && (
          <p class="muted" title={row.scenario}>
            {row.scenario}
          </p>
        )}
        <a {...getLinkProps(row.episode)} title={`Episode ${row.episode}: ${row.outcome}, map ${row.map}`}>
          <span class="muted">{row.episode}</span>
          <Meter share={getScoreFraction(row)} tone={row.outcome} />
          <span>{formatNumber(Math.abs(row.score) < 10 ? row.score : Math.round(row.score))}</span>
        </a>
      </Fragment>
    );
  };
  return (
    <nav class="card episode-list" aria-label="Episodes">
      <h2>Episodes</h2>
      <div class="scroll" ref={list}>
        {rows.flatMap((row, index) => (isListed(index) ? renderRow(row, index) : []))}
        {open !== undefined && (
          <a {...getLinkProps(open)}>
            <span class="muted">{open}</span>
            <OpenEpisodeBadge liveText="now" />
          </a>
        )}
      </div>
    </nav>
  );
});
