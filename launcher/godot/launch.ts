import { describeFailure, startChild, type ChildResult } from './child-process.ts';
import { ErrorLog } from './error-log.ts';

export interface LaunchOptions {
  godot: string;
  project: string;
  headless: boolean;
  /** Headless only: frames run without delay, each with a delta of 1/N seconds. */
  fixedFps?: number;
  engineArgs?: string[];
  /** Passed after `--`; the game reads them with `OS.get_cmdline_user_args()`. */
  gameArgs?: string[];
  env?: Record<string, string>;
  onOutput?: (line: string) => void;
  /** Lets the game go on after a script error, as an exported one does. */
  ignoresScriptErrors?: boolean;
}

export interface GodotProcess {
  pid: number | undefined;
  /** Settles when Godot exits. Rejects on a failed start, a crash, a non-zero exit code or a script error. */
  exited: Promise<void>;
  stop(): Promise<void>;
  /** Adds the load errors that Godot printed, which may have caused `failure`. */
  describeFailure(failure: string): string;
}

const LOCATION_TIMEOUT_MS = 1000;
// How wrapper scripts report SIGINT and SIGTERM, and how Windows reports Ctrl-C.
const INTERRUPT_CODES = [130, 143, 0xc000013a];

const usesX11OrWayland = () => process.platform !== 'darwin' && process.platform !== 'win32';

export function hasDisplay(): boolean {
  return !usesX11OrWayland() || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The environment variables that make Godot put `user://` under `directory`. */
export function getUserDataEnvironment(directory: string): Record<string, string> {
  if (process.platform === 'win32') return { APPDATA: directory };
  return process.platform === 'darwin' ? { HOME: directory } : { XDG_DATA_HOME: directory };
}

export function launchGodot(options: LaunchOptions): GodotProcess {
  let isStopRequested = false;
  const errorLog = new ErrorLog();

  const child = startChild(options.godot, buildArguments(options), {
    env: options.env,
    onLine(line, stream) {
      if (stream === 'stderr' && !options.ignoresScriptErrors) detectScriptError(line);
      options.onOutput?.(line);
    },
  });

  // Godot keeps running after a script error, and an agent would wait for ever on the broken game.
  function detectScriptError(line: string): void {
    const hadScriptError = errorLog.hasScriptError;
    if (errorLog.isComplete || (isStopRequested && !hadScriptError)) return;
    errorLog.addLine(line);
    if (errorLog.isComplete) void child.stop();
    else if (errorLog.hasScriptError && !hadScriptError)
      setTimeout(() => void child.stop(), LOCATION_TIMEOUT_MS).unref();
  }

  const exited = child.ended.then((result) => {
    const scriptError = errorLog.describeScriptError();
    if (scriptError) throw new Error(scriptError);
    if (isStopRequested || isNormalExit(result)) return;
    throw new Error(`${describeFailure('Godot', result)}\n${getRemedy(result, options.headless)}`);
  });
  // The caller may await `exited` late, or never.
  exited.catch(() => {});

  return {
    pid: child.pid,
    exited,
    describeFailure: (failure) => errorLog.describeFailure(failure),
    stop() {
      isStopRequested = true;
      return child.stop();
    },
  };
}

function buildArguments({ project, headless, fixedFps, engineArgs = [], gameArgs = [] }: LaunchOptions) {
  const args = ['--path', project];
  if (headless) {
    args.push('--headless');
    if (fixedFps !== undefined) args.push('--fixed-fps', String(fixedFps));
  } else {
    args.push('--audio-driver', 'Dummy');
    // Godot tries X11 first, and prints errors before it falls back.
    if (usesX11OrWayland() && !process.env.DISPLAY && process.env.WAYLAND_DISPLAY) {
      args.push('--display-driver', 'wayland');
    }
  }
  return [...args, ...engineArgs, '--', ...gameArgs];
}

function isNormalExit({ code, signal }: ChildResult): boolean {
  if (code === null) return signal === 'SIGINT' || signal === 'SIGTERM';
  return code === 0 || INTERRUPT_CODES.includes(code);
}

function getRemedy(result: ChildResult, headless: boolean): string {
  if (result.spawnError) return 'Set GODOT to a Godot executable, or unset it to have one fetched.';
  return headless
    ? 'Open the project in the Godot editor to find the cause, or set GODOT to another build.'
    : 'If no window could be opened, run with --headless, or set GODOT to another build.';
}
