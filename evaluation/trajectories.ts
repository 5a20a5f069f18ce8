// Decisions as conversations, in the chat format of OpenAI's and Hugging Face's fine-tuning tools.
import { mkdir, open, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { getSafeNames } from '../adapters/models/parameter-names.ts';
import { getPortableTools, listActions, toFunctionTools, type ToolLists } from '../adapters/models/tools.ts';
import { DEFAULT_LIMITS, INSTRUCTIONS } from '../adapters/models/turn.ts';
import type { Agent } from '../agent/contract.ts';
import { formatQueryResult } from '../agent/result-text.ts';
import { replaceFile } from '../common/replace-file.ts';
import type { DecisionRecord } from '../protocol/records.ts';
import type { FinishedEpisode } from '../runtime/options.ts';

export const OUTCOMES = ['success', 'partial', 'failure'] as const;

interface Trajectory {
  outcome: string;
  /** One conversation for each decision, as JSON. */
  lines: string[];
}

export const getTrajectoryPath = (outputDirectory: string, jobKey: string) =>
  join(outputDirectory, 'trajectories', `${jobKey}.json.zst`);

/** Collects one job's decisions. */
export class TrajectoryRecorder {
  readonly #trajectories: Trajectory[] = [];
  readonly #openEpisodes = new Map<string, { tools: ToolLists; context: string; lines: string[] }>();

  wrapAgent(agent: Agent): Agent {
    return async (turn) => {
      const episode = this.#openEpisodes.getOrInsert(turn.agentId, { tools: turn, context: '', lines: [] });
      const choice = await agent(turn);
      // Read here, because the log has no context for an agent that never reads it.
      episode.context = turn.context;
      return choice;
    };
  }

  /** Skips a lost decision and a fallback, neither of which is the agent's choice. */
  recordDecision(agentId: string, { action, fallback, queries }: DecisionRecord): void {
    const episode = this.#openEpisodes.get(agentId);
    if (!episode || !action || fallback) return;
    const specs = [...episode.tools.queryTools, ...listActions(episode.tools)];
    const createCall = (index: number, name: string, input: object) => {
      const safeNames = getSafeNames(
        Object.keys(specs.find((spec) => spec.name === name)?.schema.shape ?? {}),
      );
      const entries = Object.entries(input).map(([key, value]) => [safeNames.get(key) ?? key, value]);
      const call = { name, arguments: JSON.stringify(Object.fromEntries(entries)) };
      return { role: 'assistant', tool_calls: [{ id: `call_${index}`, type: 'function', function: call }] };
    };
    const answeredQueries = queries.filter(({ result }) => result !== undefined);
    const messages = [
      { role: 'system', content: INSTRUCTIONS },
      { role: 'user', content: episode.context },
      ...answeredQueries.flatMap(({ tool, input, result }, index) => [
        createCall(index, tool, input as object),
        {
          role: 'tool',
          tool_call_id: `call_${index}`,
          content: formatQueryResult(result, DEFAULT_LIMITS.resultChars),
        },
      ]),
      createCall(answeredQueries.length, action.tool, {
        reason: action.reason || undefined,
        ...action.params,
      }),
    ];
    episode.lines.push(JSON.stringify({ messages, tools: toFunctionTools(getPortableTools(episode.tools)) }));
  }

  recordEpisode({ agentId, summary }: FinishedEpisode): void {
    this.#trajectories.push({
      outcome: summary.outcome,
      lines: this.#openEpisodes.get(agentId)?.lines ?? [],
    });
    this.#openEpisodes.delete(agentId);
  }

  async save(path: string): Promise<void> {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(
      path,
      zstdCompressSync(this.#trajectories.map((trajectory) => JSON.stringify(trajectory)).join('\n')),
    );
  }
}

/** Writes the jobs' decisions from episodes with one of `outcomes` as JSON Lines. Returns the line count. */
export async function exportTrajectories(
  outputDirectory: string,
  jobKeys: readonly string[],
  outcomes: readonly string[],
): Promise<number> {
  await using output = await open(join(outputDirectory, 'trajectories.jsonl'), 'w');
  let lineCount = 0;
  for (const key of jobKeys) {
    for (const text of zstdDecompressSync(await readFile(getTrajectoryPath(outputDirectory, key)))
      .toString()
      .split('\n')) {
      const { outcome, lines } = JSON.parse(text) as Trajectory;
      if (!outcomes.includes(outcome)) continue;
      await output.appendFile(lines.map((line) => `${line}\n`).join(''));
      lineCount += lines.length;
    }
  }
  return lineCount;
}
