// A reset/step interface, for programs that own the loop.
import type { ActionChoice, Turn } from '../agent/contract.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import type { Observation } from '../protocol/observation.ts';
import { playAnyGame, type AnyGameOptions } from './play.ts';

export type EnvironmentOptions = Omit<AnyGameOptions, 'agent' | 'episodes' | 'clock' | 'signal'>;

export type StepResult = {
  /** The change in score since the previous result. */
  reward: number;
  /** The last turn's, once the episode has ended. */
  observation: Observation;
} & (
  | { done: false; terminated: false; truncated: false; turn: Turn; summary?: undefined }
  /** `truncated` is a time limit or an interruption, and `terminated` any other end. */
  | { done: true; terminated: boolean; truncated: boolean; turn?: undefined; summary: EpisodeSummary }
);

/** The caller decides when to step, so only a forgotten environment should time out. */
const DEFAULT_DEADLINE_MS = 24 * 60 * 60 * 1000;

export function createEnvironment(options: EnvironmentOptions = {}): Environment {
  return new Environment(options);
}

/** Plays one episode for each `reset`, in lockstep. Each is stored and learned from, as in any run. */
export class Environment {
  #episode: RunningEpisode | undefined;
  #seed: number | undefined;

  constructor(private readonly options: EnvironmentOptions) {
    this.#seed = options.seed;
  }

  /** Interrupts any open episode and starts another. `seed` defaults to the previous one. */
  async reset(seed = this.#seed): Promise<StepResult> {
    if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0))
      throw new Error(`seed must be a non-negative integer; got ${seed}.`);
    this.#seed = seed;
    await this.close();
    this.#episode = new RunningEpisode({ ...this.options, seed });
    return this.#episode.waitForResult();
  }

  /** Runs `action` until the next turn. An invalid action rejects, and leaves the turn open. */
  async step(action: ActionChoice): Promise<StepResult> {
    if (!this.#episode) throw new Error('Call reset() before step().');
    return this.#episode.step(action);
  }

  /** Stores any open episode as interrupted, and stops the game. */
  async close(): Promise<void> {
    const episode = this.#episode;
    this.#episode = undefined;
    await episode?.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

class RunningEpisode {
  readonly #controller = new AbortController();
  readonly #summary: Promise<EpisodeSummary | undefined>;
  #nextTurn = Promise.withResolvers<Turn>();
  /** Resolves the agent's promise for the latest turn. */
  #finishTurn = () => {};
  /** The turn that was last returned, until it is stepped. */
  #openTurn: Turn | undefined;
  #observation: Observation | undefined;
  #agentId: string | undefined;
  #hasReportedEnd = false;

  constructor(options: EnvironmentOptions) {
    const agent = (turn: Turn) =>
      new Promise<void>((resolve) => {
        if ((this.#agentId ??= turn.agentId) !== turn.agentId) {
          return this.#controller.abort(
            new Error('An environment controls one agent, and this game has several.'),
          );
        }
        this.#finishTurn = resolve;
        this.#nextTurn.resolve(turn);
      });
    const { signal } = this.#controller;
    this.#summary = playAnyGame({
      deadlineMs: DEFAULT_DEADLINE_MS,
      discardEmptyEpisodes: true,
      ...options,
      agent,
      signal,
      episodes: 1,
      clock: 'lockstep',
    }).then(([finished]) => finished?.summary);
    // A failure between calls is reported by the next one.
    this.#summary.catch(() => {});
  }

  async step(action: ActionChoice): Promise<StepResult> {
    const turn = this.#openTurn;
    if (!turn)
      throw new Error(
        this.#hasReportedEnd
          ? 'The episode has ended. Call reset().'
          : 'Await the previous step() or reset() first.',
      );
    // An aborted turn has missed its deadline, or its game has stopped.
    if (!turn.signal.aborted) {
      turn.act(action);
      this.#finishTurn();
    }
    this.#openTurn = undefined;
    return this.waitForResult();
  }

  async waitForResult(): Promise<StepResult> {
    const turn = await Promise.race([this.#nextTurn.promise, this.#summary.then(() => undefined)]).catch(
      (error: unknown) => {
        this.#hasReportedEnd = true;
        throw error;
      },
    );
    const previous = this.#observation;
    if (turn && !this.#controller.signal.aborted) {
      this.#nextTurn = Promise.withResolvers();
      this.#openTurn = turn;
      const observation = (this.#observation = turn.observation);
      return {
        turn,
        observation,
        reward: observation.score - (previous ?? observation).score,
        done: false,
        terminated: false,
        truncated: false,
      };
    }
    this.#hasReportedEnd = true;
    const summary = await this.#summary;
    this.#controller.signal.throwIfAborted();
    if (!summary || !previous) throw new Error('The game ended before the agent took a turn.');
    const truncated = summary.cause === 'time' || summary.cause === 'interrupted';
    return {
      summary,
      observation: previous,
      reward: summary.score - previous.score,
      done: true,
      terminated: !truncated,
      truncated,
    };
  }

  async stop(): Promise<void> {
    this.#controller.abort();
    if (!this.#hasReportedEnd) await this.#summary;
  }
}
