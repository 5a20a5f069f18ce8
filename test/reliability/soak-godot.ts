import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { launchGodot } from '../../launcher/godot/launch.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { prepareProject } from '../../launcher/godot/project.ts';
import { ARENA_PROJECT } from '../../scenarios/load.ts';
import { codec } from '../support/fake-game.ts';

/**
 * Makes the bundled arena ready to play in Godot, at the pace of the wall clock. It plays through a relay,
 * which keeps the account of its episodes and now and then cuts the connection just after a reply. Like
 * `playSoakGame`, it ends with a whole episode and stays connected.
 */
export async function prepareSoakGodot(agentId) {
  const godot = await ensureGodot();
  const project = await prepareProject(godot, ARENA_PROJECT);

  return async (url, { random, isTimeUp }) => {
    const ledger = [];
    const relay = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(relay, 'listening');
    let isOver = false;
    relay.on('connection', (game) => {
      // Godot connects again when the bridge has stopped.
      if (isOver) return game.terminate();
      const bridge = new WebSocket(url).on('error', (error) => relay.emit('error', error));
      let drops = false;
      game.pause();
      bridge.on('open', () => game.resume());
      game.on('close', () => bridge.close()).on('error', () => {});
      bridge.on('close', () => game.terminate());
      game.on('message', (data) => {
        if (bridge.readyState !== WebSocket.OPEN) return;
        const { type, cause } = codec.unpack(data);
        if (type === 'start') {
          ledger.push({ agentId, cause: 'interrupted' });
          drops = random() < 0.3;
        } else if (type === 'end') ledger.at(-1).cause = cause;
        bridge.send(data);
      });
      bridge.on('message', (data) => {
        const message = codec.unpack(data);
        const isLast = isTimeUp() && ledger.length > 0 && ledger.at(-1).cause !== 'interrupted';
        isOver ||= message.type === 'next_episode' && isLast;
        if (isOver && message.type === 'next_episode') return relay.emit('over');
        game.send(data);
        if (Array.isArray(message) && drops && random() < 0.3) bridge.close();
      });
    });

    const gameArgs = [`--arena-url=ws://127.0.0.1:${relay.address().port}`];
    const game = launchGodot({ godot, project, headless: true, engineArgs: ['--max-fps', '10'], gameArgs });
    onTestFinished(async () => {
      await game.stop();
      relay.close();
    });
    await Promise.race([
      once(relay, 'over'),
      game.exited.then(() => Promise.reject(new Error('Godot quit.'))),
    ]);
    return ledger;
  };
}
