import { ToolError } from '../../agent/tool-registry.ts';
import { createSecretRedactor } from '../../common/secrets.ts';
import type { NoteEntry, NoteLog } from './log.ts';

export const MAX_NOTE_CHARS = 1000;
const MAX_NOTES = 500;

export type NoteOrigin = Pick<NoteEntry, 'author' | 'episode' | 'scenario' | 'map'>;

export interface NoteChange {
  /** Empty deletes the note. */
  text: string;
  /** Of the note to revise. */
  id?: number;
  /** Revises the note that has this key, or else gives it to a new one. */
  key?: string;
}

/** The current notes: the fold of a note log. */
export class Notebook {
  #notes = new Map<number, NoteEntry>();
  #lastId = 0;
  #folded: { entries: readonly NoteEntry[]; count: number } | undefined;

  /** With no `log`, changes last only as long as this object, and start from `entries`. */
  constructor(
    private readonly log: NoteLog | undefined,
    private readonly entries: NoteEntry[] = [],
  ) {}

  /** The notes that hold in `scenario`, or all of them. The most recently changed is last. */
  list(scenario?: string): NoteEntry[] {
    const entries = this.log?.read() ?? this.entries;
    if (this.#folded?.entries !== entries) {
      this.#folded = { entries, count: 0 };
      this.#notes.clear();
    }
    for (const entry of entries.slice(this.#folded.count)) {
      this.#notes.delete(entry.id);
      if (entry.text) this.#notes.set(entry.id, entry);
      this.#lastId = Math.max(this.#lastId, entry.id);
    }
    this.#folded.count = entries.length;
    return [...this.#notes.values()].filter((note) => !scenario || (note.scenario ?? scenario) === scenario);
  }

  /** Returns the note's id, or undefined if there was nothing to delete. */
  async write(change: NoteChange, origin: NoteOrigin): Promise<number | undefined> {
    let id: number | undefined;
    const createEntry = () => {
      const { entry, isChanged } = this.#buildEntry(change, origin);
      id = entry?.id;
      return isChanged ? entry : undefined;
    };
    if (this.log) await this.log.append(createEntry);
    else this.entries.push(...[createEntry() ?? []].flat());
    return id;
  }

  #buildEntry(
    { id, key, ...change }: NoteChange,
    origin: NoteOrigin,
  ): { entry?: NoteEntry; isChanged: boolean } {
    const text = createSecretRedactor()(change.text.trim());
    if (text.length > MAX_NOTE_CHARS)
      throw new ToolError(`A note has at most ${MAX_NOTE_CHARS} characters; this one has ${text.length}.`);
    const notes = this.list(id === undefined ? origin.scenario : undefined);
    const existing = notes.find((note) => {
      if (id !== undefined) return note.id === id;
      return key === undefined ? note.text === text : note.key === key;
    });
    if (existing?.text === text) return { entry: existing, isChanged: false };
    if (existing?.author === 'person' && origin.author !== 'person')
      throw new ToolError(`Note ${existing.id} is a person's, so only \`arena memory note\` can change it.`);
    // A revision stays in the note's scenario.
    const { scenario, map } = existing && existing.scenario !== origin.scenario ? existing : origin;
    if (existing) return { entry: { ...existing, ...origin, scenario, map, text }, isChanged: true };
    if (id !== undefined) throw new ToolError(`There is no note ${id}. Omit the id to write a new one.`);
    if (!text && key !== undefined) return { isChanged: false };
    if (!text) throw new ToolError('A new note needs a text. To delete one, give its id.');
    if (notes.length >= MAX_NOTES)
      throw new ToolError(`There are ${MAX_NOTES} notes already. Revise or delete one, by its id.`);
    return { entry: { id: this.#lastId + 1, text, ...origin, key }, isChanged: true };
  }
}
