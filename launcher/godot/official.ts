import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Unzipped } from 'fflate';
import { getErrorMessage } from '../../common/errors.ts';
import type { GodotSource, InstallOptions } from './source.ts';

export interface OfficialBuild {
  archive: string;
  executable: string;
  sha512: string;
}

export const LATEST_VERSION = '4.8';
const RELEASE = `${LATEST_VERSION}-stable`;
const RELEASE_URL = `https://github.com/godotengine/godot-builds/releases/downloadArchive/${RELEASE}`;

const createSingleFileBuild = (target: string, sha512: string): OfficialBuild => ({
  archive: `Godot_v${RELEASE}_${target}.zip`,
  executable: `Godot_v${RELEASE}_${target}`,
  sha512,
});

const createAppBundleBuild = (target: string, sha512: string): OfficialBuild => ({
  ...createSingleFileBuild(target, sha512),
  executable: 'Godot.app/Contents/MacOS/Godot',
});

// The checksums are from releases/godot-4.8-stable.json in godotengine/godot-builds.
const BUILDS: Record<string, OfficialBuild> = {
  'darwin-arm64': createAppBundleBuild(
    'macos.arm64',
    '3df1db4f3b3ecfaf9d759166e3129881a3cf88e3c2ad9190cbd6d7831c42826aa13aa468e71d83c27368c6fabd0f5689b6902ce3ce350e60a04ac081ae8991b5',
  ),
  'darwin-x64': createAppBundleBuild(
    'macos.x86_64',
    '17bfb243272f764d2b29e3748f102ea9a4115b8f2dd40d88b951415b996d158b70dd79f9df3236bab06084ae06123e5374b098a4f84e6b070904f17c9e9eb5f8',
  ),
  'linux-arm64': createSingleFileBuild(
    'linux.arm64',
    'c137be7214ece88592209cb92d9b6e23c841941a2ddd919469232cff6acd284d9122cdec958bc791277da62b0520d828c370894601cbffc087054bcfa90a289c',
  ),
  'linux-x64': createSingleFileBuild(
    'linux.x86_64',
    '3b56f9fe8f0ea24c9af9ed820d6f7897664aef4aa0fba5fa8cfc2ed6022782bba1a7a1ca69b940e680b0e942b3e154c651db1609c9eb9c96f31f2fad8352193b',
  ),
  'win32-arm64': createSingleFileBuild(
    'windows_arm64.exe',
    '70659cf711e03018328042e3f615d29d7b3bdac0077c482dac47c00057eec0d2e52a5c213f0b3e53edf79223b969ae0897ead6e2d4b35585ba2ec8c74bb88afc',
  ),
  'win32-x64': createSingleFileBuild(
    'win64.exe',
    '77434f7784af1cdec189904028a8ba1fe491c101d95eed480f9fe09d960eb33c06bd1115b03f5ad70a644315973b869296eb1cc9b8be45940b0acce4a0dd9b7a',
  ),
};

export function getOfficialBuild(platform: string, arch: string): OfficialBuild | undefined {
  return BUILDS[`${platform}-${arch}`];
}

export function createOfficialSource(build: OfficialBuild): GodotSource {
  return {
    name: 'The official build',
    directory: build.archive.replace(/\.zip$/, ''),
    executable: build.executable,
    async install(directory, options) {
      const url = `${(process.env.ARENA_GODOT_MIRROR || RELEASE_URL).replace(/\/$/, '')}/${build.archive}`;
      const zip = await downloadArchive(url, options);
      if (createHash('sha512').update(zip).digest('hex') !== build.sha512) {
        throw new Error(`${url} does not match its published SHA-512, so it was discarded.`);
      }
      options.onProgress?.({ step: 'Unpacking Godot' });
      const { unzip } = await import('fflate');
      for (const [name, content] of Object.entries(await promisify<Uint8Array, Unzipped>(unzip)(zip))) {
        if (name.endsWith('/')) continue;
        const path = join(directory, name);
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, content, { mode: name === build.executable ? 0o755 : 0o644 });
      }
    },
  };
}

async function downloadArchive(url: string, { onProgress, signal }: InstallOptions): Promise<Buffer> {
  const step = 'Downloading Godot';
  onProgress?.({ step });
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    const totalBytes = Number(response.headers.get('content-length'));
    const chunks: Uint8Array[] = [];
    let receivedBytes = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      receivedBytes += chunk.length;
      if (totalBytes > 0) onProgress?.({ step, fraction: Math.min(1, receivedBytes / totalBytes) });
    }
    return Buffer.concat(chunks);
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error(`Downloading ${url} failed (${getErrorMessage(error)}).`, { cause: error });
  }
}
