import { expect, test } from 'vitest';
import { expectText, openPrepared, openView, pollValue } from './browser.ts';
import { MARKUP } from './episodes.ts';

test('Memory shows what an episode changed, and Ask leads to the tick', async () => {
  const page = await openPrepared('memory?agent=scout&episode=1');
  await expectText(page, 'What episode 1 changed').toMatch(/discovered.*gold.*newAvoid lava/);
  await expectText(page, 'Procedures').toContain('None yet');
  await page.getByRole('slider', { name: 'Episode' }).press('End');
  await expectText(page, 'What episode 3 changed').toMatch(/doubtedgold \d+% → \d+%/);
  await expectText(page, 'Procedures').toContain('collect 1 gold');
  await expectText(page, 'Lessons').toContain('lava');
  await page.getByRole('listitem').filter({ hasText: 'Avoid lava: it cost' }).getByRole('link').click();
  await expectText(page, 'Replay').toContain('Episode 1');

  await openView(page, 'Ask');
  await page.getByLabel('Question').fill('What killed me?');
  await page.keyboard.press('Enter');
  const evidence = page.getByRole('link', { name: /Killed by lava/ }).first();
  const [, tick] = /episode 1, tick (\d+)/.exec(await evidence.textContent());
  await evidence.click();
  await expectText(page, 'Replay').toContain(`Tick ${tick} of`);
  await page.goBack();
  await expectText(page, 'Answer').toContain('lava');
  expect(await page.getByLabel('Question').inputValue()).toBe('What killed me?');
});

test('Memory shows the notes as they stood after an episode, with their results', async () => {
  const page = await openPrepared('memory?agent=scout&episode=2');
  const readNotes = () => page.locator('.note-text').allTextContents();
  await pollValue(readNotes).toEqual([MARKUP, 'Go east.']);
  await expectText(page, 'Notes').toMatch(
    /by a person.*by the agent.*Since: mean score 90, 1 won of 1 episodeBefore: mean score 10, 0 won/,
  );
  await page.getByRole('slider', { name: 'Episode' }).press('End');
  await pollValue(readNotes).toEqual(['The east is empty.', MARKUP]);
  expect(await page.locator('main img').count()).toBe(0);
});

test('Ask covers every scenario or the chosen one, and says how it read the question', async () => {
  const page = await openPrepared('ask?agent=forager&q=What hurt me?');
  await expectText(page, 'Answer').toMatch(/direct answer.*Read as \S+/);
  await expectText(page, 'Answer').toMatch(/In foraging and crafting_chain: (?=.*fire)(?=.*acid)/);
  await page.getByLabel('Scenario').selectOption('crafting_chain');
  await expectText(page, 'Answer').not.toContain('fire');
  await expectText(page, 'Answer').toContain('acid');

  await page.getByLabel('Question').fill('Who composed the anthem?');
  await page.keyboard.press('Enter');
  await expectText(page, 'Answer').toContain('no match');
  expect(page.url()).toContain('scenario=crafting_chain');
});
