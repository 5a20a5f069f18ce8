import type { Position } from '../../../common/geometry.ts';
import type { DecisionLine } from '../../data/decisions.ts';
import type { Replay } from '../../data/replay.ts';
import { useApi } from '../api-client.ts';
import { findFloorIndex } from '../arrays.ts';
import {
  InterruptionNote,
  LoadingStatus,
  OpenEpisodeBadge,
  OutcomeBadge,
  PartialNote,
} from '../components/common.tsx';
import { formatNumber, formatTokens, isPosition } from '../format.ts';
import { FloorSelector, useFloors } from '../map/floors.tsx';
import { getKnownObjects, hasMap } from '../map/scene.ts';
import { MapLegend, WorldMap } from '../map/world-map.tsx';
import { useReplay, useSession } from '../session.ts';
import { AgentFields, AgentStatus } from './agent-state.tsx';
import { DecisionPanel } from './decision.tsx';
import { EpisodeList } from './episode-list.tsx';
import { EventList } from './event-list.tsx';
import { findCurrentStep } from './plan.tsx';
import { Timeline, usePlayhead } from './timeline.tsx';

export function EpisodeView() {
  const { agent, rows, episode } = useSession();
  const { data: replay, error } = useReplay(episode);
  return (
    <>
      <EpisodeList agent={agent.id} rows={rows} open={agent.open?.episode} episode={episode} />
      {replay ? <ReplayPanel replay={replay} /> : <LoadingStatus error={error} />}
    </>
  );
}

function ReplayPanel({ replay }: { replay: Replay }) {
  const { agent, rows } = useSession();
  const { start, end, decisions } = replay;
  const playhead = usePlayhead(replay);
  const { frame } = playhead;
  const beliefs = useApi('beliefs', { agent: agent.id, episode: start.episode - 1, map: start.map });
  const index = findFloorIndex(decisions, playhead.tick, ({ tick }) => tick);
  const known = beliefs.stale ? undefined : beliefs.data?.map;
  const floors = useFloors(replay, known);
  const scene = { replay, frame, known, floors, target: getActionTarget(decisions[index], replay, frame) };
  const row = rows.find(({ episode }) => episode === start.episode);
  return (
    <>
      <section class="card map-panel" aria-label="Replay">
        <header>
          <div>
            <h2>
              Episode {start.episode}{' '}
              {end ? <OutcomeBadge outcome={end.outcome} /> : <OpenEpisodeBadge liveText="in progress" />}
              {end && (
                <span class="muted">
                  score {formatNumber(end.score)}, {end.detail || end.cause}
                </span>
              )}
              {beliefs.stale && <span class="pending">Loading memory…</span>}
            </h2>
            <p class="muted">
              <b>{start.scenario}</b>, map {start.map}
              {row?.input_tokens !== undefined && ` · ${formatTokens(row)}`}
            </p>
            <p class="muted">{start.goal}</p>
          </div>
        </header>
        {!end && <InterruptionNote />}
        {beliefs.error && <p class="note">Remembered places are not shown. {beliefs.error}</p>}
        <PartialNote shown={beliefs.data?.partial} />
        {end && replay.frames.tick.length === 0 && <p class="note">This episode’s log holds no ticks.</p>}
        <FloorSelector floors={floors} />
        <div class="field">
          <AgentStatus replay={replay} frame={frame} showsHeight={floors !== undefined} />
          {hasMap(replay) || known?.places.length ? (
            <>
              <WorldMap {...scene} startsZoomed />
              <MapLegend {...scene} />
            </>
          ) : (
            <AgentFields replay={replay} frame={frame} />
          )}
        </div>
        <Timeline replay={replay} playhead={playhead} />
      </section>
      <div class="side">
        <DecisionPanel replay={replay} index={index} tick={playhead.tick} />
        <EventList events={replay.events} episode={start.episode} tick={playhead.tick} />
      </div>
    </>
  );
}

/** Any parameter that is a position, or the name of an object, while the action lasts. */
function getActionTarget(
  decision: DecisionLine | undefined,
  replay: Replay,
  frame: number,
): Position | undefined {
  const currentTick = replay.frames.tick[frame]!;
  const { action, tick = 0, result } = (decision && findCurrentStep(decision, currentTick)) ?? decision ?? {};
  if (!action || currentTick > tick + (result?.duration ?? Infinity)) return undefined;
  const values: unknown[] = Object.values(action.params);
  return values.find(isPosition) ?? getKnownObjects(replay, frame).find(({ name }) => values.includes(name));
}
