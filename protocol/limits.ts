// What one bridge takes on. docs/reliability.md lists every limit.
import { CloseCode, ProtocolError } from './messages.ts';

export const MAX_NESTING = 64;
export const MAX_GAMES = 256;
/** Games, HTTP clients and the inspector's pages together. */
export const MAX_SOCKETS = 1024;
export const MAX_AGENTS = 1024;
/** What one agent may play ahead while an earlier episode of its own is being stored. */
export const MAX_WAITING_EPISODES = 1000;
export const MAX_WAITING_RECORDS = 250_000;
/** Sent to a game that has stopped reading. */
export const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** More was asked of the bridge than it takes on. */
export class LimitExceededError extends ProtocolError {
  constructor(message: string) {
    super(message, CloseCode.refused);
  }
}

/** Checked before any schema, since validating and storing both recurse. */
export function assertNestingDepth(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  if (depth > MAX_NESTING) {
    throw new ProtocolError(`A value is nested over ${MAX_NESTING} deep. Send flatter data.`);
  }
  for (const item of Array.isArray(value) ? value : Object.values(value)) assertNestingDepth(item, depth + 1);
}
