// Gathering in a game that has no collect action and no inventory: touch each object of a type.
import type { SkillOutcome } from '../../agent/contract.ts';
import { nearest } from '../../common/geometry.ts';
import { plural } from '../../common/lists.ts';
import { findActionByRole } from '../../protocol/inputs.ts';
import { explore } from '../movement/explore.ts';
import type { Move, SkillContext, SkillRun } from '../skill.ts';
import type { ObjectTarget } from './known-objects.ts';

export function isGatheredByTouch({ world, actions, inputs }: SkillContext): boolean {
  const { needs, actions: specs } = world.digest.start;
  const canWalk = inputs ?? findActionByRole(specs, 'move_to');
  return canWalk !== undefined && !actions.collect && Object.keys(needs).length === 0;
}

/** In a game with `move_to`, the end of that action counts as a touch, since it stops beside a solid object. */
const getWalkAttempt = ({ objects }: SkillContext, name: string) => ({
  key: `touch:${name}:${objects!.lastGainTick}`,
  limit: 1,
});

export function isTouched(context: SkillContext, name: string, since?: number): boolean {
  const { objects, actions, attempts, world } = context;
  if (!actions.move) return objects!.isSpent(name, since);
  const { control, objects: tracker } = world.digest;
  const hasResult = control!.contacts.contactsByName.get(name)?.some(({ results }) => results.size > 0);
  return (
    Boolean(hasResult) ||
    Boolean(tracker.sightings.get(name)?.isGone) ||
    attempts.isExhausted(getWalkAttempt(context, name))
  );
}

export function touchAny(
  context: SkillContext,
  targets: readonly ObjectTarget[],
  purpose: string,
): Move | undefined {
  const { world, actions, attempts, inputs } = context;
  if (!actions.move) return inputs?.touch(targets, purpose);
  const target = nearest(targets, world.position);
  return (
    target &&
    attempts.createMove(actions.move(target.position), `${purpose}.`, getWalkAttempt(context, target.key))
  );
}

/** An object that does nothing on touch may need one of the inputs that do not move the body. */
export function useTouchedObject(
  { world, inputs, objects, attempts }: SkillContext,
  types: readonly string[],
): Move | undefined {
  const { control, observer, objects: tracker } = world.digest;
  const contact = control!.readTick().contacts.contacts.findLast(({ object }) => types.includes(object.type));
  if (!inputs || contact?.lastTick !== observer.now.tick || contact.results.size > 0) return undefined;
  const { name, type } = contact.object;
  if (!tracker.sightings.get(name)?.place || !control!.body.isGrounded || !objects!.isSpent(name))
    return undefined;
  for (const input of inputs.model.idleInputs) {
    const attempt = { key: `use:${name}:${input}:${objects!.lastGainTick}`, limit: 1 };
    const { action } = inputs.createMove(
      { tap: [input], ticks: Math.ceil(control!.body.ticksPerSecond / 5) },
      '',
    );
    const move = attempts.createMove(action, `Trying ${input} on ${type}.`, attempt);
    if (move) return move;
  }
  return undefined;
}

/** With no `count`, it goes on until no more are known or, if it `explores`, can be found. */
export function startTouching(
  context: SkillContext,
  type: string,
  count: number | undefined,
  explores: boolean,
): SkillRun {
  const { world, objects } = context;
  const { control, observer } = world.digest;
  const startTick = observer.now.tick;
  const countTouched = () => {
    const contacts = control!.contacts.contacts.filter(({ object }) => object.type === type);
    if (objects!.getEffect(type) === 'rewards') return contacts.filter(({ reward }) => reward > 0).length;
    return new Set(contacts.map(({ object }) => object.name).filter((name) => isTouched(context, name, 0)))
      .size;
  };
  return {
    isLookingFor: (it) => it === type,
    getNext(): Move | SkillOutcome {
      const use = useTouchedObject(context, [type]);
      if (use) return use;
      const touchedCount = countTouched();
      const summary = `Touched ${plural(touchedCount, 'object')} of type ${type}`;
      if (count !== undefined && touchedCount >= count) return { status: 'done', reason: `${summary}.` };
      const isRepeatable = (name: string) =>
        context.inputs?.isConfined && !world.digest.objects.sightings.get(name)?.place;
      const targets = objects!.listTargets(type, (name) => !isRepeatable(name) && isTouched(context, name));
      const move =
        touchAny(context, targets, `Going for ${type}`) ?? (explores ? explore(context) : undefined);
      if (move) return move;
      const rest = targets.length > 0 ? `no route is known to ${targets.length} more` : 'no more are known';
      const isDone = count === undefined && observer.now.tick > startTick;
      return { status: isDone ? 'done' : 'failed', reason: `${summary}, and ${rest}.` };
    },
  };
}
