import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { parseJsonLines, runEpisodes, startCli } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { readJsonFiles, reopen } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';
import { LONG, seeded, readStoredEpisodes } from './account.ts';

const TICKS = 60;
// With STALL set, it stops at that point of its second episode, once that episode's log has begun.
const AGENT = `
  import { statSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  let first;
  async function stall(point, episode) {
    first ??= episode;
    if (process.env.STALL !== point || episode === first) return;
    const log = process.env.LOGS + '/' + String(episode).padStart(6, '0') + '.msgpack';
    while (!statSync(log, { throwIfNoEntry: false })?.size) await sleep(10);
    console.error('stalled in episode ' + episode + '.');
    await sleep(point === 'hook' ? 1000 : 100_000);
  }
  export const hooks = [{ name: 'slow', run: ({ summary }) => stall('hook', summary.episode) }];
  export default async (turn) => {
    await stall('decision', turn.episode);
    return { tool: 'explore' };
  };`;

const KILLS = [
  ['bridge', 'decision'],
  ['bridge', 'saving'],
  ['godot', 'decision'],
  ['bridge', 'hook'],
  ['bridge', 'opening'],
  ['godot', 'any'],
  ['bridge', 'any'],
  ['godot', 'saving'],
  ['bridge', 'saving'],
  ['godot', 'hook'],
];

/** Resolves at the `count`th change to a file in the directory whose name matches. */
function changes(directory, pattern, count) {
  return new Promise((resolve) => {
    const watcher = watch(directory, (_, name) => {
      if (pattern.test(name) && --count <= 0) resolve(watcher.close());
    });
  });
}

function findGodotPid({ pid }) {
  const children = execFileSync('ps', ['-o', 'pid,args', '--ppid', String(pid)], { encoding: 'utf8' });
  return Number(/(\d+) .*--arena-url/.exec(children)[1]);
}

test.runIf(process.platform === 'linux')(
  'after SIGKILLs of the bridge and of Godot, each reported episode is stored once',
  { timeout: LONG ? 0 : 300_000 },
  async () => {
    const random = seeded(1);
    const [memory, agent] = [createTempDir(), join(createTempDir(), 'agent.mjs')];
    const directory = join(memory, 'forager');
    mkdirSync(directory);
    writeFileSync(agent, AGENT);
    const flags = ['--agent', agent, '--scenario', await writeShortScenario(TICKS), '--memory', memory];
    const reported = [];
    const halfPlayed = [];

    const kills = LONG ? Array(20).fill(KILLS).flat() : KILLS.slice(0, 5);
    for (const [victim, moment] of kills) {
      const opened = moment === 'opening' && changes(directory, /\.lock$/, 1);
      const run = startCli(['run', '--headless', '--json', '--episodes', 10_000, ...flags], {
        env: { STALL: moment, LOGS: join(directory, 'logs') },
      });
      await (opened || run.waitFor(/"episode"/));
      const pid = victim === 'godot' ? findGodotPid(run.child) : run.child.pid;
      if (moment === 'saving') await changes(directory, /\.json|\.sqlite/, 1 + random() * 12);
      else if (moment === 'any' || opened) await sleep(random() * 60);
      else {
        const [, episode] = await run.waitFor(/stalled in episode (\d+)\./);
        if (moment === 'decision') halfPlayed.push(Number(episode));
      }
      process.kill(pid, 'SIGKILL');
      const { code, stdout, stderr } = await run.done;
      expect(code, stderr).toBe(victim === 'godot' ? 1 : null);
      expect(stderr).not.toMatch(/\.(json|sqlite) (is corrupt|was edited)|in use|Hook/);
      reported.push(...parseJsonLines(stdout));
    }
    reported.push(...(await runEpisodes(flags)));

    const stored = await readStoredEpisodes(memory, 'forager');
    const byNumber = new Map(stored.map((summary) => [summary.episode, summary]));
    expect(Map.groupBy(reported, ({ episode }) => episode).size).toBe(reported.length);
    for (const { episode, score, ticks, outcome } of reported) {
      expect(byNumber.get(episode)).toMatchObject({ score, ticks, outcome });
    }
    for (const episode of halfPlayed) expect(byNumber.get(episode)).toMatchObject({ outcome: 'interrupted' });
    const interrupted = stored.filter(({ outcome }) => outcome === 'interrupted');
    expect(stored.filter(({ ticks, cause }) => ticks < TICKS && cause !== 'interrupted')).toEqual([]);

    // Learned exactly once: the same as learning from the logs alone.
    const fresh = createTempDir();
    cpSync(join(directory, 'logs'), join(fresh, 'forager', 'logs'), { recursive: true });
    expect(await reopen(fresh, 'forager')).toEqual([]);
    expect(readJsonFiles(directory)).toEqual(readJsonFiles(join(fresh, 'forager')));
    if (!LONG) return;
    console.log({
      kills: kills.length,
      reported: reported.length,
      stored: stored.length,
      interrupted: interrupted.length,
      numbersUnused: stored.at(-1).episode - stored.length,
    });
  },
);
