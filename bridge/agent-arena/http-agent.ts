import type { CommandReply, Experience, GameObservation } from './schemas.ts';
import { getErrorMessage } from '../../common/errors.ts';
import type { EpisodeInfo } from '../../protocol/world.ts';
import type { SessionHost } from '../session/contracts.ts';
import { AgentSession } from '../session/agent-session.ts';
import { ACTIONS } from './actions.ts';
import { ObservationRecorder } from './observation-recorder.ts';
import { ActionExecutor } from './action-executor.ts';
import { createMoveCommand } from './navigation.ts';

export interface HttpGameOptions {
  /** The map that games on the HTTP routes are playing, whatever they call it. */
  map?: string;
  /** How long a request waits for a decision before it is answered with `idle`. */
  responseTimeoutMs?: number;
}

const GAME = 'agent-arena';
/** The game's request timeout is 30 s. */
const DEFAULT_RESPONSE_TIMEOUT_MS = 25_000;
const MAX_QUEUED_EXPERIENCES = 1000;

/** One `agent_id` on the HTTP routes. Detects episode boundaries, which the game does not report. */
export class HttpAgent {
  /** The error that prevents this agent from playing. */
  fault: string | undefined;
  readonly #session: AgentSession;
  #current: { info: EpisodeInfo; recorder: ObservationRecorder; executor: ActionExecutor } | undefined;
  /** The current episode has ended, and the game has not been reset yet. */
  #isWon = false;
  #experiences: Experience[] = [];
  #isMoving = false;

  constructor(
    host: SessionHost,
    agentId: string,
    private readonly options: HttpGameOptions,
  ) {
    this.#session = new AgentSession(host, { agentId, game: GAME, actions: ACTIONS }, (error) => {
      this.fault = getErrorMessage(error);
      this.#current?.executor.stop(this.fault);
    });
  }

  addExperience(experience: Experience): void {
    if (this.#experiences.push(experience) > MAX_QUEUED_EXPERIENCES) this.#experiences.shift();
  }

  async observe(observation: GameObservation): Promise<CommandReply> {
    const { recorder, executor } = this.#getOrStartEpisode(observation);
    const experiences = this.#experiences.splice(0);
    const trigger = this.#isWon ? undefined : recorder.update(observation, experiences);
    if (!this.#isWon && recorder.pickupTracker.isAboutToComplete(observation)) {
      this.#endEpisode('time', 'the game was won');
      this.#isWon = true;
    }
    const reply = await executor.getNextCommand(
      trigger,
      this.options.responseTimeoutMs ?? DEFAULT_RESPONSE_TIMEOUT_MS,
    );
    const mustStop = this.#isMoving && reply.tool === 'idle';
    if (reply.tool !== 'craft_item') this.#isMoving = reply.tool === 'move_to';
    // `idle` does not cancel a move, even one from before a reset.
    return mustStop ? { ...reply, ...createMoveCommand(observation.position) } : reply;
  }

  leave(detail: string): Promise<void> {
    this.#endEpisode('interrupted', detail);
    this.#current = undefined;
    return this.#session.leave(detail);
  }

  #getOrStartEpisode(observation: GameObservation) {
    const previous = this.#current;
    const map = this.options.map ?? observation.map_name ?? observation.scenario_name;
    const isSameMap = map === undefined || map === previous?.info.map;
    if (previous && isSameMap && observation.tick >= previous.recorder.observation.tick) return previous;
    this.#endEpisode('time', 'the game was reset');
    this.#isWon = false;

    const info = buildEpisodeInfo(observation, map ?? previous?.info.map ?? 'default');
    const nextEpisode = this.#session.getNextEpisode();
    const episode = this.#session.start(info);
    const total = info.map === previous?.info.map ? previous.recorder.pickupTracker.total : undefined;
    const recorder = new ObservationRecorder(episode, observation, total);
    const executor = new ActionExecutor(episode, recorder);
    void nextEpisode.then((number) => number === undefined && executor.stop('All episodes are played.'));
    return (this.#current = { info, recorder, executor });
  }

  #endEpisode(cause: 'time' | 'interrupted', detail: string): void {
    if (!this.#current || this.#isWon) return;
    const { recorder, executor } = this.#current;
    // Experiences from after a reset already have the lower tick number.
    const finalExperiences = this.#experiences.filter(({ tick }) => tick >= recorder.observation.tick - 1);
    this.#experiences = this.#experiences.filter((experience) => !finalExperiences.includes(experience));
    executor.stop('The episode has ended.');
    recorder.close(finalExperiences, cause, detail);
  }
}

function buildEpisodeInfo(
  { scenario_name: scenario, objective, custom }: GameObservation,
  map: string,
): EpisodeInfo {
  return {
    scenario: scenario ?? GAME,
    map,
    goal: objective?.description || 'Collect every resource, and take no damage.',
    needs: {},
    max_ticks: objective?.time_limit || undefined,
    recipes: Object.entries(custom.recipes ?? {}).map(([item, recipe]) => ({ item, ...recipe })),
    score_derived: true,
  };
}
