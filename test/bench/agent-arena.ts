// The Agent Arena routes of `arena serve`, called as the game calls them: a new connection each time.
import { once } from 'node:events';
import { request } from 'node:http';
import { round } from '../../common/geometry.ts';
import { withTempDirectory } from './memory/histories.ts';
import { startServer } from './timing/command.ts';
import { timeInterleaved } from './timing/interleave.ts';

const TICKS = 500;

async function post(url, body) {
  const headers = { 'content-type': 'application/json' };
  const [response] = await once(
    request(url, { method: 'POST', headers, agent: false }).end(body),
    'response',
  );
  const reply = (await response.toArray()).join('');
  if (response.statusCode !== 200) throw new Error(reply);
}

/** Each route's body at a tick. They are written beforehand, since that is the game's time. */
function createBodyBuilders(objects) {
  const createObjects = (type, count, z) =>
    Array.from({ length: count }, (_, n) => ({
      name: `${type}${n}`,
      type,
      position: [500 + (n % 30), 0, z + Math.floor(n / 30)],
      distance: 500,
    }));
  const view = {
    perception_radius: 600,
    nearby_resources: createObjects('gem', objects * 0.8, 0),
    nearby_hazards: createObjects('pit', objects * 0.2, 60),
  };
  const buildObservation = (tick) => ({ ...view, position: [tick / 5, 0, 0] });
  const agent_id = `single${objects}`;
  return {
    '/observe': (tick) => ({ agent_id, tick, ...buildObservation(tick) }),
    '/tick': (tick) => ({
      tick,
      agents: [{ agent_id: `batched${objects}`, observations: buildObservation(tick) }],
    }),
    '/experience': (tick) => ({ agent_id, tick, event_type: 'collision', object_name: 'Tree1' }),
    '/tools/execute': () => ({ agent_id, tool: 'move_to' }),
  };
}

export default withTempDirectory(async function* (root) {
  const { address, stop } = await startServer('serve', root);
  const sizes = [createBodyBuilders(10), createBodyBuilders(1000)];
  try {
    for (const route of Object.keys(sizes[0])) {
      const tasks = sizes.map((builders) => {
        const texts = Array.from({ length: TICKS }, (_, tick) => JSON.stringify(builders[route](tick + 1)));
        return (tick) => post(new URL(route, address), texts[tick]);
      });
      const [small, large] = await timeInterleaved(tasks, TICKS);
      yield { route, ms_with_10_objects: round(small), ms_with_1000: round(large) };
    }
  } finally {
    await stop();
  }
});
