export const TIMED_OUT = Symbol('timed out');

/** Stops waiting after `timeoutMs`; the work itself is not cancelled. */
export async function withTimeout<T>(timeoutMs: number, work: T | Promise<T>): Promise<T | typeof TIMED_OUT> {
  const { promise, resolve } = Promise.withResolvers<typeof TIMED_OUT>();
  using _timer = setTimeout(resolve, timeoutMs, TIMED_OUT);
  return await Promise.race([work, promise]);
}
