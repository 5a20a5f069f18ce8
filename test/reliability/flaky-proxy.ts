import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** How long each state lasts, from least to most, in beats. */
const CALM = [10, 50];
const FAULTS = { drop: [0, 0], stall: [2, 40], refuse: [2, 10], outage: [15, 60] };

/**
 * A TCP proxy before a service on loopback. It goes through its faults at seeded moments: `drop` cuts
 * the open connections, `stall` holds back every byte, `refuse` resets new connections, and `outage`
 * both drops and refuses.
 */
export async function startFlakyProxy(port, { random, beatMs }) {
  const clients = new Set();
  const faults = { drop: 0, stall: 0, refuse: 0, outage: 0 };
  let state = 'calm';
  let stalled;

  async function* relay(chunks) {
    for await (const chunk of chunks) {
      await stalled;
      yield chunk;
    }
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'refuse' || state === 'outage') return client.resetAndDestroy();
    const service = connect({ port, host: '127.0.0.1', noDelay: true });
    clients.add(client);
    const hangUp = () => {
      clients.delete(client);
      client.destroy();
      service.destroy();
    };
    pipeline(client, relay, service, hangUp);
    pipeline(service, relay, client, hangUp);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function enter(next) {
    state = next;
    if (next === 'drop' || next === 'outage') for (const client of clients) client.destroy();
  }

  const over = new AbortController();
  const pass = ([least, most]) =>
    sleep((least + random() * (most - least)) * beatMs, undefined, { signal: over.signal }).catch(() => {});
  async function misbehave() {
    for (;;) {
      for (const [fault, length] of Object.entries(FAULTS)) {
        await pass(CALM);
        if (over.signal.aborted) return;
        enter(fault);
        faults[fault]++;
        const lasting = pass(length);
        if (fault === 'stall') stalled = lasting;
        await lasting;
        if (!over.signal.aborted) enter('calm');
      }
    }
  }
  void misbehave();

  /** Ends the seeded faults, and stays in this state. */
  function hold(next) {
    over.abort();
    enter(next);
  }
  onTestFinished(() => {
    hold('outage');
    server.close();
  });
  return { address: `127.0.0.1:${server.address().port}`, faults, hold };
}
