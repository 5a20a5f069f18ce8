import { ORIGIN } from '../../../common/geometry.ts';

/** One call of each query tool. */
export const QUERIES = {
  get_episode_summary: { count: 5 },
  get_similar_episodes: {},
  get_episode: { episode: 500 },
  get_experiences: {},
  recall_location: { name: 'berry' },
  query_spatial_memory: { position: ORIGIN, radius: 30 },
  get_unexplored: {},
  get_strategy_notes: {},
  get_recipes: {},
  ask_experience: { question: 'Where did I find berries?' },
};
