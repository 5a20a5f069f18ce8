// A rule-based player for when there is no model. It sets goals, and the bridge's skills reach them.
// It knows no map, item or strategy in advance.
import { chooseRandomAction, type ActionChoice, type Turn } from 'agent-arena-bridge';
import { chooseAction, getActionKey, goTo, hasAction, type Choice } from './choices.ts';
import { contestPoints } from './contest.ts';
import { gatherItems, retryResources } from './items.ts';
import { createState, recallKnowledge, type Knowledge, type PlannerState } from './knowledge.ts';
import { tryLandmarks } from './landmarks.ts';
import { playReadyMadeActions } from './ready-made.ts';

const NO_ACTION_MESSAGE =
  'the planner has no move in this game. It walks with move_to(target_position) and waits with idle. ' +
  'Add those, or pass --model. See docs/your-game.md.';
/** A low-discrepancy sequence: multiples of these two spread evenly over a square. */
const SEQUENCE_STEP = { x: 0.7548776662, z: 0.569840291 };
const WANDER_CANDIDATES = 5;

export class Planner {
  readonly #states = new Map<string, PlannerState>();

  async recall(turn: Turn): Promise<Knowledge> {
    if (turn.trigger === 'start' || !this.#states.has(turn.agentId))
      this.#states.set(turn.agentId, await createState(turn));
    return recallKnowledge(turn, this.#states.get(turn.agentId)!);
  }

  /** The first rule that has a choice wins. */
  async decide(turn: Turn, knowledge: Knowledge): Promise<ActionChoice> {
    const { last_result: result } = turn.observation;
    if (result?.status === 'failed') knowledge.state.failedActions.add(getActionKey(turn, result));
    const choice =
      (await playReadyMadeActions(knowledge)) ??
      (await contestPoints(knowledge)) ??
      gatherItems(knowledge) ??
      (await tryLandmarks(knowledge)) ??
      goTo(knowledge, 'unexplored', 'Exploring.') ??
      retryResources(knowledge) ??
      chooseAction(knowledge, { tool: 'explore', reason: 'Exploring.' }) ??
      wanderMap(knowledge) ??
      chooseRandomAction(turn, String(turn.episode));
    if (!choice && !hasAction(turn, 'idle')) throw new Error(NO_ACTION_MESSAGE);
    return choice ?? { tool: 'idle', reason: 'There is nothing left to try.' };
  }
}

/** Ground counts as explored by whole cells, so a part of one can still hide something. */
function wanderMap(knowledge: Knowledge): Choice {
  const { turn } = knowledge;
  const { bounds, tick } = turn.observation;
  if (!bounds || hasAction(turn, 'explore')) return undefined;
  for (let index = tick + turn.episode; index < tick + turn.episode + WANDER_CANDIDATES; index++) {
    const getCoordinate = (axis: 'x' | 'z') =>
      bounds.min[axis] + ((index * SEQUENCE_STEP[axis]) % 1) * (bounds.max[axis] - bounds.min[axis]);
    const target = { ...turn.observation.position, x: getCoordinate('x'), z: getCoordinate('z') };
    const choice = goTo(knowledge, target, 'Looking around again.');
    if (choice) return choice;
  }
  return undefined;
}
