// How long `arena --help` takes, against a Node that does nothing.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { timeInterleaved } from './timing/interleave.ts';

export default async function* () {
  const commands = [
    ['-e', '0'],
    [join(PACKAGE_ROOT, 'dist', 'cli', 'main.js'), '--help'],
  ];
  const [node, help] = await timeInterleaved(
    commands.map((args) => () => execFileSync(process.execPath, args)),
    41,
  );
  yield { node_ms: round(node), help_ms: round(help), ratio: round(help / node) };
}
