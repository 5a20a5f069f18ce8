import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { codec } from './fake-game.ts';

export const WELCOME = { type: 'welcome', protocol: 2, clock: null, config: {} };

/** A server that can send invalid messages. `onMessage` receives each decoded message from the game. */
export async function startFakeBridge(onMessage) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => {
    server.clients.forEach((socket) => socket.terminate());
    server.close();
  });
  server.on('connection', (socket) => {
    const send = (message) => socket.send(Buffer.isBuffer(message) ? message : codec.pack(message));
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => onMessage(codec.unpack(data), send, socket));
  });
  await once(server, 'listening');
  return { url: `ws://127.0.0.1:${server.address().port}` };
}
