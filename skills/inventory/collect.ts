// The moves that collect resources. Each is undefined if it cannot be made.
import { distance } from '../../common/geometry.ts';
import type { VisibleObject } from '../../protocol/observation.ts';
import type { Attempt, Move, SkillContext } from '../skill.ts';
import type { KnownLocation } from '../world.ts';

/** In scales: a resource this near is collected before anything else. */
export const REACH = 0.6;
const ATTEMPT_LIMIT = 2;
/** A mover may have left its position, and an object may take several `collect` actions. */
const RETRY_WEIGHT = 0.25;
const MAX_CANDIDATES = 8;

const getObjectAttempt = (name: string): Attempt => ({
  key: `object:${name}`,
  limit: ATTEMPT_LIMIT,
  objectName: name,
});
const getPlaceAttempt = (name: string): Attempt => ({ key: `place:${name}`, limit: ATTEMPT_LIMIT });

/** False once the place, or every object in it, has been tried in vain. */
export function isWorthVisiting(
  { attempts }: SkillContext,
  { name, names = [], source }: KnownLocation,
): boolean {
  const areObjectsExhausted =
    source === 'current' && names.every((objectName) => attempts.isExhausted(getObjectAttempt(objectName)));
  return !areObjectsExhausted && !attempts.isExhausted(getPlaceAttempt(name));
}

/** Goes for the nearest resource in view that `accepts` allows. */
export function collectVisible(
  context: SkillContext,
  accepts: (object: VisibleObject) => boolean,
): Move | undefined {
  const { world, attempts } = context;
  return world.visible
    .values()
    .filter((object) => object.kind === 'resource' && accepts(object))
    .filter(({ name }) => !attempts.isExhausted(getObjectAttempt(name)))
    .take(MAX_CANDIDATES)
    .map((object) => collectObject(context, object))
    .find(Boolean);
}

function collectObject({ world, actions, attempts, navigator }: SkillContext, object: VisibleObject) {
  const attempt = getObjectAttempt(object.name);
  const isRetry = attempts.getCount(attempt.key) >= 1;
  const purpose = `Collecting ${object.type}`;
  const step = actions.collect?.(object.name);
  if (!step) {
    // A game with no collect action is taken to collect on touch.
    const isMover = !world.digest.objects.sightings.get(object.name)?.place;
    return navigator.moveTowards(object.position, purpose, {
      attempt: { ...attempt, doneWeight: isMover ? RETRY_WEIGHT : 1 },
      isExactHeight: isRetry,
    });
  }
  // A collect action that failed from afar may not walk.
  const canCollect =
    navigator.hasReached(object) || (navigator.isDirect(object.position) && !(isRetry && actions.move));
  return canCollect
    ? attempts.createMove(step, `${purpose}.`, { ...attempt, doneWeight: RETRY_WEIGHT })
    : navigator.moveTowards(object.position, purpose);
}

export function visitPlace(context: SkillContext, place: KnownLocation): Move | undefined {
  const { name, type, position, radius, source } = place;
  const range = radius + REACH * context.world.scale;
  const purpose = source === 'past' ? `I remember ${name}` : `Going back to ${name}`;
  return (
    collectVisible(
      context,
      (object) => object.type === type && distance(position, object.position) <= range,
    ) ?? context.navigator.moveTowards(position, purpose, { attempt: getPlaceAttempt(name) })
  );
}
