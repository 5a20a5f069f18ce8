import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** CHROMIUM_PATH, or else `chromium` on the PATH. */
export const CHROMIUM =
  process.env.CHROMIUM_PATH ??
  process.env.PATH?.split(delimiter)
    .map((directory) => join(directory, 'chromium'))
    .find((path) => existsSync(path));

export function launchChromium() {
  if (!CHROMIUM) throw new Error('This needs Chromium. Install it, or set CHROMIUM_PATH.');
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu'] });
}
