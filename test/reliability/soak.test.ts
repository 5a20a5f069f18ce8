import { expect, onTestFinished, test, vi } from 'vitest';
import { ExperienceStore } from '../../rag/store.ts';
import { openReader } from '../support/stored.ts';
import { parseJsonLines, startCli } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { runProcess } from '../support/service.ts';
import { createTempDir } from '../support/temp.ts';
import { LONG, seeded, readStoredEpisodes } from './account.ts';
import { playSoakGame, createUniqueEventText } from './soak-game.ts';
import { prepareSoakGodot } from './soak-godot.ts';
import { flakyModel, mockServices, realServices } from './soak-services.ts';

/** 63 agents in scripted games, and one in Godot. */
const TEAMS = Array.from({ length: 7 }, (_, game) =>
  Array.from({ length: 9 }, (_, slot) => `agent-${game}-${slot}`),
);
const IN_GODOT = 'forager';
const AGENTS = [...TEAMS.flat(), IN_GODOT];
const { seconds, godotTicks, ...pace } = LONG
  ? { seconds: Number(process.env.ARENA_SOAK_SECONDS || 3600), godotTicks: 1200, tickMs: 2000, ticks: 30 }
  : { seconds: 5, godotTicks: 60, tickMs: 100, ticks: 15 };

/** Reads a process's resident memory each second. */
function watchMemory(pid) {
  const mebibytes = { peak: 0, final: 0 };
  async function read() {
    mebibytes.final = Math.round((await runProcess('ps', ['-o', 'rss=', '-p', String(pid)])).stdout / 1024);
    mebibytes.peak = Math.max(mebibytes.peak, mebibytes.final);
  }
  const timer = setInterval(() => void read().catch(() => {}), 1000);
  onTestFinished(() => clearInterval(timer));
  return async () => {
    clearInterval(timer);
    await read();
    return mebibytes;
  };
}

async function untilIndexed(url, agentId) {
  await vi.waitFor(
    async () => {
      const reply = await fetch(`${url.replace('ws:', 'http:')}/inspector/api/services?agent=${agentId}`);
      expect(await reply.json()).toMatchObject({ queued: 0, index: { ok: true }, embedder: { ok: true } });
    },
    { timeout: LONG ? 300_000 : 90_000, interval: 500 },
  );
}

async function readStoredPassages(memory, agentId) {
  await using reader = await openReader(memory, agentId);
  return [...reader.getProjection(ExperienceStore).passages.listChangedAfter(0)];
}

const timeout = (seconds + (LONG ? 1800 : 300)) * 1000;

test(
  '64 agents, flaky services and dropped connections: every episode is accounted for',
  { timeout },
  async () => {
    expect(seconds, 'ARENA_SOAK_SECONDS').toBeGreaterThan(0);
    const memory = createTempDir();
    const playInGodot = await prepareSoakGodot(IN_GODOT);
    const model = await flakyModel(seeded(0));
    const { env, proxies, expectIndexed } = await (LONG ? realServices() : mockServices());
    const flags = ['--port', 0, '--memory', memory, '--model', model.name, '--deadline', 6, '--reflect'];
    const arena = ['--agent-id', IN_GODOT, '--scenario', await writeShortScenario(godotTicks)];
    const bridge = startCli(['serve', '--json', ...flags, ...arena], { env });
    const [url] = await bridge.waitFor(/ws:\/\/[\d.]+:\d+/);
    const residentMemory = LONG && watchMemory(bridge.child.pid);

    const until = Date.now() + seconds * 1000;
    // On a busy machine, a few seconds may pass without a fault or an answer.
    const isTimeUp = () => Date.now() >= until && model.counts.faults > 0 && model.counts.answers > 0;
    const hold = (state) => Object.values(proxies).forEach((proxy) => proxy.hold(state));
    const waitsMs = [];
    const games = Promise.all([
      ...TEAMS.map((ids, game) =>
        playSoakGame(url, ids, { random: seeded(game + 1), isTimeUp, waitsMs, ...pace }),
      ),
      playInGodot(url, { random: seeded(TEAMS.length + 1), isTimeUp }),
    ]);
    // The last episodes end in an outage, so that only the bridge's own retries can get them indexed.
    await Promise.race([games, vi.waitUntil(isTimeUp, { timeout })]);
    hold('outage');
    const ledger = (await games).flat();
    hold('calm');
    const healedAt = Date.now();
    for (const agentId of AGENTS) await untilIndexed(url, agentId);
    const secondsToCatchUp = Math.round((Date.now() - healedAt) / 1000);
    const residentMiB = residentMemory && (await residentMemory());
    // Closing indexes what is left, which would hide a queue that was stuck.
    hold('outage');
    bridge.child.kill('SIGTERM');
    const { code, stdout, stderr } = await bridge.done;

    const summary = {
      seconds,
      episodes: ledger.length,
      inGodot: ledger.filter(({ agentId }) => agentId === IN_GODOT).length,
      dropped: ledger.filter(({ cause }) => cause === 'interrupted').length,
      model: model.counts,
      ...Object.fromEntries(Object.entries(proxies).map(([name, { faults }]) => [name, faults])),
      longestWaitBetweenEpisodesMs: Math.max(...waitsMs),
      secondsToCatchUp,
      residentMiB,
    };
    if (LONG) console.log(summary);
    expect(code).toBe(0);
    expect(stderr.split('\n').filter((line) => /^(Error|Hook)/.test(line))).toEqual([]);
    expect(stderr).toContain('Ollama is unavailable');

    const reported = parseJsonLines(stdout);
    let passageCount = 0;
    for (const agentId of AGENTS) {
      const played = ledger.filter((entry) => entry.agentId === agentId);
      const stored = await readStoredEpisodes(memory, agentId);
      expect(stored).toMatchObject(played);
      expect(reported.filter((line) => line.agent_id === agentId)).toMatchObject(
        stored.map(({ episode, score, outcome }) => ({ episode, score, outcome })),
      );

      const passages = await readStoredPassages(memory, agentId);
      passageCount += passages.length;
      expect(Math.max(...passages.map(({ episode }) => episode))).toBe(stored.at(-1).episode);
      const expectedEvents =
        agentId === IN_GODOT
          ? []
          : stored.map(({ episode, goal }) => [episode, createUniqueEventText(goal), 1]);
      const gifts = passages.filter(({ subject }) => subject === 'gift');
      expect(gifts.map(({ episode, message, times }) => [episode, message, times])).toEqual(expectedEvents);
      await expectIndexed(agentId, passages);
    }
    if (LONG) console.log({ passagesEachOnceInMilvus: passageCount });
  },
);
