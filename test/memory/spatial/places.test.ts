import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMapKnowledge, mergePlaces } from '../../../memory/spatial/places.ts';
import { SpatialQueries } from '../../../memory/spatial/queries.ts';
import { mapKnowledgeSchema } from '../../../memory/spatial/schemas.ts';
import { distance } from '../../../common/geometry.ts';
import { at, EpisodeScript, createObject } from '../../support/episodes.ts';
import { episodeSequences, QUICK } from '../../support/random-episodes.ts';

const learn = (...scripts) =>
  scripts.reduce((known, { digest }) => mergePlaces(known ?? createMapKnowledge(digest), digest), undefined);
const gems = (x, z) => [
  createObject('gem', 'resource', x - 1, z),
  createObject('gem', 'resource', x + 1, z),
  createObject('gem', 'resource', x, z + 1),
];
const visit = (episode, objects) => new EpisodeScript(episode, objects).walk(30, -30).end();
const queryDuring = (known, script) => new SpatialQueries(known, script.digest);
const listLocations = (known, script) => [...new SpatialQueries(known, script?.digest).getIndex().all];

describe('a cluster', () => {
  test('is one place across episodes, though it shifts and its names change', () => {
    const known = learn(
      visit(1, gems(30, -30)),
      visit(2, gems(31, -29)),
      visit(3, []),
      visit(4, gems(29, -31)),
    );
    expect(known.places).toMatchObject([{ type: 'gem', count: 3, episodes_seen: 3, visits: 4 }]);
    expect(distance(known.places[0].position, at(30, -30))).toBeLessThan(1);
    expect(listLocations(known)).toMatchObject([{ region: 'north-east', source: 'past' }]);
  });

  test('loses confidence when seen empty, little when unvisited, and none when picked clean', () => {
    const first = visit(1, gems(30, -30));
    const confidenceAfter = (second) => learn(first, second).places[0].confidence;
    const before = learn(first).places[0].confidence;
    const picked = new EpisodeScript(2, gems(30, -30));
    for (const gem of picked.objects) picked.take(gem);

    expect(confidenceAfter(visit(2, []))).toBeLessThan(before - 0.1);
    expect(confidenceAfter(new EpisodeScript(2).walk(-20, 20).end())).toBeLessThan(before);
    expect(confidenceAfter(new EpisodeScript(2).walk(-20, 20).end())).toBeGreaterThan(before - 0.02);
    expect(confidenceAfter(picked.walk(20, -20).walk(30, -30).end())).toBeGreaterThan(before);
  });

  test('is forgotten after being empty again and again', () => {
    const empties = [2, 3, 4, 5, 6, 7, 8, 9].map((episode) => visit(episode, []));
    expect(learn(visit(1, gems(30, -30)), ...empties).places).toEqual([]);
  });

  test('is past, then current, then gone as an episode goes on; recalling it changes nothing', () => {
    const known = learn(visit(1, gems(30, -30)));
    const untouched = structuredClone(known);
    const script = new EpisodeScript(2, gems(30, -30));
    expect(listLocations(known, script)).toMatchObject([{ source: 'past', count: 3 }]);
    script.take(script.objects[0]);
    expect(listLocations(known, script)).toMatchObject([{ source: 'current', count: 2, confidence: 1 }]);
    script.take(script.objects[0]).take(script.objects[0]);
    expect(listLocations(known, script)).toEqual([]);
    expect(known).toEqual(untouched);
  });
});

describe('a hazard', () => {
  test('that was never seen is remembered where it hurt', () => {
    const known = learn(new EpisodeScript(1).walk(9, 9).hurt(100).end('death'));
    expect(known.places).toMatchObject([{ kind: 'hazard', position: at(9, 9), damage: 100, deaths: 1 }]);
  });

  test('that is concealed counts as missing only to an agent that could see it', () => {
    const first = new EpisodeScript(1, [createObject('trap', 'hazard', 9, 0, { concealed: true })])
      .walk(9, 0)
      .hurt(10, 'trap')
      .end();
    expect(learn(first, new EpisodeScript(2).walk(5, 0).end()).places).toMatchObject([
      { visits: 1, damage: 10 },
    ]);
    expect(learn(first, new EpisodeScript(2).seeConcealed().walk(5, 0).end()).places).toMatchObject([
      { visits: 2 },
    ]);
  });

  test('that killed outlasts any amount of age', () => {
    const death = new EpisodeScript(1).walk(30, 30).hurt(100, 'trap').end('death');
    const elsewhere = Array.from({ length: 400 }, (_, index) => new EpisodeScript(index + 2).end());
    expect(learn(death, ...elsewhere).places).toMatchObject([{ type: 'trap', deaths: 1 }]);
  });
});

describe('a changed world', () => {
  const world = () => [...gems(10, -10), ...gems(20, -20), ...gems(30, -30), ...gems(-30, 30)];
  const tour = (episode) => new EpisodeScript(episode, world()).walk(30, -30).walk(-30, 30).end();

  test('is concluded when trusted places fail together, and then all ground is new again', () => {
    const known = learn(tour(1), tour(2));
    const script = new EpisodeScript(3).walk(30, -30);
    expect(queryDuring(known, script).getChangedTypes()).toEqual(new Set(['gem']));
    expect(listLocations(known, script)).toEqual([]);
    const after = mergePlaces(known, script.end().digest);
    expect(after).toMatchObject({ changed_at: 3, places: [] });
    expect(after.explored.length).toBeLessThan(known.explored.length);
  });

  test('is not concluded from chance finds that do not recur, while another place holds', () => {
    const lasting = () => [...gems(30, -30), ...gems(-30, 30)];
    const strays = [8, 15, 22].map((along) => createObject('gem', 'resource', along, -along));
    const first = new EpisodeScript(1, [...lasting(), ...strays]).walk(30, -30).walk(-30, 30).end();
    const known = learn(first, visit(2, lasting()));
    expect(known.changed_at).toBeUndefined();
    expect(known.places.find(({ position }) => position.x < 0).confidence).toBeGreaterThan(0.5);
  });

  test('is concluded from places seen only once, if none of them holds', () => {
    expect(learn(tour(1), visit(2, []))).toMatchObject({ changed_at: 2, places: [] });
  });

  test('is not concluded from one empty place', () => {
    const known = learn(tour(1), tour(2), visit(3, world().slice(3)));
    expect(known.changed_at).toBeUndefined();
    expect(known.places).toHaveLength(4);
  });
});

test('exploration heads for ground that no episode has seen', () => {
  const east = new EpisodeScript(1);
  for (const x of [5, 20, 35, 45]) east.walk(x, -45).walk(x, 45);
  const {
    targets,
    explored_now: now,
    explored_ever: ever,
  } = queryDuring(learn(east.end()), new EpisodeScript(2)).getUnexplored(3);
  expect(targets).toHaveLength(3);
  expect(targets.filter(({ position, seen_before: seen }) => position.x > 0 || seen)).toEqual([]);
  expect(now).toBeLessThan(0.05);
  expect(ever).toBeGreaterThan(0.5);
});

test('any episodes merge into places that fit the format and their own counts', async () => {
  await fc.assert(
    fc.property(episodeSequences, (scripts) => {
      const known = learn(...scripts);
      expect(mapKnowledgeSchema.parse(known)).toEqual(known);
      for (const { confidence, belief, episodes_seen: seen, visits } of known.places) {
        expect(confidence).toBeLessThanOrEqual(belief);
        expect(seen).toBeLessThanOrEqual(visits);
        expect(visits).toBeLessThanOrEqual(scripts.length);
      }
    }),
    { ...QUICK, numRuns: 200 },
  );
});

test('a place keeps the name that it had when first seen, and no other place gets it', async () => {
  await fc.assert(
    fc.property(episodeSequences, (scripts) => {
      const firstSeenByName = new Map();
      let known;
      for (const { digest } of scripts) {
        const liveNames = listLocations(known, { digest }).map(({ name }) => name);
        known = mergePlaces(known ?? createMapKnowledge(digest), digest);
        const names = known.places.map(({ name }) => name);
        expect(new Set(names).size).toBe(names.length);
        expect(names).toEqual(expect.arrayContaining(liveNames));
        for (const { name, first_seen: firstSeen } of known.places)
          expect(firstSeenByName.getOrInsert(name, firstSeen)).toBe(firstSeen);
      }
    }),
    QUICK,
  );
});
