// What the planner knows. It all comes from the query tools, as it would for a model.
import type { LearnedRecipe, Location, StrategyNote, Turn } from 'agent-arena-bridge';
import { recallHints } from './hints.ts';
import { TeamMessages } from './team-messages.ts';

/** Lasts for one episode. */
export interface PlannerState {
  /** The distance that counts as nearby, so that one rule fits metres and pixels. */
  scale: number;
  /** Whether spatial memory has this map from an earlier episode. */
  isMapKnown: boolean;
  strategies: StrategyNote[];
  /** The keys of the game actions that failed. */
  failedActions: Set<string>;
  messages: TeamMessages;
  /** The contested point at which it last gave up a stalemate. */
  abandonedPoint?: string;
}

/** Lasts for one turn. */
export interface Knowledge {
  turn: Turn;
  state: PlannerState;
  resourceTypes: string[];
  /** The locations of the kind `other`. */
  landmarks: Location[];
  recipes: LearnedRecipe[];
}

export const MIN_CONFIDENCE = 0.3;

export async function createState(turn: Turn): Promise<PlannerState> {
  const { position } = turn.observation;
  const { past_episodes: pastEpisodes, scale } = await turn.query('query_spatial_memory', {
    position,
    radius: 0,
  });
  turn.addLocations(await recallHints(turn, scale, pastEpisodes > 0));
  const { strategies } = await turn.query('get_strategy_notes');
  return {
    scale,
    isMapKnown: pastEpisodes > 0,
    strategies,
    failedActions: new Set(),
    messages: new TeamMessages(),
  };
}

export async function recallKnowledge(turn: Turn, state: PlannerState): Promise<Knowledge> {
  const { position, events, needs } = turn.observation;
  const recallKind = async (kind: Location['kind']) => {
    const input = { position, radius: Number.MAX_SAFE_INTEGER, kinds: [kind] };
    const { locations } = await turn.query('query_spatial_memory', input);
    return locations.filter(({ confidence }) => confidence >= MIN_CONFIDENCE);
  };
  state.messages.receive(events);
  const resources = Object.keys(needs).length > 0 ? [] : await recallKind('resource');
  return {
    turn,
    state,
    resourceTypes: [...new Set(resources.map(({ type }) => type))],
    landmarks: await recallKind('other'),
    recipes: (await turn.query('get_recipes')).recipes,
  };
}
