import { delimiter, dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ensureGodot, ensureGodotForProject } from '../../../launcher/godot/locate.ts';
import { createOfficialSource, getOfficialBuild, LATEST_VERSION } from '../../../launcher/godot/official.ts';
import {
  isWindows,
  buildVersionScript,
  setEnv,
  writeShellScript,
  createTempDirectory,
  useEmptyCache,
  useMirror,
  writeFiles,
} from './fixtures.ts';

test('a missing GODOT is an error, not a download', async () => {
  setEnv('GODOT', join(await createTempDirectory(), 'absent'));
  await expect(ensureGodot()).rejects.toThrow(/absent could not be started[^]*Set GODOT/);
});

test('a GODOT that is another program is an error', async () => {
  setEnv('GODOT', process.execPath);
  await expect(ensureGodot()).rejects.toThrow('printed no Godot version');
});

describe.skipIf(isWindows)('with installed versions', () => {
  test.each(['4.4.stable.official', '4.10.1.rc1.mono'])(
    'GODOT may be %s, by a relative path',
    async (version) => {
      const godot = await writeShellScript(buildVersionScript(version));
      setEnv('GODOT', relative(process.cwd(), godot));
      expect(await ensureGodot()).toBe(godot);
    },
  );

  test.each(['3.6.stable', '4.3.stable.official'])('GODOT may not be %s', async (version) => {
    setEnv('GODOT', await writeShellScript(buildVersionScript(version)));
    await expect(ensureGodot()).rejects.toThrow(/too old[^]*Godot 4\.4 or later/);
  });

  test('GODOT may be a macOS app bundle', async () => {
    const inside = 'Godot.app/Contents/MacOS/Godot';
    const directory = await writeFiles(
      await createTempDirectory(),
      { [inside]: buildVersionScript('4.5.stable') },
      0o755,
    );
    setEnv('GODOT', join(directory, 'Godot.app'));
    expect(await ensureGodot()).toBe(join(directory, inside));
  });

  test('old versions and other tools on PATH are skipped', async () => {
    const old = await writeShellScript(buildVersionScript('4.3.stable'));
    const recent = buildVersionScript('4.5.1.stable');
    const tools = await writeFiles(await createTempDirectory(), { godotenv: recent }, 0o755);
    const expectedDirectory = await writeFiles(
      await createTempDirectory(),
      { 'Godot_v4.5.1-stable_linux.x86_64': recent },
      0o755,
    );
    setEnv('GODOT', undefined);
    setEnv('PATH', [dirname(old), tools, expectedDirectory].join(delimiter));
    expect(await ensureGodot()).toBe(join(expectedDirectory, 'Godot_v4.5.1-stable_linux.x86_64'));
  });

  test('the newest installed version is used, wherever it is on PATH', async () => {
    const versions = ['4.9.2.stable', '4.10.stable', '4.4.stable'];
    const engines = await Promise.all(
      versions.map((version) => writeShellScript(buildVersionScript(version))),
    );
    setEnv('GODOT', undefined);
    setEnv('PATH', engines.map((engine) => dirname(engine)).join(delimiter));
    expect(await ensureGodot()).toBe(engines[1]);
  });

  test('a project for a newer version gets the latest release, or a warning', async () => {
    const installed = await writeShellScript(buildVersionScript('4.5.1.stable'));
    setEnv('GODOT', undefined);
    setEnv('PATH', dirname(installed));
    const cache = await useEmptyCache();
    const requested = await useMirror((_, response) => void response.writeHead(404).end());
    expect(await ensureGodotForProject('4.5')).toEqual({ godot: installed });
    expect(requested).toEqual([]);

    const warning = expect.stringContaining('made for Godot 4.7, but runs on 4.5.1');
    expect(await ensureGodotForProject('4.7')).toEqual({ godot: installed, warning });
    expect(requested).toEqual([expect.stringContaining(`Godot_v${LATEST_VERSION}-stable`)]);

    const { directory, executable } = createOfficialSource(getOfficialBuild(process.platform, process.arch));
    await writeFiles(join(cache, 'engines', directory), { [executable]: '' });
    expect(await ensureGodotForProject('4.7')).toEqual({
      godot: join(cache, 'engines', directory, executable),
    });

    setEnv('GODOT', installed);
    expect(await ensureGodotForProject('4.7')).toEqual({ godot: installed, warning });
  });
});
