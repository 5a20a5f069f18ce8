import * as fc from 'fast-check';
import { EpisodeScript, createObject } from './episodes.ts';

const coordinate = fc.integer({ min: -20, max: 20 });
const type = fc.constantFrom('gem', 'ore', 'constructor', '宝石');
const object = fc.record({
  type,
  kind: fc.constantFrom('resource', 'hazard', 'station', 'obstacle', 'other'),
  x: coordinate,
  z: coordinate,
  concealed: fc.boolean(),
});
const move = fc.oneof(
  fc.tuple(coordinate, coordinate).map(
    ([x, z]) =>
      (script) =>
        script.walk(x, z),
  ),
  fc
    .nat()
    .map(
      (index) => (script) =>
        script.objects.length > 0 && script.take(script.objects[index % script.objects.length]),
    ),
  fc.option(type, { nil: undefined }).map((source) => (script) => script.hurt(7, source)),
  fc.constant((script) => script.changeInventory({ gem: 2 }).craft('ring', { gem: 2 })),
  fc.constant((script) => script.seeConcealed()),
);
const episode = fc.record({
  moves: fc.array(move, { maxLength: 6 }),
  cause: fc.constantFrom('objective', 'death', 'time', 'interrupted'),
  score: fc.integer({ min: 0, max: 100 }),
  missing: fc.nat(3),
});

/** A few episodes on one map, whose objects come and go. */
export const episodeSequences = fc
  .tuple(fc.array(object, { maxLength: 10 }), fc.array(episode, { minLength: 1, maxLength: 5 }))
  .map(([world, episodes]) =>
    episodes.map(({ moves, cause, score, missing }, index) => {
      const objects = world
        .slice(missing)
        .map((it) => createObject(it.type, it.kind, it.x, it.z, { concealed: it.concealed }));
      const script = new EpisodeScript(index + 1, objects);
      for (const make of moves) make(script);
      return script.end(cause, score);
    }),
  );

export const QUICK = { seed: 20270102, numRuns: 40 };
