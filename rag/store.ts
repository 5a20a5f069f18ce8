import type { QueryTool } from '../agent/contract.ts';
import { withTimeout, TIMED_OUT } from '../common/timeout.ts';
import type { EpisodeDigest } from '../memory/digest/digest.ts';
import { createQueryTool } from '../memory/query/tool.ts';
import type { JsonSnapshot } from '../memory/store/json-snapshot.ts';
import { Projection, type MemoryView } from '../memory/store/projection.ts';
import { buildDrafts, restoreDrafts } from './ingest.ts';
import { PartitionCache } from './partition.ts';
import { PassageStore } from './passage-store.ts';
import { toSettings, type ExperienceOptions } from './settings.ts';
import { createAskTool } from './tools.ts';
import { EMBEDDINGS_INDEX, EMBEDDINGS_TABLES } from './vectors/embedding-cache.ts';
import type { ServiceStatus } from './vectors/health.ts';
import { Indexer } from './vectors/indexer.ts';

// Carries the tools' result types into the declaration files.
export type {} from '../memory/query/tool.ts';
export type {} from './tools.ts';

declare module '../memory/store/projection.ts' {
  interface ProjectionOptions {
    experience?: ExperienceOptions;
  }
}

export interface ExperienceStatus {
  /** Passages that are stored, and found by keywords, but not yet in the vector index. */
  queued: number;
  index: ServiceStatus;
  /** Absent when there is none, and search is by keywords alone. */
  embedder?: ServiceStatus & { model?: string };
}

/** Play cannot wait as long as a person at a prompt, who may have to wait for a model to load. */
const TIMEOUT_MS = { writer: 3000, reader: 30_000 };

/** An agent's past as searchable passages. Their vectors follow in the background. */
export class ExperienceStore extends Projection {
  readonly name = 'experience-ingest';
  readonly settings = toSettings(this.context.options.experience ?? {});
  readonly timeoutMs = this.settings.timeoutMs ?? TIMEOUT_MS[this.context.isWriter ? 'writer' : 'reader'];
  readonly passages = new PassageStore(this.context);
  readonly partitions = new PartitionCache(this.passages);
  readonly tables = { ...this.passages.tables, ...EMBEDDINGS_TABLES };
  override readonly indexes = [...this.passages.indexes, EMBEDDINGS_INDEX];
  indexer = this.#createIndexer();
  /** The last episode that the caches and the indexer have been told of. */
  #publishedEpisode: number | undefined;

  applyEpisode(digest: EpisodeDigest): void {
    this.passages.add(buildDrafts(digest));
  }

  override restoreEpisode({ episode }: { episode: number }, snapshot: JsonSnapshot): void {
    this.passages.add(restoreDrafts(episode, snapshot));
  }

  override onCommitted(): void {
    const { partitions, indexer, settings, context } = this;
    if (this.#publishedEpisode !== undefined && (indexer || !partitions.isEmpty)) {
      for (const passage of this.passages.listChangedAfter(this.#publishedEpisode)) {
        if (partitions.update(passage) || settings.milvus) indexer?.enqueue([passage]);
      }
    }
    this.#publishedEpisode = context.throughEpisode;
    if (context.isWriter) indexer?.start();
  }

  override onErased(): void {
    this.#publishedEpisode = undefined;
    this.partitions.clear();
    this.indexer?.stop();
    this.indexer = this.#createIndexer();
  }

  override createTools(view: MemoryView): QueryTool[] {
    return [
      createQueryTool(view),
      createAskTool(view, view.getProjection(ExperienceStore, 'retrieval'), this.context),
    ];
  }

  /** Resolves once the index holds every passage, or fails with the service's problem. */
  async waitUntilIndexed(): Promise<void> {
    // The run in progress may have begun before the latest change.
    await this.indexer?.drain().catch(() => {});
    await this.indexer?.drain();
  }

  /** Probes each service, so that the status is current. */
  async getStatus(): Promise<ExperienceStatus> {
    const { indexer } = this;
    if (!indexer) return { queued: 0, index: { name: 'embedded', ok: true } };
    const probe = indexer
      .openSpace()
      .then((space) => indexer.callIndex(space, (index) => index.readCheckpoint()));
    const hasTimedOut =
      (await withTimeout(
        this.timeoutMs,
        probe.catch(() => {}),
      )) === TIMED_OUT;
    const embedder = indexer.embedderHealth.getStatus(hasTimedOut);
    const index = indexer.indexHealth.getStatus(hasTimedOut);
    const isUntried = this.settings.milvus && !embedder.ok && index.ok;
    const problem = `${index.name} is not in use while ${embedder.name} is unavailable.`;
    return {
      queued: indexer.queue.size,
      index: isUntried ? { ...index, ok: false, problem } : index,
      embedder: { ...embedder, model: indexer.latestSpace?.model },
    };
  }

  /** Gives the queue `timeoutMs` to drain. The next run takes up what is left. */
  override async close(): Promise<void> {
    const { indexer } = this;
    const isDraining = indexer && this.context.isWriter && this.#publishedEpisode !== undefined;
    if (isDraining)
      await withTimeout(
        this.timeoutMs,
        indexer.drain().catch(() => {}),
      );
    indexer?.stop();
  }

  #createIndexer(): Indexer | undefined {
    const { embedder } = this.settings;
    return embedder && new Indexer(this, { ...this.settings, embedder }, this.context);
  }
}
