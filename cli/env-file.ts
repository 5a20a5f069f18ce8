import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { parseEnv } from 'node:util';
import { warn } from './terminal.ts';

const ENV_FILE = '.env';
const SETTINGS = [
  'ASK_TIMEOUT',
  'CACHE',
  'DEBUG',
  'EMBEDDER',
  'GODOT_MIRROR',
  'MILVUS_ADDRESS',
  'MILVUS_CA_FILE',
  'MILVUS_COLLECTION',
  'MILVUS_DATABASE',
  'MILVUS_TOKEN',
  'MODEL_KEY',
  'POOL',
  'QUESTION_MODEL',
  'REWORD_MODEL',
  'TOKEN',
].map((name) => `ARENA_${name}`);
/** Other tools share the file, so only lines that begin with one of the bridge's variables are validated. */
const SETTING_LINE = /^(?:setx? |\$env:)?(ARENA_\w+|GODOT|OLLAMA_HOST|\w+_API_KEY)\b/i;
/** An opening quote whose closing quote does not end the value; parseEnv would truncate or extend the value. */
const UNBALANCED_QUOTE = /^[^=]*=\s*(["'`])(?!(?:(?!\1).)*\1\s*(?:#|$))/;
const HOME_PREFIX = /^(~|\$HOME|\$\{HOME\})(?=[/\\])/;

const loadedNames: string[] = [];

/** Loads `.env` from the working directory, if it exists. Variables that are already set take precedence. */
export async function loadEnvFile(): Promise<void> {
  // Python users often have a virtual environment of that name.
  if (!existsSync(ENV_FILE) || statSync(ENV_FILE).isDirectory()) return;
  const { decodeText } = await import('../common/decode-text.ts');
  // parseEnv takes the next line as the value of "NAME= ", and misreads "export NAME=".
  const lines = decodeText(readFileSync(ENV_FILE), ENV_FILE)
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(/^export\s+/, ''));
  const validLines = lines.filter((line, index) => {
    const error = findLineError(line);
    if (error) warn(`line ${index + 1} of ${ENV_FILE} has no effect. ${error}`);
    return !error;
  });
  for (const [name, value = ''] of Object.entries(parseEnv(`${validLines.join('\n')}\n`))) {
    if (process.env[name] !== undefined) continue;
    process.env[name] = SETTING_LINE.test(name) ? value.replace(HOME_PREFIX, homedir) : value;
    loadedNames.push(name);
  }
}

/** Appends a line for each setting from the file that `message` names or quotes. */
export function appendSettingSources(message: string): string {
  const words = new Set(message.match(/\w+/g));
  const isMentioned = (name: string) => words.has(name) || message.includes(`"${process.env[name]}"`);
  const names = loadedNames.filter(
    (name) => process.env[name] && SETTING_LINE.test(name) && isMentioned(name),
  );
  return [message, ...names.map((name) => `${name} is set in ${ENV_FILE}.`)].join('\n');
}

function findLineError(line: string): string | undefined {
  const name = SETTING_LINE.exec(line)?.[1];
  if (!name) return undefined;
  if (!Object.hasOwn(parseEnv(`${line}\n`), name)) return `Write it as ${name}=VALUE.`;
  if (UNBALANCED_QUOTE.test(line)) return `The value of ${name} has an unbalanced quote.`;
  if (!/^ARENA_/i.test(name) || SETTINGS.includes(name)) return undefined;
  return `${name} is not one of ${SETTINGS.join(', ')}.`;
}
