import { listBundledScenarios, loadScenario } from '../scenarios/load.ts';
import { print, printJson } from './terminal.ts';

export async function scenarioCommand(nameOrPath: string | undefined): Promise<void> {
  if (nameOrPath !== undefined) return printJson(await loadScenario(nameOrPath), 2);
  for (const name of await listBundledScenarios())
    print(`${name}  ${(await loadScenario(name)).description}`);
}
