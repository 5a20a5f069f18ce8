import { access, constants, mkdtempDisposable } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { checkModel } from '../adapters/models/api.ts';
import { parseModel } from '../adapters/models/spec.ts';
import { listAgents } from '../memory/store/directories.ts';
import { getErrorMessage } from '../common/errors.ts';
import { plural } from '../common/lists.ts';
import { AgentMemory } from '../memory/agent-memory.ts';
import { ExperienceStore } from '../rag/store.ts';
import { buildMemorySetup } from '../runtime/stored-memory.ts';
import { createArena } from '../runtime/arena.ts';
import { findGodot } from '../launcher/godot/locate.ts';
import { getGodotProblem } from '../launcher/godot/version.ts';

export interface Finding {
  check: string;
  ok: boolean;
  /** What was found or, if it is not ok, the cause and the remedy. */
  text: string;
}

export interface DiagnosticOptions {
  memory: string;
  port: number;
  model?: string;
}

/** Looks at all that a run would need. It fetches nothing and changes no memory. */
export async function* runDiagnostics({ memory, port, model }: DiagnosticOptions): AsyncGenerator<Finding> {
  yield await runCheck('Godot', checkGodot);
  yield await runCheck('Port', () => checkPort(port));
  yield await runCheck('Memory', () => checkMemory(memory));
  yield* await checkServices().catch((error: unknown) => [
    { check: 'Experience', ok: false, text: getErrorMessage(error) },
  ]);
  yield await runCheck('Model', async () => {
    if (model === undefined) return 'None is named, so the planner decides. Pass --model to check one.';
    await checkModel(parseModel(model));
    return `${model} answers and supports tools.`;
  });
}

function runCheck(check: string, run: () => Promise<string>): Promise<Finding> {
  return run().then(
    (text) => ({ check, ok: true, text }),
    (error: unknown) => ({ check, ok: false, text: getErrorMessage(error) }),
  );
}

async function checkGodot(): Promise<string> {
  const godot = await findGodot();
  if (!godot) return 'None yet. The first `arena run` fetches it, or set GODOT to your own.';
  const problem = await getGodotProblem(godot);
  if (problem) throw new Error(`${problem} Delete its directory to have it fetched again, or set GODOT.`);
  return godot;
}

async function checkPort(port: number): Promise<string> {
  const arena = await createArena({ agent: () => {}, memory: false, port, experience: {} });
  await arena.close();
  return `${arena.port} is free.`;
}

async function checkMemory(directory: string): Promise<string> {
  let existing = resolve(directory);
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  await access(existing, constants.W_OK).catch(() => {
    throw new Error(
      `${existing} cannot be written to. Change its permissions, or use another --memory directory.`,
    );
  });
  const problems: string[] = [];
  const agents: string[] = [];
  for (const id of await listAgents(directory)) {
    await using memory = await AgentMemory.openToRead(
      buildMemorySetup(id, {
        memory: directory,
        experience: {},
        onWarning: (warning) => problems.push(warning),
      }),
    );
    agents.push(`${id} (${plural(memory.lastEpisode, 'episode')})`);
  }
  if (problems.length > 0) throw new Error(`${problems.join(' ')} Run \`arena memory rebuild\`.`);
  return `${directory} holds ${agents.join(', ') || 'no agent yet'}.`;
}

/** Asks the services that the environment names, on behalf of an agent that has nothing stored. */
async function checkServices(): Promise<Finding[]> {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'arena-doctor-'));
  await using memory = await AgentMemory.openToRead(buildMemorySetup('doctor', { memory: directory.path }));
  const { embedder, index } = await memory.getProjection(ExperienceStore).getStatus();
  const embedderText = embedder
    ? `${embedder.name} answers.`
    : 'None is set, so questions are searched by keywords.';
  const indexText =
    index.name === 'embedded' ? 'In this process; Milvus is not in use.' : `${index.name} answers.`;
  return [
    { check: 'Embedder', ok: embedder?.ok ?? true, text: embedder?.problem ?? embedderText },
    { check: 'Index', ok: index.ok, text: index.problem ?? indexText },
  ];
}
