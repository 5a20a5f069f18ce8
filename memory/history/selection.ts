// Conditions on episodes, as a mask over their ordinals.
import { plural } from '../../common/lists.ts';
import { assertField, createMatcher, listNumbers, listValues } from '../query/conditions.ts';
import type { Condition } from '../query/contract.ts';
import { EVENT_KINDS } from './facts.ts';
import type { History } from './history.ts';
import { COUNT, hashMapName, LABEL_FIELDS, MEASURE_FIELDS, SUM, type Signature } from './series.ts';

const NUMERIC_FIELDS = [...MEASURE_FIELDS, 'won', ...EVENT_KINDS];
export const EPISODE_FIELDS = [...LABEL_FIELDS, 'detail', 'map', ...NUMERIC_FIELDS, 'KIND:SUBJECT'];
/** A summary has these in full, so an episode with no log still counts exactly. */
export const SUMMARIZED_KINDS = new Set(['collected', 'crafted', 'died']);

export class EpisodeSelection {
  /** 1 for each episode that meets the conditions. */
  readonly mask: Uint8Array;
  /** What the query read that some episodes lack. */
  readonly #requiredParts = new Set<'events' | 'actions'>();
  /** The mask before any condition that such an episode cannot be tested on. */
  readonly #candidates: Uint8Array;
  readonly #caveats = new Set<string>();

  constructor(
    private readonly history: History,
    conditions: readonly Condition[],
  ) {
    this.mask = new Uint8Array(history.size).fill(1);
    const isOnEvents = ({ field }: Condition) => (EVENT_KINDS as readonly string[]).includes(getKind(field));
    for (const condition of conditions) if (!isOnEvents(condition)) this.#apply(condition);
    this.#candidates = this.mask.slice();
    for (const condition of conditions) if (isOnEvents(condition)) this.#apply(condition);
  }

  /** A field such as `collected` or `hurt:SUBJECT` is the amount of those events in each episode. */
  readColumn(field: string, usesAmount = true): Float64Array {
    const { history } = this;
    const kind = getKind(field);
    const subject = field.slice(kind.length + 1);
    assertField(kind, subject ? EVENT_KINDS : NUMERIC_FIELDS, 'episodes');
    if (kind === 'won') return history.getColumn('outcome', 'success');
    if ((MEASURE_FIELDS as readonly string[]).includes(kind)) return history.getColumn('measure', kind);
    const isAbout = (it: Signature) => !subject || [it.subject, it.target, it.target_type].includes(subject);
    const series = (kind === 'hurt' ? ['hurt', 'died'] : [kind]).flatMap((it) =>
      history.listSeries(it, isAbout),
    );
    const isByTarget =
      subject && /failed|acted/.test(kind) && !series.some(({ signature }) => signature.subject === subject);
    if (isByTarget && history.listSeries(kind).some(({ signature }) => signature.is_merged))
      this.addCaveat('The targets of some actions were not kept.');
    // A summary's tags show whether most kinds happened, but not how much.
    if (!SUMMARIZED_KINDS.has(kind) && (usesAmount || kind === 'found' || kind === 'acted'))
      this.requireDetails(kind);
    return history.getSumColumn(series, kind === 'died' || !usesAmount ? COUNT : SUM);
  }

  requireDetails(kind: string): void {
    this.#requiredParts.add('events');
    if (kind === 'acted') this.#requiredParts.add('actions');
  }

  addCaveat(caveat: string): void {
    this.#caveats.add(caveat);
  }

  getCaveat(): { caveat?: string } {
    for (const part of this.#requiredParts) {
      if (this.history.listSeries('missing').length === 0) break;
      const isMissing = this.history.getColumn('missing', part);
      const count = this.#candidates.reduce(
        (total, value, ordinal) => total + value * isMissing[ordinal]!,
        0,
      );
      const remainder = part === 'events' ? 'a summary' : 'some of the actions';
      if (count > 0) this.addCaveat(`Of ${plural(count, 'episode')}, only ${remainder} was kept.`);
    }
    return this.#caveats.size > 0 ? { caveat: [...this.#caveats].join(' ') } : {};
  }

  #apply(condition: Condition): void {
    const { history, mask } = this;
    const { field, op } = condition;
    if (field === 'detail' || (LABEL_FIELDS as readonly string[]).includes(field)) {
      const matches = createMatcher(condition);
      const series = history.listSeries(field === 'detail' ? 'cause' : field, (signature) => {
        if (field !== 'detail') return matches(signature.subject);
        if (signature.is_merged) this.addCaveat('The details of some endings were not kept.');
        return matches(signature.message);
      });
      return keepInRange(mask, history.getSumColumn(series), 1, 1);
    }
    assertField(getKind(field), EPISODE_FIELDS, 'episodes');
    const values =
      field === 'map' ? listValues(condition).map(String).map(hashMapName) : listNumbers(condition);
    const [value] = values as [number];
    const isPresenceTest = values.length === 1 && value === 0;
    const column =
      field === 'map' ? history.getColumn('measure', 'map') : this.readColumn(field, !isPresenceTest);
    if (op === '=' && values.length === 1) keepInRange(mask, column, value, value);
    else if (op === '=' || op === '!=') keepMembers(mask, column, values, op === '=');
    else {
      const margin = op.endsWith('=') ? 0 : 1e-6;
      if (op.startsWith('<')) keepInRange(mask, column, -Infinity, value - margin);
      else keepInRange(mask, column, value + margin, Infinity);
    }
  }
}

const getKind = (field: string) => field.split(':', 1)[0]!;

function keepInRange(mask: Uint8Array, column: Float64Array, min: number, max: number): void {
  for (let ordinal = 0; ordinal < mask.length; ordinal++)
    if (column[ordinal]! < min || column[ordinal]! > max) mask[ordinal] = 0;
}

function keepMembers(mask: Uint8Array, column: Float64Array, values: number[], keepsMembers: boolean): void {
  const isMember = new Uint8Array(mask.length);
  for (const value of values)
    for (let index = column.indexOf(value); index >= 0; index = column.indexOf(value, index + 1))
      isMember[index] = 1;
  const dropped = Number(!keepsMembers);
  for (let ordinal = 0; ordinal < mask.length; ordinal++)
    if (isMember[ordinal] === dropped) mask[ordinal] = 0;
}

export function countSelected(mask: Uint8Array): number {
  let count = 0;
  for (let ordinal = 0; ordinal < mask.length; ordinal++) count += mask[ordinal]!;
  return count;
}

/** Up to `count` selected ordinals, from the latest or from the earliest. */
export function listSelected(mask: Uint8Array, count: number, isAscending = false): number[] {
  const ordinals: number[] = [];
  const step = isAscending ? 1 : -1;
  for (let ordinal = isAscending ? 0 : mask.length - 1; ordinal in mask; ordinal += step) {
    if (ordinals.length === count) break;
    if (mask[ordinal]) ordinals.push(ordinal);
  }
  return ordinals;
}

/** The `count` selected ordinals with the highest `sign * values`. Ties go to the lowest `tieBreakers`. */
export function rankSelected(
  mask: Uint8Array,
  count: number,
  values: Float64Array,
  sign: number,
  tieBreakers = values,
): number[] {
  const isBefore = (a: number, b: number) =>
    values[a] === values[b] ? tieBreakers[a]! < tieBreakers[b]! : sign * values[a]! > sign * values[b]!;
  const ranked: number[] = [];
  let threshold = -Infinity;
  for (let ordinal = 0; ordinal < mask.length && count > 0; ordinal++) {
    if (!mask[ordinal] || sign * values[ordinal]! < threshold) continue;
    let index = ranked.length;
    while (index > 0 && isBefore(ordinal, ranked[index - 1]!)) index--;
    if (index === count) continue;
    ranked.splice(index, 0, ordinal);
    if (ranked.length > count) ranked.pop();
    if (ranked.length === count) threshold = sign * values[ranked.at(-1)!]!;
  }
  return ranked;
}
