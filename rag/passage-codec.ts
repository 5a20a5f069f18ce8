// A passage as a JSON array: a bit for each field that is present, then their values. Field names would double its size.
import type { Passage } from './passages.ts';

/** The order is part of the stored format, so a new field goes last. */
const FIELDS = Object.keys({
  id: 0,
  episode: 0,
  tick: 0,
  kind: 0,
  subject: 0,
  scenario: 0,
  map: 0,
  outcome: 0,
  mergeRadius: 0,
  perspective: 0,
  times: 0,
  local: 0,
  position: 0,
  region: 0,
  place_type: 0,
  count: 0,
  amount: 0,
  health: 0,
  inputs: 0,
  station: 0,
  is_hazard: 0,
  is_hidden: 0,
  is_moving: 0,
  action: 0,
  message: 0,
  text: 0,
  unlocated_text: 0,
  topic: 0,
  merit: 0,
  is_knockout: 0,
} satisfies Record<Exclude<keyof Passage, 'agent'>, 0>) as (keyof Passage)[];

export function encodePassage(passage: Passage): string {
  const mask = FIELDS.reduce(
    (bits, field, index) => (passage[field] === undefined ? bits : bits | (1 << index)),
    0,
  );
  return JSON.stringify([
    mask,
    ...FIELDS.map((field) => passage[field]).filter((value) => value !== undefined),
  ]);
}

export function decodePassage(data: string): Passage {
  const values = JSON.parse(data) as [mask: number, ...unknown[]];
  const passage: Record<string, unknown> = {};
  let valueIndex = 1;
  for (const [index, field] of FIELDS.entries())
    if (values[0] & (1 << index)) passage[field] = values[valueIndex++];
  return passage as unknown as Passage;
}
