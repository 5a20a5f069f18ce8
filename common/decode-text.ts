import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Reads a file that a person saved: UTF-8, or UTF-16 as Windows PowerShell writes it. */
export function decodeText(bytes: Uint8Array, path: string): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.includes('\uFFFD')) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
