import type { IncomingMessage, ServerResponse } from 'node:http';
import { getErrorMessage } from '../common/errors.ts';
import { LimitExceededError } from '../protocol/limits.ts';
import { ProtocolError } from '../protocol/messages.ts';

export type Route = (request: IncomingMessage, response: ServerResponse, url: URL) => void | Promise<void>;

/** Keyed by the first path segment: "/inspector" also handles "/inspector/app.js". */
export type Routes = Record<`/${string}`, Route>;

/** Thrown by a route to reject a request with `status`. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  const body = JSON.stringify(value);
  response
    .writeHead(status, {
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
      'x-content-type-options': 'nosniff',
    })
    .end(body);
}

/** Never rejects: an error thrown by a route becomes the response. */
export async function dispatchRequest(
  routes: Routes,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const url = new URL(`http://${request.headers.host}${request.url}`);
    const route = routes[`/${url.pathname.split('/')[1]}`];
    if (!route) throw new HttpError(404, `There is no such route. Use ${Object.keys(routes).join(', ')}.`);
    await route(request, response, url);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else sendJson(response, { detail: getErrorMessage(error) }, getHttpStatus(error));
  }
}

function getHttpStatus(error: unknown): number {
  if (error instanceof HttpError) return error.status;
  if (error instanceof LimitExceededError) return 429;
  return error instanceof ProtocolError ? 422 : 500;
}
