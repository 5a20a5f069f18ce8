// Records as MessagePack. The few shapes that fill a log are arrays; any other record is a map.
import type { Position } from '../../common/geometry.ts';
import { decodeYielding } from '../../common/yielding.ts';
import type { CompletionStatus, EpisodeRecord, Trigger } from '../../protocol/records.ts';
import { isPlain, type Fields, type ObjectKind, type WorldObject } from '../../protocol/world.ts';
import { codec, MessagePackWriter } from './message-pack-writer.ts';

type Point = [x: number, y: number, z: number];
type StoredTick = [tick: number, ...Point, health: number, view: number, score: number];
/** The extent is the size, and then any offset. */
type StoredObject = [
  name: string,
  type: string,
  ObjectKind,
  ...Point,
  radius: number,
  concealed: boolean,
  ...extent: number[],
];
type Tagged =
  | ['sight', seen: (StoredObject | WorldObject)[], lost: string[], removed?: string[]]
  | ['completion', call: number, CompletionStatus, duration: number]
  | ['decision', tick: number, Trigger, call: number, tool: string, Fields, reason: string, latency: number];

const writer = new MessagePackWriter();

/** An array has no room for optional fields, so it is used only when the count shows none. */
function countFields(value: object): number {
  let count = 0;
  for (const key in value) if (value[key as keyof object] !== undefined) count++;
  return count;
}

function writePoint({ x, y, z }: Position): void {
  writer.writeNumber(x).writeNumber(y).writeNumber(z);
}

function writeObject(object: WorldObject): void {
  const { name, type, kind, position, radius, concealed, size, offset } = object;
  if (!isPlain(object) || (offset && !size)) return void writer.writeValue(object);
  writer.writeArrayHeader(8 + (size ? 3 : 0) + (offset ? 3 : 0));
  writer.writeString(name).writeString(type).writeString(kind);
  writePoint(position);
  writer.writeNumber(radius).writeBoolean(concealed);
  if (size) writePoint(size);
  if (offset) writePoint(offset);
}

function restoreObject(stored: StoredObject | WorldObject): WorldObject {
  if (!Array.isArray(stored)) return stored;
  const [name, type, kind, x, y, z, radius, concealed] = stored;
  const object: WorldObject = { name, type, kind, position: { x, y, z }, radius, concealed };
  if (stored.length > 8) object.size = { x: stored[8]!, y: stored[9]!, z: stored[10]! };
  if (stored.length > 11) object.offset = { x: stored[11]!, y: stored[12]!, z: stored[13]! };
  return object;
}

function writeRecord(record: EpisodeRecord): void {
  switch (record.type) {
    case 'tick':
      writer.writeArrayHeader(7).writeNumber(record.tick);
      writePoint(record.position);
      writer.writeNumber(record.health).writeNumber(record.view_radius).writeNumber(record.score);
      return;
    case 'sight':
      writer
        .writeArrayHeader(record.removed ? 4 : 3)
        .writeString('sight')
        .writeArrayHeader(record.seen.length);
      for (const object of record.seen) writeObject(object);
      writer.writeValue(record.lost);
      if (record.removed) writer.writeValue(record.removed);
      return;
    case 'completion':
      if (countFields(record) !== 4) break;
      writer.writeArrayHeader(4).writeString('completion').writeNumber(record.call);
      writer.writeString(record.status).writeNumber(record.duration);
      return;
    case 'decision': {
      const { tick, trigger, call, action, queries, latency_ms: latency } = record;
      if (!action || queries.length > 0 || countFields(record) !== 7) break;
      writer.writeArrayHeader(8).writeString('decision').writeNumber(tick).writeString(trigger);
      writer.writeNumber(call).writeString(action.tool).writeValue(action.params);
      writer.writeString(action.reason).writeNumber(latency);
      return;
    }
  }
  writer.writePacked(record);
}

function fromTagged(stored: Tagged): EpisodeRecord {
  switch (stored[0]) {
    case 'sight': {
      const [type, storedObjects, lost, removed] = stored;
      const seen = storedObjects.map(restoreObject);
      return removed ? { type, seen, lost, removed } : { type, seen, lost };
    }
    case 'completion': {
      const [type, call, status, duration] = stored;
      return { type, call, status, duration };
    }
    case 'decision': {
      const [type, tick, trigger, call, tool, params, reason, latency_ms] = stored;
      return { type, tick, trigger, call, action: { tool, params, reason }, queries: [], latency_ms };
    }
    default:
      throw new Error('not a record');
  }
}

export function toRecord(value: unknown): EpisodeRecord {
  if (Array.isArray(value)) {
    if (typeof value[0] !== 'number') return fromTagged(value as Tagged);
    const [tick, x, y, z, health, view_radius, score] = value as StoredTick;
    return { type: 'tick', tick, position: { x, y, z }, health, view_radius, score };
  }
  if (typeof value === 'object' && value && 'type' in value) return value as EpisodeRecord;
  throw new Error('not a record');
}

/** The result is valid only until the next call. */
export function encodeRecordsTransient(records: readonly EpisodeRecord[]): Buffer {
  // Discards what a call that threw has left.
  writer.reset();
  for (const record of records) writeRecord(record);
  return writer.getBytes();
}

export function encodeRecords(records: readonly EpisodeRecord[]): Buffer {
  return Buffer.from(encodeRecordsTransient(records));
}

/** Decodes up to the first truncated or malformed record. Yields to the event loop between chunks. */
export async function decodeRecords(
  bytes: Uint8Array,
): Promise<{ records: EpisodeRecord[]; isComplete: boolean }> {
  const records: EpisodeRecord[] = [];
  const byteCount = await decodeYielding(bytes, (chunk) => {
    let chunkByteCount = 0;
    try {
      codec.unpackMultiple(chunk, (value: unknown, _start, end = 0) => {
        records.push(toRecord(value));
        chunkByteCount = end;
      });
    } catch {
      // The chunk ends within a record.
    }
    return chunkByteCount;
  });
  return { records, isComplete: byteCount === bytes.length };
}
