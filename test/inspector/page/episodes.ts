// The episodes of the prepared memory, by agent.
import { at, EpisodeScript, createObject } from '../../support/episodes.ts';

export const MARKUP = '<img src=x onerror=alert(1)>';
const SCRIPT_LINK = 'javascript:alert(1)';

/** Note 1 is revised in episode 3, and note 3 is of another scenario. */
export const SCOUT_NOTES = [
  { id: 1, text: 'Go east.', author: 'agent', episode: 1, scenario: 'mine' },
  { id: 2, text: MARKUP, author: 'person', episode: 2 },
  { id: 3, text: 'Go west.', author: 'agent', episode: 2, scenario: 'other' },
  { id: 1, text: 'The east is empty.', author: 'reflection', episode: 3, scenario: 'mine' },
];

/** Dies in lava, then wins, then finds the gold gone. */
export function buildScoutEpisodes() {
  const world = () => [
    createObject('gold', 'resource', 20, 0),
    createObject('lava', 'hazard', 0, 20),
    createObject(MARKUP, 'station', 5, 5),
  ];
  const [first, second] = [world(), world()];
  const scripts = [
    new EpisodeScript(1, first).walk(15, 0).walk(0, 20).hurt(100, 'lava').end('death', 10),
    new EpisodeScript(2, second, { goal: MARKUP })
      .take(second[0])
      .fail('dig', {}, 'too hard')
      .end('objective', 90),
    new EpisodeScript(3, world().slice(1)).walk(20, 0).end('time', 40),
  ];
  const [walk, collect] = scripts[1].records.filter(({ type }) => type === 'decision');
  Object.assign(walk, {
    context: `Goal:\n  ${MARKUP}`,
    tokens: { input: 1200, output: 34 },
    latency_ms: 1500,
    trace: 'https://traces.example/1',
    drew_on: [1],
    mistakes: ['There is no tool "fly".', MARKUP],
  });
  Object.assign(collect, { fallback: 'the model wrote prose', trace: SCRIPT_LINK });
  collect.action.reason = MARKUP;
  return scripts;
}

/** Plays two scenarios, and the first on a second map. Each decision costs tokens. */
function buildForagerEpisodes() {
  const episodes = [
    ['foraging', 'meadow', 60],
    ['foraging', 'meadow', 95],
    ['crafting_chain', 'quarry', 5],
    ['crafting_chain', 'quarry', 8],
    ['foraging', 'marsh', 10],
    ['foraging', 'marsh', 30],
  ];
  return episodes.map(([scenario, map, score], index) => {
    const hazard = createObject(scenario === 'foraging' ? 'fire' : 'acid', 'hazard', 3, 0);
    const script = new EpisodeScript(index + 1, [hazard], { game: 'Arena', scenario, map });
    script.walk(3, 0).hurt(10, hazard.type).end('time', score);
    const decision = script.records.find(({ type }) => type === 'decision');
    Object.assign(decision, { tokens: { input: 1000 * (index + 1), output: 50 }, model_calls: 2 });
    return script;
  });
}

/** Teammates have the same score in every episode. */
function buildTeamEpisodes() {
  const start = { game: 'Arena', scenario: 'team_capture', map: 'field' };
  return [80, 100].map((score, index) =>
    new EpisodeScript(index + 1, [], start).walk(1, 0).end('objective', score),
  );
}

/** Another game, which has the same scenario and map names as the forager's. */
function buildStargazerEpisodes() {
  const start = { game: 'Stargazer', scenario: 'foraging', map: 'meadow' };
  return [new EpisodeScript(1, [], start).walk(1, 0).end('objective', 5000)];
}

const addGameEvent = (script, text) =>
  script.records.push({ type: 'event', event: 'news', text, position: script.position });

/** As in the bundled arena: one tick has the damage, the move to the start and the restored health. */
function knockOut(script) {
  script.wait(1, () => {
    script.reportDamage(script.health, 'pit');
    Object.assign(script, { health: 100, position: at(0, 0) });
  });
  addGameEvent(script, 'Knocked out by pit.');
}

/** Episode 1 walks an L, is knocked out twice and has 57 events. Episode 2 has 1,000 events. */
function buildRedEpisodes() {
  const start = { game: 'Arena', scenario: 'team_capture', map: 'hill' };
  const first = new EpisodeScript(1, [], start).walk(40, 0).hurt(50, 'fire').walk(40, 40);
  knockOut(first);
  knockOut(first.walk(-10, 0));
  const second = new EpisodeScript(2, [], start).walk(1, 0);
  for (const [script, count] of [
    [first, 50],
    [second, 1000],
  ])
    for (let index = 1; index <= count; index++) addGameEvent(script.wait(1), `Message ${index}.`);
  return [first.end(), second.end()];
}

/** A side view with a patrolling slime, a bat that approaches and a gem out of reach. */
function buildJumperEpisodes() {
  const objects = [
    createObject('gem', 'resource', 0, -8),
    createObject('coin', 'resource', -5, 0),
    createObject('slime', 'hazard', 3, 0, { name: 'slime' }),
    createObject('bat', 'hazard', -7, -6, { name: 'bat' }),
  ];
  const start = {
    game: 'Platformer',
    perspective: 'side_view',
    bounds: { min: at(-20, -10), max: at(40, 4) },
  };
  const script = new EpisodeScript(1, objects, start);
  script.wait(80, (index) => {
    script.moveObject('slime', at(3 + Math.abs((index % 20) - 10) / 2, 0));
    script.moveObject('bat', at(-7 + index * 0.07, -6 + index * 0.06));
  });
  return [script.fail('collect', { target_name: objects[0].name }, 'too high').end()];
}

/** Walks east on the ground floor, climbs, and walks back west above it. Each floor has a key. */
function buildClimberEpisodes() {
  const keys = [0, 6].map((y) => createObject('key', 'resource', 0, 0, { position: { x: 5, y, z: 3 } }));
  const script = new EpisodeScript(1, keys, { game: 'Tower', bounds: undefined }).walk(10, 0);
  script.wait(24, (index) => (script.position = { x: 10, y: index / 4, z: 0 }));
  script.wait(120, (index) => (script.position = { x: 10 - index / 4, y: 6, z: 0 }));
  return [script.end()];
}

/** A game of menus: a plan stops after its first step, and is continued. */
function buildClerkEpisodes() {
  const script = new EpisodeScript(1, [], { game: 'Shop', bounds: undefined });
  const steps = ['Open', 'Buy', 'Sell'].map((button) => ({ tool: 'press', params: { button } }));
  const plan = { tool: 'plan', params: { steps }, reason: 'Trading.' };
  const runSkill = (action, gameSteps, state) => {
    const { tick } = script;
    script.records.push({
      type: 'decision',
      tick,
      trigger: 'event',
      call: 100 + tick,
      action,
      is_skill: true,
      queries: [],
      latency_ms: 1,
    });
    for (const { tool, params } of gameSteps) {
      const index = script.records.length;
      script.act(tool, params, () => script.wait(5), { data: {} });
      const { call, tick: stepTick, action: stepAction } = script.records[index];
      script.records[index] = { type: 'step', tick: stepTick, call, action: stepAction };
      const fields = { screen: params.button, prices: { grain: 4 } };
      script.records.push({ type: 'state', max_health: 0, sees_concealed: false, inventory: {}, fields });
    }
    script.records.push({ type: 'plan', ...state, action: plan, duration: script.tick });
  };
  runSkill(plan, steps.slice(0, 1), {
    status: 'stopped',
    reason: 'A customer came.',
    remaining: steps.slice(1),
  });
  runSkill({ tool: 'continue', params: {}, reason: 'Going on.' }, steps.slice(1), {
    status: 'done',
    reason: 'Sold.',
    remaining: [],
  });
  return [script.end()];
}

export function buildEpisodesByAgent() {
  return {
    clerk: buildClerkEpisodes(),
    climber: buildClimberEpisodes(),
    jumper: buildJumperEpisodes(),
    red_1: buildRedEpisodes(),
    blue_1: buildTeamEpisodes(),
    blue_2: buildTeamEpisodes(),
    forager: buildForagerEpisodes(),
    scout: buildScoutEpisodes(),
    stargazer: buildStargazerEpisodes(),
  };
}
