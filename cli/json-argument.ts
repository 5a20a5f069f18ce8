import { getErrorMessage } from '../common/errors.ts';

export function parseJsonArgument(text: string, example: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // cmd has no single quotes, and Windows PowerShell strips double quotes unless `--%` precedes them.
    const quoted =
      process.platform === 'win32' ? `${JSON.stringify(example)} (in PowerShell, after --%)` : `'${example}'`;
    throw new Error(`The input is not JSON (${getErrorMessage(cause)}). Quote it, like ${quoted}.`, {
      cause,
    });
  }
}
