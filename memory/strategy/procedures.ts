import { round } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { RuleFacts } from './facts.ts';
import type { Procedure } from './schemas.ts';

type Steps = Procedure['steps'];

/** The weight of the latest use in the moving success rate. */
const RECENCY_WEIGHT = 0.3;
const MAX_PROCEDURES = 20;
const MAX_STEPS = 30;
/** A procedure is dropped below this success rate, or after this many episodes that lacked one of its items. */
const MIN_SUCCESS_RATE = 0.2;
const MAX_MISSES = 3;

export function describeSteps(steps: Steps): string {
  return steps.map(({ verb, count, item }) => `${verb} ${count} ${item}`).join(', ');
}

/** Best first. A success adds or refines a procedure; a failure counts against those that it followed. */
export function mergeProcedures(
  known: readonly Procedure[],
  { steps, ticks, encountered }: RuleFacts,
  { start: { goal, map, episode }, end }: EpisodeDigest,
): Procedure[] {
  const hasSucceeded = end?.cause === 'objective';
  const wasFollowed = (procedure: Procedure) => {
    const minLength = hasSucceeded
      ? Math.max(steps.length, procedure.steps.length)
      : procedure.steps.length / 2;
    return (
      procedure.goal === goal &&
      procedure.map === map &&
      getCommonPrefixLength(procedure.steps, steps) >= minLength
    );
  };
  const procedures = known.map(({ misses = 0, ...procedure }): Procedure => {
    const lacksItem = procedure.steps.some(
      ({ verb, item }) => verb === 'collect' && !encountered.includes(item),
    );
    // An early death says nothing of what the map holds.
    const missCount = procedure.map !== map || end?.cause === 'death' ? misses : lacksItem ? misses + 1 : 0;
    const use = wasFollowed(procedure) && {
      ...(hasSucceeded &&
        ticks < procedure.ticks && { steps, ticks, episode, version: procedure.version + 1 }),
      uses: procedure.uses + 1,
      success_rate: round(
        procedure.success_rate * (1 - RECENCY_WEIGHT) + Number(hasSucceeded) * RECENCY_WEIGHT,
      ),
    };
    return { ...procedure, ...use, ...(missCount > 0 && { misses: missCount }) };
  });
  if (hasSucceeded && steps.length > 0 && steps.length <= MAX_STEPS && !known.some(wasFollowed)) {
    procedures.push({ goal, map, steps, version: 1, uses: 1, success_rate: 1, episode, ticks });
  }
  const valid = procedures.filter(
    ({ success_rate: rate, misses = 0 }) => rate >= MIN_SUCCESS_RATE && misses < MAX_MISSES,
  );
  const byMerit = rankBy(valid, (procedure) => procedure.success_rate / (procedure.ticks + 1));
  return rankBy(byMerit, (it) => 2 * Number(it.map === map) + Number(it.goal === goal && !it.misses)).slice(
    0,
    MAX_PROCEDURES,
  );
}

function getCommonPrefixLength(a: Steps, b: Steps): number {
  const index = a.findIndex(
    ({ verb, item }, position) => b[position]?.verb !== verb || b[position].item !== item,
  );
  return index < 0 ? a.length : index;
}
