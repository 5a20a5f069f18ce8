import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAgent } from '../../cli/agents.ts';
import { playProject } from '../../runtime/play-project.ts';
import { runCli, parseJsonLines } from '../support/cli.ts';
import { createProject, buildScene, PROJECT_SETTINGS, readDirectoryTree } from '../support/godot-project.ts';
import { startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const guide = readFileSync(new URL('../../docs/your-game.md', import.meta.url), 'utf8');
const getCodeBlock = (language) =>
  guide.split(`\`\`\`${language}\n`)[1].split('```')[0].replace(/^ {3}/gm, '');

/** The nodes in the guide's drawing of its scene. */
function parseGuideNodes() {
  let parent;
  return Array.from(
    getCodeBlock('text').matchAll(/^(.*)─ (\w+) +(\w+) *(.*)$/gm),
    ([, indent, name, ...rest]) => {
      if (indent.length === 1) parent = name;
      return [indent.length === 1 ? name : `${parent}/${name}`, ...rest];
    },
  );
}

test("the guide's game improves as it says, and its directory is not touched", async () => {
  const project = createProject({
    'main.tscn': buildScene(...parseGuideNodes()),
    'main.gd': getCodeBlock('gdscript'),
  });
  await runCli(['addon', 'install', project]);
  const before = readDirectoryTree(project);
  const options = ['--episodes', 3, '--headless', '--json', '--memory', createTempDir()];
  const { stdout, stderr } = await runCli(['run', '--project', project, ...options]);
  expect(stderr).not.toMatch(/ERROR|WARNING|decision lost/);
  const [first, ...later] = parseJsonLines(stdout);
  expect(readDirectoryTree(project)).toEqual(before);
  expect(first).toMatchObject({ agent_id: 'Player', episode: 1, outcome: 'success' });
  // The exit is 997 px away, and the player walks 5 px a tick.
  expect(first.ticks).toBeGreaterThan(400);
  expect(later.map(({ ticks }) => ticks < 200)).toEqual([true, true]);
});

/** One project for many cases, since each is imported once. The root's script picks one by the scene's name. */
const SCRIPT = `extends Node2D
func _ready():
	var case = scene_file_path.get_file().get_basename()
	if case == "menu" or case == "idle":
		if case == "idle":
			$Player/Agent.add_action("wait", "", [], func(action): action.done())
		return
	var agent = $Player/Agent
	var number = randi()
	var spell = ArenaParam.text("spell", "Which spell to cast.", ["frost", "gust"])
	agent.add_action("cast", "Cast a spell.", [spell, ArenaParam.integer("power", "").between(1, 9)], cast)
	agent.fields = {"mana": 37}
	$Bridge.episode_requested.connect(func(_episode):
		$Bridge.start_episode("duel", "hall", "Win.")
		if case == "main":
			FileAccess.open("user://save", FileAccess.WRITE).store_string("by an agent")
			print("saved in ", OS.get_user_data_dir())
			agent.score = number % 1000
			for tick in 30:
				await agent.ticked
			$Bridge.end_episode(ArenaBridge.Cause.TIME))
func cast(action):
	$Bridge.end_episode(ArenaBridge.Cause.OBJECTIVE, "%s %d" % [action.params.spell, action.params.power])
`;
const PLAYABLE = buildScene(
  ['Bridge', 'ArenaBridge'],
  ['Player', 'Node2D'],
  ['Player/Agent', 'ArenaAgent'],
  ['Golem', 'Node2D'],
  ['Golem/Seen', 'ArenaPerceivable', 'type = "golem"', 'fields = {"weakness": "frost"}'],
);

test('a game with its own actions, seed and saves', async () => {
  const project = createProject({
    'main.gd': SCRIPT,
    'main.tscn': PLAYABLE,
    'duel.tscn': PLAYABLE,
    'idle.tscn': PLAYABLE,
    'menu.tscn': buildScene(),
  });
  const before = readDirectoryTree(project);
  const data = createTempDir();
  const run = (...args) =>
    runCli(['run', '--project', '.', '--headless', '--json', ...args], {
      cwd: project,
      env: { XDG_DATA_HOME: data },
    });

  const runs = [await run('--seed', 5), await run('--seed', 5), await run('--seed', 6)];
  const [a, b, c] = runs.map(({ stdout }) => parseJsonLines(stdout)[0]);
  expect([a.episode, b.episode, a.score === b.score, a.score === c.score]).toEqual([1, 2, true, false]);
  expect(runs[0].stderr).toContain('It walks with move_to(target_position)');
  expect(runs[0].stderr).toMatch(/saved in .*agent-arena-bridge.saves./);
  const after = Object.entries(readDirectoryTree(project));
  expect(Object.fromEntries(after.filter(([name]) => !name.startsWith('persistent_memory')))).toEqual(before);
  expect(after).toContainEqual([join('persistent_memory', '.gdignore'), '']);

  const [menu, idle] = await Promise.all([
    run('--scene', 'res://menu.tscn', '--wait', 1),
    run('--scene', 'idle.tscn', '--wait', 10),
  ]);
  expect(menu).toMatchObject({ code: 1, stderr: expect.stringContaining('did not connect within 1 s') });
  expect(idle).toMatchObject({ code: 1, stderr: expect.stringContaining('but started no episode') });

  const providers = {
    langgraph: 'ollama',
    claude: 'anthropic',
    'openai-agents': 'openai',
    vercel: 'openai',
    mcp: 'openai',
  };
  const cast = { tool: 'cast', params: { spell: 'frost', power: 7, reason: 'It is weak to it.' } };
  const { requests } = await startMockModel(() => cast);
  for (const [starter, provider] of Object.entries(providers)) {
    const { agent } = await loadAgent(starter, { model: { provider, name: 'stand-in' } });
    const memory = join(project, 'persistent_memory');
    const [{ summary }] = await playProject({ project, scene: 'duel.tscn', agent, memory });
    expect(summary, starter).toMatchObject({ detail: 'frost 7', fallbacks: 0 });
    const [request] = requests.splice(0);
    expect(request.tools).toContain('cast');
    expect(request.text).toMatch(/"mana":37[^]*"weakness":"frost"/);
  }
}, 240_000);

test.each([
  [
    'no bridge node',
    { 'main.tscn': buildScene(), 'main.gd': 'extends Node2D' },
    [],
    'has no arena.json and no ArenaBridge node',
  ],
  [
    'no main scene',
    { 'project.godot': PROJECT_SETTINGS.split('run/')[0], 'a.tscn': PLAYABLE },
    [],
    'no main scene',
  ],
  ['a wrong scene', { 'main.tscn': PLAYABLE }, ['--scene', 'none.tscn'], 'has no scene none.tscn'],
  ['a scenario', {}, ['--scenario', 'foraging'], 'cannot be used with'],
])('a project with %s is refused before Godot starts', async (_, files, args, message) => {
  const env = { GODOT: 'no-such-godot' };
  const result = await runCli(['run', '--project', createProject(files), '--no-memory', ...args], { env });
  expect(result).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});
