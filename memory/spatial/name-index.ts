import { getTermKey } from '../../common/words.ts';
import type { Location } from './locations.ts';

/** Locations by the place's name, and by the name of each of its objects. Most names have one, hence arrays. */
export class NameIndex {
  readonly #byName = new Map<string, Location[]>();
  readonly #namesByTerms = new Map<string, string[]>();
  readonly #types = new Set<string>();
  /** Stemmed by the next `findSimilar`. */
  #addedNames: string[] = [];

  find(name: string): readonly Location[] {
    return this.#byName.get(name) ?? [];
  }

  /** The types and names that differ from `name` only in case, punctuation or word endings. */
  findSimilar(name: string): readonly string[] {
    for (const added of this.#addedNames) appendUnique(this.#namesByTerms, getTermKey(added), added);
    this.#addedNames = [];
    return this.#namesByTerms.get(getTermKey(name)) ?? [];
  }

  add(location: Location): void {
    if (!this.#types.has(location.type)) this.#addedNames.push(location.type);
    this.#types.add(location.type);
    for (const name of [location.name, ...location.names])
      if (appendUnique(this.#byName, name, location)) this.#addedNames.push(name);
  }

  /** The names stay, so that a location that changes is not stemmed again. */
  delete(location: Location): void {
    for (const name of [location.name, ...location.names]) {
      const locations = this.#byName.get(name)!;
      const index = locations.indexOf(location);
      if (index >= 0) locations.splice(index, 1);
    }
  }
}

/** Returns whether `key` is new. */
function appendUnique<T>(lists: Map<string, T[]>, key: string, value: T): boolean {
  const list = lists.get(key);
  if (!list) lists.set(key, [value]);
  else if (!list.includes(value)) list.push(value);
  return !list;
}
