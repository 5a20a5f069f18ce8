import { once } from 'node:events';
import type { SessionHost } from '../bridge/session/contracts.ts';
import { listen } from '../bridge/server.ts';
import { Inspector, getInspectorUrl } from '../inspector/inspector.ts';
import { readEvaluation } from '../evaluation/stored-results.ts';
import { createStopSignal } from './session.ts';
import { print, logInfo } from './terminal.ts';

const READ_ONLY_HOST: SessionHost = {
  clock: undefined,
  config: {},
  join: () => Promise.reject(new Error('This is `arena inspect`, which only reads. Use `arena serve`.')),
  onGameWarning() {},
  onGameFault: logInfo,
};

export async function inspectCommand(flags: {
  memory: string;
  eval?: string[];
  port: number;
}): Promise<void> {
  const { memory, eval: evaluations = [], port } = flags;
  for (const directory of evaluations) await readEvaluation(directory);
  const inspector = new Inspector({ memory, evaluations });
  inspector.warmUp();
  const stopped = once(createStopSignal(), 'abort');
  const server = await listen(READ_ONLY_HOST, { port }, inspector.routes);
  logInfo(`Reading ${memory}. Open this address in a browser; Ctrl-C stops.`);
  print(getInspectorUrl(server));
  await stopped;
  await server.close();
}
