import { openMemory, type StoredMemoryOptions } from '../runtime/stored-memory.ts';
import { parseJsonArgument } from './json-argument.ts';
import { printJson, warn } from './terminal.ts';

export async function queryCommand(tool: string, json: string, flags: StoredMemoryOptions): Promise<void> {
  const input = parseJsonArgument(json, '{"count": 3}');
  const memory = await openMemory({ ...flags, onWarning: warn });
  printJson(await memory.query(tool, input), 2);
}
