import { z } from 'zod';
import { getScreenState, type ScreenState } from '../../memory/digest/control/transitions.ts';
import type { Move, Skill, SkillContext } from '../skill.ts';
import { chooseButton } from './button-choice.ts';

/** The screen, unless its only buttons are those that stay on it during play. */
export function getMenu({
  world,
  objects,
}: Pick<SkillContext, 'world' | 'objects'>): ScreenState | undefined {
  const { screen, body } = world.digest.observer.senses ?? {};
  const state = getScreenState(screen);
  const isBlocking = Boolean(screen?.paused) || body?.present !== true;
  const isMenuButton = (text: string) => isBlocking || !objects?.knowledge.overlay_buttons.includes(text);
  return state?.buttons.some(isMenuButton) ? state : undefined;
}

/** The next move in a menu, or in the pause between two menus. */
export function findMenuMove(context: SkillContext): Move | undefined {
  const { world, actions, attempts, experience } = context;
  const { observer, start, control } = world.digest;
  const { runningAction, senses } = observer;
  if (runningAction && [actions.button?.name, actions.wait?.name].includes(runningAction.tool))
    return { action: runningAction };
  const menu = getMenu(context);
  const hasJustPressed = observer.lastResult?.tool === actions.button?.name;
  const wasWaiting = observer.lastResult?.tool === actions.wait?.name;
  if (
    senses?.screen?.settled === false &&
    !wasWaiting &&
    (menu || hasJustPressed || !control!.body.isPresent)
  )
    return attempts.createMove(
      actions.wait && { tool: actions.wait.name, params: {} },
      'Waiting for the screen.',
    );
  const choice = menu && chooseButton(experience!.getArea(), menu, start.episode);
  if (!choice) return undefined;
  const reason = choice.hasWon ? `${choice.text} won from this screen before.` : `Trying ${choice.text}.`;
  return { action: { tool: actions.button!.name, params: { text: choice.text }, reason } };
}

export const playMenu: Skill = {
  name: 'play_menu',
  description: 'Press the buttons that won before, or else try new ones, until the menu closes.',
  schema: z.object({}),
  isAvailable: ({ button }) => button !== undefined,
  start: (context) => ({
    handlesMenus: true,
    getNext: () =>
      findMenuMove(context) ??
      (getMenu(context)
        ? { status: 'failed', reason: 'Every button is known to lead nowhere.' }
        : { status: 'done', reason: 'No menu is open.' }),
  }),
};
