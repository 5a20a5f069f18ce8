import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { hasCode, getErrorMessage } from '../common/errors.ts';
import { MAX_GAMES, MAX_SOCKETS } from '../protocol/limits.ts';
import { CloseCode, MAX_MESSAGE_BYTES } from '../protocol/messages.ts';
import { validateAddress, getAccessError, setTokenCookie } from './access.ts';
import type { HttpGameOptions } from './agent-arena/http-agent.ts';
import { AgentArenaRoutes } from './agent-arena/routes.ts';
import { Connection } from './websocket/connection.ts';
import type { SessionHost } from './session/contracts.ts';
import { dispatchRequest, sendJson, type Routes } from './routes.ts';
import { StaleConnectionDetector } from './websocket/stale-connections.ts';

export interface Address {
  host?: string;
  /** 0 selects a free port. */
  port?: number;
  /** A secret that every connection must present. Required for a non-loopback host. */
  token?: string;
}

export interface ListenOptions extends Address, HttpGameOptions {
  /** Awaited by `close` once every episode is stored, while routes still respond. */
  beforeClose?: () => Promise<void>;
}

export interface BridgeServer {
  /** The address for games on this machine, such as ws://127.0.0.1:5000. */
  url: string;
  port: number;
  /** Stores every open episode as interrupted, then stops listening. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 1000;
const MAX_HELLO_BYTES = 4096;
/** Windows and browsers cannot connect to a wildcard address. */
const LOOPBACK_BY_WILDCARD: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };
const GAME_LIMIT_MESSAGE = `${MAX_GAMES} games are connected already. Close one, or start another bridge.`;

export async function listen(
  host: SessionHost,
  { host: address = '127.0.0.1', port = 0, token, beforeClose, ...options }: ListenOptions = {},
  routes: Routes = {},
): Promise<BridgeServer> {
  validateAddress(address, token);
  const connections = new Set<Connection>();
  const vanished = new StaleConnectionDetector(host);
  const httpGames = new AgentArenaRoutes(host, options);
  const allRoutes = { ...httpGames.routes, ...routes };
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  // Godot hides a failed handshake's response, so the socket is accepted and closed with a reason.
  const rejectedSockets = new WebSocketServer({ noServer: true, maxPayload: MAX_HELLO_BYTES });
  const server = createServer((request, response) => {
    const accessError = getAccessError(request, token);
    if (accessError) return sendJson(response, { detail: accessError.message }, accessError.status);
    if (token !== undefined) setTokenCookie(request, response, token);
    void dispatchRequest(allRoutes, request, response);
  });
  server.maxConnections = MAX_SOCKETS;
  let isClosing = false;
  server.on('upgrade', (request, stream, head) => {
    if (isClosing) return void stream.destroy();
    const accessError = getAccessError(request, token);
    if (accessError?.status === 403) {
      stream.on('error', () => stream.destroy());
      stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => stream.destroy());
      return;
    }
    if (accessError || connections.size >= MAX_GAMES) {
      rejectedSockets.handleUpgrade(request, stream, head, (socket) => {
        socket
          .on('error', () => socket.terminate())
          .close(CloseCode.refused, accessError?.message ?? GAME_LIMIT_MESSAGE);
      });
      return;
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const connection = new Connection(socket, vanished.wrapHost(socket, request.socket));
      connections.add(connection);
      void connection.closed.then(() => connections.delete(connection));
    });
  });

  try {
    await once(server.listen(port, address.replace(/^\[(.*)\]$/, '$1')), 'listening');
  } catch (error) {
    throw new Error(describeListenError(error, address, port), { cause: error });
  }
  const bound = server.address() as AddressInfo;
  const connectAddress = LOOPBACK_BY_WILDCARD[bound.address] ?? bound.address;
  return {
    url: `ws://${bound.family === 'IPv6' ? `[${connectAddress}]` : connectAddress}:${bound.port}`,
    port: bound.port,
    async close() {
      isClosing = true;
      for (const connection of connections) connection.close('the bridge stopped');
      await Promise.all([
        httpGames.close('the bridge stopped'),
        ...Array.from(connections, ({ closed }) => closed),
      ]);
      await beforeClose?.();
      const stopped = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      const terminateTimer = setTimeout(
        () => [...sockets.clients, ...rejectedSockets.clients].forEach((socket) => socket.terminate()),
        CLOSE_GRACE_MS,
      );
      await stopped;
      clearTimeout(terminateTimer);
    },
  };
}

function describeListenError(error: unknown, address: string, port: number): string {
  if (hasCode(error, 'EADDRINUSE')) {
    const hint = process.platform === 'darwin' && port === 5000 ? ' (often AirPlay Receiver)' : '';
    return `Port ${port} is in use. Stop the process that is listening on it${hint}, or pass --port.`;
  }
  // Windows reserves port ranges, and Linux reserves ports below 1024.
  if (hasCode(error, 'EACCES')) return `The system reserves port ${port}. Pass another --port.`;
  return `Cannot listen on ${address} (${getErrorMessage(error)}). Pass an address of this machine as --host.`;
}
