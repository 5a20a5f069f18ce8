import type { ToolSpec } from '../agent/contract.ts';
import type { MemoryView } from '../memory/store/projection.ts';
import { getLiveExperience } from '../memory/transitions/store.ts';
import { AttemptTracker } from './attempts.ts';
import { bindGameActions } from './game-actions.ts';
import { InputNavigator } from './inputs/input-navigator.ts';
import { KnownObjects } from './inputs/known-objects.ts';
import { WaypointNavigator } from './movement/waypoint-navigator.ts';
import type { SkillContext } from './skill.ts';
import { KnownWorld } from './world.ts';

export function createSkillContext(
  view: MemoryView,
  actionTools: readonly ToolSpec[],
  onUnreachable: (objectName: string) => void,
): SkillContext {
  const world = new KnownWorld(view);
  const actions = bindGameActions(actionTools);
  const attempts = new AttemptTracker(world, onUnreachable);
  const experience = getLiveExperience(view);
  const objects = experience && new KnownObjects(view, world);
  const inputs = objects && actions.inputs && new InputNavigator(world, objects, experience, actions.inputs);
  const navigator = inputs && !actions.move ? inputs : new WaypointNavigator(world, actions, attempts);
  return { world, actions, attempts, navigator, objects, experience, inputs };
}
