import { getDirection, distance } from '../../common/geometry.ts';
import type { Habit } from './schemas.ts';
import type { EpisodeDigest } from '../digest/digest.ts';

/** Walking this many scales before the first pickup counts as exploring first. */
const EXPLORING_DISTANCE = 5;

const PHRASES: Record<Habit['kind'], (value: string) => string> = {
  first_action: (value) => `began with ${value}`,
  first_collected: (value) => `collected ${value} first`,
  crafted: (value) => `crafted ${value}`,
  crafted_first: (value) => `crafted ${value} first`,
  explored_first: () => 'explored before collecting',
  approach: (value) => `set out ${/^(above|below)/.test(value) ? '' : 'to the '}${value}`,
};

export function describeHabit({ kind, value }: Habit): string {
  return PHRASES[kind](value);
}

/** The choices that marked an episode. */
export function getHabits(digest: EpisodeDigest): Habit[] {
  const { steps, inventory, history, scale, opening, perspective, distanceBeforePickup = 0 } = digest;
  const habits: Habit[] = [];
  const addHabit = (kind: Habit['kind'], value: string | undefined) =>
    value !== undefined && habits.push({ kind, value });
  const crafted = new Set(inventory.crafts.map(({ item }) => item));
  const departure =
    opening && history.viewpoints.find(({ position }) => distance(position, opening.position) > scale);
  const hasWalkedOff = departure && !history.teleports.some(({ to }) => to === departure.position);

  addHabit('first_action', steps[0]?.action.tool);
  addHabit('first_collected', inventory.collected.keys().next().value);
  for (const item of crafted) addHabit('crafted', item);
  if (crafted.size > 1) addHabit('crafted_first', [...crafted][0]);
  if (distanceBeforePickup > EXPLORING_DISTANCE * scale) addHabit('explored_first', '');
  if (hasWalkedOff) addHabit('approach', getDirection(opening.position, departure.position, perspective));
  return habits;
}
