// The files of a new project, other than the starter itself.

export const GITIGNORE = 'node_modules/\npersistent_memory/\neval_results/\n.env\n';

export const TSCONFIG = {
  compilerOptions: {
    target: 'es2025',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
  },
  exclude: ['node_modules', 'vendor'],
};

const MODEL_TEST = `
test('does what the model says', async () => {
  // A mock model: it needs no key, and follows this script.
  const model = await scriptedModel([
    { tool: 'get_strategy_notes' },
    { tool: 'explore', params: { reason: 'Nothing is in view.' } },
  ]);
  onTestFinished(model.close);
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);

  const agent = await player.createAgent({ model: { provider: 'ollama', name: 'scripted' } });
  const decision = await decide(agent, { actions: ['move_to', 'collect', 'explore'] });

  expect(decision.action).toMatchObject({ tool: 'explore', reason: 'Nothing is in view.' });
  expect(decision.fallback).toBeUndefined();
}, 60_000);
`;

const RULE_TEST = `
test('collects what it needs', async () => {
  const decision = await decide(player.default, {
    actions: ['move_to', 'collect', 'explore'],
    observation: { needs: { berry: 1 }, visible: [buildObject({ type: 'berry' })] },
  });
  expect(decision.action).toMatchObject({ tool: 'collect', params: { target_name: 'berry_1' } });
});
`;

export function renderAgentTest(takesModel: boolean): string {
  return `import { ${takesModel ? 'decide, playEpisodes, scriptedModel' : 'buildObject, decide, playEpisodes'} } from 'agent-arena-bridge/testing';
import { ${takesModel ? 'expect, onTestFinished, test, vi' : 'expect, test'} } from 'vitest';
import * as player from './agent.ts';
${takesModel ? MODEL_TEST : RULE_TEST}
// This plays the real game, with no window. The first run may have to download Godot.
test('plays two episodes without losing a decision', async () => {
  const episodes = await playEpisodes(player, { episodes: 2, maxTicks: 300 });
  expect(episodes.map((episode) => episode.lost_decisions)).toEqual([0, 0]);
}, 600_000);
`;
}

export function renderReadme(starter: string, takesModel: boolean, vendor: string): string {
  const withModel = 'npm start -- --model ollama:qwen2.5  # let a model decide, in place of the planner\n';
  return `# My agent

An agent that plays a Godot game and learns from each episode, made from the \`${starter}\` starter. Edit \`agent.ts\`; there is no build step.

\`\`\`sh
npm install
npm start                            # play five episodes in a window
npm start -- --headless              # with no window, at full speed
${takesModel ? withModel : ''}npx arena ask "What hurt me?"        # ask its memory
npm test
\`\`\`

| Path | Holds |
|---|---|
| \`agent.ts\`, \`agent.test.ts\` | Your agent and its tests |
| \`planner/\`, \`planner-agent.ts\` | A rule-based player, for when there is no model |
| \`persistent_memory/\` | What the agent has learned. Delete it to start again |
| \`${vendor}/\` | The bridge. Read its [tutorial](${vendor}/docs/tutorial.md) and [reference](${vendor}/docs/agents.md) |
`;
}
