import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runChild } from './child-process.ts';
import type { GodotSource, InstallOptions } from './source.ts';

// Debian 12 and 13 have only Godot 3.
const SUITE = 'forky';
const DEFAULT_MIRROR = 'http://deb.debian.org/debian';
const KEYRINGS = ['gpg', 'pgp'].map((format) => `/usr/share/keyrings/debian-archive-keyring.${format}`);
// The suite's Godot needs the suite's C library, which the system's OpenGL drivers are not built for.
const PACKAGES = ['godot', 'libgl1', 'libegl1', 'libgl1-mesa-dri', 'xkb-data'];

interface Abi {
  triplet: string;
  loader: string;
}

const ABIS: Partial<Record<NodeJS.Architecture, Abi>> = {
  x64: { triplet: 'x86_64-linux-gnu', loader: 'ld-linux-x86-64.so.2' },
  arm64: { triplet: 'aarch64-linux-gnu', loader: 'ld-linux-aarch64.so.1' },
};

// Keeps the system's proxy settings, but none of its state, pins, hooks or extra indexes.
// Paths are relative because apt's syntax cannot quote every directory name.
const APT_CONFIG = `
#clear APT::Update;
#clear APT::Architectures;
#clear APT::Default-Release;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::DEP-11-icons-small;
#clear Acquire::IndexTargets::deb::DEP-11-icons;
#clear Acquire::IndexTargets::deb::Contents-deb;
Dir::Etc { SourceList "./sources.list"; SourceParts "./empty"; Preferences "./none"; PreferencesParts "./empty"; };
Dir::State { Lists "./lists"; status "./none"; extended_states "./none"; };
Dir::Cache { Archives "./archives"; pkgcache "./pkgcache.bin"; srcpkgcache ""; };
Debug::NoLocking "true";
Acquire { Languages "none"; Retries "3"; };
APT { Update::Error-Mode "any"; Install-Recommends "false"; Install-Suggests "false"; Status-Fd "1"; };
APT::Get::AllowUnauthenticated "false";
`;

/** Debian's package, unpacked with its libraries and without root; undefined on any other system. */
export async function getDebianSource(): Promise<GodotSource | undefined> {
  const abi = ABIS[process.arch];
  const osRelease = await readFile('/etc/os-release', 'utf8').catch(() => '');
  if (!abi || !/^ID="?debian"?$/m.test(osRelease)) return undefined;
  return {
    name: "Debian's package",
    directory: `debian-${SUITE}-${process.arch}`,
    executable: 'godot',
    async install(directory, options) {
      const aptDirectory = join(directory, 'apt');
      await unpackPackages(await downloadPackages(aptDirectory, options), join(directory, 'root'), options);
      await rm(aptDirectory, { recursive: true });
      await writeFile(join(directory, 'godot'), buildLauncherScript(abi), { mode: 0o755 });
    },
  };
}

/** Only Debian mirrors have an "-updates" suite, which distinguishes them from vendor repositories. */
async function findSystemMirror(signal?: AbortSignal): Promise<string> {
  let mirror: string | undefined;
  await runChild('apt-get', ['indextargets', '--no-release-info', '--format', '$(RELEASE) $(REPO_URI)'], {
    signal,
    onLine: (line) => (mirror ??= /^[a-z]+-updates (\S+)$/.exec(line)?.[1]),
  });
  return mirror ?? DEFAULT_MIRROR;
}

async function downloadPackages(
  directory: string,
  { onProgress, signal }: InstallOptions,
): Promise<string[]> {
  const keyring = KEYRINGS.find(existsSync);
  if (!keyring) throw new Error('The debian-archive-keyring package is not installed.');
  for (const name of ['lists/partial', 'archives/partial', 'empty']) {
    await mkdir(join(directory, name), { recursive: true });
  }
  const source = `deb [signed-by=${keyring}] ${await findSystemMirror(signal)} ${SUITE} main\n`;
  await writeFile(join(directory, 'sources.list'), source);
  await writeFile(join(directory, 'apt.conf'), APT_CONFIG);
  await writeFile(join(directory, 'none'), '');

  const runAptGet = (step: string, args: string[]) => {
    onProgress?.({ step });
    return runChild('apt-get', ['-qq', '--config-file', 'apt.conf', ...args], {
      cwd: directory,
      signal,
      onLine(line) {
        const percent = /^dlstatus:\d+:([\d.]+)/.exec(line)?.[1];
        if (percent) onProgress?.({ step, fraction: Number(percent) / 100 });
      },
    });
  };
  await runAptGet("Reading Debian's package list", ['update']);
  await runAptGet('Downloading Godot', ['install', '--download-only', '--yes', ...PACKAGES]);

  const names = await readdir(join(directory, 'archives'));
  return names.filter((name) => name.endsWith('.deb')).map((name) => join(directory, 'archives', name));
}

async function unpackPackages(packages: string[], root: string, { onProgress, signal }: InstallOptions) {
  for (const [index, file] of packages.entries()) {
    await runChild('dpkg-deb', ['--extract', file, root], { signal });
    onProgress?.({ step: 'Unpacking Godot', fraction: (index + 1) / packages.length });
  }
}

/** Uses no absolute path, so the directory can be moved. `exec` keeps the process id for signals. */
function buildLauncherScript({ triplet, loader }: Abi): string {
  const libraries = `$ORIGIN/../lib/${triplet}`;
  return `#!/bin/sh
usr=$(dirname "$(readlink -f "$0")")/root/usr
[ -e /etc/fonts/fonts.conf ] || export FONTCONFIG_PATH="$usr/../etc/fonts"
export XKB_CONFIG_ROOT="$usr/share/X11/xkb"
export __EGL_VENDOR_LIBRARY_DIRS="$usr/share/glvnd/egl_vendor.d"
exec "$usr/lib/${triplet}/${loader}" --library-path '${libraries}:${libraries}/pulseaudio' "$usr/bin/godot" "$@"
`;
}
