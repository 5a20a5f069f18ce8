import { JobProcess, type JobProcessOptions } from './job-process.ts';
import type { Runner } from './jobs.ts';

/** Runs `concurrency` jobs at once, each with its own Godot process. The first failure stops them all. */
export function createLocalRunner(concurrency: number, options: JobProcessOptions): Runner {
  return async (jobs, onResult, signal) => {
    const pendingJobs = [...jobs];
    const failure = new AbortController();
    const stopSignal = AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]);
    const runPendingJobs = async () => {
      const child = new JobProcess(options);
      try {
        while (pendingJobs.length > 0) onResult(await child.run(pendingJobs.shift()!, stopSignal));
      } catch (error) {
        failure.abort(error);
      }
      await child.stop();
    };
    await Promise.all(jobs.slice(0, concurrency).map(runPendingJobs));
    stopSignal.throwIfAborted();
  };
}
