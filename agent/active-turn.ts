// Identifies the turn that the running code belongs to, for callers that are not passed one.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Turn } from './contract.ts';

type ActiveTurn = Turn & { readonly isClosed: boolean };

let storage: AsyncLocalStorage<ActiveTurn | undefined> | undefined;

/** Off until a caller requires it, so that an agent with no model pays nothing per turn. */
export function enableTurnTracking(): void {
  storage ??= new AsyncLocalStorage();
}

export function runInTurn<Result>(turn: ActiveTurn | undefined, callback: () => Result): Result {
  return storage ? storage.run(turn, callback) : callback();
}

export function getActiveTurn(): ActiveTurn | undefined {
  return storage?.getStore();
}
