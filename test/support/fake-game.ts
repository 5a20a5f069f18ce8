// Written from docs/protocol.md and not from the bridge's code, so that it checks both.
import { once } from 'node:events';
import { Packr } from 'msgpackr';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { waitUntil } from './arena.ts';

export const codec = new Packr({ useRecords: false, int64AsType: 'number', variableMapSize: true });
export const TRIGGER = { none: 0, interval: 1, sighting: 2, completion: 3, event: 4, start: 5 };
export const STATUS = { done: 0, failed: 1, cancelled: 2 };
export const WAIT = { name: 'wait', description: 'Wait a tick.', params: [] };

export const toBytes = (numbers) => Buffer.from(Float64Array.from(numbers).buffer);
export const toNumbers = (bytes) => [...new Float64Array(Uint8Array.from(bytes).buffer)];

/** One agent's part of a tick. A completion is [call, status, duration]. */
export function encodeRow({
  slot = 0,
  tick = 0,
  at = [0, 0, 0],
  health = 100,
  view = 10,
  score = 0,
  trigger = TRIGGER.none,
  visible,
  completions = [],
} = {}) {
  const vitals = [-1, health, view, score];
  const sight = visible ? [-2, visible.length, ...visible] : [];
  const completionValues = completions.flatMap((completion) => [-3, ...completion]);
  return [...vitals, ...sight, ...completionValues, slot, tick, ...at, trigger];
}

/**
 * A protocol client that sends exactly what the test specifies, including messages that the addon never
 * would.
 */
export async function connectFakeGame(url) {
  const socket = new WebSocket(url);
  onTestFinished(() => socket.terminate());
  const inbox = [];
  socket.on('message', (data) => inbox.push(codec.unpack(data)));
  const closed = new Promise((resolve) => {
    socket.on('close', (code, reason) => resolve({ code, reason: String(reason) }));
  });
  await once(socket, 'open');
  let serial = 0;
  const send = (message) => socket.send(codec.pack(message));
  const takeMessage = (matches) =>
    waitUntil(() => {
      const index = inbox.findIndex(matches);
      expect(index, 'the bridge has not sent it').not.toBe(-1);
      return inbox.splice(index, 1)[0];
    });
  const game = {
    socket,
    inbox,
    closed,
    send,
    hello: (fields = {}) => send({ type: 'hello', protocol: 1, game: 'Fake', display: false, ...fields }),
    join: (agentId = 'ann', { slot = 0, actions = [WAIT] } = {}) =>
      send({ type: 'join', slot, agent_id: agentId, actions }),
    start: ({ slot = 0, ...info } = {}) =>
      send({
        type: 'start',
        slot,
        serial: ++serial,
        info: { scenario: 'fake', map: 'flat', goal: 'Play.', ...info },
      }),
    tick: (fields = {}, { moved = [], notes = [] } = {}) =>
      send([toBytes(encodeRow(fields)), toBytes(moved), notes]),
    end: (fields = {}) => send({ type: 'end', slot: 0, cause: 'time', score: 0, detail: '', ...fields }),
    /** Hello, join and start. */
    begin(agentId = 'ann') {
      game.hello();
      game.join(agentId);
      game.start();
    },
    /** The next message of that type. */
    next: (type) => takeMessage((message) => message.type === type),
    /** The first reply in the next packed message. */
    async reply() {
      const [bytes, values] = await takeMessage(Array.isArray);
      const [slot, serial, call, action, ...numbers] = toNumbers(bytes);
      return { slot, serial, call, action, numbers, values };
    },
  };
  return game;
}
