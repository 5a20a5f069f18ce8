// Access control: origin checks and token authentication.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpError } from './routes.ts';

const LOOPBACK_PATTERN = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
/** A token must need no escaping in a header, a URL or a cookie. */
const TOKEN_PATTERN = /^[\w.~-]{16,256}$/;
const TOKEN_HINT = `Make one with: node -p "crypto.randomUUID()"`;

export function validateAddress(address: string, token: string | undefined): void {
  if (token !== undefined && !TOKEN_PATTERN.test(token)) {
    throw new Error(`The token must be 16 to 256 letters, digits or any of - _ . ~. ${TOKEN_HINT}`);
  }
  if (token === undefined && !LOOPBACK_PATTERN.test(address)) {
    throw new Error(
      `"${address}" is not a loopback address, so it needs a token. ` +
        `Set ARENA_TOKEN to the same secret for the bridge and for the game. ${TOKEN_HINT}`,
    );
  }
}

/** Returns the error to respond with, or undefined if the request is allowed. */
export function getAccessError(request: IncomingMessage, token: string | undefined): HttpError | undefined {
  const { host, origin } = request.headers;
  // A browser can reach loopback too: a cross-site request is identified by its Origin or Host.
  const isSameOrigin = origin === undefined || origin === `http://${host}`;
  if (token === undefined) {
    if (isSameOrigin && LOOPBACK_PATTERN.test(URL.parse(`http://${host}`)?.hostname ?? '')) return undefined;
    return new HttpError(403, 'Host and Origin must be this loopback address.');
  }
  // A cross-site page cannot know the token, so any host name is allowed, as is a TLS proxy.
  if (!isSameOrigin && origin !== `https://${host}`)
    return new HttpError(403, 'Origin must be this address.');
  const candidates = [getBearerToken(request), getQueryToken(request), getCookieToken(request)];
  if (candidates.some((text) => text && timingSafeEqual(hashToken(text), hashToken(token)))) return undefined;
  return new HttpError(
    401,
    'The token is missing or wrong. Set ARENA_TOKEN for a game; in a browser, add ?token=TOKEN to the address.',
  );
}

/** Authenticates the subsequent requests of a page that was opened with `?token=`. */
export function setTokenCookie(request: IncomingMessage, response: ServerResponse, token: string): void {
  if (getQueryToken(request) !== token) return;
  response.setHeader('set-cookie', `${getCookieName(request)}=${token}; Path=/; HttpOnly; SameSite=Strict`);
}

const hashToken = (text: string) => createHash('sha256').update(text).digest();

/** Browsers share a host's cookies between its ports. */
const getCookieName = ({ socket }: IncomingMessage) => `arena_token_${socket.localPort}`;

function getBearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

function getQueryToken({ url = '' }: IncomingMessage): string | null | undefined {
  return URL.parse(url, 'http://bridge')?.searchParams.get('token');
}

function getCookieToken(request: IncomingMessage): string | undefined {
  return new RegExp(`(?:^|; *)${getCookieName(request)}=([^;]*)`).exec(request.headers.cookie ?? '')?.[1];
}
