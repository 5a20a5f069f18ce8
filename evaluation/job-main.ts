// The entry point of a job process, which runs one job at a time for its parent.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { NO_USAGE, subtractUsage, type Usage } from '../agent/usage.ts';
import { getErrorMessage } from '../common/errors.ts';
import type { JobResult } from './jobs.ts';
import { runJob, type JobRequest } from './run-job.ts';

/** `usage` is the increase since the previous message. */
export type JobMessage = { usage: Usage } | { result: JobResult } | { error: string };

// Jobs change the working directory. GODOT may also be a command name.
const { ARENA_CACHE, GODOT = '' } = process.env;
if (ARENA_CACHE) process.env.ARENA_CACHE = resolve(ARENA_CACHE);
if (/[/\\]/.test(GODOT) && existsSync(GODOT)) process.env.GODOT = resolve(GODOT);

const controller = new AbortController();
const sendMessage = (message: JobMessage) => process.connected && process.send?.(message);
let currentJob: Promise<unknown> = Promise.resolve();

process.on('message', (request: JobRequest) => {
  let sentUsage: Usage = NO_USAGE;
  const onUsage = (usage: Usage) => {
    if (usage !== sentUsage) sendMessage({ usage: subtractUsage(usage, sentUsage) });
    sentUsage = usage;
  };
  currentJob = runJob(request, controller.signal, onUsage).then(
    (result) => sendMessage({ result }),
    (error: unknown) => sendMessage({ error: getErrorMessage(error) }),
  );
});
// Ctrl-C also reaches the parent, which then disconnects, as does a parent that is killed.
process.on('SIGINT', () => {});
process.on('disconnect', () => {
  controller.abort();
  void currentJob.then(() => process.exit());
});
