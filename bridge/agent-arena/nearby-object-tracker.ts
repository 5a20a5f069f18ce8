import type { GameObservation } from './schemas.ts';
import { groundDistance, nearest, round, type Position } from '../../common/geometry.ts';
import type { SightRecord } from '../../protocol/records.ts';
import type { ObjectKind, WorldObject } from '../../protocol/world.ts';

/** The game sends no sizes. Memory increases a hazard's radius if it causes damage from further away. */
const DEFAULT_RADII = { resource: 0.5, station: 1, obstacle: 0.5, hazard: 3 };
const MIN_HAZARD_RADIUS = 1;
/** An object this close cannot be occluded, so if it is not listed it has been removed. */
const UNOCCLUDED_DISTANCE = 1.5;

/** The objects near the agent. An occluded object stays in view, or it would appear collected. */
export class NearbyObjectTracker {
  readonly objects = new Map<string, WorldObject>();
  /** The resources that the agent has picked up. */
  readonly collectedNames = new Set<string>();
  readonly #seenNames = new Set<string>();
  readonly #duplicateNames = new Set<string>();
  readonly #hazardRadii = new Map<string, number>();

  getByKind(kind: ObjectKind): WorldObject[] {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }

  /** Returns the observation's objects, each with a unique name. */
  parseObjects(observation: GameObservation): WorldObject[] {
    const entries = [
      ...observation.nearby_resources.map((entry) => ({ entry, kind: 'resource' as const })),
      ...observation.nearby_hazards.map((entry) => ({ entry, kind: 'hazard' as const })),
      ...observation.nearby_stations.map((entry) => ({ entry, kind: 'station' as const })),
    ];
    for (const [name, group] of Map.groupBy(entries, ({ entry }) => entry.name)) {
      if (name && group.length > 1) this.#duplicateNames.add(name);
    }
    const listed = entries.map(({ entry: { name: gameName, type, position }, kind }): WorldObject => {
      const isUnique = gameName !== undefined && !this.#duplicateNames.has(gameName);
      const name = isUnique
        ? gameName
        : `${gameName ?? type}@${round(position.x, 1)},${round(position.z, 1)}`;
      return { name, type, kind, position, radius: DEFAULT_RADII[kind], concealed: false };
    });
    this.#estimateHazardRadii(listed, observation.position);
    return listed;
  }

  /** The resources in view that are not among `listed`. */
  getUnlistedResources(listed: readonly WorldObject[]): WorldObject[] {
    const names = new Set(listed.map(({ name }) => name));
    return this.getByKind('resource').filter(({ name }) => !names.has(name));
  }

  /** Takes picked-up resources out of view, and returns those that were in it. */
  remove(names: readonly string[]): string[] {
    for (const name of names) this.collectedNames.add(name);
    return names.filter((name) => this.objects.delete(name));
  }

  update(
    observation: GameObservation,
    listed: readonly WorldObject[],
    collisions: readonly { name: string; position: Position }[],
    pickedUp: readonly string[],
  ): { record: SightRecord | undefined; hasNewObjects: boolean } {
    const lost = this.remove(pickedUp);
    const names = new Set(listed.map(({ name }) => name));
    for (const { name, kind, position } of this.objects.values()) {
      const objectDistance = groundDistance(position, observation.position);
      const mayBeOccluded =
        objectDistance <= observation.perception_radius &&
        (objectDistance > UNOCCLUDED_DISTANCE || kind === 'obstacle');
      if (!names.has(name) && !mayBeOccluded && this.objects.delete(name)) lost.push(name);
    }
    const touched = collisions.filter(({ name }) => !this.objects.has(name)).map(toObstacle);
    const seen = [...listed, ...touched].filter(
      (object) => !isSameObject(object, this.objects.get(object.name)),
    );
    for (const object of seen) this.objects.set(object.name, object);

    const previousSeenCount = this.#seenNames.size;
    for (const name of names) this.#seenNames.add(name);
    const changed = seen.length + lost.length > 0;
    return {
      record: changed ? { type: 'sight', seen, lost } : undefined,
      hasNewObjects: this.#seenNames.size > previousSeenCount,
    };
  }

  /** Assumes that a hazard covers neither a resource nor the start position. */
  #estimateHazardRadii(listed: readonly WorldObject[], agentPosition: Position): void {
    const resources = listed.filter(({ kind }) => kind === 'resource');
    const safePoints = this.#seenNames.size === 0 ? [...resources, { position: agentPosition }] : resources;
    const newResources = resources.filter(({ name }) => !this.objects.has(name));
    for (const hazard of listed.filter(({ kind }) => kind === 'hazard')) {
      const closest = nearest(this.objects.has(hazard.name) ? newResources : safePoints, hazard.position);
      const maxRadius = closest ? round(0.9 * groundDistance(closest.position, hazard.position)) : Infinity;
      const estimate = this.#hazardRadii.get(hazard.name) ?? hazard.radius;
      hazard.radius = Math.min(estimate, Math.max(maxRadius, MIN_HAZARD_RADIUS));
      hazard.estimated = true;
      this.#hazardRadii.set(hazard.name, hazard.radius);
    }
  }
}

/** An obstacle's position is the collision point, and its type comes from its name: Tree4 is a tree. */
function toObstacle({ name, position }: { name: string; position: Position }): WorldObject {
  const type = name.replace(/[\d_ ]+$/, '').toLowerCase() || 'obstacle';
  return { name, type, kind: 'obstacle', position, radius: DEFAULT_RADII.obstacle, concealed: true };
}

function isSameObject(a: WorldObject, b: WorldObject | undefined): boolean {
  return a.type === b?.type && a.radius === b.radius && groundDistance(a.position, b.position) === 0;
}
