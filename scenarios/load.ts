import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseConfig, readConfigBytes } from '../common/config-file.ts';
import { describeIssues, getErrorMessage } from '../common/errors.ts';
import { scenarioSchema, type Scenario } from './schema.ts';
import { PACKAGE_ROOT } from '../common/package-root.ts';

export const ARENA_PROJECT = join(PACKAGE_ROOT, 'godot-addon');
const BUNDLED_DIRECTORY = join(ARENA_PROJECT, 'arena', 'scenarios');

export async function listBundledScenarios(): Promise<string[]> {
  const files = (await readdir(BUNDLED_DIRECTORY)).filter((file) => file.endsWith('.json'));
  return files.map((file) => basename(file, '.json')).sort();
}

/** Takes a bundled scenario's name or a file's path. */
export async function loadScenario(nameOrPath: string): Promise<Scenario> {
  const names = await listBundledScenarios();
  const path = names.includes(nameOrPath) ? join(BUNDLED_DIRECTORY, `${nameOrPath}.json`) : nameOrPath;
  const bytes = await readConfigBytes(path).catch((cause: unknown) => {
    throw new Error(
      `Cannot read the scenario "${nameOrPath}" (${getErrorMessage(cause)}). Use a file path, or one of: ${names.join(', ')}.`,
    );
  });
  const createError = (reason: string) =>
    new Error(
      `${path} is not a valid scenario: ${reason}. \`arena scenario foraging\` prints one to start from.`,
    );
  const scenario = scenarioSchema.safeParse(parseConfig(bytes, path, createError));
  if (!scenario.success) throw createError(describeIssues(scenario.error));
  return scenario.data;
}

/** Hashes the layout, so that remembered places never carry over to a different map. */
export function getMapName(scenario: Scenario, seed: number): string {
  const { name, map, resources, stations, hazards, capture } = scenario;
  const layout = [
    [map.size, map.obstacles],
    resources.map(({ type, clusters, spread, shift }) => [type, clusters, spread, shift]),
    stations.map(({ type, count }) => [type, count]),
    hazards.map(({ type, visible, hidden, radius }) => [type, visible, hidden, radius]),
    ...(capture ? [[capture.team_size, capture.points, capture.radius]] : []),
  ];
  return `${name}-${seed}-${createHash('sha256').update(JSON.stringify(layout)).digest('hex').slice(0, 6)}`;
}
