// The real Milvus standalone server, from its makers' package on PyPI. Needs Linux and python3.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withClient } from './milvus.ts';
import { ensureInstalled, findFreePort, installPythonPackages, runProcess, startService } from './service.ts';

const VERSION = '2.3.5';
const UNPACK = 'import sys, milvus; milvus._initialize_data_files(sys.argv[1])';
const CONFIGURE = `import sys, milvus
config = milvus.MilvusServerConfig(data_dir=sys.argv[1])
config.resolve_storage()
config.write_config()`;
const PROXY_PORT = 19_530;

/** Starts an empty server on a free port. `stop` and `start` keep its data; `remove` deletes it. */
export async function startMilvusServer() {
  const python = await installPythonPackages(`milvus-${VERSION}`, [`milvus==${VERSION}`]);
  const binaries = await ensureInstalled(`milvus-${VERSION}-binaries`, (stagingDirectory) =>
    runProcess('python3', ['-c', UNPACK, stagingDirectory], python),
  );
  const directory = await mkdtemp(join(tmpdir(), 'arena-milvus-'));
  await runProcess('python3', ['-c', CONFIGURE, directory], python);
  const configPath = join(directory, 'configs/milvus.yaml');
  await writeFile(configPath, (await readFile(configPath, 'utf8')).replace(/^( +ip:).*$/gm, '$1 127.0.0.1'));

  const port = await findFreePort();
  const address = `127.0.0.1:${port}`;
  const env = {
    DEPLOY_MODE: 'STANDALONE',
    MILVUSCONF: join(directory, 'configs'),
    MILVUS_RUN_DIR: join(directory, 'run'),
    LD_LIBRARY_PATH: join(binaries, 'bin'),
  };
  // The server listens on every interface, whatever its configuration says.
  const isolation = [join(import.meta.dirname, 'run-isolated.py'), String(port), String(PROXY_PORT)];
  const args = [...isolation, join(binaries, 'bin/milvus'), 'run', 'standalone'];
  const isHealthy = () => withClient({ address }, async (client) => (await client.checkHealth()).isHealthy);
  const server = await startService('python3', args, env, isHealthy);
  async function remove() {
    await server.stop('SIGKILL');
    await rm(directory, { recursive: true, force: true });
  }
  return { ...server, address, remove };
}
