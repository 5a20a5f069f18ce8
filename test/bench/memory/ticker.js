// Another game, in a thread of its own: it sends a tick a millisecond after each reply.
import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';

const { url, agentId } = workerData;
const headers = { 'content-type': 'application/json' };

for (let tick = 1; ; tick++) {
  const body = JSON.stringify({ agent_id: agentId, tick, position: [0, 0, 0] });
  const [response] = await once(request(url, { method: 'POST', headers }).end(body), 'response');
  await response.toArray();
  await sleep(1);
}
