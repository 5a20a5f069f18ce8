import { expect, test } from 'vitest';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { recallHints } from '../../starters/planner/hints.ts';
import { decide } from '../../testing/index.ts';
import { at } from '../support/episodes.ts';

const createEvidence = (subject, fields, x) => ({ kind: 'found', subject, ...fields, position: at(x, 0) });
const evidence = [
  createEvidence('gem', { count: 3 }, 20),
  createEvidence('ore', { count: 2 }, 40),
  createEvidence('forge', {}, 60),
  createEvidence('lava', { is_hazard: true }, 10),
  createEvidence('moss', { count: 5 }, 100),
];
const turnOptions = {
  actions: ['move_to'],
  observation: { needs: { gem: 3 }, recipes: [{ item: 'pick', inputs: { ore: 1 }, station: 'forge' }] },
  answers: { ask_experience: { evidence } },
};

test('text memory gives hints of resources, inputs, stations and hazards', async () => {
  let hints;
  await decide(async (turn) => void (hints = await recallHints(turn, 10)), turnOptions);
  expect(
    hints.slice(0, 5).map(({ type, kind, count, confidence }) => [type, kind, count, confidence > 0]),
  ).toEqual([
    ['gem', 'resource', 3, true],
    ['ore', 'resource', 2, true],
    ['forge', 'station', 1, true],
    ['lava', 'hazard', 1, true],
    ['moss', 'other', 5, false],
  ]);
});

test('skills go to a hinted resource, round a hinted hazard', async () => {
  let preview;
  await decide(
    async (turn) => void (preview = turn.previewAction(await createPlannerAgent()(turn))),
    turnOptions,
  );
  expect(preview.reason).toMatch(/^I remember gem.*, round the remembered lava\.$/);
});
