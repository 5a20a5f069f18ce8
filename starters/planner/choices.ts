// Builders of the planner's choices. Each returns undefined if the choice would do nothing.
import type { ActionChoice, Position, Turn } from 'agent-arena-bridge';
import type { Knowledge } from './knowledge.ts';

export type Choice = ActionChoice | undefined;

/** In scales: within this distance of a position, the agent is at it. */
export const ARRIVAL_DISTANCE = 0.2;

/** An action, with the inventory under which it would fail again. */
export function getActionKey({ observation }: Turn, { tool, params = {} }: ActionChoice): string {
  return JSON.stringify([tool, params, observation.inventory]);
}

export function hasAction(turn: Turn, tool: string): boolean {
  return turn.actionTools.some(({ name }) => name === tool);
}

export function chooseAction({ turn, state }: Knowledge, choice: ActionChoice): Choice {
  return hasAction(turn, choice.tool) && !state.failedActions.has(getActionKey(turn, choice))
    ? choice
    : undefined;
}

/** The prefix selects the bridge's skill even if the game has an action of the same name. */
export function chooseSkill(
  { turn }: Knowledge,
  name: string,
  params: ActionChoice['params'],
  reason: string,
): Choice {
  const choice = { tool: `skill:${name}`, params, reason };
  try {
    return 'tool' in turn.previewAction(choice) ? choice : undefined;
  } catch {
    // The game lacks the actions that the skill is built from.
    return undefined;
  }
}

export function goTo(knowledge: Knowledge, target: string | Position, reason: string): Choice {
  return chooseSkill(knowledge, 'go_to', { target }, reason);
}
