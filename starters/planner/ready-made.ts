// The rules for a game of inputs and buttons. What each type of object is for comes from memory, not from `kind`.
import { chooseRandomAction, findActionByRole, type QueryResults } from 'agent-arena-bridge';
import { chooseSkill, goTo, type Choice } from './choices.ts';
import type { Knowledge } from './knowledge.ts';

type Effect = QueryResults['get_effects']['contacts'][number]['effect'];

/** Between decisions, so that it notices what there is to gather. */
const EVASION_SECONDS = 2;

export async function playReadyMadeActions(knowledge: Knowledge): Promise<Choice> {
  const { turn, landmarks, resourceTypes } = knowledge;
  const { visible, body, needs } = turn.observation;
  const canWalk =
    findActionByRole(turn.actionTools, 'press_inputs') ?? findActionByRole(turn.actionTools, 'move_to');
  if (!turn.queryTools.some(({ name }) => name === 'get_effects')) return undefined;
  const menuChoice = chooseSkill(knowledge, 'play_menu', {}, 'A menu is open.');
  if (menuChoice || !canWalk || body?.present === false || Object.keys(needs).length > 0) return menuChoice;

  const { contacts, score_rises_with_time: isTimeRewarded } = await turn.query('get_effects');
  const { winning_sequence: winningSequence } = await turn.query('get_transitions', { count: 1 });
  const objects = [...visible, ...landmarks].filter(({ kind }) => kind === 'other' || kind === 'resource');
  const types = [...new Set([...resourceTypes, ...objects.map(({ type }) => type)])];
  const getEffect = (type: string) => contacts.find((it) => it.type === type)?.effect ?? 'unknown';
  const gather = (effects: Effect[], reason: string, count?: number) =>
    types
      .values()
      .filter((type) => effects.includes(getEffect(type)))
      .map((type) => chooseSkill(knowledge, 'gather', { type, count, explore: false }, `${reason} ${type}.`))
      .find(Boolean);
  // The planner's other rules would walk up to these.
  knowledge.landmarks = landmarks.filter(({ type }) => getEffect(type) !== 'harms');
  const hasThreats = contacts.some(({ effect }) => effect === 'harms');
  const isUnderAttack = contacts.some(
    ({ effect, is_spawned: isSpawned }) =>
      effect === 'harms' && (isTimeRewarded || (isSpawned && landmarks.length === 0)),
  );
  // What did nothing may work once something has been picked up.
  const tryAgain = () => gather(['nothing', 'unknown'], 'Trying again');
  const wasExploring = turn.observation.last_result?.params.target === 'unexplored';
  const evade = () => chooseSkill(knowledge, 'evade', { seconds: EVASION_SECONDS }, 'Staying alive.');
  return (
    gather(['rewards', 'is_picked_up'], 'Collecting') ??
    (winningSequence && !isTimeRewarded
      ? chooseSkill(knowledge, 'repeat_win', {}, 'This won before.')
      : undefined) ??
    gather(['unknown'], 'Trying', 1) ??
    gather(['wins', 'opens_menu'], 'Going to') ??
    (isUnderAttack ? evade() : undefined) ??
    (wasExploring ? tryAgain() : undefined) ??
    goTo(knowledge, 'unexplored', 'Exploring.') ??
    tryAgain() ??
    (hasThreats ? evade() : undefined) ??
    (turn.actionTools.every(({ role }) => role) ? chooseRandomAction(turn, String(turn.episode)) : undefined)
  );
}
