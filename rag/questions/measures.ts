// The numeric fields of an episode, in English.
import { round } from '../../common/geometry.ts';
import { plural } from '../../common/lists.ts';
import { listValues } from '../../memory/query/conditions.ts';
import type { Condition, Order } from '../../memory/query/contract.ts';
import { hasTag, type Token } from '../../memory/query/question.ts';

const PARTICIPLES: Record<string, string> = { acted: 'completed', event: 'happened', found: 'seen' };
const RELATIONS: Record<string, string> = {
  '<': 'below',
  '<=': 'at most',
  '>': 'above',
  '>=': 'at least',
  '=': 'of',
  '!=': 'other than',
};

/** Such as "score" or "collected X". */
export function formatField(field: string): string {
  const [, kind, subject] = /^([^:]*):?(.*)$/s.exec(field) as unknown as [string, string, string];
  if (kind === 'won') return 'win rate';
  if (kind === 'hurt') return `damage from ${subject}`;
  if (kind === 'died') return `deaths${subject && ` by ${subject}`}`;
  if (kind === 'failed') return `failed actions${subject && ` (${subject})`}`;
  if (subject) return `${subject} ${PARTICIPLES[kind] ?? kind}`;
  return kind === 'collected' || kind === 'crafted' ? `items ${kind}` : kind;
}

export function formatMeasure(field: string, value: number): string {
  if (field === 'score') return `a score of ${round(value)}`;
  return field === 'ticks' ? plural(round(value), 'tick') : `${round(value)} ${formatField(field)}`;
}

/** A phrase that follows "episodes", such as " won, with no damage". */
export function formatConditions(conditions: readonly Condition[]): string {
  const phrases = conditions.map((condition) => {
    const { field, op, value } = condition;
    const not = op === '!=' ? 'not ' : '';
    if (field === 'outcome') {
      const [outcome, other] = listValues(condition);
      return `${not}${outcome === 'success' ? 'won' : other ? 'lost' : `ended as ${String(outcome)}`}`;
    }
    if (field === 'cause' || field === 'detail')
      return `${not}ended by ${field === 'detail' ? `"${listValues(condition).join('" or "')}"` : String(value)}`;
    if (value === 0 && (op === '=' || op === '>'))
      return `with ${op === '=' ? 'no ' : ''}${formatField(field)}`;
    return `with ${formatField(field)} ${RELATIONS[op]} ${String(value)}`;
  });
  return phrases.map((phrase) => ` ${phrase}`).join(',');
}

/** Such as "were won" or "had no damage". */
export function formatPredicate(conditions: readonly Condition[], count: number): string {
  const predicates = conditions.map((condition) =>
    formatConditions([condition])
      .replace(/^ with/, 'had')
      .replace(/^ ended/, 'ended')
      .replace(/^ /, count === 1 ? 'was ' : 'were '),
  );
  return predicates.join(' and ');
}

function isHigherBetter(field: string): boolean {
  return !/^(ticks|damage|decisions|hurt|died|failed)\b/.test(field);
}

/** The end of `field` that a word such as "most", "better" or "worst" points to. */
export function getOrder(token: Token, field: string): Order {
  if (hasTag(token, 'best|better|improve')) return isHigherBetter(field) ? 'highest' : 'lowest';
  if (hasTag(token, 'worst|worse')) return isHigherBetter(field) ? 'lowest' : 'highest';
  return hasTag(token, 'most|more|high|rise') ? 'highest' : 'lowest';
}
