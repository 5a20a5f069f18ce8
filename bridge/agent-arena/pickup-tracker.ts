import type { GameObservation } from './schemas.ts';
import { groundDistance, type Position } from '../../common/geometry.ts';
import { rankBy, sum } from '../../common/lists.ts';
import { addCounts, surplus, type Counts, type WorldObject } from '../../protocol/world.ts';

/** Agent Arena's pickup radius. An uncollected item inside it shows that a game's radius is smaller. */
const MAX_PICKUP_RADIUS = 2;

interface Pickup {
  /** The collected objects. */
  names: string[];
  /** The inventory after the pickup and before any crafting. */
  inventory: Counts;
}

export function getInventory({ custom, inventory = {} }: GameObservation): Counts {
  if (custom.inventory) return custom.inventory;
  if (!Array.isArray(inventory)) return inventory;
  return inventory.reduce<Counts>((all, { name, quantity }) => addCounts(all, { [name]: quantity }), {});
}

/** Derives pickups from the inventory, because the game's single `tool_result` may be overwritten. */
export class PickupTracker {
  collected = 0;
  #pickupRadius = MAX_PICKUP_RADIUS;
  /** The resources that the latest observation listed. */
  #listedResources: GameObservation['nearby_resources'];

  /** `total` is the map's resource count, once a `tool_result` has reported it. */
  constructor(
    first: GameObservation,
    public total: number | undefined,
  ) {
    this.#listedResources = first.nearby_resources;
  }

  get isComplete(): boolean {
    return this.total !== undefined && this.total > 0 && this.collected >= this.total;
  }

  /** `missing` holds the resources that were in view and are no longer listed. */
  update(
    previous: GameObservation,
    current: GameObservation,
    missing: readonly WorldObject[],
  ): Pickup & { isPreviousTick: boolean } {
    const previousInventory = getInventory(previous);
    const inventory = getInventoryBeforeCrafting(current);
    const hasConsumedItems = Object.keys(surplus(previousInventory, inventory)).length > 0;
    const gains = hasConsumedItems ? {} : surplus(inventory, previousInventory);
    this.collected += sum(Object.values(gains));
    this.#readResourceCounts(current);
    if (current.tick > previous.tick) this.#reducePickupRadius(previous.position, current);

    const reportedName = current.tool_result?.result?.resource_name;
    const getPathDistance = ({ position }: WorldObject) =>
      Math.min(groundDistance(position, previous.position), groundDistance(position, current.position));
    const candidates = rankBy(missing, (object) =>
      object.name === reportedName ? 1 : -getPathDistance(object),
    );
    const collectedObjects = Object.entries(gains).flatMap(([item, count]) =>
      candidates
        .filter(({ name, type }) => type === item || name === reportedName)
        .slice(0, count)
        .filter((object, rank) => rank === 0 || getPathDistance(object) <= MAX_PICKUP_RADIUS),
    );
    const isPreviousTick = collectedObjects.some(
      ({ position }) => groundDistance(position, previous.position) <= MAX_PICKUP_RADIUS,
    );
    return { names: collectedObjects.map(({ name }) => name), inventory, isPreviousTick };
  }

  /** Whether the game collects its last resources after `observation`, and so sends no other. */
  isAboutToComplete({ position, nearby_resources: resources }: GameObservation): boolean {
    const inRange = resources.filter((item) => getDistance3d(item.position, position) <= MAX_PICKUP_RADIUS);
    // A smaller radius is only an upper bound.
    return (
      this.#pickupRadius === MAX_PICKUP_RADIUS &&
      this.collected > 0 &&
      this.collected + inRange.length === this.total
    );
  }

  /** Counts resources within the pickup radius at the last observation, which the game never reports. */
  close(last: GameObservation, inView: readonly WorldObject[]): Pickup {
    const collectedObjects = inView.filter(
      ({ position }) =>
        getDistance3d(position, last.position) <= this.#pickupRadius &&
        isListed(position, this.#listedResources),
    );
    this.collected += collectedObjects.length;
    return {
      names: collectedObjects.map(({ name }) => name),
      inventory: collectedObjects.reduce(
        (all, { type }) => addCounts(all, { [type]: 1 }),
        getInventory(last),
      ),
    };
  }

  #readResourceCounts({ tool_result: last }: GameObservation): void {
    const { resources_collected: collected, resources_remaining: remaining } = last?.result ?? {};
    if (remaining === undefined) return;
    this.collected = collected ?? this.collected;
    this.total = this.collected + remaining;
  }

  #reducePickupRadius(previousPosition: Position, current: GameObservation): void {
    for (const { position } of this.#listedResources) {
      const resourceDistance = getDistance3d(position, previousPosition);
      if (resourceDistance <= this.#pickupRadius && isListed(position, current.nearby_resources))
        this.#pickupRadius = resourceDistance * 0.99;
    }
    this.#listedResources = current.nearby_resources;
  }
}

/** Reverts a craft, so that a pickup in the same observation is not learned as part of its recipe. */
function getInventoryBeforeCrafting(current: GameObservation): Counts {
  const { tool, success, result } = current.tool_result ?? {};
  const item = tool === 'craft_item' && success ? result?.item : undefined;
  const inputs = item === undefined ? undefined : current.custom.recipes?.[item]?.inputs;
  return inputs ? surplus(addCounts(getInventory(current), inputs), { [item!]: 1 }) : getInventory(current);
}

function isListed(position: Position, resources: GameObservation['nearby_resources']): boolean {
  return resources.some((other) => getDistance3d(other.position, position) === 0);
}

/** The game's pickup distance includes height. */
function getDistance3d(a: Position, b: Position): number {
  return Math.hypot(groundDistance(a, b), a.y - b.y);
}
