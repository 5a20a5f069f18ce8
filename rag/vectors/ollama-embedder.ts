import type { Ollama } from 'ollama';
import { getErrorMessage } from '../../common/errors.ts';
import { ServiceUnavailableError, type Embedder, type Role } from './contracts.ts';

/** Long enough for a model to load from a slow disk. */
const REQUEST_TIMEOUT_MS = 120_000;
/** Its queue is full, or a proxy cannot reach it. */
const BUSY = new Set([429, 502, 503, 504]);

/** What these models were trained to find before each text. Ollama does not add it. */
const PREFIXES: [model: RegExp, Record<Role, string>][] = [
  [/nomic-embed-text/, { document: 'search_document: ', query: 'search_query: ' }],
  [/(^|[/-])e5-/, { document: 'passage: ', query: 'query: ' }],
];

const fetchFromOllama: typeof fetch = async (url, init) => {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  // An error that is not JSON comes from something else than Ollama, and its client would log to stdout.
  const isFromOllama = response.headers.get('content-type')?.includes('application/json');
  if (response.ok || (isFromOllama && !BUSY.has(response.status))) return response;
  await response.body?.cancel();
  throw new Error(`HTTP ${response.status}`);
};

export class OllamaEmbedder implements Embedder {
  readonly name = 'Ollama';
  #client: Promise<Ollama> | undefined;
  #checked: string | undefined;

  constructor(
    private readonly model: string,
    private readonly host?: string,
  ) {}

  async identify(): Promise<string> {
    const tagged = (/:[^/]*$/.test(this.model) ? this.model : `${this.model}:latest`).toLowerCase();
    const { models } = await this.#call((ollama) => ollama.list());
    const digest = models.find(({ name }) => name.toLowerCase() === tagged)?.digest;
    if (!digest) throw new Error(`it has no model "${this.model}". Run: ollama pull ${this.model}`);
    if (this.#checked !== digest) {
      // A chat model returns vectors too, but poor ones.
      const { capabilities } = await this.#call((ollama) => ollama.show({ model: this.model }));
      if (capabilities && !capabilities.includes('embedding')) {
        throw new Error(`"${this.model}" is not an embedding model. Choose one, such as nomic-embed-text.`);
      }
      this.#checked = digest;
    }
    return `${tagged}@${digest.slice(0, 12)}`;
  }

  async embed(texts: readonly string[], role: Role): Promise<Float32Array[]> {
    if (texts.length === 0) return [];
    const prefix = PREFIXES.find(([model]) => model.test(this.model.toLowerCase()))?.[1][role] ?? '';
    // Some Ollama versions give all upper-case words one vector, and none gives one to an empty text.
    const input = texts
      .map((text) => text.toLowerCase())
      .map((text) => (text.startsWith(prefix) ? text : prefix + text) || ' ');
    const { embeddings } = await this.#call((ollama) =>
      ollama.embed({ model: this.model, input, truncate: true }),
    );
    return embeddings.map((vector) => Float32Array.from(vector));
  }

  async #call<T>(request: (ollama: Ollama) => Promise<T>): Promise<T> {
    this.#client ??= import('ollama').then(
      ({ Ollama }) => new Ollama({ host: this.host?.trim(), fetch: fetchFromOllama }),
    );
    return this.#client.then(request).catch((cause: unknown) => {
      if (cause instanceof Error && 'status_code' in cause) throw cause;
      throw new ServiceUnavailableError(
        `it does not answer (${getErrorMessage(cause)}). Run \`ollama serve\`, or set OLLAMA_HOST.`,
        { cause },
      );
    });
  }
}
