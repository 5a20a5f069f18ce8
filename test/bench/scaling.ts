// Whether memory's cost is linear: the CPU time of an input and of ten times that input.
// npm run -s bench -- scaling [NAME...]
import { join } from 'node:path';
import { z as zod } from 'zod';
import { positionSchema, round } from '../../common/geometry.ts';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { PlanRunner } from '../../skills/plans/runner.ts';
import { at, createObject, EpisodeScript } from '../support/episodes.ts';
import { openWriter, withTempDirectory } from './memory/histories.ts';
import { getCpuTimeMs } from './timing/interleave.ts';

const TICKS_PER_DECISION = 20;
const MOVE_ACTION = {
  name: 'move_to',
  description: '',
  schema: zod.object({ target_position: positionSchema }),
};
const UNBOUNDED = { bounds: { min: at(-1e5, -1e5), max: at(1e5, 1e5) } };

/** A walk outwards on a spiral. `getObjects(position, tick)` gives what may be in view. */
function walkSpiral(episode, tickCount, getObjects, onTick = (_script, _tick) => {}) {
  const script = new EpisodeScript(episode, [], UNBOUNDED);
  return script
    .wait(tickCount, (tick) => {
      const angle = Math.sqrt(tick / 6);
      script.position = at(3 * angle * Math.cos(angle), 3 * angle * Math.sin(angle));
      script.objects = getObjects(script.position, tick);
      onTick(script, tick);
    })
    .end();
}

/** One lasting object on each point of a grid. */
function createField(type, kind, spacing) {
  const objects = new Map();
  return ({ x, z }) => {
    const point = [x, z].map((value) => Math.round(value / spacing) * spacing);
    return [objects.getOrInsertComputed(point.join(), () => createObject(type, kind, ...point))];
  };
}

const playTwice = (createEpisode) => [1, 2].map(createEpisode);
const INPUTS = {
  ticks: (size) =>
    playTwice((episode) => walkSpiral(episode, 6000 * size, createField('tree', 'obstacle', 15))),
  places: (size) =>
    playTwice((episode) => walkSpiral(episode, 6000 * size, createField('gem', 'resource', 6))),
  objects: (size) =>
    playTwice((episode) =>
      walkSpiral(episode, 2000 * size, ({ x, z }) =>
        [1, 2, 3].map((offset) => createObject('bullet', 'hazard', x + offset, z)),
      ),
    ),
  // The cost of a skill's step, among ever more resources and spawned hazards.
  routing: (size) => {
    const field = createField('gem', 'resource', 6);
    const spawnHazard = ({ x, z }, tick) =>
      tick % 10 === 0 ? [createObject('mine', 'hazard', x + 6, z + 6)] : [];
    return playTwice((episode) =>
      walkSpiral(episode, 2000 * size, (position, tick) => [
        ...field(position),
        ...spawnHazard(position, tick),
      ]),
    );
  },
  events: (size) =>
    playTwice((episode) =>
      walkSpiral(
        episode,
        2000 * size,
        () => [],
        ({ records, position }, tick) =>
          records.push({ type: 'event', event: 'chat', text: `Line ${episode}.${tick}`, position }),
      ),
    ),
  sources: (size) =>
    playTwice((episode) =>
      walkSpiral(
        episode,
        1000 * size,
        () => [],
        (script, tick) => script.reportDamage(0.001, `trap ${tick}`),
      ),
    ),
  episodes: (size) => {
    const field = createField('gem', 'resource', 6);
    return Array.from({ length: 100 * size }, (_, index) => walkSpiral(index + 1, 300, field));
  },
};

/** Folds each episode, reads the briefing and the query tools at each decision, and stores it. */
async function measureCpuMs(memoryDirectory, scripts, isRouting) {
  await using memory = await openWriter(memoryDirectory);
  const startMs = getCpuTimeMs();
  for (const { records } of scripts) {
    const digest = new EpisodeDigest(records[0]);
    const view = new AgentMemoryView(memory, { digest });
    const tools = Object.fromEntries(view.createTools().map((tool) => [tool.name, tool]));
    const skills = new PlanRunner(view, { actions: [MOVE_ACTION], queries: [] }, () => {});
    for (const record of records) {
      digest.apply(record);
      if (record.type !== 'tick' || record.tick % TICKS_PER_DECISION > 0) continue;
      if (isRouting) {
        skills.preview({ tool: 'gather', params: { type: 'gem', count: 6 } });
        continue;
      }
      view.buildBriefing();
      tools.recall_location.run({ name: 'gem', count: 20 });
      tools.query_spatial_memory.run({ position: record.position, radius: 30, count: 100 });
      tools.get_recipes.run({});
    }
    const [failure] = await memory.storeEpisode(digest);
    if (failure) throw new Error(failure.message);
  }
  return getCpuTimeMs() - startMs;
}

export default withTempDirectory(async function* (root, ...names) {
  for (const name of names.length > 0 ? names : Object.keys(INPUTS)) {
    const measure = (label, size) =>
      measureCpuMs(join(root, name, label), INPUTS[name](size), name === 'routing');
    await measure('warm-up', 1);
    const small = await measure('small', 1);
    const large = await measure('large', 10);
    yield {
      input: name,
      cpu_ms: round(small, 0),
      cpu_ms_at_10x: round(large, 0),
      ratio: round(large / small, 1),
    };
  }
});
