import { once } from 'node:events';
import { Inspector, getInspectorUrl } from '../inspector/inspector.ts';
import { nameSchema } from '../protocol/world.ts';
import { createArena } from '../runtime/arena.ts';
import { buildArenaConfig } from '../runtime/play-scenario.ts';
import { buildArenaOptions, logArenaEvents, createStopSignal, type SessionFlags } from './session.ts';
import { logInfo } from './terminal.ts';

export async function serveCommand(
  flags: SessionFlags & { host: string; port: number; map?: string },
): Promise<void> {
  const { host, port, map } = flags;
  if (!nameSchema.optional().safeParse(map).success) throw new Error('--map must have 1 to 200 characters.');
  const config = await buildArenaConfig(flags);
  const options = await buildArenaOptions(flags);
  const stopped = once(createStopSignal(), 'abort');
  const inspector = new Inspector({ memory: flags.memory });
  const token = process.env.ARENA_TOKEN?.trim() || undefined;
  const beforeClose = () => inspector.announceEnd({ isComplete: false, message: 'The bridge was stopped.' });
  const arena = await createArena({
    ...options,
    routes: inspector.routes,
    beforeClose,
    config,
    host,
    port,
    map,
    token,
  });
  logArenaEvents(arena, flags);
  arena.on('fault', (message) => logInfo(`Error: ${message}`));
  inspector.watch(arena);
  logInfo(`Inspector: ${getInspectorUrl(arena)}${token ? '?token=YOUR_ARENA_TOKEN' : ''}`);
  const otherAddresses = ['0.0.0.0', '::'].includes(host) ? " and at this machine's other addresses" : '';
  logInfo(`Waiting for games at ${arena.url}${otherAddresses}. Ctrl-C stores the open episodes and stops.`);
  await stopped;
  // A fault from here on means that an open episode could not be stored.
  arena.on('fault', () => (process.exitCode = 1));
  await arena.close();
}
