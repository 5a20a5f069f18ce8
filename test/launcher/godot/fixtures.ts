import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

export const isWindows = process.platform === 'win32';

/** Its name holds what breaks careless quoting. */
export async function createTempDirectory(): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), "arena's $test "));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  return directory;
}

export function setEnv(name: string, value: string | undefined): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function useEmptyCache(): Promise<string> {
  const directory = await createTempDirectory();
  setEnv('ARENA_CACHE', directory);
  return directory;
}

export async function writeFiles(directory: string, files: Record<string, string>, mode?: number) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), content, { mode });
  }
  return directory;
}

/** A project whose only node runs these GDScript lines when it is ready. */
export async function createMinimalProject(onReady: string[], extraFiles: Record<string, string> = {}) {
  return writeFiles(await createTempDirectory(), {
    'project.godot': [
      'config_version=5',
      '[application]',
      'run/main_scene="res://main.tscn"',
      '[debug]',
      'file_logging/enable_file_logging.pc=false',
      '[rendering]',
      'renderer/rendering_method="gl_compatibility"',
    ].join('\n'),
    'main.tscn': [
      '[gd_scene format=3]',
      '[ext_resource type="Script" path="res://main.gd" id="1"]',
      '[node name="Main" type="Node"]',
      'script = ExtResource("1")',
    ].join('\n'),
    'main.gd': ['extends Node', 'func _ready():', ...onReady.map((line) => `\t${line}`)].join('\n'),
    ...extraFiles,
  });
}

export const buildVersionScript = (version: string) => `#!/bin/sh\necho ${version}\n`;

export async function writeShellScript(script: string): Promise<string> {
  return join(await writeFiles(await createTempDirectory(), { godot: script }, 0o755), 'godot');
}

/** Serves the official downloads from loopback, and returns the paths that get requested. */
export async function useMirror(respond: RequestListener): Promise<string[]> {
  const requested: string[] = [];
  const server = createServer((request, response) => {
    requested.push(request.url ?? '');
    respond(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  setEnv('ARENA_GODOT_MIRROR', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  return requested;
}
