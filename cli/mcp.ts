import { Console } from 'node:console';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { McpBridge } from '../adapters/mcp.ts';
import { importWithPeers } from '../adapters/peers.ts';
import { toSingleLine, truncateText } from '../agent/result-text.ts';
import { getAgentDirectory, resolveAgentId } from '../memory/store/directories.ts';
import { getErrorMessage } from '../common/errors.ts';
import { formatCounts } from '../protocol/world.ts';
import type { FinishedEpisode } from '../runtime/options.ts';
import { createArena, type Arena } from '../runtime/arena.ts';
import { hasDisplay } from '../launcher/godot/launch.ts';
import { importAgent } from './agents.ts';
import { buildArenaConfig, DEFAULT_AGENT_ID, playScenario } from '../runtime/play-scenario.ts';
import { openMemory, type StoredMemory, type StoredMemoryOptions } from '../runtime/stored-memory.ts';
import { createProjectRunner, type ProjectFlags } from './project.ts';
import { describeEpisode, logArenaEvents, createStopSignal } from './session.ts';
import { installUncaughtErrorHandlers } from './uncaught-errors.ts';
import { logInfo, warn } from './terminal.ts';

const MAX_ENDING_CHARS = 1000;

interface McpFlags extends ProjectFlags {
  memory: string;
  agentId?: string;
  tools?: string;
  play?: boolean;
  port?: number;
  scenario: string;
  seed: number;
  episodes?: number;
  headless?: boolean;
  deadline: number;
  contextTokens?: number;
}

/** An MCP client's model usually has a far larger context window than a local one. */
const LIMITS = { queries: 24, resultChars: 12_000, totalResultChars: 100_000 };
const STORED_MEMORY = 'The query tools answer from stored memory.';

export async function mcpCommand(flags: McpFlags): Promise<void> {
  // stdout carries the protocol, so a console.log in the user's own tools must not reach it.
  globalThis.console = new Console(process.stderr);
  const { serveStdio, StdioServerTransport } = await importWithPeers(
    import('@modelcontextprotocol/server/stdio'),
  );
  installUncaughtErrorHandlers();
  const { memory, port, episodes = Infinity } = flags;
  const playProject = createProjectRunner(flags);
  const play = flags.play || playProject !== undefined;
  const agentId = flags.agentId ?? (play && !playProject ? DEFAULT_AGENT_ID : undefined);
  const { queryTools, hooks } = flags.tools === undefined ? {} : await importAgent(flags.tools);
  const memoryOptions = { memory, agentId, queryTools, onWarning: warn };
  const loadMemory = createMemoryLoader(memoryOptions);
  const hasGame = play || port !== undefined;
  // With a game, memory may not exist yet. Without one, it is required.
  if (!hasGame) await loadMemory();
  const config = await buildArenaConfig(flags);
  if (play && config.scenario.capture) {
    throw new Error(
      `${config.scenario.name} is a team game, and one client would play both sides. Play it with \`arena run --team-agent\`, or choose another --scenario.`,
    );
  }
  const bridge = new McpBridge({
    limits: LIMITS,
    interactive: hasGame,
    stored: hasGame ? () => loadMemory().catch(() => undefined) : loadMemory,
  });
  const options = {
    agent: bridge.agent,
    memory,
    queryTools,
    hooks,
    episodes,
    contextTokens: flags.contextTokens,
    deadlineMs: flags.deadline * 1000,
    // The game starts the next episode by itself, although the client may be leaving.
    discardEmptyEpisodes: true,
  };
  const attachArena = (arena: Arena) => {
    logArenaEvents(arena, {});
    arena.on('joined', (joinedId) => (memoryOptions.agentId ??= joinedId));
    arena.on('episode', (finished) => bridge.announce(describeEnding(finished)));
  };

  const arena = port === undefined ? undefined : await createArena({ ...options, config, port });
  const stdinClosed = new AbortController();
  const signal = AbortSignal.any([createStopSignal(), stdinClosed.signal]);
  const stopped = once(signal, 'abort');
  process.stdin.once('close', () => stdinClosed.abort()).once('end', () => stdinClosed.abort());
  if (!play)
    bridge.setIdle(
      `No game is ${arena ? `connected to ${arena.url}` : 'running (see --play and --project)'}. ${STORED_MEMORY}`,
    );
  const connection = serveStdio(() => bridge.createServer(), { transport: new StdioServerTransport() });
  logInfo(`Serving MCP on stdin and stdout${arena ? `, and waiting for games at ${arena.url}` : ''}.`);

  if (arena) {
    attachArena(arena);
    trackIdleState(arena, bridge);
  } else if (play) {
    const headless = flags.headless || !hasDisplay();
    const playOptions = { ...options, scenario: flags.scenario, seed: flags.seed, agentId, headless, signal };
    await (playProject ?? playScenario)({ ...playOptions, onArena: attachArena }).then(
      () => bridge.setIdle(`The game is over. ${STORED_MEMORY}`),
      (error: unknown) => {
        if (signal.aborted) return;
        logInfo(`Error: ${getErrorMessage(error)}`);
        bridge.setIdle(`The game cannot play: ${getErrorMessage(error)}`);
        process.exitCode = 1;
      },
    );
  }
  await stopped;
  await arena?.close();
  await connection.close();
}

/** No observation follows an episode's last action, so this also says what was collected and crafted. */
function describeEnding(finished: FinishedEpisode): string {
  const collected = formatCounts(finished.summary.collected);
  const crafted = [...new Set(finished.summary.crafted)].join(', ');
  const text = `Finished: ${describeEpisode(finished)}.${collected && ` Collected ${collected}.`}${crafted && ` Crafted ${crafted}.`}`;
  return toSingleLine(truncateText(text, MAX_ENDING_CHARS));
}

/** A call waits for the next turn only while an episode is open. */
function trackIdleState(arena: Arena, bridge: McpBridge): void {
  const playingAgents = new Set<string>();
  const markStopped = (agentId: string) => {
    if (playingAgents.delete(agentId) && playingAgents.size === 0)
      bridge.setIdle(`No episode is in progress; observe again for the next. ${STORED_MEMORY}`);
  };
  arena.on('fault', (message) => logInfo(`Error: ${message}`));
  arena.on('record', ({ type }, { agentId }) => {
    if (type !== 'start') return;
    playingAgents.add(agentId);
    bridge.setIdle();
  });
  arena.on('episode', ({ agentId }) => markStopped(agentId)).on('left', markStopped);
}

/** Reopens memory whenever any process has stored an episode. */
function createMemoryLoader(options: StoredMemoryOptions & { memory: string }) {
  let latest: { version: string; opened: StoredMemory } | undefined;
  return async () => {
    const directory = getAgentDirectory(options.memory, await resolveAgentId(options));
    const version = `${directory} ${(await stat(directory)).mtimeMs}`;
    if (latest?.version !== version) {
      const stale = latest?.opened;
      latest = { version, opened: await openMemory(options) };
      await stale?.close();
    }
    return latest.opened;
  };
}
