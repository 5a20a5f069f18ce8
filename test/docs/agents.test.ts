// Follows the pages on agents in a new project: saves each file that they show, and runs each `npx` line.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { decide } from '../../testing/index.ts';
import { startMockModel } from '../support/model.ts';
import { createLinkedProject } from '../support/project.ts';

const readDocPage = (page) => readFileSync(join(PACKAGE_ROOT, 'docs', page), 'utf8');

async function runDocPage(page) {
  const { cwd, npx } = await createLinkedProject('langgraph');
  const outputs = [];
  async function runLine(line) {
    const words = [...line.matchAll(/'(.*?)'|"(.*?)"|(\S+)/g)].map(
      (match) => match[1] ?? match[2] ?? match[3],
    );
    const { code, stdout, stderr } = await npx(...words.slice(1));
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
    expect(stderr, line).not.toMatch(/decision lost|fallback|failed after/);
    outputs.push(stdout);
  }
  for (const [, language, code] of readDocPage(page).matchAll(/^```(ts|sh)\n([^]*?)^```/gm)) {
    if (language === 'ts') writeFileSync(join(cwd, /^\/\/ (\S+)/.exec(code)[1]), code);
    else for (const line of code.match(/^npx .*/gm) ?? []) await runLine(line);
  }
  await runLine('npx tsc');
  return { cwd, npx, output: outputs.join('\n') };
}

test('the tutorial runs as written', async () => {
  const { requests } = await startMockModel(({ replies }) =>
    replies === 0 ? { tool: 'best_place', params: { resource: 'berry' } } : { tool: 'explore' },
  );
  const { cwd, npx, output } = await runDocPage('tutorial.md');
  expect(output).toContain('Score by episode');
  expect(readFileSync(join(cwd, 'scores.csv'), 'utf8')).toMatch(/^7,[\d.]+\n8,[\d.]+\n$/);
  expect(requests[1].text).toMatch(/\{"x":[^\n]*\}$|Explore\."$/);

  const checkpointed = readFileSync(join(cwd, 'learner.ts'), 'utf8')
    .replace('.compile()', '.compile({ checkpointer: new MemorySaver() })')
    .replace('graphConfig(turn)', "{ ...graphConfig(turn), configurable: { thread_id: 'one' } }");
  writeFileSync(
    join(cwd, 'checkpointed.ts'),
    `import { MemorySaver } from '@langchain/langgraph';\n${checkpointed}`,
  );
  const playEpisode = async (file) =>
    JSON.parse((await npx('arena', 'run', '--agent', file, '--headless', '--no-memory', '--json')).stdout);
  expect(await playEpisode('checkpointed.ts')).toEqual(await playEpisode('learner.ts'));
}, 600_000);

test('the reference runs as written, and lists every query tool', async () => {
  await startMockModel([{ tool: 'explore' }]);
  await runDocPage('agents.md');
  let names;
  await decide((turn) => void (names = turn.queryTools.map(({ name }) => name)), { actions: [] });
  expect(names.filter((name) => !readDocPage('agents.md').includes(`| \`${name}\``))).toEqual([]);
}, 600_000);
