// A real Milvus Lite from PyPI. Needs python3.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MilvusClient } from '@zilliz/milvus2-sdk-node';
import { shortHash } from '../../common/short-hash.ts';
import { findFreePort, installPythonPackages, startService } from './service.ts';

const VERSION = '3.2.0';

/** Starts an empty server on a free port. `stop` and `start` keep its data; `remove` deletes it. */
export async function startMilvus() {
  const python = await installPythonPackages(`milvus-lite-${VERSION}`, [
    'pymilvus',
    `milvus-lite==${VERSION}`,
  ]);
  const data = await mkdtemp(join(tmpdir(), 'arena-milvus-'));
  const port = await findFreePort();
  const program = join(python.PYTHONPATH, 'bin/milvus-lite');
  const args = [program, 'server', '--data-dir', data, '--host', '127.0.0.1', '--port', String(port)];
  const server = await startService('python3', args, python, async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket.destroy();
  });
  async function remove() {
    await server.stop('SIGKILL');
    await rm(data, { recursive: true, force: true });
  }
  return { ...server, address: `127.0.0.1:${port}`, remove };
}

/** Runs `callback` with the bare SDK on each collection whose name starts with `collection`. */
export async function withClient({ address, collection = '' }, callback) {
  const client = new MilvusClient({ address, logLevel: 'silent', telemetry: { enabled: false } });
  try {
    await client.connectPromise;
    const results = [];
    for (const { name } of (await client.showCollections()).data) {
      if (name.startsWith(collection)) results.push(await callback(client, name));
    }
    return results;
  } finally {
    await client.closeConnection();
  }
}

/** Returns the passages of one agent, or of all. */
export async function readStoredPassages(milvus, agent) {
  const replies = await withClient(milvus, async (client, collection_name) => {
    await client.loadCollectionSync({ collection_name });
    return client.query({
      collection_name,
      filter: agent === undefined ? 'pool != "mark"' : `agent == "${shortHash(agent)}"`,
      output_fields: ['payload'],
      limit: 10_000,
    });
  });
  return replies.flatMap(({ data }) => data.map(({ payload }) => JSON.parse(payload)));
}
