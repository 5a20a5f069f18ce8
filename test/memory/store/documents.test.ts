import { expect, test } from 'vitest';
import { MemoryDatabase } from '../../../memory/store/database.ts';
import { DocumentTable } from '../../../memory/store/documents.ts';

test('an update receives the stored version, after a rollback, another key or a value that JSON lacks', () => {
  const database = new MemoryDatabase();
  const table = new DocumentTable({ database, throughEpisode: Infinity }, 'lists');
  database.exec(`CREATE TABLE lists (${table.tables.lists})`);
  const append = (key, episode, item) =>
    table.update(key, episode, (list = []) => [...list, String(list.at(-1)), item]);
  append('a', 1, 1);
  const failUpdate = () => {
    append('a', 2, 'rolled back');
    throw new Error('failed');
  };
  expect(() => database.runTransaction(failUpdate)).toThrow('failed');
  append('a', 2, NaN);
  append('a', 3, 3);
  append('b', 3, 0);
  append('a', 4, 4);
  expect(table.get('a')).toEqual(['undefined', 1, '1', null, 'null', 3, '3', 4]);
});
