import { round } from '../../common/geometry.ts';
import { mean, plural, rankBy } from '../../common/lists.ts';
import { DRAIN_SOURCE } from '../digest/damage.ts';
import type { Effect, Habit, Harm, Procedure, StrategyNote, Trial } from './schemas.ts';
import { studentT, Z_95, Z_99 } from '../../common/statistics.ts';
import { createRegression, estimateEffect, type Estimate } from './effects.ts';
import { describeHabit } from './habits.ts';
import { describeSteps } from './procedures.ts';

type Measure = 'score' | 'damage' | 'resources' | 'survival';

const MIN_TRIALS_PER_GROUP = 3;
/** A habit taken up once and kept cannot be told from anything else that changed at that time. */
const MIN_SWITCHES = 3;
const SETTLED_TRIALS = 20;
const RECENT_TRIALS = 12;
const FACT_CONFIRMATIONS = 2;
const LINKED_EPISODES = 10;

const formatSigned = (value: number) =>
  `${value >= 0 ? '+' : ''}${round(value, Math.abs(value) < 10 ? 1 : 0)}`;

/** Confirmed notes first; within each status, warnings, then what worked, then habits. */
export function buildStrategyNotes(trials: Trial[], harms: Harm[], procedures: Procedure[]): StrategyNote[] {
  const notes = [
    ...rankBy(harms, ({ damage }) => damage).map(buildHarmNote),
    ...procedures.slice(0, 1).map(buildProcedureNote),
    ...rankBy(buildHabitNotes(trials), ({ effects }) =>
      effects ? getMarginFromZero(effects.score) : -Infinity,
    ),
  ];
  return rankBy(notes, ({ status }) => Number(status === 'confirmed'));
}

/** Keeps only the recent trials if they contradict what the earlier ones confirmed of a habit. */
export function dropOutdatedTrials(trials: Trial[]): Trial[] {
  const [earlier, recent] = [trials.slice(0, -RECENT_TRIALS), trials.slice(-RECENT_TRIALS)];
  if (earlier.length < RECENT_TRIALS) return trials;
  const recentEffects = new Map(
    buildHabitNotes(recent).map(({ habit, effects }) => [describeHabit(habit!), effects?.score]),
  );
  if (!recentEffects.values().some((effect) => effect && getMarginFromZero(effect) > 0)) return trials;
  const isContradicted = ({ habit, status, effects }: StrategyNote) => {
    const effect = recentEffects.get(describeHabit(habit!));
    return (
      status === 'confirmed' && effect && (effects!.score.difference > 0 ? effect.high < 0 : effect.low > 0)
    );
  };
  return buildHabitNotes(earlier).some(isContradicted) ? recent : trials;
}

/** How far the interval stays from zero; negative when it spans it. */
function getMarginFromZero({ low, high }: Effect): number {
  return Math.max(low, -high);
}

function createFactNote(text: string, confirmations: number, episodes: number[]): StrategyNote {
  return {
    text,
    status: confirmations >= FACT_CONFIRMATIONS ? 'confirmed' : 'hypothesis',
    confirmations,
    episodes,
  };
}

function buildHarmNote({
  source,
  damage,
  deaths,
  times,
  episodes,
  safe_contacts: safeContacts,
}: Harm): StrategyNote {
  const harms = [
    (damage > 0 || deaths === 0) && `cost ${round(damage, 0)} health in ${plural(times, 'episode')}`,
    deaths > 0 && `killed me ${plural(deaths, 'time')}`,
  ];
  const doubt = safeContacts ? ' It did no harm when I last touched it.' : '';
  const subject = source === DRAIN_SOURCE ? 'Health drains on a timer' : `Avoid ${source}`;
  const text = `${subject}: it ${harms.filter(Boolean).join(' and ')}.${doubt}`;
  return { ...createFactNote(text, times, episodes), source, ...(safeContacts && { status: 'hypothesis' }) };
}

function buildProcedureNote({ steps, ticks, uses, episode, success_rate: rate }: Procedure): StrategyNote {
  const text = `Reached the goal in ${ticks} ticks: ${describeSteps(steps)} (tried ${plural(uses, 'time')}).`;
  return createFactNote(text, Math.round(uses * rate), [episode]);
}

function buildHabitNotes(trials: Trial[]): StrategyNote[] {
  const habits = new Map<string, Habit>();
  const namesByTrial = trials.map((trial) =>
    trial.habits.map((habit) => {
      const name = describeHabit(habit);
      habits.set(name, habit);
      return name;
    }),
  );
  const columns = [...habits].map(([name, habit]) => {
    const used = namesByTrial.map((names) => Number(names.includes(name)));
    return { name, habit, used, usageKey: used.join('') };
  });
  // A habit never left out has nothing to be compared with, but crafting is worth an experiment.
  const comparable = columns.filter(({ habit, used }) => used.includes(0) || habit.kind === 'crafted');
  const createEstimator = prepareEstimates(trials);
  return comparable.map(({ name, habit, used, usageKey }) => {
    const confounders = comparable.filter((other) => other.name !== name && other.usageKey === usageKey);
    return buildHabitNote(
      habit,
      used,
      trials,
      confounders.map((confounder) => confounder.name),
      createEstimator,
    );
  });
}

type EstimatorFactory = (used: number[]) => (measure: Measure) => Estimate | undefined;

/** The regression and each measure's residual are the same for every habit. */
function prepareEstimates(trials: Trial[]): EstimatorFactory {
  // Whatever the habit, scores rise with practice (fast at first, then slowly) and fall with absent resources.
  const controls = [
    trials.map(({ practice }) => 1 / practice),
    trials.map(({ episode }) => episode),
    trials.map((trial) => trial.missing_share ?? 0),
  ];
  // Scores vary most while a map is new.
  const weights = trials.map(({ practice }) => practice);
  const { getResidual, degrees } = createRegression(controls, weights);
  const outcomes = new Map<Measure, number[]>();
  const getOutcome = (measure: Measure) => getResidual(trials.map((trial) => trial[measure]));
  return (used) => {
    const treatment = getResidual(used);
    return (measure) => estimateEffect(treatment, outcomes.getOrInsertComputed(measure, getOutcome), degrees);
  };
}

function buildHabitNote(
  habit: Habit,
  used: number[],
  trials: Trial[],
  confounders: string[],
  createEstimator: EstimatorFactory,
): StrategyNote {
  const trialsWith = trials.filter((_, index) => used[index]);
  const trialsWithout = trials.filter((_, index) => !used[index]);
  const counts = `${plural(trialsWith.length, 'episode')} with, ${trialsWithout.length} without`;
  const note = {
    status: 'hypothesis' as const,
    confirmations: 0,
    episodes: trialsWith.slice(-LINKED_EPISODES).map(({ episode }) => episode),
    habit,
    episodes_with: trialsWith.length,
    episodes_without: trialsWithout.length,
  };
  const estimate = createEstimator(used);
  const score = Math.min(trialsWith.length, trialsWithout.length) > 1 ? estimate('score') : undefined;
  if (!score) return { text: `${describeHabit(habit)}: too early to tell (${counts})`, ...note };

  const others = {
    damage: estimate('damage')!,
    resources: estimate('resources')!,
    survival: estimate('survival')!,
  };
  const effects = {
    score: toInterval(score),
    damage: toInterval(others.damage),
    resources: toInterval(others.resources),
    survival: toInterval(others.survival),
  };
  const sideEffects = (['damage', 'resources', 'survival'] as const)
    .filter((measure) => isConclusive(others[measure], used))
    .map((measure) => `; ${measure} ${formatSigned(effects[measure].difference)}`);
  const baseline = mean(trialsWithout.map((trial) => trial.score));
  const confirmed = confounders.length === 0 && isConclusive(score, used);
  const range = `95% interval ${formatSigned(effects.score.low)} to ${formatSigned(effects.score.high)}`;
  const together = confounders.length > 0 ? `; always together with: ${confounders.join(', ')}` : '';
  return {
    text: `${describeHabit(habit)}: ${formatSigned(score.difference)} (${counts}; ${range})${sideEffects.join('')}${together}`,
    ...note,
    status: confirmed ? 'confirmed' : 'hypothesis',
    confirmations: trialsWith.filter((trial) => (trial.score - baseline) * score.difference > 0).length,
    effects,
    ...(confounders.length > 0 && { always_with: confounders }),
  };
}

/** The test is repeated after every episode, so it asks for 99%, and for more early on (O'Brien-Fleming). */
function isConclusive({ difference, standardError, degrees }: Estimate, used: number[]): boolean {
  const z = Z_99 * Math.sqrt(Math.max(SETTLED_TRIALS / used.length, 1));
  const times = used.filter(Boolean).length;
  const switches = used.filter((value, index) => index > 0 && value !== used[index - 1]).length;
  return (
    Math.min(times, used.length - times) >= MIN_TRIALS_PER_GROUP &&
    switches >= MIN_SWITCHES &&
    round(Math.abs(difference) - studentT(z, degrees) * standardError) > 0
  );
}

function toInterval({ difference, standardError, degrees }: Estimate): Effect {
  const margin = studentT(Z_95, degrees) * standardError;
  return { difference: round(difference), low: round(difference - margin), high: round(difference + margin) };
}
