import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { createCountSchema, defineQueryTool } from '../../agent/define-tool.ts';
import { distance, formatPosition, roundPosition, type Position } from '../../common/geometry.ts';
import { mean, plural, rankBy } from '../../common/lists.ts';
import type { PlanStep } from '../../protocol/records.ts';
import { toBodyFrame, toWorldFrame } from '../digest/control/body.ts';
import { getScreenState, type State } from '../digest/control/transitions.ts';
import { getContactEffect } from '../effects/model.ts';
import { getEffects } from '../effects/store.ts';
import type { Fact } from '../query/fact-source.ts';
import type { Place } from '../spatial/schemas.ts';
import { SpatialStore } from '../spatial/store.ts';
import type { MemoryView } from '../store/projection.ts';
import { getScreenKey, type Area, type Edge } from './area.ts';
import type { MapExperience } from './experience.ts';
import { describeWin } from './win.ts';

interface TransitionRow {
  /** A game action, or a maneuver such as "jump to (x=3, z=4)". */
  action: PlanStep | string;
  count: number;
  losses: number;
  /** Of the latest few. */
  mean_ticks: number;
  mean_reward: number;
  /** The latest result: "win", "loss", a position or a screen's text. */
  led_to: string;
}

export interface TransitionReport {
  transitions: TransitionRow[];
  untried_buttons?: string[];
  /** Absent if no episode was won, or the latest ones were not. */
  winning_sequence?: string;
  unreached: string[];
}

const MAX_LISTED_PLACES = 8;
const MIN_CONFIDENCE = 0.3;
const unreachedByView = new WeakMap<MemoryView, Fact[]>();

export function createTransitionTool(
  view: MemoryView,
  getExperience: () => MapExperience,
  getCurrentArea: () => Area | undefined,
): QueryTool {
  return defineQueryTool({
    name: 'get_transitions',
    description: 'What was tried on this screen or at this spot and where it led, and the sequence that won.',
    schema: z.object({
      position: z
        .object({ x: z.number(), y: z.number().default(0), z: z.number() })
        .optional()
        .describe('Another spot.'),
      count: createCountSchema(8),
    }),
    run({ position, count }): TransitionReport {
      const currentArea = getCurrentArea();
      const experience = getExperience();
      const area = currentArea ?? [...experience.areas.values()].at(-1);
      const screen = position ? undefined : getScreenState(view.digest?.observer.senses?.screen);
      const point =
        position && area ? toBodyFrame(position, area.isSideView) : view.digest?.control?.body.point;
      const edges = screen
        ? area?.screenEdges.get(getScreenKey(screen))
        : point && area && findEdgesNear(area, point);
      const rows = rankBy([...(edges?.values() ?? [])], (edge) => edge.count).map((edge) =>
        toRow(area!, edge),
      );
      const isTried = (text: string) =>
        rows.some(({ action }) => typeof action !== 'string' && action.params.text === text);
      return {
        transitions: rows.slice(0, count),
        untried_buttons: screen?.buttons.filter((text) => !isTried(text)),
        winning_sequence:
          experience.win && !experience.isWinInDoubt ? describeWin(experience.win) : undefined,
        unreached: describeUnreached(view, view.map, experience).map(({ text }) => text),
      };
    },
  });
}

/** A position that a user gives is seldom exactly at the feet. */
function findEdgesNear(area: Area, point: Position) {
  return [0, -1, 1]
    .values()
    .map((level) => area.edges.get(area.getStateKey({ ...point, y: point.y + level * area.cellSize })))
    .find(Boolean);
}

function toRow({ isSideView }: Area, { count, lossCount, outcomes }: Edge): TransitionRow {
  const { maneuver, action, to, ending } = outcomes.at(-1)!;
  const format = (point: Position) => formatPosition(roundPosition(toWorldFrame(point, isSideView)));
  const describeState = ({ screen, point }: State) => {
    if (!screen) return point ? format(point) : 'a screen with no buttons';
    const bars = screen.bars.map(([label, fraction]) => `${label} ${Math.round(100 * fraction)}%`);
    return [...screen.texts, ...bars].join('; ');
  };
  return {
    action: action ?? `${maneuver!.pattern} to ${format(maneuver!.target)}`,
    count,
    losses: lossCount,
    mean_ticks: Math.round(mean(outcomes.map(({ ticks }) => ticks))),
    mean_reward: mean(outcomes.map(({ reward }) => reward)),
    led_to: ending ?? describeState(to),
  };
}

/** The places that were never touched. */
export function listUnreachedPlaces(places: readonly Place[], experience: MapExperience) {
  const [area] = experience.areas.values();
  if (!area) return [];
  const failures = [...experience.areas.values()].flatMap((it) => it.failures);
  return places
    .filter(isTarget)
    .filter(
      ({ type, position, radius }) =>
        !experience.wasTouched(type, position, Math.max(radius, area.cellSize / 4)),
    )
    .map((place) => {
      const point = toBodyFrame(place.position, area.isSideView);
      const tries = failures.filter(
        ({ maneuver }) => maneuver!.via && distance(maneuver!.via.center, point) < area.cellSize,
      );
      return { place, tryCount: tries.length };
    });
}

/** Stored memory does not change while a view lasts, and the briefing asks at each decision. */
export function describeUnreached(view: MemoryView, map: string, experience: MapExperience): Fact[] {
  if (experience.areas.size === 0) return [];
  if (!view.digest || map !== view.map) return buildUnreachedFacts(view, map, experience);
  return unreachedByView.getOrInsertComputed(view, () => buildUnreachedFacts(view, map, experience));
}

function buildUnreachedFacts(view: MemoryView, map: string, experience: MapExperience): Fact[] {
  const places = view.getProjection(SpatialStore).maps.get(map)?.places ?? [];
  const { types = [] } = getEffects(view) ?? {};
  const isGoal = ({ type }: Place) =>
    !['harms', 'nothing'].includes(getContactEffect(types.find((it) => it.type === type)));
  const byType = Map.groupBy(
    listUnreachedPlaces(places.filter(isGoal), experience),
    ({ place }) => place.type,
  );
  return [...byType].map(([type, items]) => {
    const listed = items.slice(0, MAX_LISTED_PLACES).map(({ place, tryCount }) => {
      const cause = tryCount > 0 ? ` (failed ${plural(tryCount, 'time')})` : '';
      return `${place.name} at ${formatPosition(place.position)}${cause}`;
    });
    const rest = items.length > listed.length ? `, and ${items.length - listed.length} more` : '';
    return { subject: type, text: `Never reached, of ${type}: ${listed.join(', ')}${rest}.` };
  });
}

/** The types that were touched on `map`, and that have no unreached place there. */
export function describeReached(view: MemoryView, map: string, experience: MapExperience): Fact[] {
  const places = view.getProjection(SpatialStore).maps.get(map)?.places ?? [];
  const unreached = new Set(listUnreachedPlaces(places, experience).map(({ place }) => place.type));
  const touched = new Set(experience.touched.values().map(({ type }) => type));
  const reached = places.filter(
    (place) => isTarget(place) && touched.has(place.type) && !unreached.has(place.type),
  );
  return [...Map.groupBy(reached, ({ type }) => type)].map(([type, { length }]) => ({
    subject: type,
    text: `I have reached every ${type} that I know of (${length}).`,
  }));
}

function isTarget({ kind, confidence }: Place): boolean {
  return (kind === 'other' || kind === 'resource') && confidence >= MIN_CONFIDENCE;
}
