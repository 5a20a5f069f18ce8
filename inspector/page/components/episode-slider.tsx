import { formatNumber } from '../format.ts';
import { findFloorIndex } from '../arrays.ts';
import { createScoreScale } from '../score-scale.ts';
import { useSession } from '../session.ts';

const MAX_BARS = 120;

/** A slider over episodes, drawn over their scores. At its right end it follows a live run. */
export function EpisodeSlider({ episodes, episode }: { episodes: number[]; episode: number }) {
  const { rows, isLive, change } = useSession();
  const index = Math.max(findFloorIndex(episodes, episode, Number), 0);
  const lastIndex = episodes.length - 1;
  const getScoreFraction = createScoreScale(rows);
  const barCount = Math.min(episodes.length, MAX_BARS);
  const bars = Array.from({ length: barCount }, (_, bar) =>
    Math.round((bar * lastIndex) / Math.max(barCount - 1, 1)),
  );
  const currentBar = Math.round((index * (barCount - 1)) / Math.max(lastIndex, 1));
  const score = rows[index]?.score;
  return (
    <div class="episode-slider">
      <div class="readout">
        <strong>Episode {episode}</strong>
        <span>
          {score === undefined ? (isLive ? 'in progress' : 'interrupted') : `score ${formatNumber(score)}`}
        </span>
      </div>
      <div class="track" style={{ '--steps': String(barCount) }}>
        <div class="bars" aria-hidden="true">
          {bars.map((rowIndex, bar) => {
            const row = rows[bar === currentBar ? index : rowIndex];
            const fraction = row ? getScoreFraction(row) : 0;
            return (
              <span
                key={bar}
                class={`${row?.outcome ?? 'accent'} ${bar === currentBar ? 'here' : ''}`}
                style={{ height: `${10 + 90 * fraction}%` }}
              />
            );
          })}
        </div>
        <input
          type="range"
          aria-label="Episode"
          aria-valuetext={`Episode ${episode}`}
          max={lastIndex}
          value={index}
          onInput={({ currentTarget: { valueAsNumber: selectedIndex } }) =>
            change({
              episode: selectedIndex === lastIndex ? undefined : episodes[selectedIndex],
              tick: undefined,
              event: undefined,
            })
          }
        />
      </div>
    </div>
  );
}
