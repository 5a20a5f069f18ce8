// A model's revision of its notes after an episode. Unlike its lesson, a note is not checked against the log.
import { z } from 'zod';
import { toSingleLine } from '../../agent/result-text.ts';
import type { NoteChange } from './notebook.ts';
import { describeNote, type Note } from './store.ts';

const MAX_NOTES_SHOWN = 20;
const MAX_CHANGES = 5;

const changeSchema = z.union([
  z.string().transform((text) => ({ text })),
  z.object({ text: z.string(), id: z.coerce.number().int().positive().optional().catch(undefined) }),
]);

export function buildRevisionPrompt(notes: readonly Note[]): string {
  return [
    notes.length > 0 ? 'These are your notes:' : 'You have no notes yet.',
    ...notes.slice(0, MAX_NOTES_SHOWN).map((note) => `- ${toSingleLine(describeNote(note))}`),
    `To change up to ${MAX_CHANGES} notes, add "notes" to that JSON: [{"text": "..."}] writes one, an "id" revises that note, and an "id" with empty text deletes it.`,
  ].join('\n');
}

/** The valid changes in a reply's JSON. */
export function parseRevision(reply: unknown): NoteChange[] {
  const { notes = [] } = z.object({ notes: z.array(z.unknown()) }).safeParse(reply).data ?? {};
  return notes.flatMap((note) => changeSchema.safeParse(note).data ?? []).slice(0, MAX_CHANGES);
}
