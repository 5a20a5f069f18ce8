import { createHash } from 'node:crypto';

/** A name that is safe in any path or filter. JSON keeps apart texts that are not valid Unicode. */
export function shortHash(text: string): string {
  return createHash('sha256').update(JSON.stringify(text)).digest('hex').slice(0, 24);
}
