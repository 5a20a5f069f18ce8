import type { Embedder } from './vectors/contracts.ts';
import { OllamaEmbedder } from './vectors/ollama-embedder.ts';

export interface MilvusOptions {
  /** HOST:PORT, or an https:// address for TLS. */
  address: string;
  /** An API key, or USER:PASSWORD. */
  token?: string;
  /** A PEM file with the authority behind the server's certificate. It turns TLS on. */
  caFile?: string;
  database?: string;
  /** Each embedding model gets a collection whose name starts with this. */
  collection?: string;
}

export type ChatModel = (prompt: string, signal: AbortSignal) => Promise<string>;

/** With none of these, `ask_experience` uses its parser and keywords, in this process. */
export interface ExperienceOptions {
  /** Such as "ollama:nomic-embed-text", or one of your own. */
  embedder?: string | Embedder;
  /** Keeps the vectors in Milvus. It needs an embedder. */
  milvus?: MilvusOptions;
  /** Agents that name the same pool can ask about each other's experience. It needs Milvus. */
  pool?: string;
  /** A model that puts answers into its own words. */
  reword?: ChatModel;
  /** A model that turns a question into a typed query, where the parser cannot. */
  questionModel?: ChatModel;
  /** How long a question waits for each service before it is answered without it. */
  timeoutMs?: number;
}

export type Settings = ExperienceOptions & { embedder?: Embedder };

const DEFAULT_MODEL = 'nomic-embed-text';

/** Fails, saying what to change, if the options cannot work. */
export function toSettings(options: ExperienceOptions): Settings {
  const { embedder, milvus, pool } = options;
  if (milvus && !embedder)
    throw new Error(`Milvus needs an embedder. Set ARENA_EMBEDDER=ollama:${DEFAULT_MODEL}.`);
  if (pool !== undefined && !milvus)
    throw new Error('A pool shares its experience through Milvus. Set ARENA_MILVUS_ADDRESS.');
  if (milvus?.collection !== undefined && !/^[A-Za-z_]\w{0,199}$/.test(milvus.collection)) {
    throw new Error(
      `"${milvus.collection}" cannot name a Milvus collection. Use letters, digits and _, with no digit first.`,
    );
  }
  return {
    ...options,
    embedder: typeof embedder === 'string' ? parseEmbedder(embedder) : embedder,
  } as Settings;
}

function parseEmbedder(spec: string): Embedder {
  const match = /^ollama(?::(.+))?$/.exec(spec);
  if (match) return new OllamaEmbedder(match[1] ?? DEFAULT_MODEL, process.env.OLLAMA_HOST);
  throw new Error(`"${spec}" is not an embedder. Write ollama:NAME, such as ollama:${DEFAULT_MODEL}.`);
}
