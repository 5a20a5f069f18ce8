import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { loadScenario } from '../../scenarios/load.ts';
import { createTempDir } from './temp.ts';

/** Points every provider at a scripted model in this process until the test ends. */
export async function startMockModel(script) {
  const model = await scriptedModel(script);
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await model.close();
  });
  return model;
}

/** The path of a foraging scenario that ends early. */
export async function writeShortScenario(maxTicks = 60) {
  const path = join(createTempDir(), 'short.json');
  writeFileSync(path, JSON.stringify({ ...(await loadScenario('foraging')), max_ticks: maxTicks }));
  return path;
}
