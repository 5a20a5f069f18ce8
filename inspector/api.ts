// The page's endpoints. They run in the reader thread, so none can delay a tick.
import { z } from 'zod';
import { HttpError } from '../bridge/routes.ts';
import { MAX_SCENARIOS } from '../memory/query/vocabulary.ts';
import { listAgents } from '../memory/store/directories.ts';
import { describeIssues, getErrorMessage } from '../common/errors.ts';
import { getBeliefsAfter, getEpisodeChanges, getFactsAfter, getKnowledgeAfter } from './data/beliefs.ts';
import { readEvaluation } from '../evaluation/stored-results.ts';
import { formatMemoryOption } from './commands.ts';
import type { History, OpenEpisode } from './data/history.ts';
import { getDecisionDetail, buildReplay } from './data/replay.ts';
import { StoredHistory } from './data/stored-history.ts';
import { UnsavedHistory } from './data/unsaved-history.ts';
import type { StoredMemory } from '../runtime/stored-memory.ts';
import type { Activity } from './activity.ts';

export interface InspectorOptions {
  /** The memory directory, or false when memory is off. */
  memory: string | false;
  /** Directories that `arena eval` wrote. */
  evaluations?: readonly string[];
}

/** How the command that serves the page ended. */
export interface RunEnd {
  isComplete: boolean;
  message: string;
}

export interface AgentStatus {
  id: string;
  /** The number of finished episodes, and the highest among them. */
  finished: number;
  latest: number;
  /** An interrupted episode's writer was killed, and no later one has recovered its log. */
  open?: OpenEpisode & { isInterrupted?: boolean };
  error?: string;
}

export interface Overview extends Pick<Activity, 'games' | 'problems'> {
  memory: string | false;
  /** `--memory DIR`, quoted for a shell. */
  memoryOption?: string;
  /** Whether games can connect to this process. */
  live: boolean;
  agents: AgentStatus[];
  /** How many scenarios a question covers if it names none. */
  maxAskedScenarios: number;
  runEnd?: RunEnd;
}

const number = z.coerce.number().int().nonnegative();
const agentInputSchema = z.object({ agent: z.string() });
const episodeInputSchema = agentInputSchema.extend({ episode: number });

function defineEndpoint<Schema extends z.ZodType, Result>(
  schema: Schema,
  handleRequest: (input: z.output<Schema>) => Promise<Result>,
) {
  return (input: z.output<Schema>) => {
    const parsed = schema.safeParse(input);
    if (!parsed.success) throw new HttpError(400, describeIssues(parsed.error));
    return handleRequest(parsed.data);
  };
}

export class Api {
  readonly #histories = new Map<string, History>();
  #activity: Activity | undefined;
  #opened: { key: string; memory: StoredMemory } | undefined;
  #lastUse: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: InspectorOptions) {}

  /** Applies the bridge's activity since the last request. */
  update(activity: Activity): void {
    this.#activity = activity;
    for (const [id, batch] of activity.unsaved) {
      if (!this.#histories.has(id)) this.#histories.set(id, new UnsavedHistory());
      (this.#histories.get(id) as UnsavedHistory).addBatch(batch);
    }
  }

  readonly endpoints = {
    overview: defineEndpoint(z.object({}), async (): Promise<Overview> => {
      const agents = [];
      for (const id of await this.#listAgentIds()) agents.push(await this.#getStatus(id));
      const { games = [], problems = [] } = this.#activity ?? {};
      const { memory } = this.options;
      const memoryOption = memory === false ? undefined : formatMemoryOption(memory);
      return {
        memory,
        memoryOption,
        live: this.#activity !== undefined,
        agents,
        games,
        problems,
        maxAskedScenarios: MAX_SCENARIOS,
      };
    }),
    episodes: defineEndpoint(
      agentInputSchema,
      async ({ agent }) => (await (await this.#getHistory(agent)).refresh()).rows,
    ),
    evaluations: defineEndpoint(z.object({}), () =>
      Promise.all(this.options.evaluations?.map(readEvaluation) ?? []),
    ),
    replay: defineEndpoint(episodeInputSchema, async ({ agent, episode }) =>
      buildReplay(await (await this.#getHistory(agent)).readLog(episode)),
    ),
    decision: defineEndpoint(
      episodeInputSchema.extend({ index: number }),
      async ({ agent, episode, index }) => {
        const detail = getDecisionDetail(await (await this.#getHistory(agent)).readLog(episode), index);
        if (!detail) throw new HttpError(404, `Episode ${episode} has no decision ${index + 1}.`);
        return detail;
      },
    ),
    beliefs: defineEndpoint(episodeInputSchema.extend({ map: z.string() }), async ({ agent, episode, map }) =>
      getBeliefsAfter(await this.#getHistory(agent), episode, map),
    ),
    learned: defineEndpoint(
      episodeInputSchema.extend({ scenario: z.string() }),
      async ({ agent, episode, scenario }) =>
        getKnowledgeAfter(await this.#getHistory(agent), episode, scenario),
    ),
    facts: defineEndpoint(
      episodeInputSchema.extend({ scenario: z.string(), map: z.string() }),
      async (input) => getFactsAfter(await this.#getHistory(input.agent), input),
    ),
    changes: defineEndpoint(episodeInputSchema, async ({ agent, episode }) =>
      getEpisodeChanges(await this.#getHistory(agent), episode),
    ),
    ask: defineEndpoint(
      agentInputSchema.extend({ question: z.string().min(1).max(2000), scenario: z.string().optional() }),
      ({ agent, question, scenario }) =>
        this.#withMemory(agent, (memory) => memory.query('ask_experience', { question, scenario })),
    ),
    services: defineEndpoint(agentInputSchema, ({ agent }) =>
      this.#withMemory(agent, (memory) => memory.experienceStatus()),
    ),
  };

  /** Serializes calls on a memory that stays open until its agent finishes another episode. */
  #withMemory<T>(agentId: string, use: (memory: StoredMemory) => Promise<T>): Promise<T> {
    const { memory: directory } = this.options;
    if (directory === false) throw new HttpError(404, 'Memory is off, so there is nothing to ask.');
    const used = this.#lastUse.then(async () => {
      const { rows } = await (await this.#getHistory(agentId)).refresh();
      const key = JSON.stringify([agentId, rows.length, rows.at(-1)]);
      if (this.#opened?.key !== key) {
        const { openMemory } = await import('../runtime/stored-memory.ts');
        const earlier = this.#opened;
        this.#opened = { key, memory: await openMemory({ memory: directory, agentId }) };
        await earlier?.memory.close();
      }
      return use(this.#opened.memory);
    });
    this.#lastUse = used.catch(() => {});
    return used;
  }

  async #listAgentIds(): Promise<string[]> {
    const { memory } = this.options;
    return memory === false ? [...this.#histories.keys()] : listAgents(memory);
  }

  /** One agent's corrupt directory must not hide the others. */
  async #getStatus(id: string): Promise<AgentStatus> {
    try {
      const { rows, open } = await this.#getCachedHistory(id).refresh();
      return { id, finished: rows.length, latest: rows.at(-1)?.episode ?? 0, open };
    } catch (error) {
      return { id, finished: 0, latest: 0, error: getErrorMessage(error) };
    }
  }

  async #getHistory(id: string): Promise<History> {
    if (this.#histories.has(id) || (await this.#listAgentIds()).includes(id))
      return this.#getCachedHistory(id);
    throw new HttpError(404, `There is no agent "${id}".`);
  }

  #getCachedHistory(id: string): History {
    if (!this.#histories.has(id)) this.#histories.set(id, new StoredHistory(this.options.memory || '', id));
    return this.#histories.get(id)!;
  }
}

export type Endpoints = Api['endpoints'];
