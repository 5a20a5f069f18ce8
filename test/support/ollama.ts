// A real Ollama: conda-forge's CPU build, with models from Hugging Face. Needs micromamba and python3.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ollama } from 'ollama';
import { getCachePath } from '../../launcher/godot/cache.ts';
import { findFreePort, ensureInstalled, installPythonPackages, runProcess, startService } from './service.ts';

const VERSION = '0.24.0';
const DOWNLOAD = `import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=sys.argv[3:])`;
const MODEL_FILES = ['*.json', 'model.safetensors', 'vocab.txt', 'merges.txt', 'tokenizer.model'];

/** huggingface_hub 2.10 overflows on a timeout of more than about 24 days. */
function getHubTimeout() {
  const seconds = process.env.HF_HUB_ETAG_TIMEOUT;
  return seconds ? { HF_HUB_ETAG_TIMEOUT: String(Math.min(Number(seconds), 86_400)) } : {};
}

/** Starts a server on a free port. Its models are kept in the cache from run to run. */
export async function startOllama() {
  const prefix = await ensureInstalled(`ollama-${VERSION}`, (stagingDirectory) =>
    runProcess('micromamba', [
      'create',
      '-qy',
      '-p',
      join(stagingDirectory, 'env'),
      '-c',
      'conda-forge',
      `ollama=${VERSION}=cpu*`,
    ]),
  );
  const program = join(prefix, 'env/bin/ollama');
  const host = `http://127.0.0.1:${await findFreePort()}`;
  const env = {
    OLLAMA_HOST: host,
    OLLAMA_MODELS: getCachePath('test-services/ollama-models'),
    OLLAMA_NO_CLOUD: '1',
    // Another server may be importing a model into the same directory.
    OLLAMA_NOPRUNE: '1',
  };
  const client = new Ollama({ host });
  const server = await startService(program, ['serve'], env, () => client.list());

  /**
   * Makes the safetensors model `repo` available as `name`, unless it already is. `modelfile` holds
   * further Modelfile lines, such as a TEMPLATE; `prepare` may edit the downloaded directory; `createArgs` go to `ollama create`.
   */
  async function importModel(
    name,
    repo,
    { modelfile = '', prepare = async (_directory) => {}, createArgs = [] } = {},
  ) {
    if ((await client.list()).models.some((model) => model.name === `${name}:latest`)) return name;
    const directory = await mkdtemp(join(tmpdir(), 'arena-model-'));
    try {
      const python = await installPythonPackages('huggingface-hub', ['huggingface_hub']);
      await runProcess('python3', ['-c', DOWNLOAD, repo, directory, ...MODEL_FILES], {
        ...python,
        ...getHubTimeout(),
      });
      await prepare(directory);
      await writeFile(join(directory, 'Modelfile'), `FROM .\n${modelfile}\n`);
      await runProcess(program, ['create', name, '-f', join(directory, 'Modelfile'), ...createArgs], env);
    } finally {
      await rm(directory, { recursive: true, force: true });
    }
    return name;
  }

  /** A BERT model in the layout of sentence-transformers. Resolves to its name in Ollama. */
  const importEmbedder = (repo = 'sentence-transformers/all-MiniLM-L6-v2') =>
    importModel(repo.split('/')[1].toLowerCase(), repo, {
      // Its threads wait for each other by spinning, which is very slow on a busy machine.
      modelfile: 'PARAMETER num_thread 1',
      prepare: flattenPooling,
    });

  return { ...server, host, client, importModel, importEmbedder };
}

/** Ollama flattens subdirectories on import, so the pooling settings move into the main configuration. */
async function flattenPooling(directory) {
  const read = async (name) => JSON.parse(await readFile(join(directory, name), 'utf8'));
  const write = (name, value) => writeFile(join(directory, name), JSON.stringify(value));
  await write('config.json', { ...(await read('config.json')), ...(await read('1_Pooling/config.json')) });
  const modules = await read('modules.json');
  await write(
    'modules.json',
    modules.map((module) => (module.path === '1_Pooling' ? { ...module, path: '.' } : module)),
  );
  await rm(join(directory, '1_Pooling'), { recursive: true });
}
