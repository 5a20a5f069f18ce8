// The gather and craft skills. Adjacent steps of a plan share one route.
import { z } from 'zod';
import type { SkillOutcome } from '../../agent/contract.ts';
import { countOf } from '../../protocol/world.ts';
import { isGatheredByTouch, startTouching } from '../inputs/touch.ts';
import type { Skill, SkillContext, SkillRun, SkillStep } from '../skill.ts';
import type { KnownWorld } from '../world.ts';
import { Acquisition, type AcquisitionGoal } from './acquisition.ts';

const gatherSchema = z.object({
  type: z.string().min(1),
  count: z.int().min(0).optional().describe("By default the goal's count, or else all that is known."),
  explore: z.boolean().optional().describe('False fails once nothing more is known.'),
});
const craftSchema = z.object({
  item: z.string().min(1),
  count: z.int().min(0).optional().describe("By default the goal's count, or else 1."),
  optional: z
    .boolean()
    .optional()
    .describe('Only if convenient, during the adjacent gather steps of a plan: "craft ITEM optional".'),
});

export const gather: Skill = {
  name: 'gather',
  description: 'Find and collect a type until you hold count.',
  schema: gatherSchema,
  offeredSchema: z.object({ type: z.string(), count: z.int().optional() }),
  isAvailable: ({ move, collect, inputs }) => Boolean(move ?? collect ?? inputs),
  start(context, steps) {
    if (!isGatheredByTouch(context)) return startAcquisition(context, steps);
    const { type, count, explore } = steps[0]!.params as z.infer<typeof gatherSchema>;
    return startTouching(context, resolveItem(context.world, type), count, explore !== false);
  },
};

export const craft: Skill = {
  name: 'craft',
  description: "Get an item's inputs and make it.",
  schema: craftSchema,
  offeredSchema: z.object({ item: z.string() }),
  isAvailable: (actions) => actions.craft !== undefined,
  start: startAcquisition,
};

function canShareRoute({ skill, params }: SkillStep): boolean {
  return skill === gather || (skill === craft && params.optional === true);
}

function startAcquisition(context: SkillContext, steps: readonly SkillStep[]): SkillRun {
  const { world } = context;
  const group = steps.slice(0, Math.max(countLeading(steps, canShareRoute), 1));
  const [{ skill, params }] = group as [SkillStep];
  const name = resolveItem(world, (params.type ?? params.item) as string);
  const failure = skill === craft ? checkCraftable(world, name) : checkCollectable(world, name);
  if (failure && group.length === 1) return { getNext: () => failure };
  const adjacentCount = countLeading(steps, (step) => step.skill === gather || step.skill === craft);
  const upcoming = buildGoal(world, steps.slice(group.length, adjacentCount)).counts;
  return new Acquisition(context, { ...buildGoal(world, group), upcoming }, group.length);
}

function countLeading(steps: readonly SkillStep[], accepts: (step: SkillStep) => boolean): number {
  const index = steps.findIndex((step) => !accepts(step));
  return index < 0 ? steps.length : index;
}

function buildGoal(world: KnownWorld, steps: readonly SkillStep[]): Omit<AcquisitionGoal, 'upcoming'> {
  const counts = { required: new Map<string, number>(), optional: new Map<string, number>() };
  const goal = { unlimitedTypes: [] as string[], explores: true };
  for (const { skill, params } of steps) {
    const { type, item, count, explore, optional } = params as Partial<
      z.infer<typeof gatherSchema> & z.infer<typeof craftSchema>
    >;
    const name = resolveItem(world, type ?? item!);
    const isCraftable = world.recipes.some((recipe) => recipe.item === name);
    const total =
      count ?? (countOf(world.digest.start.needs, name) || (isCraftable || skill === craft ? 1 : undefined));
    if (total === undefined) goal.unlimitedTypes.push(name);
    else counts[optional ? 'optional' : 'required'].set(name, total);
    goal.explores &&= explore !== false;
  }
  return {
    ...goal,
    counts: Object.fromEntries(counts.required),
    optional: Object.fromEntries(counts.optional),
  };
}

/** Also accepts the name of an object or a place, for its type. An unknown type may be found by exploring. */
function resolveItem(world: KnownWorld, name: string): string {
  const [place] = world.spatial.getIndex().names.find(name);
  return (
    world.resolveType(name) ?? world.digest.objects.sightings.get(name)?.object.type ?? place?.type ?? name
  );
}

function checkCraftable({ recipes }: KnownWorld, item: string): SkillOutcome | undefined {
  if (recipes.some((recipe) => recipe.item === item)) return undefined;
  const items = recipes.map((recipe) => recipe.item).join(', ');
  return {
    status: 'failed',
    reason: `No recipe for "${item}" is known.${items && ` Use one of: ${items}.`}`,
  };
}

function checkCollectable(world: KnownWorld, type: string): SkillOutcome | undefined {
  const [place] = world.findTargets(type, 1);
  if (!place || place.kind === 'resource' || !checkCraftable(world, type)) return undefined;
  return {
    status: 'failed',
    reason: `"${type}" is of the kind ${place.kind}; only a resource can be collected.`,
  };
}
