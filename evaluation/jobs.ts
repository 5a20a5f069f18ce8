import type { ModelSettings } from '../adapters/models/spec.ts';
import type { Usage } from '../agent/usage.ts';
import { shortHash } from '../common/short-hash.ts';
import type { AgentSource } from '../loader/load-agent.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import type { Scenario } from '../scenarios/schema.ts';

export const SETTINGS = ['none', 'summaries', 'retrieval', 'full', 'all-knowing'] as const;

export const WORLDS = ['stable', 'changed', 'new'] as const;
export type World = (typeof WORLDS)[number];

export const CHANGE_EPISODE = 6;

export type Game =
  { scenario: Scenario } | { project: string; scene?: string; gameConfig?: string; waitSeconds?: number };

/** One row of an evaluation's table. */
export interface Variant {
  agent: string;
  /** A `--model` value. */
  model?: string;
  /** One of `SETTINGS`, or the name of a custom memory. */
  setting: string;
  world: World;
}

/** One variant playing one seed from an empty memory. Plain data, so that it can be queued. */
export interface Job extends Variant {
  modelSettings?: ModelSettings;
  /** The path of the custom memory that `setting` names. */
  memoryFile?: string;
  game: Game;
  /** A hash of the bridge and the game, so that results of other versions are not reused. */
  fingerprint: string;
  seed: number;
  episodes: number;
  deadlineMs?: number;
  contextTokens?: number;
}

export type EpisodeResult = Usage &
  Pick<
    EpisodeSummary,
    'score' | 'outcome' | 'cause' | 'ticks' | 'damage' | 'decisions' | 'lost_decisions' | 'fallbacks'
  >;

export interface JobResult extends Variant {
  key: string;
  seed: number;
  episodes: EpisodeResult[];
  usage: Usage;
  /** A hash of each of the user's files that the job depended on, by path. */
  sources: Record<string, string>;
}

/** Maps the name of an agent or a custom memory to its module on this machine. */
export type ModuleResolver = (name: string) => AgentSource;

/** Runs jobs locally or remotely. `onResult` is called as each one finishes. */
export type Runner = (
  jobs: Job[],
  onResult: (result: JobResult) => void,
  signal?: AbortSignal,
) => Promise<void>;

export function getJobKey(job: Job): string {
  const setting = job.setting.replace(/[^\w-]/g, '_').slice(0, 40);
  return `${setting}-${job.world}-${job.seed}-${shortHash(JSON.stringify(job)).slice(0, 12)}`;
}

/** Applies a job's world and setting to the scenario. */
export function getJobScenario(scenario: Scenario, { world, setting }: Job): Scenario {
  const map = {
    ...scenario.map,
    changes_at: world === 'changed' ? [CHANGE_EPISODE] : [],
    new_each_episode: world === 'new',
  };
  if (setting !== 'all-knowing') return { ...scenario, map };
  const isIngredient = (item: string) =>
    [scenario.objective, ...scenario.recipes.map(({ inputs }) => inputs)].some((counts) =>
      Object.hasOwn(counts, item),
    );
  return {
    ...scenario,
    map,
    agent: { ...scenario.agent, view_radius: 2 * map.size, sees_hidden: true },
    // Recipes that only improve vision are useless to an agent that sees everything.
    recipes: scenario.recipes
      .filter(({ item, effect }) => isIngredient(item) || effect.speed)
      .map((recipe) => ({
        ...recipe,
        known: true,
        effect: recipe.effect.speed ? { speed: recipe.effect.speed } : {},
      })),
  };
}
