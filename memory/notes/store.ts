import { z } from 'zod';
import type { Briefing } from '../../agent/context/lines.ts';
import type { QueryTool } from '../../agent/contract.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import { round } from '../../common/geometry.ts';
import { mean, plural, rankBy } from '../../common/lists.ts';
import type { QueryScope, QuerySource } from '../query/contract.ts';
import { createRowSource } from '../query/row-source.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { encodeKey } from '../store/documents.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { NoteLog, type NoteAuthor, type NoteEntry } from './log.ts';
import { Notebook, type NoteChange } from './notebook.ts';

export interface EpisodeResults {
  episodes: number;
  wins: number;
  mean_score: number;
}

/** A claim, and not an observed fact. */
export interface Note extends NoteEntry {
  /** The episodes that began with this text in memory. */
  in_play?: EpisodeResults;
  /** The episodes just before those. */
  before?: EpisodeResults;
}

declare module '../../agent/contract.ts' {
  interface QueryResults {
    get_notes: { notes: Note[] };
    write_note: { id: number | undefined };
  }
}

const HEADING = 'Notes (claims, not observed facts):';
/** How many episodes are compared: the latest in play, and those before. */
const WINDOWS = { inPlay: 100, before: 5 };
const TOKENS_PER_CANDIDATE = 20;

const writeSchema = z.object({
  text: z.string(),
  id: z.int().optional().describe('To revise; empty text deletes.'),
  key: z.string().min(1).max(200).optional().describe('Your own identifier, in place of the id.'),
});
const notebooksByView = new WeakMap<MemoryView, Notebook>();

/** The agent's own notes. They come from the note log; the episodes give the results that are shown beside them. */
export class NoteStore extends Projection {
  readonly name = 'note-results';
  readonly tables = {
    note_results: 'episode INTEGER PRIMARY KEY, scenario TEXT, score REAL, is_win INTEGER',
  };
  override readonly indexes = ['note_results (scenario, episode)'];
  readonly log = new NoteLog(this.context.directory, this.context.warn);
  readonly #notebook = new Notebook(this.log);

  applyEpisode({ start, end }: EpisodeDigest): void {
    if (!end || end.cause === 'interrupted') return;
    const values = [start.episode, encodeKey(start.scenario), end.score, Number(end.cause === 'objective')];
    this.context.database.run('INSERT INTO note_results VALUES (?, ?, ?, ?)', ...values);
  }

  /** Without memory, and in a replay, what is written is not stored. */
  openNotebook(): Notebook {
    const { directory, readLimit } = this.context;
    if (directory && readLimit === Infinity) return this.#notebook;
    return new Notebook(
      undefined,
      directory ? this.log.read().filter(({ episode }) => episode <= readLimit) : [],
    );
  }

  getLatestEpisode(): number {
    return this.context.throughEpisode;
  }

  addResults(note: NoteEntry, throughEpisode = this.context.throughEpisode): Note {
    const { database } = this.context;
    const summarizeRange = (after: number, through: number, count: number): EpisodeResults | undefined => {
      const scenario = note.scenario === undefined ? [] : [encodeKey(note.scenario)];
      const rows = database.all<{ score: number; is_win: number }>(
        `SELECT score, is_win FROM note_results WHERE ${scenario.length > 0 ? 'scenario = ? AND' : ''} episode > ? AND episode <= ? ORDER BY episode DESC LIMIT ?`,
        ...scenario,
        after,
        Math.min(through, throughEpisode),
        count,
      );
      const wins = rows.filter((row) => row.is_win).length;
      return (
        rows[0] && { episodes: rows.length, wins, mean_score: round(mean(rows.map(({ score }) => score)), 1) }
      );
    };
    return {
      ...note,
      in_play: summarizeRange(note.episode, throughEpisode, WINDOWS.inPlay),
      before: summarizeRange(0, note.episode, WINDOWS.before),
    };
  }

  override createTools(view: MemoryView): QueryTool[] {
    return [
      defineQueryTool({
        name: 'get_notes',
        description: 'Your own notes.',
        schema: z.object({}),
        run: () => ({ notes: listNotes(view) }),
      }),
      defineQueryTool({
        name: 'write_note',
        description: 'Keep a note for later episodes.',
        schema: writeSchema,
        offeredSchema: writeSchema.omit({ key: true }),
        isWrite: true,
        run: async (change) => ({ id: await writeNote(view, change, view.noteAuthor) }),
      }),
    ];
  }

  override createQuerySources(view: MemoryView): QuerySource[] {
    const listRows = ({ scenario }: QueryScope) =>
      listNoteEntries(view, scenario).map((note) => view.getProjection(NoteStore).addResults(note));
    return [createRowSource<Note>('notes', ['id', 'text', 'author', 'episode'], listRows)];
  }

  override buildBriefing(view: MemoryView, tokenBudget: number): Briefing {
    const notes = rankBy(getNotebook(view).list(view.scenario).reverse(), ({ author }) =>
      Number(author === 'person'),
    );
    const store = view.getProjection(NoteStore);
    return [
      notes.slice(0, tokenBudget / TOKENS_PER_CANDIDATE).map((note, index) => ({
        text: describeNote(store.addResults(note), view.map),
        rank: index / 2,
        heading: HEADING,
      })),
    ];
  }
}

function getNotebook(view: MemoryView): Notebook {
  return notebooksByView.getOrInsertComputed(view, () => view.getProjection(NoteStore).openNotebook());
}

/** Those that hold in `scenario`, or all. The most recently changed is first. */
export function listNoteEntries(view: MemoryView, scenario: string | undefined): NoteEntry[] {
  return getNotebook(view).list(scenario).reverse();
}

/** During an episode, those of its scenario; otherwise all. The most recently changed is first. */
export function listNotes(view: MemoryView): Note[] {
  const store = view.getProjection(NoteStore);
  return listNoteEntries(view, view.digest?.start.scenario).map((note) => store.addResults(note));
}

export function writeNote(
  view: MemoryView,
  change: NoteChange,
  author: NoteAuthor,
): Promise<number | undefined> {
  const episode = view.digest?.start.episode ?? view.getProjection(NoteStore).getLatestEpisode();
  const origin = { author, episode, scenario: view.scenario || undefined, map: view.map || undefined };
  return getNotebook(view).write(change, origin);
}

/** With `currentMap`, it says if the note is from another. */
export function describeNote(
  { id, text, author, episode, map, in_play: inPlay, before }: Note,
  currentMap?: string,
): string {
  const details = [
    author === 'person' ? 'from a person' : author === 'hook' ? 'from a hook' : 'mine',
    episode > 0 && `episode ${episode}`,
    currentMap && map && map !== currentMap && 'on another map',
    inPlay && `mean score ${inPlay.mean_score} in ${plural(inPlay.episodes, 'episode')} since`,
    inPlay && before && `${before.mean_score} before`,
  ];
  return `Note ${id} (${details.filter(Boolean).join(', ')}): ${text}`;
}
