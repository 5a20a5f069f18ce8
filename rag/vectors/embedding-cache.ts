import type { StoreContext } from '../../memory/store/projection.ts';

export const EMBEDDINGS_TABLES = { embeddings: 'model TEXT, text TEXT, vector BLOB' };
export const EMBEDDINGS_INDEX = 'embeddings (model, text)';

/** One model's document vectors in the agent's database. Only a writer adds to them. */
export class EmbeddingCache {
  /** Once set, a request that was in flight cannot store a text that has since been forgotten. */
  isClosed = false;

  constructor(
    private readonly context: StoreContext,
    private readonly model: string,
  ) {}

  get(text: string): Float32Array | undefined {
    if (this.isClosed) return undefined;
    const sql = 'SELECT vector FROM embeddings WHERE model = ? AND text = ?';
    const row = this.context.database.get<{ vector: Uint8Array }>(sql, this.model, text);
    return row && new Float32Array(row.vector.slice().buffer);
  }

  add(entries: readonly (readonly [text: string, vector: Float32Array])[]): void {
    const { database, isWriter } = this.context;
    if (!isWriter || this.isClosed) return;
    database.runTransaction(() => {
      for (const [text, vector] of entries)
        database.run('INSERT INTO embeddings VALUES (?, ?, ?)', this.model, text, vector);
    });
  }

  /** Returns whether there were any. */
  removeOtherModels(): boolean {
    const { database } = this.context;
    const condition = 'FROM embeddings WHERE model < ? OR model > ?';
    const hasOthers = database.get(`SELECT 1 ${condition}`, this.model, this.model) !== undefined;
    if (hasOthers) database.run(`DELETE ${condition}`, this.model, this.model);
    return hasOthers;
  }
}
