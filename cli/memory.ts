import { toSingleLine } from '../agent/result-text.ts';
import { AgentMemory } from '../memory/agent-memory.ts';
import { EpisodeStore } from '../memory/episodic/store.ts';
import { describeNote, NoteStore } from '../memory/notes/store.ts';
import { DEFAULT_MEMORY_DIR, listAgents, resolveAgentId } from '../memory/store/directories.ts';
import { DEFAULT_AGENT_ID } from '../runtime/play-scenario.ts';
import { buildMemorySetup, openMemory, type StoredMemoryOptions } from '../runtime/stored-memory.ts';
import { printCurve, printLearned } from './learned.ts';
import { print, warn } from './terminal.ts';

export async function show(flags: StoredMemoryOptions): Promise<void> {
  const memory = await openMemory({ ...flags, onWarning: warn });
  printCurve((await memory.query('get_episode_summary', { count: 20 })).episodes.toReversed());
  await printLearned(flags);
}

interface NoteFlags extends StoredMemoryOptions {
  id?: number;
  delete?: number;
  scenario?: string;
}

/** Takes no writer lock, so it works during a run. */
export async function note(text: string, flags: NoteFlags): Promise<void> {
  const hasText = text.trim() !== '';
  if (flags.delete !== undefined && hasText) throw new Error('--delete takes no text.');
  if (flags.id !== undefined && !hasText) throw new Error("--id needs the note's new text.");
  const agentId = await resolveNoteAgent(flags, hasText);
  await using memory = await AgentMemory.openToRead(
    buildMemorySetup(agentId, { ...flags, experience: {}, onWarning: warn }),
  );
  const store = memory.getProjection(NoteStore);
  const notebook = store.openNotebook();
  if (!hasText && flags.delete === undefined) {
    const lines = notebook.list(flags.scenario).map((entry) => describeNote(store.addResults(entry)));
    return print(lines.map(toSingleLine).join('\n') || `${agentId} has no notes.`);
  }
  const { scenario } = flags;
  const played = memory
    .getProjection(EpisodeStore)
    .getTallies()
    .map((tally) => tally.scenario);
  if (scenario !== undefined && played.length > 0 && !played.includes(scenario))
    warn(
      `${agentId} has not played a scenario named "${scenario}". It has played: ${[...new Set(played)].join(', ')}.`,
    );
  const origin = { author: 'person' as const, episode: memory.throughEpisode, scenario };
  const id = await notebook.write({ text, id: flags.delete ?? flags.id }, origin);
  print(`${hasText ? 'Wrote' : 'Deleted'} note ${id} of ${agentId}.`);
}

/** A note may come before the first episode. Among existing agents, an unknown id is taken for a typo. */
async function resolveNoteAgent(flags: NoteFlags, isWrite: boolean): Promise<string> {
  const isFirst = isWrite && (await listAgents(flags.memory ?? DEFAULT_MEMORY_DIR)).length === 0;
  return isFirst ? (flags.agentId ?? DEFAULT_AGENT_ID) : resolveAgentId(flags);
}
