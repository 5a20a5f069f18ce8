import { setTimeout as sleep } from 'node:timers/promises';
import {
  codec,
  connectFakeGame,
  encodeRow,
  STATUS,
  toBytes,
  toNumbers,
  TRIGGER,
} from '../support/fake-game.ts';

const REPLY_NUMBERS = 4;
const THINGS = Array.from({ length: 6 }, (_, handle) => ({
  type: 'object',
  handle,
  object: {
    name: `thing_${handle}`,
    type: handle % 2 ? 'ore' : 'lava',
    kind: handle % 2 ? 'resource' : 'hazard',
    position: { x: handle * 5, y: 0, z: 3 },
    radius: 1,
    concealed: false,
  },
}));

/** The text of an event that only the episode with this goal has. In letters, since figures are not embedded. */
export const createUniqueEventText = (goal) =>
  `A stranger handed over the amulet of ${goal.replace(/\D/g, '').replace(/\d/g, (digit) => 'abdegiklor'[digit])}.`;

/**
 * A real-time game for several agents, which now and then drops its connection in mid-action. It ends with
 * the first whole episode once `isTimeUp()`, and stays connected. Returns its own account of each episode,
 * which it names in the goal, and adds each wait between episodes to `waitsMs`.
 */
export async function playSoakGame(url, agentIds, { random, isTimeUp, tickMs, ticks, waitsMs }) {
  const ledger = [];
  for (;;) {
    const game = await connectFakeGame(url);
    const hangUps = [];
    void game.closed.then(({ reason }) => hangUps.push(reason));
    let agents = [];
    let serial = 0;
    let goAhead;
    game.socket.on('message', (data) => {
      const message = codec.unpack(data);
      if (message.type === 'next_episode') goAhead();
      const numbers = Array.isArray(message) ? toNumbers(message[0]) : [];
      for (let at = 0; at < numbers.length; at += REPLY_NUMBERS) {
        const [slot, ofSerial, call, action] = numbers.slice(at);
        if (ofSerial === agents[slot].serial)
          Object.assign(agents[slot], { asking: false, call: action < 0 ? undefined : call });
      }
    });
    game.hello();
    agentIds.forEach((id, slot) => game.join(id, { slot }));

    for (let dropped = false; !dropped;) {
      const askedAt = Date.now();
      game.send({ type: 'ready' });
      await Promise.race([new Promise((resolve) => (goAhead = resolve)), game.closed]);
      if (hangUps.length > 0) throw new Error(`The bridge hung up: ${hangUps[0]}`);
      waitsMs.push(Date.now() - askedAt);
      if (isTimeUp() && agents.length > 0) return ledger;
      agents = agentIds.map((agentId, slot) => {
        const entry = { agentId, goal: `Play ${ledger.length}.`, cause: 'interrupted' };
        ledger.push(entry);
        game.start({ slot, goal: entry.goal });
        return { slot, entry, serial: ++serial, asking: false, call: undefined };
      });
      const dropAt = random() < 0.3 && !isTimeUp() ? random() * ticks : Infinity;
      for (let tick = 0; tick < ticks && !dropped; tick++) {
        const rows = agents.flatMap((agent) => step(agent, tick, random));
        game.send([toBytes(rows), toBytes([]), tick === 0 ? [...THINGS, ...agents.map(gift)] : []]);
        await sleep(tickMs);
        if (hangUps.length > 0) throw new Error(`The bridge hung up: ${hangUps[0]}`);
        dropped = tick >= dropAt && agents.some(({ call }) => call !== undefined);
      }
      if (dropped) break;
      for (const { slot, entry } of agents) {
        Object.assign(entry, { cause: random() < 0.5 ? 'time' : 'death', score: Math.floor(random() * 100) });
        game.end({ slot, cause: entry.cause, score: entry.score });
      }
    }
    game.socket.terminate();
    await sleep(tickMs);
  }
}

const gift = ({ slot, entry }) => ({
  type: 'event',
  slot,
  event: { event: 'gift', position: { x: 0, y: 0, z: 0 }, text: createUniqueEventText(entry.goal) },
});

function step(agent, tick, random) {
  const finishes = agent.call !== undefined && random() < 0.1;
  const completions = finishes ? [[agent.call, STATUS.done, 1]] : [];
  if (finishes) agent.call = undefined;
  const asks = !agent.asking && agent.call === undefined;
  if (asks) agent.asking = true;
  return encodeRow({
    slot: agent.slot,
    tick,
    at: [tick / 2, 0, 0],
    trigger: asks ? (tick === 0 ? TRIGGER.start : TRIGGER.completion) : TRIGGER.none,
    visible: tick % 10 === 0 ? [Math.floor(random() * THINGS.length)] : undefined,
    completions,
  });
}
