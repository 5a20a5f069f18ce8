import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';
import { readManifest, PEER_GROUPS } from '../../adapters/peers.ts';
import { ignoreMissing } from '../../common/errors.ts';
import { STARTER_NAMES } from '../agents.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { renderAgentTest, GITIGNORE, renderReadme, TSCONFIG } from './files.ts';

/** The project gets its own copy of the bridge, so it runs wherever it is moved or cloned. */
const VENDOR_DIRECTORY = 'vendor/agent-arena-bridge';
const PLANNER_FILES = ['planner', 'planner-agent.ts'];
const LANGGRAPH_PACKAGES = ['@langchain/core', '@langchain/langgraph', 'langchain'];

/** Creates a project from a starter. Never overwrites a file. */
export async function createProject(directory: string, starter: string): Promise<void> {
  if (!STARTER_NAMES.includes(starter)) {
    throw new Error(`There is no starter "${starter}". Use one of: ${STARTER_NAMES.join(', ')}.`);
  }
  const source = await readFile(join(PACKAGE_ROOT, 'starters', `${starter}.ts`), 'utf8');
  const takesModel = source.includes('function createAgent');
  const files = {
    'agent.ts': source,
    'agent.test.ts': renderAgentTest(takesModel),
    'package.json': toJson(buildProjectManifest(directory, starter)),
    'tsconfig.json': toJson(TSCONFIG),
    'README.md': renderReadme(starter, takesModel, VENDOR_DIRECTORY),
    '.gitignore': GITIGNORE,
  };
  const outputNames = [...Object.keys(files), ...PLANNER_FILES, 'vendor'].map((name) => name.toLowerCase());
  const existingNames = (await readdir(directory).catch(ignoreMissing)) ?? [];
  const conflicts = existingNames.filter((name) => outputNames.includes(name.toLowerCase()));
  if (conflicts.length > 0) {
    throw new Error(
      `${directory} already has ${conflicts.join(', ')}. Nothing was changed; use another directory.`,
    );
  }

  await mkdir(directory, { recursive: true });
  for (const [name, text] of Object.entries(files))
    await writeFile(join(directory, name), text, { flag: 'wx' });
  for (const name of PLANNER_FILES)
    await cp(join(PACKAGE_ROOT, 'starters', name), join(directory, name), { recursive: true });
  await copyBridge(join(directory, VENDOR_DIRECTORY));
}

function buildProjectManifest(directory: string, starter: string): object {
  const { dependencies, devDependencies, peerDependencies, engines, allowScripts } = readManifest();
  const ranges = { ...devDependencies, ...peerDependencies, ...dependencies };
  const withRanges = (names: string[]) => Object.fromEntries(names.map((name) => [name, ranges[name]]));
  const name = basename(resolve(directory))
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-');
  return {
    name: name ?? 'my-agent',
    private: true,
    type: 'module',
    engines,
    scripts: { start: 'arena run --agent agent.ts --episodes 5', test: 'vitest run', typecheck: 'tsc' },
    dependencies: {
      'agent-arena-bridge': `file:${VENDOR_DIRECTORY}`,
      ...withRanges([...(PEER_GROUPS[starter] ?? []), ...LANGGRAPH_PACKAGES, 'zod']),
    },
    devDependencies: withRanges(['@types/node', 'tsx', 'typescript', 'vitest']),
    allowScripts,
  };
}

/** Copies the package's published files, without its scripts and development dependencies. */
async function copyBridge(target: string): Promise<void> {
  const { scripts: _scripts, devDependencies: _dev, ...published } = readManifest();
  const excluded = published.files
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => new RegExp(`^${pattern.slice(1).replaceAll('.', '\\.').replaceAll('*', '[^/]*')}$`));
  const filter = (from: string) =>
    !excluded.some((it) => it.test(relative(PACKAGE_ROOT, from).replaceAll(sep, '/')));
  for (const path of [...published.files.filter((it) => !it.startsWith('!')), 'LICENSE']) {
    await cp(join(PACKAGE_ROOT, path), join(target, path), { recursive: true, filter });
  }
  await writeFile(join(target, 'package.json'), toJson(published));
}

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
