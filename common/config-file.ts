// JSON files that people write: comments and trailing commas are allowed, and duplicate keys are not.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parse, printParseErrorCode, visit, type JSONVisitor } from 'jsonc-parser';
import { decodeText } from './decode-text.ts';

const MAX_BYTES = 1024 * 1024;

/** Reads no further than the size limit, plus one byte. */
export function readConfigBytes(path: string): Promise<Buffer> {
  return buffer(createReadStream(path, { end: MAX_BYTES }));
}

export function parseConfig(bytes: Buffer, path: string, createError: (reason: string) => Error): unknown {
  if (bytes.length > MAX_BYTES) throw createError('it is over 1 MiB');
  const text = decodeText(bytes, path);
  const fields = new Set<string>();
  const visitor: JSONVisitor = {
    onError(code, offset, length, line) {
      const excerpt = JSON.stringify(text.slice(offset, offset + Math.min(length, 40)));
      throw createError(`invalid JSON on line ${line + 1} (${printParseErrorCode(code)} at ${excerpt})`);
    },
    onObjectProperty(name, _offset, _length, line, _column, getPath) {
      const field = [...getPath(), name].join('.');
      if (fields.has(field)) throw createError(`${field} is duplicated on line ${line + 1}`);
      fields.add(field);
    },
  };
  visit(text, visitor, { allowTrailingComma: true });
  return parse(text);
}
