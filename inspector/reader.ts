import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { PACKAGE_ROOT } from '../common/package-root.ts';
import type { Activity } from './activity.ts';
import type { InspectorOptions } from './api.ts';

export interface ApiRequest {
  id: number;
  name: string;
  input: Record<string, string>;
  activity: Activity | undefined;
}

export interface ApiResponse {
  id: number;
  status: number;
  /** JSON, already encoded. */
  body: Uint8Array;
}

/** The thread that reads and replays logs. It starts on first use, and again if it dies. */
export class ReaderThread {
  #worker: Worker | undefined;
  #lastId = 0;
  readonly #pendingRequests = new Map<
    number,
    { resolve: (response: ApiResponse) => void; reject: (error: unknown) => void }
  >();

  constructor(private readonly options: InspectorOptions) {}

  sendRequest(request: Omit<ApiRequest, 'id'>): Promise<ApiResponse> {
    const id = ++this.#lastId;
    (this.#worker ??= this.#start()).postMessage({ ...request, id });
    return new Promise((resolve, reject) => this.#pendingRequests.set(id, { resolve, reject }));
  }

  #start(): Worker {
    const worker = new Worker(join(PACKAGE_ROOT, 'dist/inspector/reader-thread.js'), {
      workerData: this.options,
    });
    worker.on('message', (response: ApiResponse) => {
      this.#pendingRequests.get(response.id)?.resolve(response);
      this.#pendingRequests.delete(response.id);
    });
    worker.on('error', (error) => {
      this.#worker = undefined;
      for (const { reject } of this.#pendingRequests.values()) reject(error);
      this.#pendingRequests.clear();
    });
    worker.unref();
    return worker;
  }
}
