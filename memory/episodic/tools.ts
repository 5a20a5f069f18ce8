// The query tools that look back on whole episodes.
import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { createCountSchema, defineQueryTool } from '../../agent/define-tool.ts';
import { roundPosition } from '../../common/geometry.ts';
import type { Step } from '../digest/digest.ts';
import { listEvents } from '../digest/events.ts';
import type { MemoryView } from '../store/projection.ts';
import type { EpisodeSummary, KeyEvent } from './schemas.ts';
import { findPatterns, rankBySimilarity, type Pattern } from './similarity.ts';
import { getEventTags, toKeyEvent } from './summary.ts';

export interface EpisodeReader {
  /** Newest first. */
  list(filter?: {
    throughEpisode?: number;
    tags?: readonly string[];
  }): IteratorObject<EpisodeSummary, undefined>;
  readSteps(episode: number): Promise<Step[]>;
}

type Experience = KeyEvent & { episode: number; source: 'current' | 'past' };

declare module '../../agent/contract.ts' {
  interface QueryResults {
    get_episode_summary: {
      episodes: EpisodeSummary[];
      current?: { episode: number; ticks: number; score: number; damage: number };
    };
    get_similar_episodes: { episodes: (EpisodeSummary & { relevance: number })[]; patterns: Pattern[] };
    get_episode: EpisodeSummary & {
      steps: Step[];
      led_by: Pick<EpisodeSummary, 'episode' | 'outcome' | 'score' | 'drew_on'>[];
    };
    get_experiences: { experiences: Experience[] };
  }
}

/** Only this many recent episodes are compared, so that the cost is constant. */
const SIMILARITY_WINDOW = 200;
const MAX_TRACED_EPISODES = 20;

const tags = z.array(z.string()).default([]);
const schemas = {
  summary: z.object({
    count: createCountSchema(3),
    tags: tags.describe('Only episodes with all these tags, such as "death".'),
  }),
  similar: z.object({
    count: createCountSchema(3),
    tags: tags.describe('The situation, such as "hurt:TYPE". By default, this episode so far.'),
  }),
  episode: z.object({ episode: z.int().min(1).describe('Its number.') }),
  experiences: z.object({ count: createCountSchema(10) }),
};

export function createEpisodeTools({ digest }: MemoryView, reader: EpisodeReader): QueryTool[] {
  return [
    defineQueryTool({
      name: 'get_episode_summary',
      description: 'How the latest episodes went.',
      schema: schemas.summary,
      run: (input) => ({
        episodes: reader.list({ tags: input.tags }).take(input.count).toArray(),
        current: digest && {
          episode: digest.start.episode,
          ticks: digest.observer.now.tick,
          score: digest.observer.now.score,
          damage: digest.totals.damage,
        },
      }),
    }),
    defineQueryTool({
      name: 'get_similar_episodes',
      description: 'Earlier episodes like this one.',
      schema: schemas.similar,
      run(input) {
        const episodes = reader.list().take(SIMILARITY_WINDOW).toArray();
        const { scenario = '', map = '' } = digest?.start ?? episodes[0] ?? {};
        const currentTags = digest ? getEventTags(listEvents(digest)) : (episodes[0]?.tags ?? []);
        const situation = { scenario, map, tags: input.tags.length > 0 ? input.tags : currentTags };
        return {
          episodes: rankBySimilarity(situation, episodes).slice(0, input.count),
          patterns: findPatterns(episodes).slice(0, input.count),
        };
      },
    }),
    defineQueryTool({
      name: 'get_episode',
      description: 'One earlier episode, step by step.',
      schema: schemas.episode,
      run: (input) => traceEpisode(reader, input.episode),
    }),
    defineQueryTool({
      name: 'get_experiences',
      description: 'Recent damage, finds and failures.',
      schema: schemas.experiences,
      run: (input) => ({ experiences: listExperiences(digest, reader).take(input.count).toArray() }),
    }),
  ];
}

async function traceEpisode(reader: EpisodeReader, number: number) {
  const pending = new Set([number]);
  const chain: EpisodeSummary[] = [];
  // Links point back in time, so going on from the newest meets each episode once.
  while (pending.size > 0 && chain.length <= MAX_TRACED_EPISODES) {
    const episode = Math.max(...pending);
    pending.delete(episode);
    const summary = reader.list({ throughEpisode: episode }).next().value;
    if (summary?.episode !== episode) continue;
    chain.push(summary);
    for (const source of summary.drew_on) if (source < episode) pending.add(source);
  }
  const [summary, ...sources] = chain;
  if (!summary)
    throw new Error(`There is no episode ${number} in memory. get_episode_summary lists the latest.`);
  const steps = await reader.readSteps(number);
  return {
    ...summary,
    steps: steps.map((step) => ({ ...step, position: roundPosition(step.position) })),
    led_by: sources.map(({ episode, outcome, score, drew_on }) => ({ episode, outcome, score, drew_on })),
  };
}

function* listExperiences(digest: MemoryView['digest'], reader: EpisodeReader): Generator<Experience> {
  for (const event of digest ? listEvents(digest).toReversed() : []) {
    yield { ...toKeyEvent(event), episode: digest!.start.episode, source: 'current' };
  }
  for (const { episode, key_events: events } of reader.list()) {
    for (const event of events.toReversed()) yield { ...event, episode, source: 'past' };
  }
}
