import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm, symlink, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { launchGodot } from '../../../launcher/godot/launch.ts';
import { MAX_CACHED_COPIES } from '../../../launcher/godot/leases.ts';
import { ensureGodot } from '../../../launcher/godot/locate.ts';
import { prepareProject, readProjectFiles } from '../../../launcher/godot/project.ts';
import { waitUntil } from '../../support/arena.ts';
import {
  isWindows,
  writeShellScript,
  createTempDirectory,
  createMinimalProject,
  useEmptyCache,
  writeFiles,
} from './fixtures.ts';

test('imports a copy, in which global classes work, and does not modify the original', async () => {
  const godot = await ensureGodot();
  await useEmptyCache();
  const original = await createMinimalProject(['print(Berry.COLOUR)', 'get_tree().quit()'], {
    'things/berry.gd': 'class_name Berry\nconst COLOUR = "blue"',
  });
  const before = await readdir(original, { recursive: true });

  const lines: string[] = [];
  const project = await prepareProject(godot, original);
  await launchGodot({ godot, project, headless: true, onOutput: (line) => lines.push(line) }).exited;

  expect(lines).toContain('blue');
  expect(await readdir(original, { recursive: true })).toEqual(before);
});

test('refuses a directory that is no project', async () => {
  await expect(prepareProject('godot', await createTempDirectory())).rejects.toThrow(
    'contains project.godot',
  );
});

describe.skipIf(isWindows)('copies', () => {
  const createLoggingGodot = () => writeShellScript('#!/bin/sh\necho import >> "$0.log"\n');

  test('concurrent callers share one import', async () => {
    await useEmptyCache();
    const [godot, project] = [await createLoggingGodot(), await createMinimalProject(['pass'])];
    const copies = await Promise.all([1, 2, 3].map(() => prepareProject(godot, project)));
    expect(new Set(copies).size).toBe(1);
    expect(await readFile(`${godot}.log`, 'utf8')).toBe('import\n');
  });

  test('content and engine choose the copy; .godot does not', async () => {
    await useEmptyCache();
    const [godot, project] = [await createLoggingGodot(), await createMinimalProject(['pass'])];
    const first = await prepareProject(godot, project);
    expect(await prepareProject(godot, await writeFiles(project, { '.godot/junk': 'x' }))).toBe(first);
    expect(await prepareProject(await createLoggingGodot(), project)).not.toBe(first);
    expect(await prepareProject(godot, await writeFiles(project, { 'main.gd': '' }))).not.toBe(first);
  });

  test.each([
    ['moved', false],
    ['copied, if it is in use', true],
  ])('after an edit, the previous copy is %s, and keeps its imports', async (_, isLeased) => {
    await useEmptyCache();
    const godot = await createLoggingGodot();
    const project = await createMinimalProject(['pass'], { 'old.gd': '', 'art/big.png': 'pixels' });
    const first = await writeFiles(await prepareProject(godot, project), {
      '.godot/imported/big': 'texture',
    });
    if (!isLeased) await rm(`${first}.lease-${process.pid}`);
    await rm(join(project, 'old.gd'));
    const second = await prepareProject(
      godot,
      await writeFiles(project, { 'main.gd': 'edited', 'old.gd/a.gd': 'new' }),
    );

    const names = ['main.gd', 'old.gd/a.gd', 'art/big.png', '.godot/imported/big'];
    expect(await Promise.all(names.map((name) => readFile(join(second, name), 'utf8')))).toEqual([
      'edited',
      'new',
      'pixels',
      'texture',
    ]);
    expect(existsSync(join(first, 'old.gd'))).toBe(isLeased);
    const other = await prepareProject(godot, await createMinimalProject(['breakpoint']));
    expect(existsSync(join(other, '.godot'))).toBe(false);
  });

  test("an edit to a script needs an import only if its class's declaration changes", async () => {
    await useEmptyCache();
    const [godot, project] = [await createLoggingGodot(), await createMinimalProject(['pass'])];
    const importCounts = [];
    for (const source of ['class_name A\nvar x', 'class_name A\nvar y', 'class_name B\nvar y']) {
      const copy = await prepareProject(godot, await writeFiles(project, { 'a.gd': source }));
      expect(await readFile(join(copy, 'a.gd'), 'utf8')).toBe(source);
      importCounts.push((await readFile(`${godot}.log`, 'utf8')).match(/import/g).length);
    }
    expect(importCounts).toEqual([1, 1, 2]);
  });

  test('a large asset is copied whole, and again after an edit that keeps its size', async () => {
    await useEmptyCache();
    const [godot, project] = [await createLoggingGodot(), await createMinimalProject(['pass'])];
    for (const content of ['a'.repeat(200_000), 'b'.repeat(200_000)]) {
      const copy = await prepareProject(godot, await writeFiles(project, { 'music.ogg': content }));
      expect(await readFile(join(copy, 'music.ogg'), 'utf8')).toBe(content);
    }
  });

  test('hidden directories, Finder files and a link to an ancestor are excluded, and other links are followed', async () => {
    const project = await writeFiles(await createTempDirectory(), {
      'art/.gdignore': '',
      '.venv/big': '',
      '.DS_Store': '',
    });
    await symlink(project, join(project, 'art', 'up'));
    await symlink(join(project, 'art'), join(project, 'same'));
    expect([...(await readProjectFiles(project)).keys()]).toEqual(['art/.gdignore', 'same/.gdignore']);
  });

  test("waiting for another process's import can be aborted", async () => {
    await useEmptyCache();
    const godot = await writeShellScript('#!/bin/sh\ntouch "$0.began"\nexec sleep 600\n');
    const project = await createMinimalProject(['pass']);
    const lockHolder = new AbortController();
    const importing = prepareProject(godot, project, lockHolder.signal);
    await waitUntil(() => expect(existsSync(`${godot}.began`)).toBe(true));
    await expect(prepareProject(godot, project, AbortSignal.timeout(50))).rejects.toThrow('timeout');
    lockHolder.abort();
    await expect(importing).rejects.toThrow('aborted');
  });

  test('an interrupted import is not kept', async () => {
    const cache = await useEmptyCache();
    const godot = await writeShellScript('#!/bin/sh\nkill -TERM $$\n');
    await expect(prepareProject(godot, await createMinimalProject(['pass']))).rejects.toThrow('SIGTERM');
    expect(await readdir(join(cache, 'projects'))).toEqual([expect.stringContaining('.lease-')]);
  });

  test('old copies and staging directories are removed, unless a live process uses them', async () => {
    const projects = join(await useEmptyCache(), 'projects');
    const endedPid = spawnSync(process.execPath, ['--version']).pid;
    const recent = Array.from({ length: MAX_CACHED_COPIES - 1 }, (_, index) => `recent${index}`);
    for (const [age, name] of [...recent, 'used', 'unused', 'cut.stage-abc'].entries()) {
      await writeFiles(projects, { [`${name}/project.godot`]: '' });
      await utimes(join(projects, name), 1000 - age, 1000 - age);
    }
    await writeFiles(projects, { [`used.lease-${process.ppid}`]: '', [`unused.lease-${endedPid}`]: '' });

    const copy = await prepareProject(await createLoggingGodot(), await createMinimalProject(['pass']));

    const directories = (await readdir(projects)).filter((name) => !name.includes('.lease-'));
    expect(new Set(directories)).toEqual(new Set([basename(copy), ...recent, 'used']));
    expect(existsSync(join(projects, `unused.lease-${endedPid}`))).toBe(false);
  });
});
