import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { playEpisodes } from '../../testing/index.ts';
import { waitUntil, startArena } from '../support/arena.ts';
import { runCli, parseJsonLines, MAIN, startCli } from '../support/cli.ts';
import { connectFakeGame } from '../support/fake-game.ts';
import { startGame } from '../support/godot-game.ts';
import { runProcess } from '../support/service.ts';
import { createTempDir } from '../support/temp.ts';

const TOKEN = 'correct-horse-battery-staple';
const agent = () => ({ tool: 'wait' });
const bearer = { authorization: `Bearer ${TOKEN}` };

async function get(port, headers, path = '/health') {
  const [response] = await once(request({ host: '127.0.0.1', port, path, headers }).end(), 'response');
  return response.resume();
}

/** The status of a WebSocket handshake. */
function getUpgradeStatus({ url }, headers) {
  return new Promise((resolve) => {
    const socket = new WebSocket(url, { headers }).on('error', () => {});
    socket.on('open', () => resolve(101));
    socket.on('unexpected-response', (_, { statusCode }) => resolve(statusCode));
    onTestFinished(() => socket.terminate());
  });
}

test('a cross-origin request is rejected on HTTP and WebSocket, and a same-origin one is accepted', async () => {
  const arena = await startArena({ agent });
  const { port } = arena;
  const getStatuses = async (headers) => [
    (await get(port, headers)).statusCode,
    await getUpgradeStatus(arena, headers),
  ];
  expect(await getStatuses({})).toEqual([200, 101]);
  expect(await getStatuses({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toEqual([
    200, 101,
  ]);
  for (const headers of [
    { origin: 'https://site.example' },
    { origin: 'null' },
    { origin: `http://127.0.0.1:${port + 1}` },
    { host: `site.example:${port}`, origin: `http://site.example:${port}` },
    { host: `127.0.0.1.site.example:${port}` },
  ]) {
    expect(await getStatuses(headers), JSON.stringify(headers)).toEqual([403, 403]);
  }
});

test('with a token, every request must present it in a header, the URL or a cookie', async () => {
  const env = { ARENA_TOKEN: TOKEN };
  const bridge = startCli(['serve', '--port', 0, '--agent', 'simple', '--memory', createTempDir()], { env });
  const [url, port] = await bridge.waitFor(/ws:\/\/[\d.]+:(\d+)/);
  const status = async (...args) => (await get(port, ...args)).statusCode;
  for (const path of ['/health', '/observe', '/inspector', '/inspector/api/overview', '/health?token=no']) {
    expect(await status({}, path), path).toBe(401);
  }
  expect(await status({ authorization: `Bearer ${TOKEN}s` })).toBe(401);
  expect(await status({ ...bearer, host: 'workstation.example' })).toBe(200);
  expect(await status({ ...bearer, origin: 'https://site.example' })).toBe(403);

  const page = await get(port, {}, `/inspector?token=${TOKEN}`);
  const [cookie, ...attributes] = page.headers['set-cookie'][0].split('; ');
  expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Strict']));
  expect(await status({ cookie: `theme=dark; ${cookie}` }, '/inspector/api/overview')).toBe(200);
  expect(await getUpgradeStatus({ url }, { cookie, origin: 'http://127.0.0.1:1' })).toBe(403);

  const unauthenticatedGame = await connectFakeGame(url);
  unauthenticatedGame.begin();
  expect(await unauthenticatedGame.closed).toEqual({
    code: 4003,
    reason: expect.stringMatching(/token.*address\.$/),
  });
  expect(bridge.output.stderr).not.toContain(TOKEN);
});

test('the addon sends ARENA_TOKEN, and reports a wrong one', async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const arena = await startArena({ agent, token: TOKEN });
  const script = `
    func _ready() -> void:
    \tadd_bridge()`;
  vi.stubEnv('ARENA_TOKEN', 'not-the-right-token');
  const rejectedGame = await startGame(script, { url: arena.url, quit: false });
  await waitUntil(() =>
    expect(JSON.stringify([rejectedGame.values, rejectedGame.output])).toContain('Set ARENA_TOKEN'),
  );
  await rejectedGame.stop();
  expect(arena.faults).toEqual([]);
  vi.stubEnv('ARENA_TOKEN', TOKEN);
  await startGame(script, { url: arena.url, quit: false });
  await waitUntil(() => expect(arena.faults).toContainEqual(expect.stringContaining('scene has no agent')));
});

test('a game that the library starts is given the token', async () => {
  const idle = () => ({ tool: 'idle' });
  expect(await playEpisodes(idle, { token: TOKEN, maxTicks: 5 })).toMatchObject([{ ticks: 5 }]);
});

test('a short token is rejected', async () => {
  const { code, stderr } = await runCli(['serve', '--port', 0, '--no-memory'], {
    env: { ARENA_TOKEN: 'secret' },
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/16 to 256.*Make one/)]);
});

const canIsolate = spawnSync('unshare', ['-rn', 'ip', 'link', 'set', 'lo', 'up']).status === 0;
if (!canIsolate) console.warn('SKIPPED: play beyond loopback, because `unshare -rn ip` does not work here.');

test.runIf(canIsolate)('the address can be connected to, or the error says what to change', async () => {
  const script = `
    import { createArena } from ${JSON.stringify(new URL('../../dist/index.js', import.meta.url))};
    for (const address of [{ host: '0.0.0.0', port: 5000 }, { host: '[::1]', port: 5000 }, { host: '192.0.2.1' }, { port: 80 }]) {
      const arena = await createArena({ ...address, memory: false, token: '${TOKEN}' }).catch((error) => error);
      console.log(arena.url ?? arena.message);
      await arena.close?.();
    }`;
  // In a network namespace, and without the right to low ports.
  const command =
    'ip link set lo up && exec setpriv --bounding-set -all "$NODE" --input-type=module -e "$SCRIPT"';
  const { stdout } = await runProcess('unshare', ['-rn', 'sh', '-c', command], {
    NODE: process.execPath,
    SCRIPT: script,
  });
  expect(stdout.trim().split('\n')).toEqual([
    'ws://127.0.0.1:5000',
    'ws://[::1]:5000',
    expect.stringMatching(/Cannot listen on 192.0.2.1.*--host/),
    expect.stringMatching(/reserves port 80.*--port/),
  ]);
});

test.runIf(canIsolate)(
  'a non-loopback host requires a token, and accepts games that present it',
  async () => {
    // The address exists only in a network namespace that this test makes.
    const script = `
    ip link set lo up && ip address add 192.0.2.1/32 dev lo || exit
    serve() { exec "$NODE" "$MAIN" serve --host 192.0.2.1 --agent simple --no-memory --json; }
    (serve)
    export ARENA_TOKEN=${TOKEN}
    serve & bridge=$!
    "$NODE" --input-type=module -e "$CLIENT"
    kill $bridge; wait`;
    const CLIENT = `
    const body = JSON.stringify({ agent_id: 'ann', tick: 1, position: [0, 0, 0] });
    const post = (headers) => fetch('http://192.0.2.1:5000/observe', { method: 'POST', headers, body });
    while (!(await post().catch(() => false))) await new Promise((resolve) => setTimeout(resolve, 100));
    console.error('statuses', (await post()).status, (await post(${JSON.stringify(bearer)})).status);`;
    const env = { NODE: process.execPath, MAIN, CLIENT, NO_COLOR: '1' };
    const { stdout, stderr } = await runProcess('unshare', ['-rn', 'sh', '-c', script], env);
    expect(stderr).toMatch(/not a loopback address, so it needs a token[^]*statuses 401 200/);
    expect(parseJsonLines(stdout)).toMatchObject([{ agent_id: 'ann', episode: 1 }]);
  },
);
