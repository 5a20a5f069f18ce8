import { MAX_WAITING_EPISODES, LimitExceededError } from '../../protocol/limits.ts';
import type { EpisodeInfo } from '../../protocol/world.ts';
import { Episode } from './episode.ts';
import type { SessionHost, JoinRequest, AgentHandle } from './contracts.ts';

/** One agent's session in a game, on any transport. Stores its episodes sequentially. */
export class AgentSession {
  episode: Episode | undefined;
  /** Whether the game has started an episode beyond the agent's episode limit. */
  isExhausted = false;
  /** Resolves when all queued tasks are done; to undefined if the join failed. */
  #taskQueue: Promise<AgentHandle | undefined>;
  readonly #queuedCounts = { episodes: 0, records: 0 };
  /** Episodes are applied to memory in order, so none is stored after a storage failure. */
  #hasFailed = false;
  readonly #leaveController = new AbortController();
  readonly #onFault: (error: unknown) => void;

  constructor(
    host: SessionHost,
    request: Omit<JoinRequest, 'leaveSignal'>,
    onFault: (error: unknown) => void,
  ) {
    this.#onFault = onFault;
    this.#taskQueue = host
      .join({ ...request, leaveSignal: this.#leaveController.signal })
      .catch((error: unknown) => {
        onFault(error);
        return undefined;
      });
  }

  /** Waits until every ended episode is stored. */
  async getNextEpisode(): Promise<number | undefined> {
    return (await this.#taskQueue)?.nextEpisode;
  }

  /** `onExhausted` is called if the agent has already reached its episode limit. */
  start(info: EpisodeInfo, onExhausted?: () => void): Episode {
    if (this.#queuedCounts.episodes >= MAX_WAITING_EPISODES) {
      throw new LimitExceededError(
        `${MAX_WAITING_EPISODES} episodes wait to be stored. Start each on next_episode.`,
      );
    }
    this.#queuedCounts.episodes++;
    this.episode?.interrupt('the game started another episode');
    const episode = (this.episode = new Episode(this.#queuedCounts));
    this.#enqueue(async (handle) => {
      this.#queuedCounts.episodes--;
      if (this.#hasFailed) return;
      if (handle.nextEpisode === undefined) {
        this.isExhausted = true;
        onExhausted?.();
        return episode.decline();
      }
      const handler = handle.begin(info);
      episode.open(handler);
      await episode.ended;
      await handler.finish();
    });
    return episode;
  }

  async leave(detail: string): Promise<void> {
    this.#leaveController.abort();
    this.episode?.interrupt(detail);
    this.#enqueue((handle) => handle.leave());
    await this.#taskQueue;
  }

  #enqueue(task: (handle: AgentHandle) => Promise<void>): void {
    this.#taskQueue = this.#taskQueue.then(async (handle) => {
      if (handle)
        await task(handle).catch((error: unknown) => {
          this.#hasFailed = true;
          this.#onFault(error);
        });
      return handle;
    });
  }
}
