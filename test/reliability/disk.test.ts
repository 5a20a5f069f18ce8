// A real, small file system, mounted in a namespace that only the test's own shell sees.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parseJsonLines, MAIN } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { runProcess } from '../support/service.ts';
import { reopen } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';
import { readStoredEpisodes } from './account.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;
if (!canMount) console.warn('SKIPPED: the full and read-only disk, because `unshare -rm` cannot mount here.');

/** Runs shell lines in which `play` uses a disk of 512 KB. Returns their output, and a copy of the disk. */
async function onSmallDisk(lines) {
  const env = {
    DISK: createTempDir(),
    COPY: createTempDir(),
    NODE: process.execPath,
    MAIN,
    SCENARIO: await writeShortScenario(),
  };
  const script = `
    mount -t tmpfs -o size=512k tmpfs "$DISK" || exit
    arena() { "$NODE" "$MAIN" "$@" --memory "$DISK"; echo "exit $?" >&2; }
    play() { arena run --headless --json --agent simple --scenario "$SCENARIO" --episodes "$1"; }
    ${lines}
    cp -r "$DISK/." "$COPY"`;
  const { stdout, stderr } = await runProcess('unshare', ['-rm', 'sh', '-c', script], env);
  return { stdout, stderr, exits: stderr.match(/(?<=^exit )\d+/gm).map(Number), copy: env.COPY };
}

test.runIf(canMount)(
  'a full disk stops play with a clear error, and every reported episode stays',
  async () => {
    const { stdout, stderr, exits, copy } = await onSmallDisk('play 1000; play 1000');
    expect(exits, stderr).toEqual([1, 1]);
    const clear = expect.stringMatching(
      /Cannot (write|keep memory).*(no space left|disk is full).*another --memory directory/,
    );
    expect(stderr.match(/^arena: .*/gm)).toEqual([clear, clear]);
    expect((await reopen(copy, 'forager')).join()).not.toContain('.json is corrupt');
    const reported = parseJsonLines(stdout).map(({ episode, score, outcome }) => ({
      episode,
      score,
      outcome,
    }));
    expect(reported.length).toBeGreaterThan(1);
    expect(await readStoredEpisodes(copy, 'forager')).toEqual(
      expect.arrayContaining(reported.map((line) => expect.objectContaining(line))),
    );
  },
);

test.runIf(canMount)(
  'a read-only disk refuses play with a clear error, and still answers queries',
  async () => {
    const { stdout, stderr, exits } = await onSmallDisk(`
    play 1 > /dev/null
    mount -o remount,ro,bind "$DISK"
    play 1
    arena query get_episode_summary`);
    expect(exits, stderr).toEqual([0, 1, 0]);
    expect(stderr).toMatch(/Cannot keep memory.*(read-only|readonly).*another --memory directory/);
    expect(JSON.parse(stdout).episodes).toMatchObject([{ episode: 1 }]);
  },
);
