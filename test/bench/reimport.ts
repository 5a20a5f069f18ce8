// npm run -s bench -- reimport [MEGABYTES]
// From `arena run --project` to the first tick after an edit to one script, against Godot's own incremental
// import and start of the same project.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { round } from '../../common/geometry.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';

const ROUNDS = 3;
const ASSET_BYTES = 1e6;
const runFile = promisify(execFile);

/** Noise, as 16-bit mono PCM at 44.1 kHz. */
function createWave() {
  const wave = randomBytes(ASSET_BYTES);
  wave.write('RIFF    WAVEfmt ');
  wave.writeUInt32LE(ASSET_BYTES - 8, 4);
  wave.write('100000000100010044ac00008858010002001000', 16, 'hex');
  wave.write('data', 36);
  wave.writeUInt32LE(ASSET_BYTES - 44, 40);
  return wave;
}

const getMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export default async function* (megabytes = '500') {
  const godot = await ensureGodot();
  const directory = mkdtempSync(join(tmpdir(), 'reimport-'));
  const [project, baseline, agent, marker] = ['project', 'baseline', 'agent.mjs', 'marker'].map((name) =>
    join(directory, name),
  );
  cpSync(join(PACKAGE_ROOT, 'test', 'fixtures', 'plain-game'), project, { recursive: true });
  for (let index = 0; index < Number(megabytes); index++)
    writeFileSync(join(project, `sound_${index}.wav`), createWave());
  // Compression would only lengthen the first import.
  appendFileSync(join(project, 'project.godot'), '[importer_defaults]\nwav={"compress/mode": 0}\n');
  cpSync(project, baseline, { recursive: true });
  writeFileSync(
    join(project, 'arena.json'),
    JSON.stringify({ goal: 'Wait.', agent: { select: 'name:Player' }, max_seconds: 0.1 }),
  );
  writeFileSync(
    agent,
    `import { writeFileSync } from 'node:fs';\nexport default () => (writeFileSync(${JSON.stringify(marker)}, ''), { tool: 'wait' });`,
  );

  async function timeBridge() {
    const startTime = Date.now();
    const args = ['run', '--project', project, '--headless', '--no-memory', '--agent', agent];
    const env = { ...process.env, GODOT: godot, ARENA_CACHE: join(directory, 'cache') };
    await runFile(process.execPath, [join(PACKAGE_ROOT, 'dist', 'cli', 'main.js'), ...args], { env });
    return statSync(marker).mtimeMs - startTime;
  }
  async function timeGodot() {
    const startTime = Date.now();
    await runFile(godot, ['--headless', '--path', baseline, '--import']);
    await runFile(godot, ['--headless', '--path', baseline, '--quit-after', '1']);
    return Date.now() - startTime;
  }

  const rounds = [];
  for (let index = 0; index <= ROUNDS; index++) {
    for (const root of [project, baseline]) appendFileSync(join(root, 'room.gd'), `# Edit ${index}.\n`);
    rounds.push({ bridge: await timeBridge(), godot: await timeGodot() });
  }
  const [first, ...edits] = rounds;
  const ratios = edits.map((times) => times.bridge / times.godot);
  yield {
    first_run_s: round(first.bridge / 1000, 1),
    after_edit_s: round(getMedian(edits.map((times) => times.bridge)) / 1000, 1),
    godot_s: round(getMedian(edits.map((times) => times.godot)) / 1000, 1),
    ratio: round(getMedian(ratios)),
    range: `${round(Math.min(...ratios))} to ${round(Math.max(...ratios))}`,
  };
}
