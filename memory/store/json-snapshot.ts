// JSON files stand in for an episode whose log is missing, in a migration or after the database is lost.
import { globSync, readFileSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

/** The derived files of format 1 that the database replaces, with their backups and temporary files. */
const FORMAT_1_FILES = [
  'archive/episodes-*.json*',
  'maps/*.json*',
  'past/{spatial_knowledge,strategies}/*.json*',
  'experience/{general.json*,journal.jsonl,vectors-*.msgpack,maps/*.json*}',
  'writer-*.lock',
];
const FORMAT_1_DIRECTORIES = [
  'archive',
  'maps',
  'past/spatial_knowledge',
  'past/strategies',
  'past',
  'experience/maps',
  'experience',
];

export interface SnapshotItem<T> {
  item: T;
  throughEpisode: number;
}

/** The JSON files of an agent's directory, of any format, each read on first use. */
export class JsonSnapshot {
  readonly #indexes = new Map<string, Map<unknown, unknown>>();

  constructor(private readonly directory: string) {}

  /**
   * Indexes by `keyField` the valid items under `property` in the files that match `patterns`;
   * a later pattern wins. With no `property`, each line of a file is an item.
   */
  getIndex<T extends object, Key extends keyof T>(
    patterns: string[],
    property: string | undefined,
    schema: z.ZodType<T>,
    keyField: Key,
  ): Map<T[Key], SnapshotItem<T>> {
    const buildIndex = () => {
      const index = new Map<T[Key], SnapshotItem<T>>();
      for (const name of patterns.flatMap((pattern) => globSync(pattern, { cwd: this.directory }))) {
        const text = new TextDecoder().decode(readFileSync(join(this.directory, name)));
        const file = fileSchema.safeParse(parseJson(text)).data;
        const values = property === undefined ? text.split('\n').map(parseJson) : file?.[property];
        for (const value of Array.isArray(values) ? values : []) {
          const item = schema.safeParse(value).data;
          if (item) index.set(item[keyField], { item, throughEpisode: file?.through_episode ?? 0 });
        }
      }
      return index;
    };
    return this.#indexes.getOrInsertComputed(patterns.join(), buildIndex) as ReturnType<typeof buildIndex>;
  }
}

const fileSchema = z.looseObject({ through_episode: z.int() });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Leaves any file that format 1 did not write. */
export async function removeFormat1Files(directory: string): Promise<void> {
  for (const name of globSync(FORMAT_1_FILES, { cwd: directory })) await rm(join(directory, name));
  for (const name of FORMAT_1_DIRECTORIES) await rmdir(join(directory, name)).catch(() => {});
}
