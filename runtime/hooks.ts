import type { Turn } from '../agent/contract.ts';
import { getErrorMessage } from '../common/errors.ts';
import { TIMED_OUT, withTimeout } from '../common/timeout.ts';

export type HookMemory = Pick<Turn, 'agentId' | 'query'>;

export interface Hook<Episode> {
  name: string;
  /** `memory.query` calls the query tools, `write_note` included. */
  run(episode: Episode, memory: HookMemory): void | Promise<void>;
}

export interface HookFailure {
  hook: string;
  message: string;
}

/** Runs each hook in turn. One that throws or overruns does not stop the rest. */
export async function runHooks<Episode>(
  hooks: readonly Hook<Episode>[],
  episode: Episode,
  timeoutMs: number,
  memory: HookMemory,
): Promise<HookFailure[]> {
  const failures: HookFailure[] = [];
  for (const hook of hooks) {
    try {
      const result = await withTimeout(timeoutMs, hook.run(episode, memory));
      if (result === TIMED_OUT) throw new Error(`it did not finish within ${timeoutMs} ms`);
    } catch (error) {
      failures.push({ hook: hook.name, message: getErrorMessage(error) });
    }
  }
  return failures;
}
