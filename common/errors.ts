import { inspect } from 'node:util';
import type { core, ZodError } from 'zod';
import { redactSecrets } from './secrets.ts';

/** Servers and libraries quote keys in their errors, and these texts are logged and shown. */
export function getErrorMessage(error: unknown): string {
  return redactSecrets(getRawMessage(error));
}

function getRawMessage(error: unknown): string {
  if (!(error instanceof Error)) {
    return typeof error === 'string' ? error : inspect(error, { depth: 1, breakLength: Infinity });
  }
  // Node tries each address of a name such as localhost, and gathers the failures under no message.
  if (error instanceof AggregateError && !error.message) return error.errors.map(getRawMessage).join('; ');
  if (error.message === 'fetch failed' && error.cause) return `fetch failed: ${getRawMessage(error.cause)}`;
  return error.message || error.name;
}

/** For `.catch`: a file or directory that is not there reads as undefined. */
export function ignoreMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT')) return undefined;
  throw error;
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}

/** For parsing a game's message: the issues of a million bad items would fill the heap. */
export const ABORT_EARLY: core.ParseContextInternal<core.$ZodIssue> = { abortEarly: true };

/** One line that names each bad field, for people and for models. */
export function describeIssues(error: ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
