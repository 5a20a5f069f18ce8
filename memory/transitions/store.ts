import type { QueryTool } from '../../agent/contract.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { QueryScope } from '../query/contract.ts';
import type { Fact, FactTopic } from '../query/fact-source.ts';
import { compressJson, decodeJson, encodeKey } from '../store/documents.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { extractPlay, MapExperience, type EpisodeTransitions } from './experience.ts';
import { LiveExperience } from './live.ts';
import {
  createTransitionTool,
  describeReached,
  describeUnreached,
  type TransitionReport,
} from './queries.ts';
import { describeWin, extractWin, winSchema, type Win } from './win.ts';

declare module '../../agent/contract.ts' {
  interface QueryResults {
    get_transitions: TransitionReport;
  }
}

const liveByView = new WeakMap<MemoryView, LiveExperience>();

/** From this state, that action led there, took so long, paid this or killed; and the sequence that won. */
export class TransitionStore extends Projection {
  readonly name = 'transitions';
  readonly tables = { transitions: 'map TEXT, episode INTEGER, data BLOB' };
  override readonly indexes = ['transitions (map, episode)'];
  /** Only the latest map's, so that memory use does not grow with the number of maps. */
  #cache: { map: string; experience: MapExperience } | undefined;

  applyEpisode(digest: EpisodeDigest): void {
    const { map, episode } = digest.start;
    const row: EpisodeTransitions = {
      win: this.getRetainedFacts(digest),
      play: digest.opening && extractPlay(digest),
    };
    const { database } = this.context;
    // A lost episode counts against a stored win.
    const isNeeded =
      row.win ?? row.play ?? database.get('SELECT 1 FROM transitions WHERE map = ?', encodeKey(map));
    if (!isNeeded || (digest.end?.cause === 'interrupted' && !row.play)) return;
    database.run(
      'INSERT INTO transitions VALUES (?, ?, ?)',
      encodeKey(map),
      episode,
      compressJson(JSON.stringify(row)),
    );
  }

  override getRetainedFacts(digest: EpisodeDigest): Win | undefined {
    return digest.opening ? extractWin(digest) : winSchema.safeParse(digest.end?.retained?.[this.name]).data;
  }

  override onErased(): void {
    this.#cache = undefined;
  }

  /** Folds only the episodes that were added since the last call. The caller must not change the result. */
  getExperience(map: string, throughEpisode = this.context.throughEpisode): MapExperience {
    const { database } = this.context;
    if (this.#cache?.map !== map || this.#cache.experience.lastEpisode > throughEpisode)
      this.#cache = { map, experience: new MapExperience() };
    const { experience } = this.#cache;
    const rows = database.all<{ episode: number; data: Uint8Array }>(
      'SELECT episode, data FROM transitions WHERE map = ? AND episode > ? AND episode <= ? ORDER BY episode',
      encodeKey(map),
      experience.lastEpisode,
      throughEpisode,
    );
    for (const { episode, data } of rows)
      experience.addEpisode(episode, decodeJson<EpisodeTransitions>(data));
    return experience;
  }

  override createTools(view: MemoryView): QueryTool[] {
    if (view.digest && !view.digest.control) return [];
    return [
      createTransitionTool(
        view,
        () => getExperience(view),
        () => getLiveExperience(view)?.getArea(),
      ),
    ];
  }

  override describeFacts(topic: FactTopic, view: MemoryView, { map }: QueryScope): Fact[] {
    if (topic !== 'winning_sequence' && topic !== 'unreachable' && topic !== 'reached') return [];
    const experience = view.getProjection(TransitionStore).getExperience(map);
    if (topic === 'unreachable') return describeUnreached(view, map, experience);
    if (topic === 'reached') return describeReached(view, map, experience);
    const { win } = experience;
    return win ? [{ text: describeWin(win), episode: win.episode, tick: win.ticks }] : [];
  }

  override buildBriefing(view: MemoryView): string[][] {
    const experience = view.getProjection(TransitionStore).getExperience(view.map);
    const { win, isWinInDoubt, episodesSinceWin } = experience;
    const doubt = isWinInDoubt ? ` The ${episodesSinceWin} episodes since the last win were not won.` : '';
    return [
      win ? [describeWin(win) + doubt] : [],
      describeUnreached(view, view.map, experience).map(({ text }) => text),
    ];
  }
}

/** Undefined outside an episode, and in a game with none of the ready-made actions. */
export function getLiveExperience(view: MemoryView): LiveExperience | undefined {
  const { digest } = view;
  if (!digest?.control) return undefined;
  const createLive = () =>
    new LiveExperience(view.getProjection(TransitionStore).getExperience(view.map).clone(), digest);
  return liveByView.getOrInsertComputed(view, createLive);
}

function getExperience(view: MemoryView): MapExperience {
  return getLiveExperience(view)?.experience ?? view.getProjection(TransitionStore).getExperience(view.map);
}
