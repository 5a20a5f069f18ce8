// npm run -s bench -- wire-rays PLUGIN_DIRECTORY PYTHON
// The wire benchmark with 16 rays for each agent, against godot_rl_agents with its ray sensor. PLUGIN_DIRECTORY
// is a checkout of godot_rl_agents_plugin, and PYTHON has the godot-rl package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { compareWithBaseline, play, prepareScene } from './wire/harness.ts';

async function findFreePort() {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}

export default async function* (pluginDirectory, python) {
  if (!python) throw new Error('Pass PLUGIN_DIRECTORY and PYTHON; see test/bench/wire-rays.ts.');
  const project = await prepareScene(pluginDirectory);
  async function playPeer(scene, counter, measure) {
    const port = await findFreePort();
    const child = spawn(python, ['-u', join(import.meta.dirname, 'wire', 'rl_server.py'), port]);
    const lines = createInterface(child.stdout).on('line', (line) => {
      if (line.startsWith('DECISIONS ')) counter.decisions = Number(line.split(' ')[1]);
    });
    await once(lines, 'line');
    const launch = { project, engineArgs: [`--port=${port}`] };
    return play({ close: () => child.kill() }, { side: 'rl', ...scene }, measure, launch);
  }
  for (const agents of [1, 64]) yield await compareWithBaseline({ agents, rays: 16 }, playPeer);
}
