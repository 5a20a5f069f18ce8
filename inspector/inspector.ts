import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HttpError, sendJson, type Route, type Routes } from '../bridge/routes.ts';
import type { BridgeServer } from '../bridge/server.ts';
import type { Arena } from '../runtime/arena.ts';
import { PACKAGE_ROOT } from '../common/package-root.ts';
import { getAgentDirectory } from '../memory/store/directories.ts';
import { hasActiveWriter } from '../memory/store/writer-lock.ts';
import { watchArena, type Activity } from './activity.ts';
import type { InspectorOptions, Overview, RunEnd } from './api.ts';
import { OpenPages } from './open-pages.ts';
import { ReaderThread } from './reader.ts';

const FILES = new Map([
  ['index.html', 'text/html; charset=utf-8'],
  ['main.js', 'text/javascript; charset=utf-8'],
  ['main.css', 'text/css; charset=utf-8'],
  ['icon.svg', 'image/svg+xml'],
]);

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

export function getInspectorUrl({ url }: BridgeServer): string {
  return `${url.replace(/^ws/, 'http')}/inspector`;
}

/** The page and its data. Give `routes` to the bridge, then let it `watch` that bridge. */
export class Inspector {
  readonly routes: Routes = { '/inspector': (...request) => this.#serve(...request) };
  readonly #reader: ReaderThread;
  readonly #openPages = new OpenPages();
  #arena: Arena | undefined;
  #getActivity: (() => Activity) | undefined;
  #runEnd: RunEnd | undefined;

  constructor(private readonly options: InspectorOptions) {
    this.#reader = new ReaderThread(options);
  }

  watch(arena: Arena): void {
    this.#arena = arena;
    this.#getActivity = watchArena(arena, this.options.memory === false);
  }

  /** Reads the list of episodes now, and not when the page first asks for it. */
  warmUp(): void {
    this.#requestData('overview', {}).catch(() => {});
  }

  /** Call once every episode is stored. Resolves when each open page has loaded the final state. */
  announceEnd(runEnd: RunEnd): Promise<void> {
    this.#runEnd = runEnd;
    return this.#openPages.waitUntilReleased();
  }

  #requestData(name: string, input: Record<string, string>) {
    return this.#reader.sendRequest({ name, input, activity: this.#getActivity?.() });
  }

  async #readOverview(): Promise<Overview> {
    const { status, body } = await this.#requestData('overview', {});
    const value: unknown = JSON.parse(new TextDecoder().decode(body));
    if (status !== 200) throw new HttpError(status, (value as { detail: string }).detail);
    return value as Overview;
  }

  /** Adds what the reader thread cannot know: `hasActiveWriter` is safe only in the writers' thread. */
  async #getOverview(): Promise<Overview> {
    const runEnd = this.#runEnd;
    const { memory } = this.options;
    const overview = await this.#readOverview();
    const orphanedEpisodes = new Map(
      overview.agents
        .filter(({ id, open }) => open && memory !== false && !hasActiveWriter(getAgentDirectory(memory, id)))
        .map(({ id, open }) => [id, open!.episode]),
    );
    if (orphanedEpisodes.size === 0) return { ...overview, runEnd };
    // A writer may have stored its episode and exited since the first read.
    const current = await this.#readOverview();
    for (const { id, open } of current.agents)
      if (open) open.isInterrupted = orphanedEpisodes.get(id) === open.episode;
    return { ...current, runEnd };
  }

  async #serve(...[request, response, url]: Parameters<Route>): Promise<void> {
    if (request.method !== 'GET') throw new HttpError(405, 'The inspector only reads. Use GET.');
    const path = url.pathname.slice('/inspector/'.length) || 'index.html';
    const pageId = request.headers['x-page-id']?.toString();
    if (pageId) this.#openPages.recordRequest(pageId);
    response.setHeaders(new Headers(HEADERS));
    if (path === 'api/release')
      return sendJson(
        response.on('close', () => this.#openPages.release(pageId ?? '')),
        {},
      );
    if (path === 'api/overview') return sendJson(response, await this.#getOverview());
    // While an agent plays, its ingest queue is in this thread.
    const services =
      path === 'api/services' && this.#arena?.experienceStatus(url.searchParams.get('agent') ?? '');
    if (services) return sendJson(response, await services);
    if (path.startsWith('api/')) {
      const { status, body } = await this.#requestData(path.slice(4), Object.fromEntries(url.searchParams));
      response.writeHead(status, { 'content-type': 'application/json' }).end(body);
      return;
    }
    const type = FILES.get(path);
    if (!type) throw new HttpError(404, 'There is no such page. Open /inspector.');
    // The thread starts while the browser loads the page.
    if (path === 'index.html') this.warmUp();
    const body = await readFile(join(PACKAGE_ROOT, 'dist/inspector/page', path));
    response.writeHead(200, { 'content-type': type }).end(body);
  }
}
