import type { Position } from '../../common/geometry.ts';
import { ProtocolError } from '../../protocol/messages.ts';
import type { SightRecord } from '../../protocol/records.ts';
import { isPlain, type WorldObject } from '../../protocol/world.ts';

/** A view holds these, so that a moving object costs it no lookup by handle. */
interface SceneEntry {
  readonly handle: number;
  object: WorldObject;
  isRemoved: boolean;
}

/** The objects that a game has described, by handle. An object is replaced, and never mutated. */
export class Scene {
  /** Incremented on every change, so that a static scene needs no comparison. */
  version = 0;
  readonly #entries = new Map<number, SceneEntry>();

  getEntry(handle: number): SceneEntry {
    const entry = this.#entries.get(handle);
    if (!entry) throw new ProtocolError(`The game used object handle ${handle} without describing it first.`);
    return entry;
  }

  describe(handle: number, object: WorldObject): void {
    this.#entries.getOrInsert(handle, { handle, object, isRemoved: false }).object = object;
    this.version++;
  }

  move(handle: number, position: Position): void {
    const entry = this.getEntry(handle);
    entry.object = copyWithPosition(entry.object, position);
    this.version++;
  }

  remove(handle: number): void {
    const entry = this.#entries.get(handle);
    if (entry) entry.isRemoved = true;
    this.#entries.delete(handle);
  }
}

function copyWithPosition(object: WorldObject, position: Position): WorldObject {
  // A spread costs several times as much.
  if (!isPlain(object)) return { ...object, position };
  const { name, type, kind, radius, concealed, size, offset } = object;
  const moved: WorldObject = { name, type, kind, position, radius, concealed };
  if (size) moved.size = size;
  if (offset) moved.offset = offset;
  return moved;
}

/** Converts one agent's lists of visible handles into records of what entered and left its view. */
export class VisibilityTracker {
  #entries: SceneEntry[] = [];
  /** The object of each entry at the last update. */
  #objects: WorldObject[] = [];
  #version = -1;

  update(scene: Scene, handles: number[] | undefined): SightRecord | undefined {
    if (!handles && scene.version === this.#version) return undefined;
    this.#version = scene.version;
    if (handles) return this.#replaceView(scene, handles);
    const entries = this.#entries;
    const objects = this.#objects;
    const isSameView = entries.every(
      ({ object, isRemoved }, index) => !isRemoved && object.name === objects[index]!.name,
    );
    if (!isSameView)
      return this.#replaceView(
        scene,
        entries.map(({ handle }) => handle),
      );
    const seen: WorldObject[] = [];
    for (let index = 0; index < entries.length; index++) {
      const { object } = entries[index]!;
      if (object !== objects[index]) seen.push((objects[index] = object));
    }
    return seen.length > 0 ? { type: 'sight', seen, lost: [] } : undefined;
  }

  #replaceView(scene: Scene, handles: number[]): SightRecord | undefined {
    const previous = this.#objects;
    const previousEntries = this.#entries;
    // A game lists them in the order of its grid, which depends on earlier episodes.
    this.#entries = [...new Set(handles)].sort((a, b) => a - b).map((handle) => scene.getEntry(handle));
    this.#objects = this.#entries.map(({ object }) => object);
    const previousObjects = new Set(previous);
    const names = new Set(this.#objects.map(({ name }) => name));
    const seen = this.#objects.filter((object) => !previousObjects.has(object));
    const removed = previous.filter((_, index) => previousEntries[index]!.isRemoved).map(({ name }) => name);
    for (const name of removed) names.delete(name);
    const lost = previous.map(({ name }) => name).filter((name) => !names.has(name));
    if (removed.length > 0) return { type: 'sight', seen, lost, removed };
    return seen.length + lost.length > 0 ? { type: 'sight', seen, lost } : undefined;
  }
}
