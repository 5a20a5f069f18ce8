import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createQueueRunner } from '../../evaluation/queue.ts';
import { runCli, parseJsonLines, startCli } from '../support/cli.ts';
import { findFreePort } from '../support/service.ts';
import { createTempDir } from '../support/temp.ts';

async function runEvaluation(...args) {
  const { code, stdout, stderr } = await runCli(['eval', '--json', '--out', createTempDir(), ...args]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

test(
  'over 10 seeds the mean score rises from episode 1 to 5, and without memory it does not',
  { timeout: 600_000 },
  async () => {
    const { curves, comparisons } = await runEvaluation('--seeds', 10, '--settings', 'none,full');
    const [without, withMemory] = curves.map(({ scores }) => scores);
    expect(comparisons).toMatchObject([
      { variant: { setting: 'full' }, baseline: { setting: 'none' }, verdict: 'better' },
    ]);
    expect(withMemory[0]).toEqual(without[0]);
    expect(withMemory[4].mean).toBeGreaterThan(withMemory[0].high);
    expect(withMemory[4].low).toBeGreaterThan(without[4].high);
    expect(without[4].mean).toBeLessThan(without[0].high);
  },
);

const ONE_EPISODE = ['--seeds', 1, '--episodes', 1, '--settings', 'none'];

test('one seed gives a score with no interval', async () => {
  const { stdout } = await runCli(['eval', ...ONE_EPISODE, '--out', createTempDir()]);
  expect(stdout).toMatch(/\| none +\| \d+\.\d +\|[^]*no interval/);
});

test('an agent that loses every decision stops the evaluation with the cause', async () => {
  const [agent, out] = [join(createTempDir(), 'agent.mjs'), createTempDir()];
  writeFileSync(agent, "export default () => ({ tool: 'moveTo' });");
  expect(await runCli(['eval', ...ONE_EPISODE, '--agent', agent, '--out', out])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/lost every decision.*no action "moveTo"/),
  });
  expect(existsSync(join(out, 'jobs.jsonl'))).toBe(false);
});

test('an interrupted evaluation resumes, and writes its table, JSON and plot', async () => {
  const out = createTempDir();
  const args = [
    'eval',
    '--seeds',
    3,
    '--episodes',
    1,
    '--settings',
    'none,all-knowing',
    '--jobs',
    1,
    '--out',
    out,
  ];
  const first = startCli(args);
  await vi.waitFor(() => expect(existsSync(join(out, 'jobs.jsonl'))).toBe(true), { timeout: 90_000 });
  first.child.kill('SIGINT');
  expect(await first.done).toMatchObject({ code: 130, stderr: expect.stringContaining('resume') });

  const { code, stdout, stderr } = await runCli(args);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/6 jobs, of which [1-5] are done/);
  expect(parseJsonLines(readFileSync(join(out, 'jobs.jsonl'), 'utf8'))).toHaveLength(6);
  expect(stdout).toContain(readFileSync(join(out, 'table.md'), 'utf8'));
  expect(JSON.parse(readFileSync(join(out, 'results.json'), 'utf8')).curves).toMatchObject([
    { seeds: 3 },
    { seeds: 3 },
  ]);
  expect(readFileSync(join(out, 'curves.svg'), 'utf8').match(/<polyline/g)).toHaveLength(2);
});

test('a bad setting or agent stops an evaluation with the cause', async () => {
  expect((await runCli(['eval', '--worlds', 'changed', '--episodes', 2])).stderr).toContain('at episode 6');
  expect((await runCli(['eval', '--settings', 'ful'])).stderr).toMatch(/"ful".*full/);
  expect((await runCli(['eval', '--scenario', 'a', '--scenario', 'b'])).stderr).toContain('takes one value');
  expect(await runCli(['eval', '--agent', 'nobody', '--out', createTempDir()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no agent "nobody"'),
  });
});

test('a queue whose Redis is down fails at once, without showing the password', async () => {
  const { code, stderr } = await runCli([
    'eval',
    '--queue',
    `redis://:secret@127.0.0.1:${await findFreePort()}`,
    '--out',
    createTempDir(),
  ]);
  expect(code).toBe(1);
  expect(stderr).toContain('Redis does not answer');
  expect(stderr).not.toContain('secret');
});

async function startRedis(skip) {
  if (spawnSync('redis-server', ['--version']).error) {
    console.warn('SKIPPED: the queue test needs redis-server on the PATH.');
    skip();
  }
  const port = await findFreePort();
  const redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], {
    cwd: createTempDir(),
  });
  onTestFinished(() => {
    redis.kill('SIGKILL');
  });
  let log = '';
  redis.stdout.on('data', (text) => (log += text));
  await vi.waitFor(() => expect(log).toContain('Ready to accept'), { timeout: 30_000 });
  return `redis://127.0.0.1:${port}`;
}

test('a queue gives the local results, though a worker is killed in mid-job', async ({ skip }) => {
  const queue = ['--queue', await startRedis(skip)];
  const sweep = ['--seeds', 2, '--episodes', 2, '--settings', 'full'];
  const queued = runEvaluation(...sweep, ...queue);
  const killedWorker = startCli(['worker', ...queue, '--lock', 3]);
  const [, job] = await killedWorker.waitFor(/Started (\S+)\./);
  killedWorker.child.kill('SIGKILL');
  const secondWorker = startCli(['worker', ...queue, '--lock', 3]);

  expect(await queued).toEqual(await runEvaluation(...sweep));
  expect(secondWorker.output.stderr).toContain(`Finished ${job}.`);
});

test('a queue forgets the failures of an earlier run, and serves two runs of the same jobs', async ({
  skip,
}) => {
  const url = await startRedis(skip);
  const jobs = [1, 2, 3].map((seed) => ({ setting: 'full', world: 'stable', seed }));
  const run = async () => {
    const seeds = [];
    await createQueueRunner(url, () => {})(jobs, ({ seed }) => seeds.push(seed));
    return seeds.sort((a, b) => a - b);
  };
  let isBroken = true;
  const work = async ({ data }) => (isBroken ? Promise.reject(new Error('No model.')) : data);
  const worker = new Worker('arena-eval', work, { connection: { url } });
  const failures = [];
  worker.on('failed', (job) => failures.push(job)).on('error', () => {});
  onTestFinished(() => worker.close(true));

  await expect(run()).rejects.toThrow('No model.');
  await vi.waitFor(() => expect(failures).toHaveLength(9), { timeout: 30_000 });
  isBroken = false;
  expect(await run()).toEqual([1, 2, 3]);
  expect(await Promise.all([run(), run()])).toEqual([
    [1, 2, 3],
    [1, 2, 3],
  ]);
});
