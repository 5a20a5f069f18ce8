// npm run -s bench -- NAME [--json]
// A benchmark is a file beside this one. Its default export is an async generator of flat rows.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import isolateTempDirectory from '../support/temp-root.ts';

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const [name, ...rest] = positionals;
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -'.ts'.length));

if (!names.includes(name)) {
  console.error(`Usage: npm run -s bench -- NAME [--json]\nNAME is one of: ${names.join(', ')}`);
  process.exit(1);
}

isolateTempDirectory();

const rows = [];
for await (const row of (await import(`./${name}.ts`)).default(...rest)) {
  if (values.json) console.log(JSON.stringify(row));
  else rows.push(row);
}
if (!values.json) console.table(rows);
