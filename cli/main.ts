#!/usr/bin/env node
// Only options are defined here. Each command loads its code when it runs, so that --help is quick.
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { loadEnvFile, appendSettingSources } from './env-file.ts';
import { hasCode, getErrorMessage } from '../common/errors.ts';
import { stripControlCodes } from '../common/plain-text.ts';
import { logInfo } from './terminal.ts';

function createIntegerParser(min: number, max = Number.MAX_SAFE_INTEGER) {
  return (text: string) => {
    const value = Number(text);
    if (/^-?\d+$/.test(text) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
  };
}

/** Parses the format that the memory commands print: "4", "4-7" or "4-7,". */
function parseEpisodeRange(text: string, previous: number[]): number[] {
  const [, first, last = first] = /^([1-9]\d*)(?:-(\d+))?,?$/.exec(text) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!(length >= 1 && length <= MAX_RANGE_LENGTH))
    throw new InvalidArgumentError(
      `Expected an episode number such as 4, or a range such as 4-7 of at most ${MAX_RANGE_LENGTH} episodes.`,
    );
  return previous.concat(Array.from({ length }, (_, index) => Number(first) + index));
}

function parseDirectory(text: string): string {
  // An empty value, as from an unset shell variable, would resolve to the working directory.
  if (text.trim() === '') throw new InvalidArgumentError('Expected a directory path.');
  return text;
}

function parseTemperature(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 2) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 2, such as 0.7.');
}

const { version } = createRequire(import.meta.url)('agent-arena-bridge/package.json') as { version: string };
const MAX_INT32 = 2 ** 31 - 1;
const MAX_RANGE_LENGTH = 1_000_000;
const createMemoryOption = () =>
  new Option('--memory <dir>', 'the memory directory').argParser(parseDirectory).default('persistent_memory');

const createBudgetOption = () =>
  new Option('--token-budget <n>', 'stop and fail once input plus output tokens reach this').argParser(
    createIntegerParser(1),
  );

const createContextOption = () =>
  new Option('--context-tokens <n>', "the size of each turn's context (default: 700)").argParser(
    createIntegerParser(100, 100_000),
  );

const program = new Command('arena')
  .description('Let an agent play a Godot game and get better from one episode to the next.')
  .version(version)
  .hook('preAction', loadEnvFile)
  .showHelpAfterError('Add --help to see the options.')
  .configureOutput({ outputError: (text, write) => write(stripControlCodes(text)) });

function addModelSettings(command: Command): Command {
  return command
    .optionsGroup('Model settings:')
    .option('--temperature <n>', "the sampling temperature (default: the model's)", parseTemperature)
    .addOption(
      new Option(
        '--thinking <level>',
        "the reasoning effort (default: off for Ollama, else the model's)",
      ).choices(['off', 'low', 'medium', 'high']),
    )
    .option(
      '--max-reply-tokens <n>',
      'the limit for one reply, including thinking',
      createIntegerParser(1, 1_000_000),
    )
    .optionsGroup('Options:');
}

function addProjectOptions(command: Command): Command {
  return command
    .optionsGroup('With --project:')
    .option('--game-config <file>', "a file to use in place of the project's arena.json")
    .option('--scene <path>', "a scene to play in place of the game's main one")
    .option('--wait <seconds>', 'the connection timeout (default: 30)', createIntegerParser(1, 86_400))
    .optionsGroup('Options:');
}

function addPlayCommand(name: string): Command {
  return addModelSettings(program.command(name))
    .option('--agent <name|file>', 'a starter, or your own TypeScript or JavaScript file', 'langgraph')
    .option('--model <provider:name>', 'such as ollama:qwen2.5; with none, a rule-based planner decides')
    .addOption(createMemoryOption())
    .option('--no-memory', 'neither read nor store anything')
    .option('--scenario <name|file>', "the bundled arena's scenario", 'foraging')
    .option('--seed <n>', 'the map seed', createIntegerParser(0, MAX_INT32), 1)
    .option('--agent-id <id>', "the name of the bundled arena's agent, and of its memory", 'forager')
    .addOption(new Option('--clock <clock>', "override the game's clock").choices(['lockstep', 'realtime']))
    .option('--deadline <seconds>', 'the timeout for one decision', createIntegerParser(1, 86_400), 120)
    .addOption(createContextOption())
    .option('--reflect', "let the model write each episode's lesson, and revise its notes")
    .option('--json', 'print one JSON line for each stored episode');
}

function addMemoryCommand(parent: Command, name: string): Command {
  return parent
    .command(name)
    .addOption(createMemoryOption())
    .option('--agent-id <id>', 'required if the memory directory has several agents');
}

addProjectOptions(addPlayCommand('run'))
  .description('start Godot and play')
  .option('--episodes <n>', 'the number of episodes', createIntegerParser(1, MAX_INT32), 1)
  .option('--headless', 'no window, and as fast as possible')
  .addOption(createBudgetOption())
  .option('--team-agent <team=agent...>', 'another agent for one team, such as blue=simple')
  .option('--team-model <team=model...>', 'another model for one team, or none')
  .option('--team-memory <team=kind...>', 'own (the default), shared or none')
  .addOption(
    new Option('--project <dir>', 'your own Godot game').conflicts([
      'scenario',
      'agentId',
      'teamAgent',
      'teamModel',
      'teamMemory',
    ]),
  )
  .action(async (options) => (await import('./run.ts')).runCommand(options));

addPlayCommand('serve')
  .description('wait for games to connect')
  .option('--host <host>', 'the address to bind; a non-loopback one requires ARENA_TOKEN', '127.0.0.1')
  .option('--port <port>', 'the port; 0 selects a free one', createIntegerParser(0, 65_535), 5000)
  .option('--map <name>', 'the map that a game on the Agent Arena HTTP routes is playing')
  .action(async (options) => (await import('./serve.ts')).serveCommand(options));

program
  .command('inspect')
  .description('see in a browser what agents saw, did and learned')
  .addOption(createMemoryOption())
  .option('--eval <dir...>', 'also show the curves that `arena eval` wrote there')
  .option('--port <port>', 'the port; 0 selects a free one', createIntegerParser(0, 65_535), 5001)
  .action(async (options) => (await import('./inspect.ts')).inspectCommand(options));

addMemoryCommand(program, 'query')
  .description('call a query tool on stored memory')
  .argument('<tool>', 'such as recall_location; any other name lists them all')
  .argument('[json]', `the tool's input, such as '{"name": "berry"}'`, '{}')
  .action(async (tool, json, options) => (await import('./query.ts')).queryCommand(tool, json, options));

addMemoryCommand(program, 'ask')
  .description('ask what an agent has experienced')
  .argument('<question...>')
  .option('--count <n>', 'the maximum number of pieces of evidence', createIntegerParser(1), 5)
  .option('--scenario <name>', 'only this scenario; by default all')
  .option('--map <name>', 'only this map')
  .option('--outcome <outcome>', 'only episodes that ended in success, partial, failure or interrupted')
  .option('--tag <tag>', 'only this kind, subject or kind:subject', (tag, previous?: string[]) => [
    ...(previous ?? []),
    tag,
  ])
  .option('--from <agent>', "only this agent's experience, of those in ARENA_POOL")
  .option('--json', 'print the answer and its evidence as JSON')
  .action(async (words: string[], options) => (await import('./ask.ts')).ask(words.join(' '), options));

const evalCommand = addProjectOptions(addModelSettings(program.command('eval')))
  .description('compare agents, models and memories over many seeds')
  .option('--agent <name|file...>', 'the agents to compare', ['langgraph'])
  .option('--model <provider:name...>', 'the models to compare; none is the agent without one')
  .option(
    '--settings <list...>',
    "the memories to compare: any of none,summaries,retrieval,full,all-knowing (default: all), or a custom memory's file",
  )
  .option('--scenario <name|file>', "the bundled arena's scenario", 'foraging')
  .addOption(new Option('--project <dir>', 'your own Godot game').conflicts('scenario'))
  .option('--worlds <list...>', 'any of stable,changed,new (default: stable)')
  .option('--seeds <n>', 'the number of seeds', createIntegerParser(1, 10_000), 10)
  .option('--first-seed <n>', 'the first seed', createIntegerParser(0, MAX_INT32), 1)
  .option(
    '--episodes <n>',
    'the episodes per job (default: 5, or 10 with a changed world)',
    createIntegerParser(1, 10_000),
  )
  .option(
    '--deadline <seconds>',
    'the timeout for one decision (default: 120)',
    createIntegerParser(1, 86_400),
  )
  .option('--jobs <n>', 'the number of concurrent jobs (default: one per core)', createIntegerParser(1, 256))
  .addOption(createBudgetOption().conflicts('queue'))
  .addOption(createContextOption())
  .option(
    '--out <dir>',
    'the output directory, from which an interrupted run resumes',
    parseDirectory,
    'eval_results',
  )
  .option('--fresh', 'run finished jobs again')
  .addOption(new Option('--keep-memory', "keep each job's memory in the output directory").conflicts('queue'))
  .addOption(
    new Option(
      '--trajectories [outcomes...]',
      'export decisions for fine-tuning, from episodes with any of success,partial,failure',
    ).conflicts('queue'),
  )
  .option('--queue <redis-url>', 'distribute the jobs to `arena worker` processes')
  .option('--json', 'print the results as JSON')
  .action(async (options) => (await import('./eval.ts')).evaluateCommand(options));

// Repeating one of these looks like a comparison, but only the last value would be used.
for (const name of [
  'scenario',
  'project',
  'scene',
  'game-config',
  'temperature',
  'thinking',
  'max-reply-tokens',
]) {
  let count = 0;
  evalCommand.on(`option:${name}`, () => {
    if (++count > 1) evalCommand.error(`error: --${name} takes one value. Run one evaluation for each.`);
  });
}

program
  .command('worker')
  .description('run jobs from `arena eval --queue`')
  .requiredOption('--queue <redis-url>', 'the same as given to eval')
  .option(
    '--agent <file...>',
    'agent, memory and game config files that jobs may load, besides the starters',
    [],
  )
  .option('--project <dir...>', 'Godot projects that jobs may run', [])
  .addOption(createBudgetOption())
  .option(
    '--lock <seconds>',
    "the timeout after which a dead worker's job is reassigned",
    createIntegerParser(1, 3600),
    30,
  )
  .action(async (options) => (await import('./eval.ts')).workerCommand(options));

addModelSettings(addMemoryCommand(program, 'replay'))
  .description('play a logged episode again, or fork it to measure a "what if"')
  .argument('<episode>', 'its number', createIntegerParser(1))
  .option('--tick <n>', 'the tick to fork at', createIntegerParser(0))
  .option('--action <json>', 'the replacement action, as {"tool", "params"}')
  .option('--agent <name|file>', 'the agent that continues after the fork', 'langgraph')
  .option('--model <provider:name>', "that agent's model")
  .option('--headless', 'no window, and as fast as possible')
  .option('--json', 'print the result as JSON')
  .action(async (episode, options) => (await import('./replay.ts')).replayCommand(episode, options));

const memory = program.command('memory').description('show, annotate, prune, export or import stored memory');

addMemoryCommand(memory, 'show')
  .description('what an agent has learned')
  .action(async (options) => (await import('./memory.ts')).show(options));

addMemoryCommand(memory, 'note')
  .description('leave the agent a note; with no text, list its notes')
  .argument('[text...]')
  .option('--id <n>', 'revise this note', createIntegerParser(1))
  .addOption(new Option('--delete <n>', 'delete this note').argParser(createIntegerParser(1)).conflicts('id'))
  .option('--scenario <name>', 'only for the scenario of this name (default: all)')
  .action(async (words: string[], options) => (await import('./memory.ts')).note(words.join(' '), options));

addMemoryCommand(memory, 'reindex')
  .description('rebuild the passages and vectors for `ask` from the logs')
  .action(async (options) => (await import('./maintenance.ts')).reindex(options));

function addDestructiveCommand(name: string): Command {
  return addMemoryCommand(memory, name).option('--yes', 'skip the confirmation prompt');
}

addDestructiveCommand('prune')
  .description('shrink the logs of the episodes least worth keeping')
  .option('--keep <n>', 'the number of episodes that keep their full logs', createIntegerParser(0), 200)
  .option('--ttl <days>', 'reduce older episodes to their summaries and lessons', createIntegerParser(0))
  .action(async (options) => (await import('./maintenance.ts')).prune(options));

addDestructiveCommand('forget')
  .description('delete episodes and all that was learned from them')
  .argument('[episode...]', 'their numbers, or ranges such as 4-7', parseEpisodeRange, [])
  .option('--all', 'every episode')
  .action(async (episodes, options) => (await import('./maintenance.ts')).forget(episodes, options));

addDestructiveCommand('rebuild')
  .description('rebuild all derived memory from the logs')
  .action(async (options) => (await import('./maintenance.ts')).rebuild(options));

addMemoryCommand(memory, 'export')
  .description("write an agent's episodes to one file")
  .argument('<file>')
  .action(async (file, options) => (await import('./maintenance.ts')).exportMemory(file, options));

memory
  .command('import')
  .description('add an exported agent')
  .argument('<file>')
  .addOption(createMemoryOption())
  .option('--agent-id <id>', 'a new id for it')
  .action(async (file, options) => (await import('./maintenance.ts')).importMemory(file, options));

addProjectOptions(addMemoryCommand(program, 'mcp'))
  .description('let an MCP client query memory and play, over stdio')
  .option('--play', 'start the bundled arena')
  .addOption(
    new Option('--port <port>', 'wait for your own game')
      .argParser(createIntegerParser(0, 65_535))
      .conflicts('play'),
  )
  .addOption(new Option('--project <dir>', 'start your own Godot game').conflicts(['port', 'scenario']))
  .option('--tools <file>', "also use this file's queryTools and hooks")
  .option('--scenario <name|file>', "the bundled arena's scenario", 'foraging')
  .option('--seed <n>', 'the seed', createIntegerParser(0, MAX_INT32), 1)
  .option('--episodes <n>', 'the number of episodes (default: unlimited)', createIntegerParser(1, MAX_INT32))
  .option('--headless', 'no window')
  .option('--deadline <seconds>', 'the timeout for one decision', createIntegerParser(1, 86_400), 86_400)
  .addOption(createContextOption())
  .action(async (options) => (await import('./mcp.ts')).mcpCommand(options));

program
  .command('init')
  .description('create a project for your own agent')
  .argument('<dir>')
  .option('--starter <name>', 'simple, langgraph, claude, openai-agents, vercel or mcp', 'langgraph')
  .action(async (dir, options) => (await import('./init/command.ts')).initCommand(dir, options));

const addon = program.command('addon').description('connect your own Godot game');

const addAddonCommand = (name: string) =>
  addon.command(name).argument('<project>', 'the directory that contains project.godot');

addAddonCommand('init')
  .description('draft an arena.json, which connects a game with no code')
  .option('--game-config <file>', "the file to write (default: the project's arena.json)")
  .action(async (project, options) => (await import('./addon.ts')).runAddonInit(project, options));

addAddonCommand('check')
  .description('play for a few seconds, and report what works in its arena.json')
  .option('--game-config <file>', "a file to use in place of the project's arena.json")
  .action(async (project, options) => (await import('./addon-check.ts')).runAddonCheck(project, options));

addAddonCommand('install')
  .description('copy the addon into your Godot project, or update it there')
  .action(async (project) => (await import('./addon.ts')).runAddonInstall(project));

program
  .command('doctor')
  .description('check Godot, the port, memory, services and models, and say how to fix each')
  .addOption(createMemoryOption())
  .option('--port <port>', 'the port that `serve` would use', createIntegerParser(0, 65_535), 5000)
  .option('--model <provider:name>', 'a model to check')
  .option('--json', 'print the findings as JSON')
  .action(async (options) => (await import('./doctor.ts')).doctorCommand(options));

program
  .command('scenario')
  .description('list the scenarios, or print one as JSON to edit')
  .argument('[name|file]')
  .action(async (name) => (await import('./scenario.ts')).scenarioCommand(name));

// Episodes are still played and stored. A reader such as `head` closes the pipe intentionally.
process.stdout.on('error', (error) => {
  if (hasCode(error, 'EPIPE') || process.exitCode) return;
  logInfo(`arena: The output cannot be written (${getErrorMessage(error)}).`);
  process.exitCode = 1;
});

try {
  await program.parseAsync();
} catch (error) {
  const stack = /^(1|true)$/i.test(process.env.ARENA_DEBUG ?? '') && error instanceof Error && error.stack;
  logInfo(`arena: ${appendSettingSources(stack || getErrorMessage(error))}`);
  process.exitCode ||= 1;
}
// An agent that missed its deadline may still hold a timer or a socket.
process.stdout.write('', () => setImmediate(() => process.stderr.write('', () => process.exit())));
