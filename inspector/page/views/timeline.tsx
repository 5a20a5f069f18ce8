import { memo } from 'preact/compat';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { rankBy } from '../../../common/lists.ts';
import type { Replay } from '../../data/replay.ts';
import { formatNumber } from '../format.ts';
import { Icon } from '../components/icon.tsx';
import { findFloorIndex, getMinMax } from '../arrays.ts';
import { useEventLink, useSession } from '../session.ts';
import { EVENT_TONES } from './event-list.tsx';

/** Ticks a second. */
const SPEEDS = [10, 40, 160, 640];
/** A live log grows in bursts, which the playhead spreads over about this long. */
const CATCH_UP_SECONDS = 0.35;
/** The width of the drawing, and so the most points that it needs. */
const WIDTH = 600;
/** Events that fall into the same one of this many columns share a mark. */
const MARK_COLUMNS = 100;

/** Calls `step` with the seconds since the last frame, for as long as it is given. */
function useAnimation(step: ((seconds: number) => void) | undefined): void {
  const latest = useRef(step);
  latest.current = step;
  useEffect(() => {
    if (!step) return undefined;
    let previousTime = performance.now();
    let request = requestAnimationFrame(function next(now) {
      request = requestAnimationFrame(next);
      latest.current?.(Math.max(now - previousTime, 0) / 1000);
      previousTime = now;
    });
    return () => cancelAnimationFrame(request);
  }, [step === undefined]);
}

/** The displayed frame: the tick in the URL, or else the newest. */
export function usePlayhead({ start: { episode }, frames, end }: Replay) {
  const { route, change } = useSession();
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(40);
  const lastFrame = Math.max(frames.tick.length - 1, 0);
  const [liveEdge, setLiveEdge] = useState({ episode, frame: lastFrame });
  const fractionalTick = useRef(0);

  const following = route.tick === undefined;
  const newest = end ? lastFrame : liveEdge.episode === episode ? Math.min(liveEdge.frame, lastFrame) : 0;
  const frame = following
    ? Math.round(newest)
    : Math.max(findFloorIndex(frames.tick, route.tick!, Number), 0);
  const tick = frames.tick[frame] ?? 0;
  const showTick = (to: number | undefined) => change({ episode, tick: to, event: undefined });

  const followLiveEdge = (seconds: number) =>
    setLiveEdge({
      episode,
      frame: newest + (lastFrame + 1 - newest) * Math.min(seconds / CATCH_UP_SECONDS, 1),
    });
  const advance = (seconds: number) => {
    fractionalTick.current += seconds * speed;
    const isAtEnd = fractionalTick.current >= (frames.tick[lastFrame] ?? 0);
    showTick(isAtEnd ? undefined : Math.floor(fractionalTick.current));
    if (isAtEnd) setPlaying(false);
  };
  useAnimation(playing ? advance : following && frame < lastFrame ? followLiveEdge : undefined);
  useEffect(() => {
    // Navigation stops playback, which would otherwise overwrite the new URL.
    const stop = () => setPlaying(false);
    addEventListener('popstate', stop);
    return () => removeEventListener('popstate', stop);
  }, []);

  const seek = (to: number) => {
    setPlaying(false);
    showTick(to);
  };
  const toggle = () => {
    fractionalTick.current = frame === lastFrame ? (frames.tick[0] ?? 0) : tick;
    setPlaying(!playing);
  };
  const follow = () => {
    setPlaying(false);
    change({ episode: undefined, tick: undefined, event: undefined });
  };
  return { frame, tick, last: lastFrame, playing, speed, setSpeed, seek, toggle, follow };
}

export function Timeline({ replay, playhead }: { replay: Replay; playhead: ReturnType<typeof usePlayhead> }) {
  const { isLive, route } = useSession();
  const { frame, tick, last: lastFrame, playing, speed, setSpeed, seek, toggle, follow } = playhead;
  const { decisions, frames } = replay;
  const previous = decisions[findFloorIndex(decisions, tick - 1, (it) => it.tick)];
  const next = decisions[findFloorIndex(decisions, tick, (it) => it.tick) + 1];
  const seekToDecision = (to: { tick: number } | undefined) => to && seek(to.tick);

  const onKey = useRef<(event: KeyboardEvent) => void>(() => {});
  onKey.current = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    if (event.key === 'j') seekToDecision(previous);
    if (event.key === 'l') seekToDecision(next);
    if (event.key === 'k') toggle();
  };
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey.current(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);

  return (
    <div class="timeline">
      <EventMarks replay={replay} />
      <div class="track">
        <Tracks replay={replay} />
        <span class="ahead" style={{ left: `${(100 * frame) / (lastFrame || 1)}%` }} />
        <input
          type="range"
          aria-label="Tick"
          aria-valuetext={`Tick ${tick}`}
          max={lastFrame}
          value={frame}
          onInput={({ currentTarget }) => seek(frames.tick[currentTarget.valueAsNumber] ?? 0)}
        />
      </div>
      <div class="playback-controls">
        <button
          class="icon"
          aria-label="Previous decision"
          title="Previous decision (J)"
          onClick={() => seekToDecision(previous)}
        >
          <Icon name="back" />
        </button>
        <button
          class="icon primary"
          aria-label={playing ? 'Pause' : 'Play'}
          title="Play or pause (K)"
          onClick={toggle}
        >
          <Icon name={playing ? 'pause' : 'play'} />
        </button>
        <button
          class="icon"
          aria-label="Next decision"
          title="Next decision (L)"
          onClick={() => seekToDecision(next)}
        >
          <Icon name="forward" />
        </button>
        <span class="clock">
          Tick <strong>{formatNumber(tick)}</strong> of {formatNumber(frames.tick[lastFrame] ?? 0)}
        </span>
        <span class="legend spacer">
          <span>
            <i class="swatch accent" /> score
          </span>
          {frames.health.some(Boolean) && (
            <span>
              <i class="swatch success" /> health
            </span>
          )}
          <span>
            <i class="key key-decision" /> decision
          </span>
        </span>
        {isLive && (route.episode !== undefined || route.tick !== undefined) && (
          <button onClick={follow}>Follow live</button>
        )}
        <select
          aria-label="Speed"
          value={speed}
          onChange={({ currentTarget }) => setSpeed(Number(currentTarget.value))}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option} ticks/s
            </option>
          ))}
        </select>
      </div>
    </div>
  );
}

/** The position of `tick` along the timeline, from 0 to 1. */
function getTickFraction({ tick: ticks }: Replay['frames'], tick: number): number {
  return Math.max(findFloorIndex(ticks, tick, Number), 0) / Math.max(ticks.length - 1, 1);
}

/** A link for the most important event of each column. The event list has the same links for the keyboard. */
function EventMarks({ replay }: { replay: Replay }) {
  const getEventLink = useEventLink(replay.start.episode);
  const { floor } = useSession().route;
  return useMemo(() => {
    const { frames, events } = replay;
    const kinds = Object.keys(EVENT_TONES);
    const byImportance = rankBy(events, ({ kind }) => kinds.indexOf(kind));
    const columns = Map.groupBy(byImportance, ({ tick }) =>
      Math.round(MARK_COLUMNS * getTickFraction(frames, tick)),
    );
    return (
      <div class="event-marks">
        {[...columns.values()].reverse().map((group) => {
          const event = group[0]!;
          return (
            <a
              key={event.tick}
              class={EVENT_TONES[event.kind]}
              style={{ left: `${100 * getTickFraction(frames, event.tick)}%` }}
              href={getEventLink(event)}
              title={group.length > 1 ? `${event.text} (and ${group.length - 1} more)` : event.text}
              tabIndex={-1}
            />
          );
        })}
      </div>
    );
  }, [replay, floor]);
}

/** Score and health over the episode, with a tick mark for each decision. */
const Tracks = memo(({ replay: { frames, decisions } }: { replay: Replay }) => {
  const lastFrame = Math.max(frames.tick.length - 1, 1);
  const buildCurve = (values: number[], height: number) => {
    const [low, high] = getMinMax([0, ...values]);
    const points = Array.from({ length: WIDTH + 1 }, (_, x) => {
      const value = values[Math.round((x * lastFrame) / WIDTH)] ?? values[0] ?? 0;
      return `${x},${(34 - (height * (value - low)) / (high - low || 1)).toFixed(1)}`;
    });
    return points.join(' ');
  };
  const buildTickMarks = (list: { tick: number }[], length = 7) =>
    [
      ...new Set(
        list.map(({ tick }) => `M${Math.round(WIDTH * getTickFraction(frames, tick))} 38v${length}`),
      ),
    ].join('');
  const score = buildCurve(frames.score, 26);
  return (
    <svg viewBox={`0 0 ${WIDTH} 46`} preserveAspectRatio="none" aria-hidden="true">
      <polygon class="area accent" points={`0,34 ${score} ${WIDTH},34`} />
      {frames.health.some(Boolean) && <polyline class="success" points={buildCurve(frames.health, 31)} />}
      <polyline class="accent" points={score} />
      <path
        class="interrupted"
        d={buildTickMarks(
          decisions.flatMap(({ gameSteps = [] }) => gameSteps),
          2,
        )}
      />
      <path class="interrupted" d={buildTickMarks(decisions)} />
      <path
        class="partial"
        d={buildTickMarks(decisions.filter(({ fallback, mistakes }) => fallback || mistakes?.length))}
      />
      <path class="failure" d={buildTickMarks(decisions.filter(({ action }) => !action))} />
    </svg>
  );
});
