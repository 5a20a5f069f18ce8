import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { getErrorMessage } from '../../common/errors.ts';
import { findFreePort } from '../support/service.ts';

test('a refused connection is named, from fetch and from a name with two addresses', async () => {
  const port = await findFreePort();
  expect(await fetch(`http://127.0.0.1:${port}`).catch(getErrorMessage)).toMatch(
    /fetch failed.*ECONNREFUSED/,
  );
  const addresses = [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ];
  const socket = connect({
    host: 'localhost',
    port,
    lookup: (_name, _options, done) => done(null, addresses),
  });
  expect(getErrorMessage((await once(socket, 'error'))[0])).toContain(`ECONNREFUSED 127.0.0.1:${port}`);
});

test.each([
  [{ status: 429 }, '{ status: 429 }'],
  [Object.create(null), '[Object: null prototype] {}'],
  [new RangeError(), 'RangeError'],
  ['plain', 'plain'],
])('whatever is thrown gives a text: %#', (thrown, text) => {
  expect(getErrorMessage(thrown)).toBe(text);
});
