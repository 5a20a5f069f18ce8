// Module hooks that let an agent file run from any directory, with no packages installed beside it.
import { readFileSync, realpathSync } from 'node:fs';
import { registerHooks, type ResolveHookSync } from 'node:module';
import { fileURLToPath } from 'node:url';

const isBareSpecifier = (specifier: string) => /^[\w@]/.test(specifier) && !specifier.includes(':');

const isUserFile = (url: string) => url.startsWith('file:') && !url.includes('/node_modules/');

const importEdges: { parentURL: string; url: string }[] = [];

/** Returns `path` and every file that it has imported so far, directly or not, except installed packages. */
export function getImportedFiles(path: string): string[] {
  const paths = new Set([realpathSync(path)]);
  const edges = importEdges.filter(({ parentURL }) => isUserFile(parentURL));
  const edgesByParent = Map.groupBy(edges, ({ parentURL }) => fileURLToPath(parentURL));
  for (const parent of paths)
    for (const { url } of edgesByParent.get(parent) ?? []) paths.add(fileURLToPath(url));
  return [...paths];
}

const resolve: ResolveHookSync = (specifier, context, nextResolve) => {
  const { parentURL } = context;
  const resolveFromBridge = () => nextResolve(specifier, { ...context, parentURL: import.meta.url });
  // Always the running bridge: a second copy would have its own per-turn state.
  if (/^agent-arena-bridge(\/|$)/.test(specifier)) return resolveFromBridge();
  try {
    const resolved = nextResolve(specifier, context);
    if (parentURL && isUserFile(resolved.url)) importEdges.push({ parentURL, url: resolved.url });
    return hasModuleSyntax(resolved.url) ? { ...resolved, format: 'module' } : resolved;
  } catch (error) {
    if (!isBareSpecifier(specifier) || parentURL === import.meta.url) throw error;
    // The user's packages take precedence; the bridge's dependencies are the fallback.
    try {
      return resolveFromBridge();
    } catch {
      throw error;
    }
  }
};

/** Outside a "type": "module" package, tsx would compile such a file to CommonJS, which has no top-level await. */
function hasModuleSyntax(url: string): boolean {
  if (!/^file:[^?#]*\.[jt]s($|[?#])/.test(url) || !isUserFile(url)) return false;
  return /^\s*(import|export)[\s{*]/m.test(readFileSync(new URL(url), 'utf8'));
}

let registration: Promise<unknown> | undefined;

/** Uses tsx, because Node's type stripping rejects enums, extensionless imports and tsconfig paths. */
export async function registerModuleHooks(): Promise<void> {
  await (registration ??= import('tsx/esm/api').then((tsx) => {
    tsx.register();
    return registerHooks({ resolve });
  }));
}
