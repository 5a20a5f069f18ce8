import { stripControlCodes } from '../common/plain-text.ts';
import { redactSecrets } from '../common/secrets.ts';

let isStatusShown = false;

function clearStatus(): void {
  if (isStatusShown) process.stderr.write('\r\x1b[2K');
  isStatusShown = false;
}

/** Logs and progress go to stderr. */
export function logInfo(text: string): void {
  clearStatus();
  process.stderr.write(`${stripControlCodes(redactSecrets(text))}\n`);
}

export function warn(text: string): void {
  logInfo(`Warning: ${text}`);
}

/** Results go to stdout. */
export function print(text: string): void {
  clearStatus();
  process.stdout.write(`${stripControlCodes(text)}\n`);
}

export function printJson(value: unknown, indent?: number): void {
  // JSON.stringify leaves DEL and the C1 controls as they are.
  const escape = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escape));
}

/** A line that the next one overwrites. Shown on a terminal only. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY) return;
  clearStatus();
  const line = stripControlCodes(text)
    .replace(/\s/g, ' ')
    .slice(0, (process.stderr.columns || 80) - 1);
  // Disables line wrapping, because wide characters take two columns and only one row is cleared.
  process.stderr.write(`\x1b[?7l${line}\x1b[?7h`);
  isStatusShown = true;
}

export function formatProgressBar(fraction: number, width = 25): string {
  const filled = Math.round(Math.min(Math.max(fraction, 0), 1) * width);
  return '█'.repeat(filled) + '░'.repeat(width - filled);
}
