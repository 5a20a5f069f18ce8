// Objects of the kind `other`, such as doors, levers and exits. What they do is found out by trying.
import { distance, surplus, type Location, type Position, type Turn } from 'agent-arena-bridge';
import { ARRIVAL_DISTANCE, goTo, hasAction, type Choice } from './choices.ts';
import type { Knowledge, PlannerState } from './knowledge.ts';

/** Where a step of an earlier episode took place, and the object that it named. */
interface PastStep {
  position: Position;
  objectName?: unknown;
}

interface Trials {
  /** What worked in the best earlier episode, in order. */
  solution: PastStep[];
  /** Where earlier episodes were lost. These are tried last, since the cause may have been another. */
  suspects: PastStep[];
  /** The names of the landmarks that have worked in this episode. */
  succeeded: Set<string>;
  /** Those that did nothing. They are tried again once something has changed. */
  tried: Set<string>;
  /** The inventory when they did nothing. */
  inventoryKey: string;
  /** The landmark that the latest choice was aimed at. */
  targetName?: string;
}

const EPISODES_COMPARED = 10;
const trialsByState = new WeakMap<PlannerState, Trials>();

/** Repeats what worked before, then tries the nearest untried landmark. */
export async function tryLandmarks(knowledge: Knowledge): Promise<Choice> {
  const { turn, state } = knowledge;
  // Contested points have a rule of their own.
  const landmarks = knowledge.landmarks.filter(({ type }) => type !== turn.observation.fields.contested);
  if (landmarks.length === 0) return undefined;
  const trials = trialsByState.get(state) ?? (await recallTrials(turn));
  trialsByState.set(state, trials);
  recordResult(turn, trials);

  const isSubjectOf = ({ position, objectName }: PastStep, landmark: Location) =>
    distance(position, landmark.position) <=
    landmark.radius + state.scale * (landmark.names.includes(objectName as string) ? 1 : ARRIVAL_DISTANCE);
  const open = landmarks.filter(({ name }) => !trials.succeeded.has(name) && !trials.tried.has(name));
  const planned = trials.solution.flatMap((step) => open.find((it) => isSubjectOf(step, it)) ?? []);
  const unsuspected = open.filter((landmark) => !trials.suspects.some((step) => isSubjectOf(step, landmark)));
  const promising = unsuspected.filter(
    (landmark) => !landmark.failed_attempts || landmark.source === 'current',
  );
  const lastResorts =
    promising.length < open.length && (await isMapExplored(turn)) ? [...unsuspected, ...open] : [];
  for (const target of new Set([...planned, ...promising, ...lastResorts])) {
    const reason = planned.includes(target) ? `${target.name} worked before.` : `Trying ${target.name}.`;
    const choice = goTo(knowledge, target.name, reason) ?? interactWith(turn, target, reason);
    trials.targetName = target.name;
    if (choice) return choice;
    trials.tried.add(target.name);
  }
  return undefined;
}

async function isMapExplored(turn: Turn): Promise<boolean> {
  const { explored_ever: fraction = 1, targets } = await turn.query('get_unexplored', { count: 1 });
  return fraction >= 1 || targets.length === 0;
}

/** Also tried after a walk that stopped short, since the object may be solid. */
function interactWith(turn: Turn, { names: [name] }: Location, reason: string): Choice {
  const isVisible = turn.observation.visible.some((object) => object.name === name);
  return isVisible && hasAction(turn, 'interact')
    ? { tool: 'interact', params: { target_name: name }, reason }
    : undefined;
}

function recordResult({ observation }: Turn, trials: Trials): void {
  const { last_result: result, needs, inventory } = observation;
  // While the goal still lacks items, one more of them is no reason to try every landmark again.
  const inventoryKey = Object.keys(surplus(needs, inventory)).length > 0 ? '' : JSON.stringify(inventory);
  if (inventoryKey !== trials.inventoryKey) trials.tried.clear();
  trials.inventoryKey = inventoryKey;
  if (trials.targetName === undefined || result?.tool !== 'interact') return;
  if (result.status === 'done') trials.tried.clear();
  (result.status === 'done' ? trials.succeeded : trials.tried).add(trials.targetName);
  trials.targetName = undefined;
}

async function recallTrials(turn: Turn): Promise<Trials> {
  const { map, scenario } = turn.observation;
  const { episodes } = await turn.query('get_episode_summary', { count: EPISODES_COMPARED });
  const comparable = episodes.filter((episode) => episode.map === map && episode.scenario === scenario);
  const isWin = ({ outcome }: (typeof comparable)[number]) => Number(outcome === 'success');
  const [best] = comparable.toSorted((a, b) => isWin(b) - isWin(a) || b.score - a.score);

  const solution: PastStep[] = [];
  const suspects: PastStep[] = [];
  for (const { episode, cause, damage } of comparable) {
    // If damage ended an episode, a hazard caused it, and not the landmark beyond the hazard.
    const isLostAtTarget = cause === 'defeat' || (cause === 'death' && damage === 0);
    if (episode !== best!.episode && !isLostAtTarget) continue;
    const { steps } = await turn.query('get_episode', { episode });
    const toPastStep = ({ action: { params }, position }: (typeof steps)[number]): PastStep => ({
      position:
        Object.values(params).find((value): value is Position => Object.hasOwn(Object(value), 'x')) ??
        position,
      objectName: params.target_name,
    });
    const finalStep = steps.slice(-1).map(toPastStep);
    if (isLostAtTarget) suspects.push(...finalStep);
    if (episode !== best!.episode) continue;
    const successes = steps.filter(
      ({ action, result }) => action.tool === 'interact' && result?.status === 'done',
    );
    solution.push(...successes.map(toPastStep), ...(cause === 'objective' ? finalStep : []));
  }
  return { solution, suspects, succeeded: new Set(), tried: new Set(), inventoryKey: '' };
}
