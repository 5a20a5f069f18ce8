// Shared by the tests' real services: cached installation, and serving on loopback.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { buildOnce, getCachePath } from '../../launcher/godot/cache.ts';

export const runProcess = (file, args, env = {}) =>
  promisify(execFile)(file, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 26 });

/** Returns a cache directory, which `install` populates on first use. */
export async function ensureInstalled(name, install) {
  const directory = getCachePath(`test-services/${name}`);
  await buildOnce(directory, install);
  return directory;
}

/** The environment in which `python3` finds these packages from PyPI. */
export async function installPythonPackages(name, packages) {
  const directory = await ensureInstalled(name, (stagingDirectory) =>
    runProcess('python3', ['-m', 'pip', 'install', '--quiet', '--target', stagingDirectory, ...packages]),
  );
  return { PYTHONPATH: directory };
}

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A running server that can be stopped and started again on the same port. */
export async function startService(file, args, env, isReady) {
  let child;
  const isAlive = () => child?.exitCode === null && child.signalCode === null;
  const killOnExit = () => child.kill();
  const server = {
    async start() {
      if (isAlive()) return;
      let log = '';
      child = spawn(file, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
      child.stderr.on('data', (text) => (log = (log + text).slice(-4000)));
      await once(child, 'spawn');
      process.once('exit', killOnExit);
      while (!(await isReady().catch(() => false))) {
        if (!isAlive()) throw new Error(`${file} ended before it was ready:\n${log}`);
        await sleep(100);
      }
    },
    async stop(signal = 'SIGTERM') {
      process.off('exit', killOnExit);
      if (!isAlive()) return;
      child.kill(signal);
      await once(child, 'exit');
    },
  };
  await server.start();
  return server;
}
