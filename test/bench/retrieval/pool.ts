// A pool of agents that all have the same passages, which is the worst case for duplicate vectors.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { mean, sum } from '../../../common/lists.ts';
import { dot } from '../../../rag/vectors/contracts.ts';
import { MilvusIndex } from '../../../rag/vectors/milvus-index.ts';
import { withClient } from '../../support/milvus.ts';

/** Writes `rows` for each of `agentCount` agents, and waits until every row is in a sealed, indexed segment. */
export async function fillPool(milvus, { model, pool }, rows, agentCount) {
  for (let number = 0; number < agentCount; number++) {
    const tenant = { owner: `o${number}`, agent: `a${number}`, dimensions: rows[0].vector.length };
    const index = new MilvusIndex(milvus, { ...tenant, model, pool, isWriter: true });
    await index.upsert(rows, false).finally(() => index.close());
  }
  await withClient(milvus, async (client, collection_name) => {
    await client.flushSync({ collection_names: [collection_name] });
    // The server would take half a minute to swap the growing segments for the sealed ones.
    await client.releaseCollection({ collection_name });
    const readIndex = async () => (await client.describeIndex({ collection_name })).index_descriptions[0];
    while (Number((await readIndex()).indexed_rows) < agentCount * rows.length) await sleep(200);
    await client.loadCollectionSync({ collection_name });
    const { infos } = await client.getQuerySegmentInfo({ collectionName: collection_name });
    const sealed = infos.filter(({ state }) => state === 'Sealed');
    assert(
      sum(sealed.map((info) => Number(info.num_rows))) >= agentCount * rows.length,
      'Not all rows are sealed.',
    );
  });
}

/** The share of the 10 nearest of `rows` that a search finds. Passages with one vector are interchangeable. */
export async function measureRecall(index, rows, queries, filter) {
  const recalls = [];
  for (const query of queries) {
    const exact = rows.map(({ vector }) => dot(query, vector)).sort((a, b) => b - a);
    const found = await index.search(query, filter, 50);
    const distinct = new Map(found.map(({ passage, similarity }) => [passage.id, similarity]));
    const nearest = [...distinct.values()].slice(0, 10);
    recalls.push(nearest.filter((similarity) => similarity >= exact[9] - 1e-4).length / 10);
  }
  return mean(recalls);
}
