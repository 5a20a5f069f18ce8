import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { access, mkdir, readdir, readFile, utimes } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { installGodot } from '../../../launcher/godot/install.ts';
import type { InstallProgress } from '../../../launcher/godot/locate.ts';
import { getOfficialBuild, createOfficialSource } from '../../../launcher/godot/official.ts';
import { isWindows, buildVersionScript, setEnv, useEmptyCache, useMirror, writeFiles } from './fixtures.ts';

const PROGRAM = buildVersionScript('4.8.stable.official');
const LINUX = { 'Godot_v4.8-stable_linux.x86_64': PROGRAM };
const MACOS = {
  'Godot.app/': '',
  'Godot.app/Contents/Info.plist': 'plist',
  'Godot.app/Contents/MacOS/Godot': PROGRAM,
};
const WINDOWS = {
  'Godot_v4.8-stable_win64_console.exe': 'wrapper',
  'Godot_v4.8-stable_win64.exe': PROGRAM,
};

/** A small zip in place of the real one, and a source that expects its checksum. */
function createRelease(files: Record<string, string> = LINUX, platform = 'linux') {
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  const sha512 = createHash('sha512').update(zip).digest('hex');
  const serve: RequestListener = (_, response) => void response.end(zip);
  return { serve, source: createOfficialSource({ ...getOfficialBuild(platform, 'x64')!, sha512 }) };
}

describe.skipIf(isWindows)('the official build', () => {
  test.each([
    { platform: 'linux', files: LINUX, archive: '/Godot_v4.8-stable_linux.x86_64.zip' },
    { platform: 'darwin', files: MACOS, archive: '/Godot_v4.8-stable_macos.x86_64.zip' },
    { platform: 'win32', files: WINDOWS, archive: '/Godot_v4.8-stable_win64.exe.zip' },
  ])('installs once for $platform', async ({ platform, files, archive }) => {
    await useEmptyCache();
    const { serve, source } = createRelease(files, platform);
    const requested = await useMirror(serve);
    const progress: InstallProgress[] = [];

    const executable = await installGodot([source], { onProgress: (update) => progress.push(update) });

    await access(executable, constants.X_OK);
    expect(await readFile(executable, 'utf8')).toBe(PROGRAM);
    expect(progress).toContainEqual({ step: 'Downloading Godot', fraction: 1 });
    expect(await installGodot([source])).toBe(executable);
    expect(requested).toEqual([archive]);
  });

  test('concurrent installs share one download', async () => {
    await useEmptyCache();
    const { serve, source } = createRelease();
    const requested = await useMirror(serve);
    const [first, second] = await Promise.all([installGodot([source]), installGodot([source])]);
    expect(first).toBe(second);
    expect(requested).toHaveLength(1);
  });

  const truncateResponse: RequestListener = (_, response) => {
    response.writeHead(200, { 'content-length': 1000 }).write('PK', () => response.destroy());
  };
  test.each<[string, RequestListener, RegExp]>([
    [
      'a wrong checksum',
      (_, response) => void response.end('other bytes'),
      /does not match its published SHA-512/,
    ],
    ['a truncated download', truncateResponse, /Downloading http.* failed/],
    ['a 404', (_, response) => void response.writeHead(404).end(), /HTTP 404[^]*set GODOT/],
  ])('%s leaves nothing behind, and the next try works', async (_, respond, message) => {
    const cache = await useEmptyCache();
    const { serve, source } = createRelease();
    await useMirror(respond);
    await expect(installGodot([source])).rejects.toThrow(message);
    expect(await readdir(join(cache, 'engines'))).toEqual([]);

    await useMirror(serve);
    expect(await readFile(await installGodot([source]), 'utf8')).toBe(PROGRAM);
  });

  test('a build that does not run here is not kept', async () => {
    const cache = await useEmptyCache();
    const { serve, source } = createRelease({
      'Godot_v4.8-stable_linux.x86_64': '#!/bin/sh\necho no libc\nexit 1',
    });
    await useMirror(serve);
    await expect(installGodot([source])).rejects.toThrow('no libc');
    expect(await readdir(join(cache, 'engines'))).toEqual([]);
  });

  test('aborting stops the download', async () => {
    const cache = await useEmptyCache();
    const abort = new AbortController();
    await useMirror(() => abort.abort(new Error('enough')));
    await expect(installGodot([createRelease().source], { signal: abort.signal })).rejects.toThrow(
      /^enough$/,
    );
    expect(await readdir(join(cache, 'engines'))).toEqual([]);
  });

  test('the lock and staging directory of a killed install are cleared', async () => {
    const engines = join(await useEmptyCache(), 'engines');
    const { serve, source } = createRelease();
    await useMirror(serve);
    await writeFiles(engines, { [`${source.directory}.stage-abc/half`]: '' });
    await mkdir(join(engines, `${source.directory}.lock`));
    await utimes(join(engines, `${source.directory}.lock`), 0, 0);

    await installGodot([source]);
    expect(await readdir(engines)).toEqual([source.directory]);
  });

  test('is used, with a progress message, when an earlier source fails', async () => {
    await useEmptyCache();
    const { serve, source } = createRelease();
    await useMirror(serve);
    const broken = {
      ...source,
      name: 'Broken',
      directory: 'broken',
      install: () => Promise.reject(new Error('no')),
    };
    const steps: string[] = [];
    const executable = await installGodot([broken, source], { onProgress: ({ step }) => steps.push(step) });
    expect(executable).toContain(source.directory);
    expect(steps[0]).toBe('Broken could not be installed');
  });
});

test('an unusable cache directory says what to set', async () => {
  setEnv('ARENA_CACHE', process.execPath);
  await expect(installGodot([createRelease().source])).rejects.toThrow('Set ARENA_CACHE');
});

test('a platform without a build says what to set', async () => {
  await useEmptyCache();
  await expect(installGodot([])).rejects.toThrow(/No build is known[^]*set GODOT/);
});
