// Distributes an evaluation's jobs through BullMQ, an optional peer dependency.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { importWithPeers } from '../adapters/peers.ts';
import { getErrorMessage } from '../common/errors.ts';
import { JobProcess, type JobProcessOptions } from './job-process.ts';
import { getJobKey, type Job, type JobResult, type Runner } from './jobs.ts';
import { findChangedSources } from './sources.ts';

const QUEUE = 'arena-eval';
const CONNECT_TIMEOUT_MS = 5000;
const POLL_MS = 250;
const ATTEMPTS = 3;
/** A dead worker's job is reassigned when its lock expires. */
const DEFAULT_LOCK_SECONDS = 30;

async function connectToRedis(url: string) {
  const address = URL.parse(url);
  if (address?.protocol !== 'redis:' && address?.protocol !== 'rediss:') {
    throw new Error('The queue must be a Redis address, such as redis://127.0.0.1:6379.');
  }
  // BullMQ loads its Redis client lazily; importing it here reports a missing one with its install command.
  const [bullmq] = await importWithPeers(Promise.all([import('bullmq'), import('ioredis')]));
  const connection = { url, connectTimeout: CONNECT_TIMEOUT_MS };
  const probe = new bullmq.Queue(QUEUE, { connection: { ...connection, retryStrategy: () => null } });
  probe.on('error', () => {});
  try {
    await probe.waitUntilReady();
  } catch (cause) {
    // The address may hold a password, so only its host is shown.
    throw new Error(
      `Redis does not answer at ${address.host} (${getErrorMessage(cause)}). Start it, or correct --queue.`,
    );
  } finally {
    await probe.close();
  }
  return { bullmq, connection };
}

/** Jobs are named by their keys, so a resumed evaluation picks up those that ran in its absence. */
export function createQueueRunner(url: string, onWarning: (message: string) => void): Runner {
  return async (jobs, onResult, signal) => {
    const { bullmq, connection } = await connectToRedis(url);
    const queue = new bullmq.Queue<Job, JobResult>(QUEUE, { connection });
    queue.on('error', (error) => onWarning(`Redis: ${error.message}`));
    const pendingJobs = new Map(jobs.map((job) => [getJobKey(job), job]));
    const enqueue = () =>
      queue.addBulk(
        Array.from(pendingJobs, ([jobId, data]) => ({
          name: 'job',
          data,
          opts: { jobId, attempts: ATTEMPTS },
        })),
      );
    try {
      // BullMQ ignores a job whose id it still holds, so an earlier run's failure would be reported again.
      for (const job of await queue.getFailed()) if (job?.id && pendingJobs.has(job.id)) await job.remove();
      // So would a result that predates an edit.
      for (const job of await queue.getCompleted()) {
        if (job?.id && pendingJobs.has(job.id) && findChangedSources(job.returnvalue).length > 0)
          await job.remove();
      }
      await enqueue();
      while (pendingJobs.size > 0) {
        const isIdle = (await queue.getJobCountByTypes('waiting', 'active')) === 0;
        for (const job of await queue.getJobs(['completed', 'failed'])) {
          if (!job?.id || !pendingJobs.delete(job.id)) continue;
          if (job.returnvalue) onResult(job.returnvalue);
          await job.remove();
          if (!job.returnvalue) throw new Error(`The job ${job.id} failed: ${job.failedReason}`);
        }
        // Another evaluation took the same jobs' results, or Redis lost them.
        if (isIdle) await enqueue();
        await sleep(POLL_MS, undefined, { signal });
      }
    } finally {
      await queue.close();
    }
  };
}

export interface WorkerOptions extends JobProcessOptions {
  url: string;
  /** Throws if this worker may not run `job`. */
  validateJob: (job: Job) => void;
  lockSeconds?: number;
  signal: AbortSignal;
  onMessage: (message: string) => void;
}

/** Runs jobs one at a time, until the signal aborts or the token budget is exhausted. */
export async function runQueueWorker({
  url,
  validateJob,
  lockSeconds = DEFAULT_LOCK_SECONDS,
  signal,
  onMessage,
  ...processOptions
}: WorkerOptions): Promise<void> {
  const { bullmq, connection } = await connectToRedis(url);
  const child = new JobProcess(processOptions);
  const budgetExhausted = new AbortController();
  const stopSignal = AbortSignal.any([signal, budgetExhausted.signal]);
  const worker = new bullmq.Worker<Job, JobResult>(
    QUEUE,
    async (job, token) => {
      validateJob(job.data);
      onMessage(`Started ${job.id}.`);
      return child.run(job.data, signal).catch(async (error: unknown) => {
        if (processOptions.budget.isExhausted) budgetExhausted.abort();
        if (!stopSignal.aborted) throw error;
        // Stopping a worker does not count as one of the job's attempts.
        await job.moveToWait(token);
        throw new bullmq.WaitingError();
      });
    },
    {
      connection,
      lockDuration: lockSeconds * 1000,
      stalledInterval: lockSeconds * 1000,
      maxStalledCount: ATTEMPTS,
    },
  );
  worker.on('completed', ({ id }) => onMessage(`Finished ${id}.`));
  worker.on('failed', (job, error) => onMessage(`${job?.id} failed: ${error.message}`));
  worker.on('error', (error) => onMessage(`Redis: ${error.message}`));
  onMessage('Waiting for jobs.');
  if (!stopSignal.aborted) await once(stopSignal, 'abort');
  await worker.close();
  await child.stop();
  processOptions.budget.assertRemaining();
}
