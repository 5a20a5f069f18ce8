import type { MilvusClient, ResStatus } from '@zilliz/milvus2-sdk-node';
import { getErrorMessage } from '../../common/errors.ts';
import type { MilvusOptions } from '../settings.ts';

export const CALL_TIMEOUT_MS = 30_000;
/** A client is costly to make, so a refusal stands for this long. */
const REFUSAL_MS = 1000;
/** The SDK gives each call a channel of its own, and a call that waits for one has no timeout. */
const MAX_CALLS = 64;
const DEFAULT_PORT = 19_530;

type Reply = ResStatus | { status: ResStatus };

/** The SDK reports most failures in the reply, where they would read as an empty result. */
export function checkReply<Checked extends Reply>(reply: Checked): Checked {
  const { error_code, code } = getStatus(reply);
  if (error_code === 'Success' && !code) return reply;
  throw new Error(getReason(reply));
}

const getStatus = (reply: Reply): Partial<ResStatus> => ('status' in reply ? reply.status : reply);

function getReason(reply: Reply): string {
  const { reason, error_code } = getStatus(reply);
  return reason || `the call failed (${error_code ?? 'not implemented'})`;
}

/** gRPC would take a trailing slash for part of the name, and port 443 where none is given. */
export function toGrpcAddress(address: string): string {
  const bare = address.replace(/\/+$/, '');
  return bare.startsWith('https://') || /:\d+$/.test(bare) ? bare : `${bare}:${DEFAULT_PORT}`;
}

interface Shared {
  users: number;
  client?: Promise<MilvusClient>;
}

/** A client takes megabytes, so all agents with the same options use one. */
const sharedByOptions = new Map<string, Shared>();

/** Connects on first use, and afresh after the connection has failed. */
export class MilvusConnection {
  readonly #shared: Shared;
  #closed = false;

  constructor(private readonly options: MilvusOptions) {
    const key = JSON.stringify(options);
    this.#shared = sharedByOptions.get(key) ?? { users: 0 };
    sharedByOptions.set(key, this.#shared);
    this.#shared.users++;
  }

  async use<T>(work: (client: MilvusClient) => Promise<T>): Promise<T> {
    this.throwIfClosed();
    const connecting = (this.#shared.client ??= this.#connect());
    const client = await connecting;
    try {
      this.throwIfClosed();
      return await work(client);
    } catch (cause) {
      const isFromGrpc = cause instanceof Error && 'code' in cause;
      if (isFromGrpc && this.#shared.client === connecting) void this.#disconnect();
      throw this.#explain(cause);
    }
  }

  /** Work that outlasts its agent must not write, since the agent may have joined again. */
  throwIfClosed(): void {
    if (this.#closed) throw new Error('The memory is closed.');
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    if (--this.#shared.users === 0) await this.#disconnect();
  }

  async #disconnect(): Promise<void> {
    const connecting = this.#shared.client;
    this.#shared.client = undefined;
    await connecting?.then((client) => client.closeConnection()).catch(() => {});
  }

  #connect(): Promise<MilvusClient> {
    const shared = this.#shared;
    const connecting = connect(this.options).catch((cause: unknown) => {
      const tryAgain = () => shared.client === connecting && (shared.client = undefined);
      setTimeout(tryAgain, REFUSAL_MS).unref();
      throw this.#explain(cause);
    });
    return connecting;
  }

  #explain(cause: unknown): Error {
    // Some calls throw their reply.
    const reason =
      cause instanceof Error || !(cause instanceof Object)
        ? getErrorMessage(cause)
        : getReason(cause as Reply);
    const remedy = /UNAUTHENTICATED|PERMISSION_DENIED/.test(reason)
      ? 'Check ARENA_MILVUS_TOKEN.'
      : /database not (found|exist)/i.test(reason)
        ? 'Create that database, or correct ARENA_MILVUS_DATABASE.'
        : 'Check that it runs, and ARENA_MILVUS_ADDRESS.';
    return new Error(
      `${reason.trim().replace(/\.? *Resolution note:.*$/s, '')} (${this.options.address}). ${remedy}`,
      { cause },
    );
  }
}

async function connect({ address, token, caFile, database }: MilvusOptions): Promise<MilvusClient> {
  const { MilvusClient } = await import('@zilliz/milvus2-sdk-node');
  const client = new MilvusClient({
    address: toGrpcAddress(address),
    token,
    database,
    ...(caFile && { tls: { rootCertPath: caFile } }),
    timeout: CALL_TIMEOUT_MS,
    maxRetries: 0,
    pool: { min: 1, max: MAX_CALLS },
    // Its log would go to stdout, and its heartbeats report usage.
    logLevel: 'silent',
    telemetry: { enabled: false },
    channelOptions: {
      // A shared channel would keep its back-off after the server has returned.
      'grpc.use_local_subchannel_pool': 1,
      // Milvus Lite hangs up on a client that pings as often as the SDK does by default.
      'grpc.keepalive_time_ms': 360_000,
      'grpc.keepalive_permit_without_calls': 0,
    },
  });
  try {
    await client.connectPromise;
    return client;
  } catch (error) {
    client.closeConnection().catch(() => {});
    throw error;
  }
}
