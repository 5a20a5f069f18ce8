import { getErrorMessage } from '../common/errors.ts';
import { warn } from './terminal.ts';

let lastMessage: string | undefined;

function reportUncaughtError(error: unknown): void {
  const text = (error instanceof Error && error.stack) || getErrorMessage(error);
  // Deduplicated, because a failing interval timer repeats its error.
  if (text !== lastMessage) warn(`uncaught error; the run continues. ${text}`);
  lastMessage = text;
}

/** An unhandled rejection or a timer exception in an agent must not terminate a long run. */
export function installUncaughtErrorHandlers(): void {
  if (process.listeners('uncaughtException').includes(reportUncaughtError)) return;
  // Otherwise, logging to a closed stderr would raise another uncaught error.
  process.stderr.on('error', () => {});
  process.on('uncaughtException', reportUncaughtError).on('unhandledRejection', reportUncaughtError);
}
