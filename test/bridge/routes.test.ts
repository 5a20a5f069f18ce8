import { expect, onTestFinished, test } from 'vitest';
import { HttpError, sendJson } from '../../bridge/routes.ts';
import { listen } from '../../bridge/server.ts';

test('additional routes share the port, and their errors become responses', async () => {
  const server = await listen({}, undefined, {
    '/page': (_request, response, url) => sendJson(response, url.pathname + url.search),
    '/refuses': () => Promise.reject(new HttpError(409, 'Not now.')),
    '/breaks': () => Promise.reject(new Error('Broken.')),
  });
  onTestFinished(() => server.close());
  const get = async (path) => {
    const response = await fetch(`http://127.0.0.1:${server.port}${path}`);
    return [response.status, await response.json()];
  };
  expect(await get('/page/a?b=1')).toEqual([200, '/page/a?b=1']);
  expect(await get('/refuses')).toEqual([409, { detail: 'Not now.' }]);
  expect(await get('/breaks')).toEqual([500, { detail: 'Broken.' }]);
  expect(await get('/health')).toEqual([200, { status: 'ok' }]);
});
