import { z } from 'zod';
import { isTouched, touchAny, useTouchedObject } from './inputs/touch.ts';
import { findMenuMove } from './menus/play-menu.ts';
import type { Skill } from './skill.ts';

export const repeatWin: Skill = {
  name: 'repeat_win',
  description: 'Touch and press what won before, in the same order.',
  schema: z.object({}),
  isAvailable: ({ inputs, button }) => Boolean(inputs ?? button),
  start(context) {
    const { world, objects, experience } = context;
    const { win } = experience!.experience;
    const { control, objects: tracker } = world.digest;
    const touches = win?.milestones.flatMap(({ touch }) => touch ?? []) ?? [];
    return {
      handlesMenus: true,
      isLookingFor: () => true,
      getNext() {
        if (!win) return { status: 'failed', reason: 'No episode on this map has been won.' };
        const move =
          findMenuMove(context) ??
          useTouchedObject(
            context,
            touches.map(({ type }) => type),
          );
        if (move) return move;
        for (const { name, type, position } of touches) {
          if (isTouched(context, name, 0)) continue;
          const { object = { position, radius: 0 } } = tracker.sightings.get(name) ?? {};
          const isThere = objects!.listTargets(type, () => false).some(({ key }) => key === name);
          const target = {
            key: name,
            type,
            position: object.position,
            box: control!.body.getObjectBox(object),
          };
          const next = isThere
            ? touchAny(context, [target], `Touching ${type}, as in episode ${win.episode}`)
            : undefined;
          if (next) return next;
        }
        return { status: 'failed', reason: `The steps of episode ${win.episode} did not win this time.` };
      },
    };
  },
};
