// What memory concludes in games that are not flat, still or tidy.
import { describe, expect, test } from 'vitest';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { describeLesson } from '../../memory/episodic/reflection.ts';
import { summarize } from '../../memory/episodic/summary.ts';
import { getHabits } from '../../memory/strategy/habits.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { at, createObject, EpisodeScript } from '../support/episodes.ts';
import { storeEpisodes } from '../support/stored.ts';

async function learn(...scripts) {
  const stored = await openMemory(await storeEpisodes(scripts));
  return {
    query: stored.query,
    recall: (name) => stored.query('recall_location', { name }),
    ask: (question) => stored.query('ask_experience', { question }),
  };
}

const createKey = (y) => createObject('key', 'resource', 1, 0, { position: { x: 1, y, z: 0 } });

describe('height', () => {
  test.each([3, 8])('keys %i m apart in height are two places, in every episode', async (height) => {
    const { recall, query, ask } = await learn(
      ...[1, 2].map((episode) => new EpisodeScript(episode, [createKey(0), createKey(height)]).end()),
    );
    expect((await recall('key')).locations).toMatchObject(
      [0, height].map((y) => ({ position: { y }, episodes_seen: 2 })),
    );
    const countNear = async (position) =>
      (await query('query_spatial_memory', { position, radius: 2 })).locations.length;
    expect([await countNear({ x: 1, y: height, z: 0 }), await countNear({ x: 1, z: 0 })]).toEqual([1, 2]);
    expect((await ask('Where is the key?')).answer).toContain(`y=${height}`);
  });

  test('counts in the distance of what is in view', () => {
    expect(new EpisodeScript(1, [createKey(3)]).digest.observer.observe().visible[0].distance).toBeCloseTo(
      Math.sqrt(10),
    );
  });

  test('a side view has platforms, and no compass', async () => {
    const coins = [-30, -32].map((z) => createObject('coin', 'resource', -30, z));
    const { recall, query } = await learn(
      new EpisodeScript(1, coins, { perspective: 'side_view' }).walk(-30, -30).end(),
    );
    expect((await recall('coin')).locations).toMatchObject([
      { region: 'upper left' },
      { region: 'upper left' },
    ]);
    expect((await query('get_unexplored')).targets[0].direction).toMatch(/^(above|below|left|right)/);
  });
});

describe('what moves', () => {
  const watch = (episode, object, getPosition, tickCount = 120) =>
    new EpisodeScript(episode, [object]).wait(tickCount, (tick, script) =>
      script.moveObject(object.name, getPosition(tick)),
    );

  test('has a velocity in view', () => {
    const { digest } = watch(1, createObject('bat', 'hazard', 0, 5), (tick) => at(tick / 4, 5), 8);
    expect(digest.observer.observe().visible[0].velocity).toEqual({ x: 0.25, y: 0, z: 0 });
  });

  test('is remembered by its behaviour, and its victim is not told to avoid a spot', async () => {
    const script = watch(1, createObject('slime', 'hazard', 8, 0), (tick) => at(8 - tick / 15, 0))
      .hurt(100, 'slime')
      .end('death');
    const { recall } = await learn(script);
    expect(await recall('slime')).toMatchObject({
      locations: [],
      movers: [{ behaviour: 'approaches', deaths: 1, speed: 0.067 }],
    });
    expect(describeLesson(script.digest, 'failure')).toBe(
      'Keep away from every slime: it moves, and it killed me.',
    );
  });

  test('has its patrol route remembered until it stands still', async () => {
    const patrol = watch(1, createObject('guard', 'hazard', 0, 4), (tick) =>
      at(3 - Math.abs(((tick + 15) % 60) / 5 - 6), 4),
    ).end();
    const [{ behaviour, routes }] = (await (await learn(patrol)).recall('guard')).movers;
    expect([
      behaviour,
      routes.map(({ waypoints }) => waypoints.map(({ x }) => Math.round(x)).sort((a, b) => a - b)),
    ]).toEqual(['patrols', [[-3, 3]]]);
    const standing = new EpisodeScript(2, [createObject('guard', 'hazard', 0, 4)]).wait(60).end();
    expect(await (await learn(patrol, standing)).recall('guard')).toEqual({
      locations: [expect.objectContaining({ position: at(0, 4) })],
    });
  });

  test.each([
    ['bobs', (tick) => ({ x: 6, y: Math.sin(tick / 5) / 3, z: 0 })],
    ['flies to the agent', (tick) => at(Math.min(6, 12 - tick / 10), 0)],
    ['falls and settles', (tick) => ({ x: 6, y: Math.max(-tick / 4, -3), z: 0 })],
  ])('a coin that %s is a place', async (_, getPosition) => {
    const { recall } = await learn(watch(1, createObject('coin', 'resource', 6, 0), getPosition).end());
    expect(await recall('coin')).toMatchObject({ locations: [{ position: { x: 6 } }] });
  });

  test('objects of one type that vanish erase no other type', async () => {
    const play = (episode, hasRocks, x) => {
      const rocks = hasRocks ? [-6, 0, 6].map((rockX) => createObject('rock', 'resource', rockX, 4)) : [];
      return new EpisodeScript(episode, [...rocks, createObject('gold', 'resource', 40, 0)]).walk(x, 0).end();
    };
    const { recall } = await learn(play(1, true, 40), play(2, true, 40), play(3, false, 1));
    expect((await recall('rock')).locations).toEqual([]);
    expect((await recall('gold')).locations[0].confidence).toBeGreaterThan(0.85);
  });

  test('a new layout puts an unvisited place in doubt, until it is seen again', async () => {
    const play = (episode, z, x) => {
      const scenery = ['rock', 'log', 'reed'].flatMap((type, row) =>
        [-5, 0, 5].map((objectX) => createObject(type, 'obstacle', objectX, z * (row + 2))),
      );
      return new EpisodeScript(episode, [...scenery, createObject('gold', 'resource', 40, 0)])
        .walk(x, 0)
        .end();
    };
    const getGoldConfidence = async (...scripts) =>
      (await (await learn(...scripts)).recall('gold')).locations[0].confidence;
    const scripts = [play(1, 1, 40), play(2, 1, 40), play(3, -1, 1)];
    expect(await getGoldConfidence(...scripts)).toBeCloseTo(0.13, 1);
    expect(await getGoldConfidence(...scripts, play(4, -1, 40))).toBeGreaterThan(0.85);
  });
});

describe('a coincidence', () => {
  const getRecipes = async (...scripts) => (await (await learn(...scripts)).query('get_recipes')).recipes;
  const trade = (script) =>
    script.act('interact', {}, () => script.wait(1).changeInventory({ ammo: -1, coin: 1 }));
  const createArmed = (episode) => new EpisodeScript(episode).changeInventory({ ammo: 9 });

  test('is a recipe only if it keeps happening and nothing contradicts it', async () => {
    const trades = [1, 2, 3].map((episode) => trade(createArmed(episode)).end());
    expect(await getRecipes(trades[0])).toEqual([]);
    expect(await getRecipes(...trades)).toMatchObject([{ item: 'coin', inputs: { ammo: 1 } }]);
    expect(await getRecipes(...trades, createArmed(4).changeInventory({ coin: 1 }).end())).toEqual([]);
  });

  test.each([1, 40])('hunger that strikes every %i ticks on a walk is at no place', async (interval) => {
    const script = new EpisodeScript(1).wait(200, (tick, it) => {
      it.position = at(tick / 10, 0);
      if (tick % interval === 0) it.reportDamage(0.5, 'hunger');
    });
    const { recall, query } = await learn(
      script.end('death'),
      new EpisodeScript(2).walk(5, 5).hurt(1, 'hunger').end(),
    );
    expect(await recall('hunger')).toMatchObject({ locations: [], movers: [{ behaviour: 'ambient' }] });
    expect((await query('get_strategy_notes')).strategies[0].source).toBe('hunger');
  });

  test('a respawn is neither a walk nor a healing', () => {
    const gem = createObject('gem', 'resource', 1, 0);
    const script = new EpisodeScript(1, [gem]).walk(30, 0).hurt(100, 'pit');
    Object.assign(script, { position: at(0, 0), health: 100 });
    const { digest } = script.wait(1).take(gem).end();
    expect(getHabits(digest).map(({ kind }) => kind)).not.toContain('explored_first');
    expect(summarize(digest).tags).not.toContain('healed:health');
  });
});

describe('contrary evidence', () => {
  const craftRing = (episode, input) =>
    new EpisodeScript(episode)
      .changeInventory({ [input]: 2 })
      .craft('ring', { [input]: 2 })
      .end('objective');

  test('flags a recipe whose input is not found, and a hint replaces it and its procedure', async () => {
    const search = new EpisodeScript(2).walk(9, 9).end();
    expect((await (await learn(craftRing(1, 'coal'), search)).query('get_recipes')).recipes).toMatchObject([
      { not_found: ['coal'] },
    ]);
    const attempt = new EpisodeScript(3)
      .fail('craft_item', { recipe: 'ring' }, 'No.', { inputs: { peat: 1 } })
      .end();
    const { query } = await learn(craftRing(1, 'coal'), search, attempt);
    const [{ inputs, complete, not_found: notFound }] = (await query('get_recipes')).recipes;
    expect([inputs, complete, notFound]).toEqual([{ peat: 1 }, false, undefined]);
    expect((await query('get_strategy_notes')).procedures).toEqual([]);
  });

  test('withdraws a warning about a hazard that has become harmless', async () => {
    const cross = (episode) =>
      new EpisodeScript(episode, [createObject('fire', 'hazard', 5, 0, { radius: 2 })]).walk(5, 0);
    const { query, recall } = await learn(
      cross(1).hurt(100, 'fire').end('death'),
      cross(2).end(),
      cross(3).end(),
    );
    expect((await query('get_strategy_notes')).strategies.filter(({ source }) => source)).toEqual([]);
    expect((await recall('fire')).locations).toMatchObject([{ damage: 0, deaths: 0 }]);
  });

  test('clears the mark of a place that could not be reached', async () => {
    const play = (episode) => new EpisodeScript(episode, [createObject('gem', 'resource', 5, 0)]);
    const failures = [1, 2].map((episode) =>
      play(episode)
        .fail('move_to', { target_position: at(5, 0) }, 'Blocked.')
        .end(),
    );
    expect((await (await learn(...failures)).recall('gem')).locations).toMatchObject([
      { failed_attempts: 2 },
    ]);
    const success = play(3);
    const { recall } = await learn(...failures, success.take(success.objects[0]).end());
    expect((await recall('gem')).locations[0]).not.toHaveProperty('failed_attempts');
  });
});

describe('ask_experience and recall_location', () => {
  test('agree on how likely a place is, until both drop it', async () => {
    const scripts = [new EpisodeScript(1, [createObject('gem', 'resource', 3, 0)]).end()];
    for (let confidence = 1; confidence > 0; scripts.push(new EpisodeScript(scripts.length + 1).end())) {
      const { recall, ask } = await learn(...scripts);
      confidence = (await recall('gem')).locations[0]?.confidence ?? 0;
      expect((await ask('Where is a gem?')).answer).toContain(
        confidence ? `${Math.round(confidence * 100)}% likely` : 'no longer there',
      );
    }
    expect(scripts.length).toBeGreaterThan(3);
  });

  test('give where an item lay, not where the agent stood', async () => {
    const script = new EpisodeScript(1, [createObject('bush', 'resource', 12, 0)]).walk(10, 0);
    script.objects = [];
    const { ask } = await learn(script.wait(1).changeInventory({ berry: 1 }).end());
    expect((await ask('Where did I collect berries?')).evidence).toMatchObject([{ position: at(12, 0) }]);
  });
});

test('nothing is dropped from the middle of a long episode', async () => {
  const script = new EpisodeScript(1).wait(1200, (tick, it) => {
    it.position = at(tick === 400 ? 45 : (tick % 2) * 20, 0);
    it.reportDamage(0.05, tick === 400 ? 'lava' : 'thorn');
    it.records.push({
      type: 'event',
      event: 'chat',
      text: tick === 400 ? 'The vault code is 4711.' : `Hello ${tick}.`,
      position: it.position,
    });
  });
  const { recall, ask } = await learn(script.end());
  expect((await recall('lava')).locations).toHaveLength(1);
  expect((await recall('thorn')).locations.reduce((total, { damage }) => total + damage, 0)).toBeCloseTo(
    59.95,
  );
  expect((await ask('What is the vault code?')).answer).toContain('4711');
});

test('an episode with 130,000 objects is learned', async () => {
  const script = new EpisodeScript(1).wait(1300, (tick, it) => {
    it.objects = Array.from({ length: 100 }, () => createObject('bullet', 'hazard', tick % 4, 1));
  });
  expect((await (await learn(script.end())).recall('bullet')).locations).toHaveLength(4);
});

test('a critique counts points as a gain, in a game with no inventory', () => {
  const { records } = new EpisodeScript(1).wait(90).end();
  const getCritique = (scoringTick) => {
    const scored = records.map((record) => (record.tick >= scoringTick ? { ...record, score: 1 } : record));
    return summarize(EpisodeDigest.fromRecords(scored)).reflection.critique;
  };
  expect(getCritique(10)).toContain('Gained nothing in the last 80 ticks');
  expect(getCritique(80)).not.toContain('Gained nothing');
});
