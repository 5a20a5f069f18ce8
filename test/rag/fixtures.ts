import { onTestFinished } from 'vitest';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { toPassages } from '../../rag/passages.ts';
import { searchPassages } from '../../rag/search/search.ts';
import { ExperienceStore } from '../../rag/store.ts';
import { VectorSearch } from '../../rag/vectors/vector-search.ts';
import { createTempDir } from '../support/temp.ts';

export const SCOPE = { scenario: 'cave', map: 'one' };
export const at = (x, z = 0) => ({ x, y: 0, z });

export const createSighting = (subject, x) => ({
  tick: 5,
  kind: 'found',
  subject,
  position: at(x),
  place_type: subject,
  region: 'east',
});
export const createEvent = (message, tick = 5) => ({ tick, kind: 'event', subject: 'note', message });
export const createDrafts = (episode, drafts, overrides = {}) => ({
  episode,
  ...SCOPE,
  outcome: 'success',
  mergeRadius: 3,
  drafts,
  ...overrides,
});
export const createPassage = (id, overrides = {}) =>
  JSON.parse(
    JSON.stringify({ ...toPassages(createDrafts(1, [createSighting('gem', 1)]))[0], id, ...overrides }),
  );

export function toUnitVector(values) {
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => value / length);
}

/** Takes drafts in place of a digest, so that a test needs no log. */
class DraftStore extends ExperienceStore {
  applyEpisode({ drafts }) {
    this.passages.add(drafts);
  }
}

/** A memory that holds only passages, closed when the test ends. */
export async function openExperience(
  experience = {},
  { directory = createTempDir(), agent = 'ada', isWriter = true } = {},
) {
  const warnings = [];
  const setup = {
    directory,
    agentId: agent,
    projections: [DraftStore],
    options: { experience },
    warn: (message) => warnings.push(message),
  };
  const memory = await (isWriter ? AgentMemory.openToWrite(setup) : AgentMemory.openToRead(setup));
  const store = memory.getProjection(DraftStore);
  let closing;
  const close = () => (closing ??= memory.close());
  onTestFinished(close);
  return {
    experience: store,
    memory,
    directory,
    warnings,
    close,
    store: async (...episodes) => {
      for (const drafts of episodes) await memory.storeEpisode({ start: drafts, drafts });
    },
    /** Searches the passages. */
    ask: async (text, filter = {}, overrides = {}) => {
      const scope = { includesOwn: (filter.agent ?? agent) === agent, latestEpisode: memory.throughEpisode };
      const request = {
        text,
        count: 5,
        filter: { ...SCOPE, ...filter },
        unstored: [],
        ...scope,
        ...overrides,
      };
      const vectors = store.indexer && new VectorSearch(store.indexer, store.timeoutMs);
      const result = await searchPassages(request, store.partitions, vectors);
      return { ...result, ...(vectors?.unavailable.length && { unavailable: vectors.unavailable }) };
    },
  };
}

/** Counts letters. For faults, which a real model cannot be made to show. */
export function createLetterEmbedder({
  model = 'letters',
  dimensions = 26,
  before = async (_texts) => {},
} = {}) {
  const embedded = [];
  return {
    name: 'Letters',
    embedded,
    identify: async () => model,
    async embed(texts) {
      await before(texts);
      embedded.push(...texts);
      return texts.map((text) => {
        const counts = Array.from({ length: dimensions }, () => 0.01);
        for (const letter of text.toLowerCase()) counts[letter.codePointAt(0) % dimensions]++;
        return toUnitVector(counts);
      });
    },
  };
}
