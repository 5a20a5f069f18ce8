import type { Outcome } from '../memory/episodic/schemas.ts';
import { openMemory, type StoredMemoryOptions } from '../runtime/stored-memory.ts';
import { print, printJson, logInfo, warn } from './terminal.ts';

interface Flags extends StoredMemoryOptions {
  json?: boolean;
  count?: number;
  scenario?: string;
  map?: string;
  outcome?: Outcome;
  tag?: string[];
  from?: string;
}

export async function ask(question: string, flags: Flags): Promise<void> {
  const { count, scenario, map, outcome, tag: tags, from } = flags;
  const memory = await openMemory({ ...flags, onWarning: warn });
  const result = await memory.query('ask_experience', {
    question,
    count,
    scenario,
    map,
    outcome,
    tags,
    agent: from,
  });
  if (flags.json) return printJson(result);
  print(result.answer);
  if (result.match !== 'none') print(`\nRead as: ${result.read_as}`);
  if (result.evidence.length > 0) print('\nEvidence');
  if (result.match === 'none')
    logInfo(
      'Ask, by its name in the game, where an object is, how to craft it or what hurt. `arena memory show` has the scores.',
    );
  for (const { agent, episode, tick, text, outdated } of result.evidence) {
    const whose = agent === undefined ? '' : `${agent}, `;
    print(`  - ${whose}episode ${episode}, tick ${tick}: ${text}${outdated ? ' (no longer there)' : ''}`);
  }
}
