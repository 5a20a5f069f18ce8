import type { SkillOutcome } from '../../agent/contract.ts';
import type { LearnedRecipe } from '../../memory/strategy/schemas.ts';
import { addCounts, countOf, formatCounts, surplus, type Counts } from '../../protocol/world.ts';
import { explore, listFrontiers } from '../movement/explore.ts';
import type { Move, SkillContext, SkillRun } from '../skill.ts';
import type { KnownLocation } from '../world.ts';
import { collectVisible, isWorthVisiting, REACH, visitPlace } from './collect.ts';
import { craftItem, isInDoubt } from './crafting.ts';
import { computeRequirements, type Requirements } from './requirements.ts';
import { planTaskRoute } from './task-route.ts';
import { findFirstStop } from './tour.ts';

/** In scales: how far to go to a station for an optional item. It has longer to pay off if a search follows. */
const MAX_OPTIONAL_DETOUR = { onRoute: 3, beforeExploring: 10 };
const PLACES_PER_TYPE = 16;
const PLACES_PER_TASK = 4;
const MAX_TOUR_PLACES = 48;
/** The count of a type of which everything known is collected. */
const UNLIMITED = 1e9;

export interface AcquisitionGoal {
  /** What the inventory must hold. */
  counts: Counts;
  /** Types of which everything known is collected. */
  unlimitedTypes: string[];
  /** Items to craft if that takes no exploring and little walking. */
  optional: Counts;
  /** What the next steps of the plan need. It is collected only where the route passes it. */
  upcoming: Counts;
  explores: boolean;
}

/** Fills the inventory by collecting, crafting and exploring. */
export class Acquisition implements SkillRun {
  #required: Requirements = { resources: {}, recipes: [] };
  #withOptional = this.#required;
  #withUpcoming = this.#required;

  constructor(
    private readonly context: SkillContext,
    private readonly goal: AcquisitionGoal,
    readonly stepCount: number,
  ) {}

  getNext(): Move | SkillOutcome {
    const { world, actions } = this.context;
    const { counts, optional, upcoming, unlimitedTypes, explores } = this.goal;
    const recipes = actions.craft ? world.recipes : [];
    const unlimited = Object.fromEntries(unlimitedTypes.map((type) => [type, UNLIMITED]));
    const compute = (items: Counts) => {
      const requirements = computeRequirements(items, world.inventory, recipes);
      return { ...requirements, resources: { ...requirements.resources, ...unlimited } };
    };
    this.#required = compute(counts);
    this.#withOptional = compute(addCounts(counts, optional));
    this.#withUpcoming = compute({ ...upcoming, ...addCounts(counts, optional) });
    const missing = surplus(counts, world.inventory);
    const isComplete = Object.keys(missing).length === 0;

    const move =
      this.#collectNearby() ??
      this.#followTaskRoute() ??
      this.#craftAffordable(MAX_OPTIONAL_DETOUR.onRoute) ??
      this.#followTour(0) ??
      (isComplete ? undefined : this.#search());
    if (move) return move;
    if (isComplete)
      return { status: 'done', reason: `Holding ${formatCounts(world.inventory) || 'nothing'}.` };
    return {
      status: 'failed',
      reason: `Still lacking ${formatCounts(missing)}: ${this.#describeObstacle(explores)}`,
    };
  }

  isLookingFor(type: string): boolean {
    const { resources, recipes } = this.#withUpcoming;
    return countOf(resources, type) > 0 || recipes.some(({ station }) => station === type);
  }

  /** The moves for when no trusted place holds what is missing. */
  #search(): Move | undefined {
    const { context, goal } = this;
    const frontiers = listFrontiers(context.world);
    const isFamiliar = context.world.spatial.map !== undefined || frontiers.every((it) => it.seen_before);
    const move = this.#followTour(1) ?? this.#probeRecipes(isFamiliar);
    if (move || !goal.explores) return move;
    return (
      this.#craftAffordable(MAX_OPTIONAL_DETOUR.beforeExploring) ??
      explore(context, frontiers) ??
      this.#followTour(Infinity)
    );
  }

  #collectNearby(): Move | undefined {
    const { resources } = this.#withUpcoming;
    const range = REACH * this.context.world.scale;
    return collectVisible(
      this.context,
      ({ type, distance }) => distance <= range && countOf(resources, type) > 0,
    );
  }

  #followTaskRoute(): Move | undefined {
    const { context } = this;
    const { world } = context;
    const { resources, recipes } = this.#required;
    if (recipes.length === 0 || recipes.some(({ complete }) => !complete)) return undefined;
    const toOptions = (locations: KnownLocation[], count: number) =>
      locations.map((location) => ({ location, missCost: world.getMissCost(location, count) }));
    const first = planTaskRoute(world.position, [
      ...Object.entries(resources).map(([item, count]) => ({
        item,
        options: toOptions(this.#findPlaces(item, PLACES_PER_TASK, 0), count),
      })),
      ...recipes.map((recipe) => ({
        item: recipe.item,
        recipe,
        options: toOptions(recipe.station ? world.findTargets(recipe.station, PLACES_PER_TASK) : [], 1),
      })),
    ]);
    return (
      first &&
      (first.task.recipe ? craftItem(context, first.task.recipe) : visitPlace(context, first.location))
    );
  }

  /** A recipe that is not fully known counts as affordable, so that it is tried for a hint. */
  #craftAffordable(maxOptionalDetour: number): Move | undefined {
    const { inventory, scale } = this.context.world;
    const tryRecipe = (recipe: LearnedRecipe) => {
      const isOptional = !this.#required.recipes.includes(recipe);
      const isAffordable = Object.entries(recipe.inputs).every(([item, count]) => {
        const spare = countOf(inventory, item) - countOf(this.goal.counts, item);
        // An optional item must not use up a count that is already met.
        return countOf(inventory, item) >= count && !(isOptional && spare >= 0 && spare < count);
      });
      const maxDistance = isOptional ? maxOptionalDetour * scale : Infinity;
      return isAffordable ? craftItem(this.context, recipe, { maxDistance }) : undefined;
    };
    return this.#withOptional.recipes.values().map(tryRecipe).find(Boolean);
  }

  /** Heads for the first stop of the shortest tour of the places with at most `maxFailures` failed episodes. */
  #followTour(maxFailures: number): Move | undefined {
    const { context, goal } = this;
    const { world } = context;
    const forOptionalOnly = Object.entries(this.#withOptional.resources).filter(
      ([item]) => countOf(goal.counts, item) === 0,
    );
    const counts = { ...Object.fromEntries(forOptionalOnly), ...this.#required.resources };
    const types = Object.keys(counts);
    const placeCount = Math.min(PLACES_PER_TYPE, Math.ceil(MAX_TOUR_PLACES / types.length));
    const places = new Set(types.flatMap((type) => this.#findPlaces(type, placeCount, maxFailures)));
    for (;;) {
      const stop = findFirstStop(world.position, counts, [...places], (place) => world.getMissCost(place));
      if (!stop) return undefined;
      const move = visitPlace(context, stop);
      if (move) return move;
      places.delete(stop);
    }
  }

  /** A remembered recipe may be out of date. Trying it costs a walk, so new ground comes first. */
  #probeRecipes(isFamiliar: boolean): Move | undefined {
    const { world } = this.context;
    const { resources, recipes } = this.#required;
    const parts = [...Object.keys(resources), ...recipes.flatMap(({ station }) => station ?? [])];
    const unfoundTypes = new Set(parts.filter((type) => this.#findPlaces(type, 1, 1, true).length === 0));
    return recipes
      .values()
      .filter((recipe) => isInDoubt(world, recipe, unfoundTypes))
      .filter(({ not_found: notFound, station = '' }) => isFamiliar || notFound || unfoundTypes.has(station))
      .map((recipe) => craftItem(this.context, recipe, { isProbe: true }))
      .find(Boolean);
  }

  #findPlaces(type: string, count: number, maxFailures: number, isAnyKind = false): KnownLocation[] {
    return this.context.world.findTargets(
      type,
      count,
      (place) =>
        (isAnyKind || place.kind === 'resource') &&
        (place.failed_attempts ?? 0) <= maxFailures &&
        isWorthVisiting(this.context, place),
    );
  }

  #describeObstacle(hasExplored: boolean): string {
    const { world } = this.context;
    const { resources, recipes } = this.#required;
    const stations = recipes.flatMap(({ station }) =>
      station && world.findTargets(station, 1).length === 0 ? station : [],
    );
    const unfound = [...new Set([...Object.keys(resources), ...stations])];
    if (unfound.length > 0)
      return `no ${unfound.join(' or ')} that can be reached is ${hasExplored ? 'left to find' : 'known'}.`;
    return world.digest.failedSteps.at(-1)?.result?.reason ?? 'the station cannot be reached.';
  }
}
