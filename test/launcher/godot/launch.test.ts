import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasDisplay, launchGodot, type LaunchOptions } from '../../../launcher/godot/launch.ts';
import { ensureGodot } from '../../../launcher/godot/locate.ts';
import {
  isWindows,
  setEnv,
  writeShellScript,
  createTempDirectory,
  createMinimalProject,
} from './fixtures.ts';

let godot: string;
beforeAll(async () => {
  godot = await ensureGodot();
});

async function launchScript(onReady: string[], options: Partial<LaunchOptions> = {}) {
  const lines: string[] = [];
  const project = await createMinimalProject(onReady);
  const game = launchGodot({
    godot,
    project,
    headless: true,
    onOutput: (line) => lines.push(line),
    ...options,
  });
  onTestFinished(() => game.stop());
  const waitForLine = (line: string) => expect.poll(() => lines, { timeout: 60_000 }).toContain(line);
  return { game, lines, waitForLine };
}

function isRunning(pid: number | undefined): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

test('passes game arguments and the fixed frame rate, and strips colours', async () => {
  const gameArgs = ['--name=two words', `"it's"`];
  const { game, lines } = await launchScript(
    [
      'print_rich("[color=red]red[/color]")',
      'print(JSON.stringify(OS.get_cmdline_user_args()))',
      'for frame in 30: await get_tree().process_frame',
      'print("fps ", roundi(1 / get_process_delta_time()))',
      'get_tree().quit()',
    ],
    { gameArgs, fixedFps: 20 },
  );
  await game.exited;
  expect(lines).toEqual(expect.arrayContaining(['red', JSON.stringify(gameArgs), 'fps 20']));
});

test('a runtime error names its file and line, and ends Godot', async () => {
  const { game } = await launchScript(['var nothing = null', 'nothing.jump()']);
  await expect(game.exited).rejects.toThrow(/at res:\/\/main\.gd:4: .*jump/);
  expect(isRunning(game.pid)).toBe(false);
});

test('a parse error names its file and line', async () => {
  const { game } = await launchScript(['var = 1']);
  await expect(game.exited).rejects.toThrow(/at res:\/\/main\.gd:3: Parse Error/);
});

test('warnings and printed text are not script errors', async () => {
  const { game } = await launchScript([
    'push_warning("hm")',
    'print("SCRIPT ERROR: no")',
    'get_tree().quit()',
  ]);
  await expect(game.exited).resolves.toBeUndefined();
});

test('a non-zero exit shows the last output', async () => {
  const { game } = await launchScript(['print("out of berries")', 'get_tree().quit(3)']);
  await expect(game.exited).rejects.toThrow(/code 3[^]*out of berries/);
});

test('a failed start says what to set', async () => {
  for (const missing of [
    join(await createTempDirectory(), 'absent'),
    join(process.execPath, 'inside-a-file'),
  ]) {
    const { game } = await launchScript(['pass'], { godot: missing });
    await expect(game.exited).rejects.toThrow(/could not be started[^]*Set GODOT/);
  }
});

test('stop ends a running game', async () => {
  const { game, waitForLine } = await launchScript(['print("up")']);
  await waitForLine('up');
  await game.stop();
  await expect(game.exited).resolves.toBeUndefined();
  expect(isRunning(game.pid)).toBe(false);
});

describe.skipIf(isWindows)('signals', () => {
  test('Ctrl-C is a normal exit', async () => {
    const { game, waitForLine } = await launchScript(['print("up")']);
    await waitForLine('up');
    process.kill(Number(game.pid), 'SIGINT');
    await expect(game.exited).resolves.toBeUndefined();
  });

  test('any other fatal signal is a failure', async () => {
    const { game } = await launchScript(['OS.kill(OS.get_process_id())']);
    await expect(game.exited).rejects.toThrow('Godot was terminated by SIGKILL');
  });

  test('stop kills a game that ignores SIGTERM', async () => {
    const ignoresSigterm = await writeShellScript('#!/bin/sh\ntrap "" TERM\necho up\nexec sleep 600\n');
    const { game, waitForLine } = await launchScript(['pass'], { godot: ignoresSigterm });
    await waitForLine('up');
    await game.stop();
    expect(isRunning(game.pid)).toBe(false);
  });
});

test('Godot does not outlive Node', async () => {
  // Godot's connection closes exactly when it dies; its process id could linger as a zombie.
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const project = await createMinimalProject([
    'var peer = StreamPeerTCP.new()',
    'set_meta("peer", peer)',
    `peer.connect_to_host("127.0.0.1", ${(server.address() as AddressInfo).port})`,
  ]);
  const script = `
    import { launchGodot } from '${new URL('../../../launcher/godot/launch.ts', import.meta.url).href}';
    launchGodot(${JSON.stringify({ godot, project, headless: true })});
    process.stdin.resume().on('end', () => process.exit(7));`;
  const node = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script]);
  const [socket] = (await once(server, 'connection')) as [Socket];
  const ended = Promise.all([once(node, 'exit'), once(socket.resume(), 'close')]);
  node.stdin.end();
  expect((await ended)[0]).toEqual([7, null]);
});

describe.runIf(process.platform === 'linux')('displays', () => {
  test.each([
    { x11: undefined, wayland: undefined, display: false, driver: false },
    { x11: ':7', wayland: 'wayland-7', display: true, driver: false },
    { x11: undefined, wayland: 'wayland-7', display: true, driver: true },
  ])('DISPLAY $x11, WAYLAND_DISPLAY $wayland', async ({ x11, wayland, display, driver }) => {
    setEnv('DISPLAY', x11);
    setEnv('WAYLAND_DISPLAY', wayland);
    const echo = await writeShellScript('#!/bin/sh\necho "$@"\n');
    const { game, lines } = await launchScript(['pass'], { godot: echo, headless: false, fixedFps: 60 });
    await game.exited;
    expect(hasDisplay()).toBe(display);
    expect(lines[0]?.includes('--display-driver wayland')).toBe(driver);
    expect(lines[0]).toContain('--audio-driver Dummy');
    expect(lines[0]).not.toContain('--fixed-fps');
  });
});
