import { getErrorMessage } from '../common/errors.ts';
import type { Reflection } from './episodic/schemas.ts';
import { summarize } from './episodic/summary.ts';
import { buildLessonPrompt, parseReply, validateLesson } from './episodic/written-lesson.ts';
import { buildRevisionPrompt, parseRevision } from './notes/revision.ts';
import { listNotes, writeNote } from './notes/store.ts';
import type { MemoryView } from './store/projection.ts';

/**
 * Has a model word the lesson of the view's finished episode and revise its notes, in one request.
 * Returns undefined if the computed lesson stands.
 */
export async function reflectOnEpisode(
  view: MemoryView,
  askModel: (prompt: string) => Promise<string>,
  warn: (message: string) => void,
): Promise<Reflection | undefined> {
  const summary = summarize(view.digest!);
  try {
    const reply = parseReply(
      await askModel(`${buildLessonPrompt(summary)}\n${buildRevisionPrompt(listNotes(view))}`),
    );
    for (const change of parseRevision(reply)) {
      await writeNote(view, change, 'reflection').catch((error: unknown) =>
        warn(`A note after episode ${summary.episode} was not written: ${getErrorMessage(error)}`),
      );
    }
    return { ...summary.reflection, ...validateLesson(reply, summary) };
  } catch (error) {
    warn(`Episode ${summary.episode} keeps its computed lesson: ${getErrorMessage(error)}.`);
    return undefined;
  }
}
