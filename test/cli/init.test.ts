import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STARTER_NAMES } from '../../cli/agents.ts';
import { runCli } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { createLinkedProject } from '../support/project.ts';
import { createTempDir } from '../support/temp.ts';

test.each(['claude', 'openai-agents', 'vercel', 'mcp'])(
  'a new %s project has all that it imports',
  async (starter) => {
    const { npx } = await createLinkedProject(starter);
    const { code, stderr } = await npx(
      'arena',
      'run',
      '--agent',
      'agent.ts',
      '--headless',
      '--scenario',
      await writeShortScenario(10),
    );
    expect(code, stderr).toBe(0);
    expect(stderr).toContain('Agent: agent.ts, with no model: a rule-based planner decides.');
  },
);

test.each(['simple', 'langgraph'])(
  'a new %s project type-checks and passes its own tests',
  async (starter) => {
    const { npx } = await createLinkedProject(starter);
    for (const { code, stdout, stderr } of [await npx('tsc'), await npx('vitest', 'run')]) {
      expect(code, stdout + stderr).toBe(0);
    }
  },
);

test('a missing framework gives its install command', async () => {
  const { npx } = await createLinkedProject('langgraph');
  for (const [command, expectedPackage] of [
    ['run --agent vercel', 'ai'],
    ['run --agent claude', '@anthropic-ai/claude-agent-sdk'],
    ['run --agent openai-agents', '@openai/agents'],
    ['mcp', '@modelcontextprotocol/server'],
  ]) {
    const { code, stderr } = await npx('arena', ...command.split(' '));
    expect(stderr).toContain(`is not installed. Run: npm install "${expectedPackage}@^`);
    expect(code).toBe(1);
  }
});

test('it overwrites nothing, and names the starters', async () => {
  const directory = createTempDir();
  writeFileSync(join(directory, 'agent.ts'), 'mine');
  expect((await runCli(['init', directory])).stderr).toContain('already has agent.ts');
  expect((await runCli(['init', directory, '--starter', 'other'])).stderr).toContain(
    STARTER_NAMES.join(', '),
  );
  expect([readdirSync(directory), readFileSync(join(directory, 'agent.ts'), 'utf8')]).toEqual([
    ['agent.ts'],
    'mine',
  ]);
});
