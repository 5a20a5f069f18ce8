import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The directory that holds package.json, whether this runs from the source or from dist. */
export const PACKAGE_ROOT = dirname(
  createRequire(import.meta.url).resolve('agent-arena-bridge/package.json'),
);
