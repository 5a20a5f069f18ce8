import { spawn, type ChildProcess, type ChildProcessByStdio } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';

export interface ChildOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string>;
  signal?: AbortSignal;
  onLine?: (line: string, stream: 'stdout' | 'stderr') => void;
}

export interface ChildResult {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program could not be started. */
  spawnError?: Error;
  lastLines: string[];
}

export interface Child {
  pid: number | undefined;
  /** Never rejects. */
  ended: Promise<ChildResult>;
  stop(): Promise<void>;
}

const MAX_LAST_LINES = 15;
const STOP_GRACE_MS = 3000;
const DRAIN_TIMEOUT_MS = 1000;

const runningChildren = new Set<ChildProcess>();
process.on('exit', () => runningChildren.forEach((child) => child.kill('SIGKILL')));

/** Starts a program, without a shell, that is killed when this process exits. */
export function startChild(command: string, args: string[], options: ChildOptions = {}): Child {
  try {
    const env = { ...process.env, ...options.env };
    return supervise(
      spawn(command, args, { cwd: options.cwd, env, stdio: ['ignore', 'pipe', 'pipe'] }),
      options,
    );
  } catch (error) {
    // Node throws some spawn errors and emits the others.
    if (!(error instanceof Error)) throw error;
    const ended = Promise.resolve({ code: null, signal: null, spawnError: error, lastLines: [] });
    return { pid: undefined, ended, stop: () => Promise.resolve() };
  }
}

function supervise(child: ChildProcessByStdio<null, Readable, Readable>, options: ChildOptions): Child {
  runningChildren.add(child);

  const lastLines: string[] = [];
  // A program that could not be started may have no pipes.
  for (const stream of child.pid === undefined ? [] : (['stdout', 'stderr'] as const)) {
    createInterface({ input: child[stream], crlfDelay: Infinity }).on('line', (rawLine) => {
      const line = stripVTControlCharacters(rawLine).replace(/(?!\t)\p{Cc}/gu, '');
      if (line.trim() === '') return;
      if (lastLines.push(line) > MAX_LAST_LINES) lastLines.shift();
      options.onLine?.(line, stream);
    });
  }

  // A program that the child started can hold the pipes open for ever.
  child.once('exit', () => {
    setTimeout(
      () => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()),
      DRAIN_TIMEOUT_MS,
    ).unref();
  });

  const abortListener = options.signal && addAbortListener(options.signal, () => void stop());

  const { promise: ended, resolve } = Promise.withResolvers<ChildResult>();
  let spawnError: Error | undefined;
  child.on('error', (error) => {
    if (child.pid === undefined) spawnError = error;
  });
  child.once('close', (code, signal) => {
    runningChildren.delete(child);
    abortListener?.[Symbol.dispose]();
    resolve({ code, signal, spawnError, lastLines });
  });

  async function stop(): Promise<void> {
    if (child.pid !== undefined) child.kill('SIGTERM');
    using _killTimer = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    await ended;
  }

  return { pid: child.pid, ended, stop };
}

export function describeFailure(name: string, { code, signal, spawnError, lastLines }: ChildResult): string {
  if (spawnError) return `${name} could not be started (${spawnError.message}).`;
  const summary = signal ? `${name} was terminated by ${signal}.` : `${name} exited with code ${code}.`;
  return lastLines.length === 0 ? summary : [`${summary} Its last output:`, ...lastLines].join('\n  ');
}

/** Runs a program to completion, and throws unless it exits with code 0. */
export async function runChild(command: string, args: string[], options: ChildOptions = {}): Promise<void> {
  options.signal?.throwIfAborted();
  const result = await startChild(command, args, options).ended;
  options.signal?.throwIfAborted();
  if (result.code !== 0) throw new Error(describeFailure(command, result));
}
