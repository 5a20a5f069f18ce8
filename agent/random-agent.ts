import { hash } from 'node:crypto';
import { findActionByRole } from '../protocol/inputs.ts';
import type { ActionChoice, Turn } from './contract.ts';

const HOLD_SECONDS = { min: 0.1, max: 0.5 };
const DEFAULT_TICKS_PER_SECOND = 60;
/** While both are possible. A menu usually blocks the inputs. */
const BUTTON_PROBABILITY = 0.5;

/**
 * Holds random inputs or presses a random button. The choice depends only on `seed` and the tick, so a run
 * repeats. Returns undefined in a game that has no ready-made action.
 */
export function chooseRandomAction(
  { actionTools, observation }: Turn,
  seed: string,
): ActionChoice | undefined {
  const bytes = hash('sha256', `${seed} ${observation.tick}`, 'buffer');
  let offset = 0;
  const getRandom = () => bytes[offset++]! / 256;
  const pickItem = <T>(items: readonly T[]) => items[Math.floor(getRandom() * items.length)]!;
  const inputAction = findActionByRole(actionTools, 'press_inputs');
  const buttonAction = findActionByRole(actionTools, 'press_button');
  const buttons = observation.screen?.buttons.filter(({ enabled }) => enabled) ?? [];
  if (buttonAction && buttons.length > 0 && (!inputAction || getRandom() < BUTTON_PROBABILITY))
    return { tool: buttonAction.name, params: { text: pickItem(buttons).text }, reason: 'Trying a button.' };
  if (!inputAction?.inputs) {
    const waitAction = findActionByRole(actionTools, 'wait');
    return waitAction && { tool: waitAction.name, reason: 'There is nothing to press.' };
  }
  const seconds = HOLD_SECONDS.min + getRandom() * (HOLD_SECONDS.max - HOLD_SECONDS.min);
  const ticks = Math.ceil(seconds * (observation.ticks_per_second ?? DEFAULT_TICKS_PER_SECOND));
  const hold = [...new Set([pickItem(inputAction.inputs), pickItem(inputAction.inputs)])];
  return { tool: inputAction.name, params: { hold, ticks }, reason: 'Trying random inputs.' };
}
