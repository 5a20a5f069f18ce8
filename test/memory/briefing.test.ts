import { expect, test } from 'vitest';
import { DEFAULT_CONTEXT_TOKENS } from '../../agent/context/lines.ts';
import { renderContext } from '../../agent/context/render.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { EpisodeScript, createObject } from '../support/episodes.ts';
import { openReader, storeEpisodes } from '../support/stored.ts';
import { countTokens } from '../support/tokens.ts';

test('after 500 episodes among 40 types, the briefing keeps to its budget', async () => {
  const world = Array.from({ length: 40 }, (_, index) =>
    createObject(
      `kind_${index}`,
      index % 4 ? 'resource' : 'hazard',
      (index % 8) - 4,
      Math.floor(index / 8) + 2,
    ),
  );
  const scripts = Array.from({ length: 500 }, (_, index) =>
    new EpisodeScript(index + 1, world).hurt(5, 'kind_0').end('time', index % 100),
  );
  const { memory } = await storeEpisodes(scripts);
  const stored = await openReader(memory);
  const { digest } = new EpisodeScript(501, world).walk(0, -20);
  const briefing = new AgentMemoryView(stored, { digest }).buildBriefing();
  const context = renderContext(digest.observer.observe(), { trigger: 'start', briefing });
  expect(context).toMatch(/Danger: kind_/);
  expect(countTokens(context)).toBeGreaterThan(DEFAULT_CONTEXT_TOKENS / 2);
  expect(countTokens(context)).toBeLessThanOrEqual(DEFAULT_CONTEXT_TOKENS);
});

test('the briefing names a needed place that was found empty, and the shortage that it leaves', async () => {
  const [near, far] = [20, 60].map((x) => createObject('ore', 'resource', x, 0));
  const { memory } = await storeEpisodes([new EpisodeScript(1, [near, far]).walk(60, 0).end()]);
  const stored = await openReader(memory);
  const script = new EpisodeScript(2, [far], { needs: { ore: 2 } });
  const buildText = ({ digest }) => JSON.stringify(new AgentMemoryView(stored, { digest }).buildBriefing());
  expect(buildText(script.walk(1, 0))).not.toMatch(/empty|only/);
  expect(buildText(script.walk(20, 0))).toMatch(/Found empty in this episode: ore-A\..*only 1 of 2 ore/);
});
