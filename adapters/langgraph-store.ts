import { isDeepStrictEqual } from 'node:util';
import { BaseStore } from '@langchain/langgraph';
import type {
  Item,
  ListNamespacesOperation,
  Operation,
  OperationResults,
  PutOperation,
  SearchOperation,
} from '@langchain/langgraph';
import { enableTurnTracking, getActiveTurn } from '../agent/active-turn.ts';
import { isRecord } from '../agent/coerce.ts';
import type { Turn } from '../agent/contract.ts';
import { formatPosition, ORIGIN, type Position } from '../common/geometry.ts';

type Memory = Pick<Turn, 'query' | 'queryTools'>;
type Value = Record<string, unknown>;

interface Namespace {
  /** Returns the query tool to call, its input, and the field of its result that lists the items. */
  getQuery(searchText: string | undefined, count: number): [tool: string, input: object, field: string];
  keyFields: string[];
}

/** The number of items that `get` and a filtered search look through. */
const MAX_SCANNED_ITEMS = 1000;

const NAMESPACES: Record<string, Namespace> = {
  experience: {
    getQuery: (question, count) =>
      question
        ? ['ask_experience', { question, count }, 'evidence']
        : ['get_experiences', { count }, 'experiences'],
    keyFields: ['episode', 'tick', 'kind', 'subject'],
  },
  notes: { getQuery: () => ['get_notes', {}, 'notes'], keyFields: ['id'] },
  places: {
    getQuery: (name, count) =>
      name
        ? ['recall_location', { name, count }, 'locations']
        : ['query_spatial_memory', { position: ORIGIN, radius: Number.MAX_VALUE, count }, 'locations'],
    keyFields: ['type', 'position'],
  },
  episodes: {
    getQuery: (_, count) => ['get_episode_summary', { count }, 'episodes'],
    keyFields: ['episode'],
  },
  strategies: { getQuery: () => ['get_strategy_notes', {}, 'strategies'], keyFields: ['text'] },
  recipes: { getQuery: () => ['get_recipes', {}, 'recipes'], keyFields: ['item'] },
};

/** An agent's memory as a LangGraph store. Every operation is a call to a query tool. */
export class ArenaStore extends BaseStore {
  /** `memory` is a turn or the result of `openMemory`. By default, it is the turn that is being played. */
  constructor(private readonly memory?: Memory) {
    super();
    enableTurnTracking();
  }

  async batch<Operations extends Operation[]>(operations: Operations): Promise<OperationResults<Operations>> {
    const memory = this.memory ?? getActiveTurn();
    if (!memory) throw new Error('No turn is being played. Pass the result of openMemory to ArenaStore.');
    const results: unknown[] = [];
    for (const operation of operations) results.push(await runOperation(memory, operation));
    return results as OperationResults<Operations>;
  }
}

async function runOperation(memory: Memory, operation: Operation): Promise<unknown> {
  if ('namespacePrefix' in operation) return searchItems(memory, operation);
  if ('value' in operation) return writeNote(memory, operation);
  if (!('key' in operation)) return listNamespaces(memory, operation);
  const items = await searchItems(memory, { namespacePrefix: operation.namespace, limit: MAX_SCANNED_ITEMS });
  return items.find(({ key }) => key === operation.key) ?? null;
}

function getAvailableNames({ queryTools }: Memory): string[] {
  return Object.keys(NAMESPACES).filter((namespace) => {
    const [tool] = NAMESPACES[namespace]!.getQuery(undefined, 1);
    return queryTools.some(({ name }) => name === tool);
  });
}

async function searchItems(memory: Memory, operation: SearchOperation): Promise<Item[]> {
  const { namespacePrefix, query, filter = {}, limit = 10, offset = 0 } = operation;
  const conditions = Object.entries(filter);
  if (
    conditions.some(([, value]) => isRecord(value) && Object.keys(value).some((key) => key.startsWith('$')))
  ) {
    throw new Error('An ArenaStore filter supports only equality, not operators such as $gt.');
  }
  const items: Item[] = [];
  const now = new Date();
  for (const name of getAvailableNames(memory)) {
    if (items.length >= offset + limit || namespacePrefix.some((part, index) => index > 0 || part !== name))
      continue;
    const namespace = NAMESPACES[name]!;
    const [tool, input, field] = namespace.getQuery(
      query,
      conditions.length > 0 ? MAX_SCANNED_ITEMS : offset + limit,
    );
    for (const value of ((await memory.query(tool, input)) as Record<string, Value[]>)[field]!) {
      if (!conditions.every(([key, expected]) => isDeepStrictEqual(value[key], expected))) continue;
      const key = (name === 'notes' && value.key !== undefined ? ['key'] : namespace.keyFields)
        .map((keyField) =>
          keyField === 'position' ? formatPosition(value.position as Position) : value[keyField],
        )
        .join(' ');
      items.push({ namespace: [name], key, value, createdAt: now, updatedAt: now });
    }
  }
  return items.slice(offset, offset + limit);
}

async function writeNote(memory: Memory, { namespace, key, value }: PutOperation): Promise<void> {
  if (namespace.join() !== 'notes' || (value !== null && typeof value.text !== 'string')) {
    throw new Error(
      'ArenaStore is derived from the episode logs. Its only writes are put(["notes"], key, { text }) and delete(["notes"], key).',
    );
  }
  // A note that was written with no key goes by its id.
  const { notes } = await memory.query('get_notes');
  const id = notes.find((note) => note.key === undefined && String(note.id) === key)?.id;
  await memory.query('write_note', { text: value?.text ?? '', ...(id === undefined ? { key } : { id }) });
}

function listNamespaces(
  memory: Memory,
  { matchConditions = [], offset, limit }: ListNamespacesOperation,
): string[][] {
  return getAvailableNames(memory)
    .filter((name) =>
      matchConditions.every(({ path }) =>
        path.every((part, index) => index === 0 && [name, '*'].includes(part)),
      ),
    )
    .slice(offset, offset + limit)
    .map((name) => [name]);
}
