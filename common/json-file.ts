import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { describeIssues, getErrorMessage, ignoreMissing } from './errors.ts';
import { replaceFile } from './replace-file.ts';

/** Returns undefined if the file is missing, or is invalid and `onInvalid` does not throw. */
export async function readJson<T>(
  path: string,
  schema: z.ZodType<T>,
  onInvalid: (path: string, problem: string) => void | Promise<void>,
): Promise<T | undefined> {
  const bytes = await readFile(path).catch(ignoreMissing);
  if (!bytes) return undefined;
  let problem: string;
  try {
    const parsed = schema.safeParse(JSON.parse(new TextDecoder().decode(bytes)));
    if (parsed.success) return parsed.data;
    problem = describeIssues(parsed.error);
  } catch (error) {
    problem = getErrorMessage(error);
  }
  await onInvalid(path, problem);
  return undefined;
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}
