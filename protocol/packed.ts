// The per-tick messages: MessagePack arrays whose `bin` fields hold little-endian float64s.
import { z } from 'zod';
import { describeIssues, ABORT_EARLY } from '../common/errors.ts';
import { round, type Position } from '../common/geometry.ts';
import { noteSchema, ProtocolError, type Note } from './messages.ts';
import {
  COMPLETION_STATUSES,
  TRIGGERS,
  type CompletionRecord,
  type TickRecord,
  type Trigger,
} from './records.ts';
import { TERRAIN_SYMBOLS, type SenseChanges, type Terrain } from './senses.ts';
import type { ActionSpec, Fields } from './world.ts';

export type Vitals = Pick<TickRecord, 'health' | 'view_radius' | 'score'>;

export interface AgentRow {
  slot: number;
  tick: number;
  position: Position;
  /** Absent when they have not changed. */
  vitals: Vitals | undefined;
  /** Set when the game requests a decision. */
  trigger: Trigger | undefined;
  /** Handles of all that the agent sees; absent when that has not changed. */
  visible: number[] | undefined;
  completions: readonly CompletionRecord[];
  /** Absent when neither has changed. */
  senses: Pick<SenseChanges, 'terrain' | 'rays'> | undefined;
}

export interface Tick {
  rows: AgentRow[];
  moved: { handle: number; position: Position }[];
  notes: Note[];
}

class NumberReader {
  #offset = 0;
  readonly #view: DataView;
  #end: number;

  constructor(bytes: unknown) {
    if (!(bytes instanceof Uint8Array))
      throw new ProtocolError('A tick must be [bin, bin, notes]. See docs/protocol.md.');
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#end = bytes.byteLength;
  }

  get isAtEnd(): boolean {
    return this.#offset >= this.#end;
  }

  /** Makes the reader end after `count` numbers from the start, or at the real end. */
  setLimit(count = Infinity): void {
    this.#end = Math.min(count * 8, this.#view.byteLength);
  }

  readNumber(fieldName: string): number {
    if (this.#offset + 8 > this.#end)
      throw new ProtocolError(`A tick ends before ${fieldName}. See docs/protocol.md.`);
    const value = this.#view.getFloat64(this.#offset, true);
    this.#offset += 8;
    if (!Number.isFinite(value)) {
      throw new ProtocolError(`The game sent ${value} as ${fieldName}. Keep every number finite.`);
    }
    return value;
  }

  readNonNegative(fieldName: string): number {
    const value = this.readNumber(fieldName);
    if (value < 0) throw new ProtocolError(`The game sent ${value} as ${fieldName}. It must be 0 or more.`);
    return value;
  }

  readIndex(fieldName: string, value = this.readNumber(fieldName)): number {
    if (Number.isSafeInteger(value) && value >= 0) return value;
    throw new ProtocolError(`The game sent ${value} as ${fieldName}. It must be a non-negative integer.`);
  }

  readPosition(fieldName: string): Position {
    return { x: this.readNumber(fieldName), y: this.readNumber(fieldName), z: this.readNumber(fieldName) };
  }

  readEnum<T>(options: readonly T[], fieldName: string): T {
    const code = this.readNumber(fieldName);
    if (!Number.isInteger(code) || code < 0 || code >= options.length)
      throw new ProtocolError(`A tick has ${code} as ${fieldName}, which is unknown. See docs/protocol.md.`);
    return options[code] as T;
  }

  /** Grows as it reads, so that a false `itemCount` allocates nothing. */
  readList<T>(itemCount: number, readItem: () => T): T[] {
    const items: T[] = [];
    while (items.length < itemCount) items.push(readItem());
    return items;
  }
}

const notesSchema = z.array(noteSchema);
const TRIGGER_CODES = [undefined, ...TRIGGERS];
const [VITALS, VIEW, COMPLETION, RAYS, TERRAIN] = [-1, -2, -3, -4, -5];
const NO_GROUND = -1e30;
const CELL_SYMBOLS = TERRAIN_SYMBOLS.split('');
const NO_COMPLETIONS: readonly CompletionRecord[] = [];

function readRays(numbers: NumberReader): SenseChanges['rays'] {
  const distances = numbers.readList(numbers.readIndex('a ray count'), () => {
    const distance = numbers.readNumber("a ray's distance");
    return distance < 0 ? null : round(distance);
  });
  return distances.length > 0 ? distances : null;
}

function readTerrain(numbers: NumberReader): Terrain | null {
  const side = numbers.readIndex("a terrain grid's side");
  if (side === 0) return null;
  const hasHeights = numbers.readEnum([false, true], "a terrain grid's kind");
  const readPoint = (name: string) => ({ x: numbers.readNumber(name), z: numbers.readNumber(name) });
  const grid = { origin: readPoint("a terrain grid's origin"), cell_size: readPoint('a cell size') };
  const readRows = <T>(readCell: () => T) => numbers.readList(side, () => numbers.readList(side, readCell));
  if (!hasHeights)
    return {
      ...grid,
      rows: readRows(() => numbers.readEnum(CELL_SYMBOLS, 'a cell')).map((row) => row.join('')),
    };
  const heights = readRows(() => {
    const height = numbers.readNumber('a ground height');
    return height <= NO_GROUND ? null : round(height);
  });
  return { ...grid, heights };
}

/** Reads a row and the entries that precede it. */
function readRow(numbers: NumberReader): AgentRow {
  let vitals: Vitals | undefined;
  let visible: number[] | undefined;
  let completions: CompletionRecord[] | undefined;
  let senses: AgentRow['senses'];
  for (;;) {
    const code = numbers.readNumber('a slot');
    if (code === COMPLETION) {
      const completion: CompletionRecord = {
        type: 'completion',
        call: numbers.readIndex('a call id'),
        status: numbers.readEnum(COMPLETION_STATUSES, 'a status'),
        duration: numbers.readIndex('a duration'),
      };
      if (!completions?.push(completion)) completions = [completion];
    } else if (code === VITALS) {
      vitals = {
        health: numbers.readNumber("an agent's health"),
        view_radius: numbers.readNonNegative("an agent's view radius"),
        score: numbers.readNumber("an agent's score"),
      };
    } else if (code === VIEW) {
      visible = numbers.readList(numbers.readIndex('a list length'), () =>
        numbers.readIndex('an object handle'),
      );
    } else if (code === RAYS) {
      (senses ??= {}).rays = readRays(numbers);
    } else if (code === TERRAIN) {
      (senses ??= {}).terrain = readTerrain(numbers);
    } else {
      return {
        slot: numbers.readIndex('a slot', code),
        tick: numbers.readIndex('a tick number'),
        position: numbers.readPosition("an agent's position"),
        trigger: numbers.readEnum(TRIGGER_CODES, 'a trigger'),
        vitals,
        visible,
        completions: completions ?? NO_COMPLETIONS,
        senses,
      };
    }
  }
}

function readTick(agents: NumberReader, objects: NumberReader, notes: Note[]): Tick {
  const rows: AgentRow[] = [];
  while (!agents.isAtEnd) rows.push(readRow(agents));
  const moved: Tick['moved'] = [];
  while (!objects.isAtEnd) {
    moved.push({
      handle: objects.readIndex('an object handle'),
      position: objects.readPosition("an object's position"),
    });
  }
  return { rows, moved, notes };
}

/** A message holds one tick, after any earlier ones that `boundaryBytes` delimits. */
export function decodeTicks([agentBytes, movedBytes, rawNotes, boundaryBytes]: unknown[]): Tick[] {
  const agents = new NumberReader(agentBytes);
  const objects = new NumberReader(movedBytes);
  const ticks: Tick[] = [];
  if (boundaryBytes !== undefined) {
    const boundaries = new NumberReader(boundaryBytes);
    while (!boundaries.isAtEnd) {
      agents.setLimit(boundaries.readIndex('a tick boundary'));
      objects.setLimit(boundaries.readIndex('a tick boundary'));
      ticks.push(readTick(agents, objects, []));
    }
    agents.setLimit();
    objects.setLimit();
  }
  ticks.push(readTick(agents, objects, parseNotes(rawNotes)));
  return ticks;
}

function parseNotes(rawNotes: unknown): Note[] {
  if (Array.isArray(rawNotes) && rawNotes.length === 0) return [];
  const notes = notesSchema.safeParse(rawNotes, ABORT_EARLY);
  if (!notes.success) {
    const remedy = 'Send plain data and finite numbers; see docs/protocol.md.';
    throw new ProtocolError(`Bad note in a tick (${describeIssues(notes.error)}). ${remedy}`);
  }
  return notes.data;
}

/** The reply to one decision request. With no `call`, the agent's current call continues. */
export interface Reply {
  slot: number;
  /** Lets the game discard a reply that arrives after its episode. */
  serial: number;
  call?: { id: number; actionIndex: number; spec: ActionSpec; params: Fields };
}

const REPLY_HEADER = 4;

export function encodeReplies(replies: readonly Reply[]): [Uint8Array, unknown[]] {
  const itemCount = replies.reduce(
    (sum, { call }) => sum + REPLY_HEADER + 3 * (call?.spec.params.length ?? 0),
    0,
  );
  // Allocated from Node's pool, because a new ArrayBuffer costs more than the encoding.
  const bytes = Buffer.allocUnsafe(itemCount * 8);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let length = 0;
  const writeNumber = (value: number) => {
    view.setFloat64(length, value, true);
    length += 8;
  };
  const values: unknown[] = [];
  for (const { slot, serial, call } of replies) {
    writeNumber(slot);
    writeNumber(serial);
    writeNumber(call?.id ?? 0);
    writeNumber(call?.actionIndex ?? -1);
    if (!call) continue;
    for (const { name, schema } of call.spec.params) {
      const value = call.params[name];
      // NaN marks an omitted parameter.
      if (schema.format === 'position') {
        const point = value as Position | undefined;
        writeNumber(point?.x ?? NaN);
        writeNumber(point?.y ?? NaN);
        writeNumber(point?.z ?? NaN);
      } else if (schema.type === 'number' || schema.type === 'integer') {
        writeNumber((value as number | undefined) ?? NaN);
      } else {
        values.push(value ?? null);
      }
    }
  }
  return [bytes.subarray(0, length), values];
}
