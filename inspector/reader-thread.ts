import { parentPort, workerData } from 'node:worker_threads';
import { HttpError } from '../bridge/routes.ts';
import { getErrorMessage } from '../common/errors.ts';
import { NotStoredError } from './data/history.ts';
import { Api, type Endpoints, type InspectorOptions } from './api.ts';
import type { ApiResponse, ApiRequest } from './reader.ts';

const api = new Api(workerData as InspectorOptions);

async function handleRequest({
  name,
  input,
  activity,
}: ApiRequest): Promise<[status: number, value: unknown]> {
  try {
    if (activity) api.update(activity);
    if (!Object.hasOwn(api.endpoints, name)) throw new HttpError(404, `The inspector has no "${name}".`);
    return [200, await api.endpoints[name as keyof Endpoints](input as never)];
  } catch (error) {
    const status = error instanceof HttpError ? error.status : error instanceof NotStoredError ? 404 : 500;
    return [status, { detail: getErrorMessage(error) }];
  }
}

parentPort!.on('message', (request: ApiRequest) => {
  void handleRequest(request).then(([status, value]) => {
    const body = new TextEncoder().encode(JSON.stringify(value));
    parentPort!.postMessage({ id: request.id, status, body } satisfies ApiResponse, [body.buffer]);
  });
});
