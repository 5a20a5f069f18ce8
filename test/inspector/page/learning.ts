import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareVariants } from '../../../evaluation/comparisons.ts';
import { computeCurves } from '../../../evaluation/curves.ts';
import { formatReport } from '../../../evaluation/report.ts';
import { createTempDir } from '../../support/temp.ts';
import { expectText, findPixels, openPage, openPrepared, pollValue, startInspector } from './browser.ts';

const readLegendColour = (page, label) =>
  page.locator('figcaption > span', { hasText: label }).first().locator('path').getAttribute('stroke');

test('Learning charts each game, scenario and map apart, and names it', async () => {
  const page = await openPrepared('learning?agent=forager');
  await expectText(page).toMatch(/^forager in foragingArena, map marshScore, latest30\+20 since episode\s5/);
  await page.getByRole('button', { name: /^Show more/ }).click();
  const readCharts = () =>
    page
      .locator('figure')
      .evaluateAll((figures) =>
        figures.map((figure) => [
          figure.firstChild.ariaLabel.replace('Score by episode in ', ''),
          ...Array.from(figure.querySelectorAll('.line-sample'), (sample) => sample.parentNode.textContent),
        ]),
      );
  await pollValue(readCharts).toEqual(
    expect.arrayContaining([
      ['foraging, Arena, map marsh', 'forager'],
      ['foraging, Arena, map meadow', 'forager'],
      ['crafting_chain, Arena, map quarry', 'forager'],
      ['team_capture, Arena, map field', 'blue_1', 'blue_2'],
      ['foraging, Stargazer, map meadow', 'stargazer'],
    ]),
  );
  await expectText(page, 'Episodes').toMatch(/foraging, map marsh6.*crafting_chain, map quarry4.*meadow2/);

  const colour = await readLegendColour(page, 'blue_2');
  await page.getByRole('region', { name: 'crafting_chain' }).getByText('Details').click();
  await expectText(page).toMatch(/^forager in crafting_chain/);
  await page.getByLabel('Agent').selectOption('blue_2');
  await expectText(page).toMatch(/^blue_2 in team_capture/);
  expect(await readLegendColour(page, 'blue_2')).toBe(colour);
});

test("teammates with equal scores are both visible, and a point leads to its own agent's episode", async () => {
  const page = await openPrepared('learning?agent=blue_1');
  await expectText(page, 'Score by episode').toContain('blue_1blue_2');
  const canvas = page.getByRole('region', { name: 'Score by episode' }).locator('canvas');
  for (const colour of ['series-0', 'series-1'])
    await pollValue(async () => (await findPixels(canvas, colour)).length).toBeGreaterThan(200);
  const [position] = await findPixels(canvas, 'series-1');
  await canvas.hover({ position, force: true });
  expect(await page.getByRole('tooltip').textContent()).toBe('blue_2, episode 2score 100; success');
  await canvas.click({ position, force: true });
  await expectText(page, 'Replay').toContain('Episode 2');
  expect(page.url()).toContain('#/episode?agent=blue_2&episode=2');
});

test('Learning shows tokens by episode', async () => {
  const page = await openPrepared('learning?agent=forager');
  await expectText(page).toMatch(/Tokens, latest6,050\+1,000/);
  await expectText(page, 'Episodes').toMatch(/Tokens.*6,050.*1,050/);
  await page.getByRole('button', { name: 'Tokens' }).click();
  await page.getByRole('img', { name: /^Tokens by episode.*marsh/ }).hover({ position: { x: 100, y: 50 } });
  expect(await page.getByRole('tooltip').textContent()).toContain('5,000 tokens in, 50 out, 2 model calls');
  await expectText(page).toContain('No tokens were reported');
});

test('an evaluation has the same tables as its command, and one of version 0.1.0 still opens', async () => {
  const buildRuns = (model, setting, scoresBySeed) =>
    scoresBySeed.map((scores, seed) => ({
      agent: 'langgraph',
      model,
      setting,
      world: 'stable',
      seed,
      usage: { model_calls: 40, input_tokens: 52_000, output_tokens: 900 },
      episodes: scores.map((score) => ({ score, lost_decisions: 0, fallbacks: 0 })),
    }));
  const runs = [
    ...buildRuns('ollama:small', 'none', [
      [10, 10],
      [12, 12],
    ]),
    ...buildRuns('ollama:small', 'full', [
      [24.1, 90],
      [18, 100],
    ]),
    ...buildRuns('ollama:large', 'full', [
      [30, 70],
      [50, 100],
    ]),
  ];
  const results = { scenario: 'mine', curves: computeCurves(runs), comparisons: compareVariants(runs) };
  const {
    model_calls: _calls,
    input_tokens: _input,
    output_tokens: _output,
    ...oldCurve
  } = results.curves[0];
  const cwd = createTempDir();
  for (const [name, content] of Object.entries({
    trial: results,
    old: { scenario: 'mine', curves: [oldCurve] },
  })) {
    mkdirSync(join(cwd, name));
    writeFileSync(join(cwd, name, 'results.json'), JSON.stringify(content));
  }
  const { address } = await startInspector(['inspect', '--port', 0, '--eval', 'trial', 'old'], { cwd });
  const page = await openPage(address);
  await page.getByText('Figures').first().click();
  await expectText(page, 'trial: mine, stable world').toMatch(
    /2 seeds.*Agent: langgraph.*95.0 \(31 to 100\)/,
  );
  await expectText(page, 'old: mine, stable world').toContain('2 seeds');

  const readRows = (name) =>
    page
      .getByRole('table', { name })
      .locator('tr')
      .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent)));
  const printedRows = formatReport(results)
    .split('\n')
    .filter((line) => /^\| [^-]/.test(line))
    .map((line) =>
      line
        .slice(1, -1)
        .split('|')
        .map((cell) => cell.trim()),
    );
  expect(printedRows).toHaveLength(7);
  expect([...(await readRows('Scores')), ...(await readRows('Paired differences'))]).toEqual(printedRows);
});
