// A machine that loses power or its network sends no FIN, and TCP may take 15 minutes to time out.
// A game at a breakpoint answers no ping either, so a game is pinged only if it is remote and
// a second game joins with one of its agent ids.
import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import type { SessionHost } from '../session/contracts.ts';

const PONG_TIMEOUT_MS = 5000;

export class StaleConnectionDetector {
  /** By agent id, for games on other machines. */
  readonly #socketsByAgentId = new Map<string, WebSocket>();
  readonly #pendingPings = new Map<WebSocket, Promise<void>>();

  constructor(private readonly host: SessionHost) {}

  /** Returns the host for the game on `socket`, whose `join` first checks for a stale connection. */
  wrapHost(socket: WebSocket, { localAddress, remoteAddress }: Socket): SessionHost {
    const { host } = this;
    return {
      clock: host.clock,
      config: host.config,
      onGameFault: (message) => host.onGameFault(message),
      onGameWarning: (message) => host.onGameWarning(message),
      join: async (request) => {
        const { agentId, leaveSignal } = request;
        const previousSocket = this.#socketsByAgentId.get(agentId);
        if (previousSocket && previousSocket !== socket)
          await (this.#pendingPings.get(previousSocket) ?? this.#terminateIfUnresponsive(previousSocket));
        const handle = await host.join(request);
        if (remoteAddress !== localAddress && !leaveSignal.aborted) {
          this.#socketsByAgentId.set(agentId, socket);
          leaveSignal.addEventListener('abort', () => this.#socketsByAgentId.delete(agentId));
        }
        return handle;
      },
    };
  }

  #terminateIfUnresponsive(socket: WebSocket): Promise<void> {
    const pendingPing = new Promise<void>((resolve) => {
      const timer = setTimeout(() => socket.terminate(), PONG_TIMEOUT_MS);
      const settle = () => {
        clearTimeout(timer);
        socket.off('pong', settle).off('close', settle);
        this.#pendingPings.delete(socket);
        resolve();
      };
      socket.on('pong', settle).on('close', settle).ping();
    });
    this.#pendingPings.set(socket, pendingPing);
    return pendingPing;
  }
}
