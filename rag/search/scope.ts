// Which passages a question is searched in.
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { loadHistory } from '../../memory/history/store.ts';
import { readFinishedLog } from '../../memory/log/files.ts';
import { listNoteEntries } from '../../memory/notes/store.ts';
import { getMapQueries } from '../../memory/query/place-source.ts';
import type { MemoryView, StoreContext } from '../../memory/store/projection.ts';
import { getScenarioKnowledge } from '../../memory/strategy/store.ts';
import { buildDrafts } from '../ingest.ts';
import { toPassages, type Filter, type Passage } from '../passages.ts';
import type { PassageSearch } from './search.ts';

export type QuestionFilter = Partial<Omit<Filter, 'onlyMap'>>;

const EPISODE_REFERENCE =
  /\b(?:episode|run|game|round)\s+(?:number\s+|#)?(\d{1,9})\b|\b(last|previous|latest|this|current)\s+(?:episode|run|game|round)\b/i;

/** Undefined if the question names an episode that has no log. */
export async function buildPassageSearch(
  { text, count, filter }: { text: string; count: number; filter: QuestionFilter },
  view: MemoryView,
  context: StoreContext,
): Promise<PassageSearch | undefined> {
  const { digest } = view;
  const includesOwn = (filter.agent ?? context.agentId) === context.agentId;
  const common = { count, includesOwn, latestEpisode: digest?.start.episode ?? context.throughEpisode };
  const reference = filter.agent === undefined ? EPISODE_REFERENCE.exec(text) : null;
  if (reference) {
    const named = await readReferencedEpisode(reference, view, context);
    return (
      named && {
        ...common,
        text: text.replace(EPISODE_REFERENCE, ' '),
        filter: { ...filter, map: filter.map ?? named.start.map, onlyMap: true },
        unstored: toPassages(buildDrafts(named)),
        skipsStored: true,
      }
    );
  }

  const map = filter.map ?? view.map;
  const scenario = filter.scenario ?? (digest && filter.map === undefined ? view.scenario : undefined);
  const isAboutView = map === view.map && (scenario ?? view.scenario) === view.scenario;
  const usesFacts = view.mode === 'full' && isAboutView && (filter.agent ?? filter.outcome) === undefined;
  return {
    ...common,
    text,
    filter: { ...filter, map, scenario, onlyMap: filter.map !== undefined },
    unstored: [
      ...(digest ? toPassages(buildDrafts(digest)) : []),
      ...(usesFacts ? buildStrategyPassages(view) : []),
      ...(view.mode === 'full' ? buildNotePassages(view, scenario) : []),
    ],
    spatial: getMapQueries(view, map, 'retrieval'),
    showsConfidence: usesFacts,
    showsScenarios: scenario === undefined && (await loadHistory(view)).listScenarios().size > 1,
  };
}

/** Stored passages have their repeats merged, so one episode is read from its log. */
async function readReferencedEpisode(
  [, number, word = '']: RegExpExecArray,
  { digest, mode }: MemoryView,
  { directory, throughEpisode }: StoreContext,
): Promise<EpisodeDigest | undefined> {
  const episode = number
    ? Number(number)
    : /^(this|current)$/i.test(word) && digest
      ? digest.start.episode
      : throughEpisode;
  if (episode === digest?.start.episode) return digest;
  if (episode > throughEpisode || episode === 0 || (mode !== 'full' && mode !== 'retrieval'))
    return undefined;
  const records = await readFinishedLog(directory, episode);
  return records && EpisodeDigest.fromRecordsYielding(records);
}

function buildNotePassages(view: MemoryView, scenario: string | undefined): Passage[] {
  return listNoteEntries(view, scenario).flatMap(({ id, text, author, episode, ...note }) => {
    const drafts = [{ tick: 0, kind: 'note' as const, subject: author, topic: text, text: `Note: ${text}` }];
    const origin = { scenario: note.scenario ?? scenario ?? view.scenario, map: note.map ?? view.map };
    const passages = toPassages({ episode, ...origin, mergeRadius: 0, drafts });
    return passages.map((passage) => ({ ...passage, id: `note ${id} ${passage.id}` }));
  });
}

function buildStrategyPassages(view: MemoryView): Passage[] {
  const { map, scenario } = view;
  return getScenarioKnowledge(view).strategies.flatMap(
    ({ text, episodes, confirmations, habit, status }, index) => {
      const episode = episodes.at(-1);
      // An untested habit is no advice.
      if (episode === undefined || (habit && status !== 'confirmed')) return [];
      const drafts = [{ tick: 0, kind: 'strategy' as const, subject: status, topic: text, text }];
      return toPassages({ episode, scenario, map, mergeRadius: 0, drafts }).map((passage) => ({
        ...passage,
        id: `strategy ${index} ${passage.id}`,
        times: Math.max(confirmations, 1),
      }));
    },
  );
}
