// The steps of a won episode that mattered: what was touched, pressed or acted on, and no movement.
import { z } from 'zod';
import { positionSchema, roundPosition } from '../../common/geometry.ts';
import { getTargetPositions, type EpisodeDigest } from '../digest/digest.ts';

const MAX_MILESTONES = 200;
const MAX_LISTED_RUNS = 20;

const milestoneSchema = z.object({
  tick: z.number(),
  /** As an agent reads it, such as `press "Attack"`. */
  text: z.string(),
  touch: z.object({ name: z.string(), type: z.string(), position: positionSchema }).optional(),
});
export type Milestone = z.infer<typeof milestoneSchema>;

export const winSchema = z.object({
  episode: z.int(),
  ticks: z.number(),
  milestones: z.array(milestoneSchema),
});
export type Win = z.infer<typeof winSchema>;

/** A goal of items is won by the items, which recipes and procedures already describe. */
export function extractWin({
  start,
  end,
  observer,
  control,
  steps,
  objects,
}: EpisodeDigest): Win | undefined {
  if (end?.cause !== 'objective' || Object.keys(start.needs).length > 0) return undefined;
  const contactsByName = Map.groupBy(control?.contacts.contacts ?? [], ({ object }) => object.name);
  const touches = [...contactsByName.values()].flatMap((contacts) => {
    const contact = contacts.find(({ results }) => results.size > 0) ?? contacts[0]!;
    const { name, type, position } = contact.object;
    if (contact.damage > 0 || (control!.contacts.spawns.has(type) && contact.results.size === 0)) return [];
    return {
      tick: contact.tick,
      text: `touch ${type}`,
      touch: { name, type, position: roundPosition(position) },
    };
  });
  const actions = steps.flatMap(({ tick, action, result }) => {
    const role = start.actions.find(({ name }) => name === action.tool)?.role;
    const names = Object.values(action.params).filter((value) => typeof value === 'string');
    // Several words that name no object are a message, and no step to repeat.
    const isMessage =
      role !== 'press_button' && names.some((name) => /\s/.test(name) && !objects.sightings.has(name));
    if (
      result?.status === 'failed' ||
      names.length === 0 ||
      isMessage ||
      getTargetPositions(action).length > 0
    )
      return [];
    return {
      tick,
      text: role === 'press_button' ? `press ${JSON.stringify(names[0])}` : [action.tool, ...names].join(' '),
    };
  });
  const milestones = [...touches, ...actions].sort((a, b) => a.tick - b.tick).slice(0, MAX_MILESTONES);
  return milestones.length > 0 ? { episode: start.episode, ticks: observer.now.tick, milestones } : undefined;
}

export function describeWin({ episode, ticks, milestones }: Win): string {
  const runs: { text: string; count: number }[] = [];
  for (const { text } of milestones) {
    if (runs.at(-1)?.text === text) runs.at(-1)!.count++;
    else runs.push({ text, count: 1 });
  }
  const listed = runs
    .slice(0, MAX_LISTED_RUNS)
    .map(({ text, count }) => (count > 1 ? `${text} ${count} times` : text));
  const rest = runs.length > MAX_LISTED_RUNS ? `, and ${runs.length - MAX_LISTED_RUNS} more steps` : '';
  return `Episode ${episode} won in ${ticks} ticks by: ${listed.join(', then ')}${rest}.`;
}
