// Frameworks other than LangGraph are optional peer dependencies.
import { createRequire } from 'node:module';
import { hasCode, getErrorMessage } from '../common/errors.ts';

/** Packages that are installed together, by the starter or provider that needs them. */
export const PEER_GROUPS: Record<string, string[]> = {
  claude: ['@anthropic-ai/claude-agent-sdk'],
  'openai-agents': ['@openai/agents', 'openai'],
  vercel: ['ai', '@ai-sdk/anthropic', '@ai-sdk/openai', '@ai-sdk/openai-compatible'],
  mcp: ['@modelcontextprotocol/server', '@modelcontextprotocol/client'],
  queue: ['bullmq', 'ioredis'],
  langchain: ['langchain'],
  langchainAnthropic: ['@langchain/anthropic'],
  langchainOpenai: ['@langchain/openai'],
};

interface Manifest extends Record<
  'dependencies' | 'devDependencies' | 'peerDependencies',
  Record<string, string>
> {
  name: string;
  version: string;
  files: string[];
  scripts: object;
  engines: object;
  allowScripts: object;
}

/** The bridge's own package.json. */
export function readManifest(): Manifest {
  return createRequire(import.meta.url)('agent-arena-bridge/package.json') as Manifest;
}

/** Awaits an `import()`. If an optional peer is missing, the error contains its install command. */
export async function importWithPeers<Module>(moduleImport: Promise<Module>): Promise<Module> {
  try {
    return await moduleImport;
  } catch (cause) {
    const missingPackage =
      hasCode(cause, 'ERR_MODULE_NOT_FOUND') && /package '(.+?)'/.exec(getErrorMessage(cause))?.[1];
    const packages = Object.values(PEER_GROUPS).find(
      (names) => missingPackage && names.includes(missingPackage),
    );
    if (!packages) throw cause;
    const specifiers = packages.map((name) => `"${name}@${readManifest().peerDependencies[name]}"`).join(' ');
    throw new Error(`${missingPackage} is not installed. Run: npm install ${specifiers}`, { cause });
  }
}
