import type { LocationHint } from '../agent/contract.ts';
import { distance, type Position } from '../common/geometry.ts';
import { hasSameTerms } from '../common/words.ts';
import type { EpisodeDigest } from '../memory/digest/digest.ts';
import { sortByDistance, type Location } from '../memory/spatial/locations.ts';
import type { SpatialQueries } from '../memory/spatial/queries.ts';
import { getSpatialQueries } from '../memory/spatial/store.ts';
import type { MemoryView } from '../memory/store/projection.ts';
import type { LearnedRecipe } from '../memory/strategy/schemas.ts';
import { getRecipes } from '../memory/strategy/store.ts';
import type { VisibleObject } from '../protocol/observation.ts';
import type { Counts } from '../protocol/world.ts';

export type KnownLocation = LocationHint & Pick<Location, 'name' | 'source'> & Partial<Location>;

/** Below this confidence, a location is not worth walking to. */
const MIN_TARGET_CONFIDENCE = 0.3;
/** A hazard is avoided at a far lower one. */
const MIN_HAZARD_CONFIDENCE = 0.1;
/** In scales: a hinted resource is dropped if the agent comes this near without seeing it. */
const HINT_INSPECTION_RANGE = 0.7;
/** In scales: the walk that a visit to an empty place is expected to add. */
const MISS_COST = 4;

/** What skills know: the episode so far, spatial memory, and the agent's hints. Every query is bounded. */
export class KnownWorld {
  readonly digest: EpisodeDigest;
  readonly spatial: SpatialQueries;
  /** The positions of all hints, including dropped ones. */
  readonly hintedPositions: Position[] = [];
  #hints: KnownLocation[] = [];
  #cache: { version: number; visible: VisibleObject[]; movers: Location[] } | undefined;

  constructor(private readonly view: MemoryView) {
    this.digest = view.digest!;
    this.spatial = getSpatialQueries(view);
  }

  get position(): Position {
    return this.digest.observer.now.position;
  }

  /** Rises whenever a query's result may have changed. */
  get version(): number {
    return this.digest.version + this.hintedPositions.length;
  }

  get inventory(): Counts {
    return this.digest.observer.state.inventory;
  }

  /** The distance that counts as nearby, so that one rule fits metres and pixels. */
  get scale(): number {
    return this.spatial.scale;
  }

  get recipes(): LearnedRecipe[] {
    return getRecipes(this.view);
  }

  /** Nearest first. */
  get visible(): VisibleObject[] {
    return this.#refresh().visible;
  }

  addHints(hints: readonly LocationHint[]): void {
    for (const hint of hints) {
      this.hintedPositions.push(hint.position);
      if (hint.confidence === 0 || this.#hints.some((other) => this.#isSamePlace(other, hint))) continue;
      this.#hints.push({ ...hint, name: `${hint.type}-hint${this.hintedPositions.length}`, source: 'past' });
    }
  }

  /** The nearest locations of `type` that are worth walking to. */
  findTargets(type: string, count: number, accepts?: (location: KnownLocation) => boolean): KnownLocation[] {
    const isTarget = (location: KnownLocation) =>
      location.type === type && location.confidence >= MIN_TARGET_CONFIDENCE && accepts?.(location) !== false;
    const { movers } = this.#refresh();
    const locations = [
      ...this.spatial.getIndex().findNearestOfType(type, this.position, { count, accepts: isTarget }),
      ...[...movers, ...this.#hints].filter(isTarget),
    ];
    return sortByDistance(locations, this.position).slice(0, count);
  }

  /** The nearest stationary hazards. */
  findHazards(count: number): KnownLocation[] {
    const accepts = ({ kind, confidence, deaths = 0 }: KnownLocation) =>
      kind === 'hazard' && (confidence >= MIN_HAZARD_CONFIDENCE || deaths > 0);
    this.#refresh();
    const hazards = this.spatial.getIndex().findNearestOfKind('hazard', this.position, { count, accepts });
    return sortByDistance([...hazards, ...this.#hints.filter(accepts)], this.position).slice(0, count);
  }

  /** The walk that going to `location` for `count` objects is expected to waste. */
  getMissCost({ confidence, count: available }: KnownLocation, count = 1): number {
    return (1 - confidence * Math.min(available / count, 1)) * MISS_COST * this.scale;
  }

  /** The types and items that the goal, the recipes, the view or memory name. */
  listTypes(): string[] {
    const recipeItems = this.recipes.flatMap(({ item, inputs }) => [item, ...Object.keys(inputs)]);
    const objects = [...this.visible, ...this.#hints, ...(this.spatial.map?.movers ?? [])];
    return [
      ...new Set([
        ...Object.keys(this.digest.start.needs),
        ...recipeItems,
        ...objects.map(({ type }) => type),
        ...this.spatial.getIndex().listTypes(),
      ]),
    ];
  }

  /** The known type that `name` spells, ignoring case, punctuation and word endings. */
  resolveType(name: string): string | undefined {
    const types = this.listTypes();
    return types.includes(name) ? name : types.find((type) => hasSameTerms(type, name));
  }

  #refresh() {
    const { version } = this;
    if (this.#cache?.version === version) return this.#cache;
    this.#hints = this.#hints.filter((hint) => !this.#isSuperseded(hint));
    const movers = this.spatial.listVisibleMovers();
    return (this.#cache = { version, visible: this.digest.observer.listVisible(), movers });
  }

  #isSuperseded(hint: KnownLocation): boolean {
    const [nearest] = this.spatial.getIndex().findNearestOfType(hint.type, hint.position, { count: 1 });
    if (nearest && this.#isSamePlace(nearest, hint)) return true;
    return (
      hint.kind === 'resource' && distance(this.position, hint.position) <= HINT_INSPECTION_RANGE * this.scale
    );
  }

  #isSamePlace(location: KnownLocation, hint: LocationHint): boolean {
    const tolerance = hint.kind === 'hazard' ? hint.radius : this.scale / 2;
    return location.type === hint.type && distance(location.position, hint.position) < tolerance;
  }
}
