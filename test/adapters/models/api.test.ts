import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkModel, textModel } from '../../../adapters/models/api.ts';
import { parseModel } from '../../../adapters/models/spec.ts';
import { startMockModel } from '../../support/model.ts';

const KEY = 'sk-not-a-real-key';

/** Points every provider at a server with one fixed response. */
async function startFixedResponseServer(status, body) {
  const server = createServer((_, response) => response.writeHead(status).end(JSON.stringify(body)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const name of ['OLLAMA_HOST', 'OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL']) vi.stubEnv(name, url);
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY']) vi.stubEnv(name, KEY);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  return server;
}

describe('parseModel', () => {
  test.each([
    ['ollama:qwen2.5:0.5b', { provider: 'ollama', name: 'qwen2.5:0.5b' }],
    ['anthropic:claude@2025', { provider: 'anthropic', name: 'claude@2025' }],
    ['openai:a/b@http://localhost:1/v1', { provider: 'openai', name: 'a/b', url: 'http://localhost:1/v1' }],
  ])('reads %s', (text, spec) => expect(parseModel(text)).toEqual(spec));

  // A mistyped URL must never be taken for the name of one of OpenAI's own models.
  test.each(['qwen', 'ollama:', 'other:x', 'openai:x@localhost:8080', 'openai:http://localhost/v1'])(
    'rejects %s',
    (text) => expect(() => parseModel(text)).toThrow(/is not a model/),
  );
});

describe('textModel', () => {
  test.each(['ollama', 'anthropic', 'openai'])('answers through %s', async (provider) => {
    await startMockModel(({ text }) => `<think>hm</think> You said: ${text}`);
    const ask = await textModel({ provider, name: 'any' });
    expect(await ask('Hello')).toBe('You said: Hello');
  });

  test('aborts the request when its signal aborts', async () => {
    const stop = new AbortController();
    const model = await startMockModel(() => new Promise(() => stop.abort(new Error('enough'))));
    const ask = await textModel(model.spec);
    await expect(ask('Hello', stop.signal)).rejects.toThrow('enough');
    await vi.waitFor(() => expect(model.requests[0].signal.aborted).toBe(true), 30_000);
  });

  test("never sends OpenAI's key to a server named by URL", async () => {
    const model = await startMockModel(['Hi']);
    vi.stubEnv('OPENAI_API_KEY', KEY);
    await (
      await textModel(model.spec)
    )('Hello');
    vi.stubEnv('ARENA_MODEL_KEY', 'own');
    await (
      await textModel(model.spec)
    )('Hello');
    expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer none', 'Bearer own']);
  });
});

describe('checkModel', () => {
  test.each([
    ['ollama:x', 404, { error: 'not found' }, 'Run: ollama pull x'],
    ['ollama:x', 200, { capabilities: ['completion'] }, 'does not support tools'],
    ['openai:x', 401, { error: `Incorrect key ${KEY}` }, /rejected the key. Check OPENAI_API_KEY.*key …/],
    ['anthropic:x', 401, {}, 'Check ANTHROPIC_API_KEY'],
    ['anthropic:x', 404, {}, 'has no model "x"'],
    ['openai:x', 400, { error: 'x does not support tools' }, 'The model "x" does not support tools'],
    ['openai:x', 200, 'a web page', "is not a model's reply"],
  ])('%s, on HTTP %i %j, says what to do', async (model, status, body, message) => {
    await startFixedResponseServer(status, body);
    await expect(checkModel(parseModel(model))).rejects.toThrow(message);
  });

  test('says that Ollama is not running', async () => {
    await once((await startFixedResponseServer(200, {})).close(), 'close');
    await expect(checkModel(parseModel('ollama:x'))).rejects.toThrow(/ECONNREFUSED.*ollama serve/);
  });

  test('names a key that is not set', async () => {
    await startFixedResponseServer(200, {});
    vi.stubEnv('OPENAI_BASE_URL', '').stubEnv('OPENAI_API_KEY', '');
    await expect(checkModel(parseModel('openai:x'))).rejects.toThrow('Set OPENAI_API_KEY');
  });
});
