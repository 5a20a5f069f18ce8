import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { parseConfig, readConfigBytes } from '../../common/config-file.ts';
import { getErrorMessage } from '../../common/errors.ts';
import { describeNearMatches, findNearMatches } from './near-matches.ts';
import { gameConfigSchema, listFieldNames, type GameConfig } from './schema.ts';

export const GAME_CONFIG_FILE = 'arena.json';
const MAX_PROBLEMS = 10;

/** Returns `configPath`, or else the project's own arena.json if it has one. */
export function findGameConfig(projectDirectory: string, configPath?: string): string | undefined {
  const defaultPath = join(projectDirectory, GAME_CONFIG_FILE);
  return configPath ?? (existsSync(defaultPath) ? defaultPath : undefined);
}

export async function loadGameConfig(path: string): Promise<GameConfig> {
  const bytes = await readConfigBytes(path).catch((cause: unknown) => {
    throw new Error(`Cannot read the game config ${path} (${getErrorMessage(cause)}).`);
  });
  const json = parseConfig(bytes, path, (reason) => createConfigError(path, [reason]));
  const { data, error } = gameConfigSchema.safeParse(json, { reportInput: true });
  if (data) return data;
  throw createConfigError(path, error.issues.flatMap(describeIssue));
}

/** Each problem starts with its field. */
export function createConfigError(path: string, problems: readonly string[]): Error {
  const lines = problems.slice(0, MAX_PROBLEMS).map((problem) => `${path}: ${problem}`);
  return new Error(lines.join('\n'));
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  const { path } = issue;
  const field = path.join('.') || 'the top level';
  if (issue.code === 'invalid_union') {
    // The alternative that accepted the value's type has the specific problem.
    const nested = issue.errors
      .flat()
      .filter((inner) => inner.path.length > 0 || inner.code === 'unrecognized_keys');
    if (nested.length > 0)
      return nested.flatMap((inner) => describeIssue({ ...inner, path: [...path, ...inner.path] }));
  }
  if (issue.code === 'unrecognized_keys') {
    const names = listFieldNames(path);
    return issue.keys.slice(0, MAX_PROBLEMS).map((key) => {
      const suggestion =
        describeNearMatches(findNearMatches(key, names)) || ` The fields are ${names.join(', ')}.`;
      return `${[...path, key].join('.')}: there is no such field.${suggestion}`;
    });
  }
  return [
    `${field}: ${issue.code === 'invalid_type' && issue.input === undefined ? 'it is missing' : issue.message}`,
  ];
}
