import { fork, type ChildProcess } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import type { TokenBudget } from '../agent/usage.ts';
import { PACKAGE_ROOT } from '../common/package-root.ts';
import type { JobMessage } from './job-main.ts';
import type { Job, JobResult, ModuleResolver } from './jobs.ts';
import type { JobOptions, JobRequest } from './run-job.ts';

const JOB_MAIN = join(PACKAGE_ROOT, 'dist', 'evaluation', 'job-main.js');

export interface JobProcessOptions extends JobOptions {
  resolveModule: ModuleResolver;
  /** Shared by all job processes. */
  budget: TokenBudget;
}

/** Runs jobs sequentially in a child process. */
export class JobProcess {
  #child: { process: ChildProcess; exited: Promise<unknown> } | undefined;

  constructor(private readonly options: JobProcessOptions) {}

  async run(job: Job, signal: AbortSignal): Promise<JobResult> {
    const { resolveModule, budget, ...jobOptions } = this.options;
    const agentSource = resolveModule(job.agent);
    const memorySource = job.memoryFile === undefined ? undefined : resolveModule(job.memoryFile);
    budget.assertRemaining();
    const { process: child } = (this.#child ??= startChild());
    let isReusable = false;
    try {
      child.send({
        ...jobOptions,
        job,
        agentSource,
        memorySource,
        remainingTokens: budget.remainingTokens,
      } satisfies JobRequest);
      for await (const [message] of on(child, 'message', { signal, close: ['exit'] }) as AsyncIterable<
        [JobMessage]
      >) {
        if ('error' in message) throw new Error(message.error);
        if ('result' in message) {
          // A user's module may have state, which must not reach the next job.
          isReusable = agentSource.isBundled && !memorySource;
          return message.result;
        }
        budget.add(message.usage);
        budget.assertRemaining();
      }
      throw new Error(`The process that ran ${job.agent} exited unexpectedly.`);
    } finally {
      if (!isReusable) await this.stop();
    }
  }

  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.process.connected) child.process.disconnect();
    await child?.exited;
  }
}

function startChild() {
  // An agent's output goes to stderr, so that stdout has only the results. JSON cannot encode Infinity.
  const child = fork(JOB_MAIN, { stdio: ['ignore', 2, 2, 'ipc'], execArgv: [], serialization: 'advanced' });
  return { process: child, exited: once(child, 'exit') };
}
