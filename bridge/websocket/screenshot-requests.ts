import type { BridgeMessage, GameMessage } from '../../protocol/messages.ts';

/** Matches a game's screenshots to the requests for them. */
export class ScreenshotRequests {
  readonly #pending = new Map<number, PromiseWithResolvers<Uint8Array>>();
  #lastId = 0;

  constructor(private readonly send: (message: BridgeMessage) => void) {}

  request(): Promise<Uint8Array> {
    const resolvers = Promise.withResolvers<Uint8Array>();
    this.#pending.set(++this.#lastId, resolvers);
    this.send({ type: 'take_screenshot', id: this.#lastId });
    return resolvers.promise;
  }

  settle({ id, jpeg, error }: Extract<GameMessage, { type: 'screenshot' }>): void {
    if (jpeg) this.#pending.get(id)?.resolve(jpeg);
    else this.#pending.get(id)?.reject(new Error(error ?? 'The game sent no image.'));
    this.#pending.delete(id);
  }

  rejectAll(reason: string): void {
    for (const id of this.#pending.keys())
      this.settle({ type: 'screenshot', id, error: `No screenshot: ${reason}.` });
  }
}
