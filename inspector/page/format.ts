import type { Usage } from '../../agent/usage.ts';
import type { Position } from '../../common/geometry.ts';
import { plural } from '../../common/lists.ts';
import type { Mover } from '../../memory/spatial/schemas.ts';
import type { KnownPlace } from '../data/routes.ts';

const NUMBER_FORMAT = new Intl.NumberFormat('en', { maximumFractionDigits: 1, signDisplay: 'negative' });

export const formatNumber = (value: number) => NUMBER_FORMAT.format(value);
export const formatSigned = (value: number) => `${value < 0 ? '−' : '+'}${formatNumber(Math.abs(value))}`;
export const formatPercent = (fraction: number) => `${Math.round(fraction * 100)}%`;
/** Commas separate coordinates, so they do not group digits. */
const formatCoordinate = (value: number) => formatNumber(value).replaceAll(',', '');
/** Omits `y` when it is 0, as in every 2D game. */
export const formatPoint = ({ x, y, z }: Position) =>
  `x ${formatCoordinate(x)}, ${Math.abs(y) >= 0.05 ? `y ${formatCoordinate(y)}, ` : ''}z ${formatCoordinate(z)}`;
export const formatDuration = (ms: number) =>
  ms < 1000 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`;
export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const formatTime = (time: number) => new Date(time).toLocaleTimeString();

export function formatTokens({
  model_calls: callCount,
  input_tokens: input,
  output_tokens: output = 0,
}: Partial<Usage>): string {
  if (input === undefined) return 'no tokens reported';
  const calls = callCount === undefined ? '' : `, ${plural(callCount, 'model call')}`;
  return `${formatNumber(input)} tokens in, ${formatNumber(output)} out${calls}`;
}

export function isPosition(value: unknown): value is Position {
  const { x, z } = (value ?? {}) as Record<string, unknown>;
  return typeof x === 'number' && typeof z === 'number';
}

/** JSON data on one line, without its punctuation. Null and empty collections give an empty string. */
export function formatValue(value: unknown, isNested = false): string {
  if (isPosition(value) && Object.keys(value).every((key) => /^[xyz]$/.test(key)))
    return isNested ? `(${formatPoint(value)})` : formatPoint(value);
  if (typeof value === 'number') return String(Number(value.toFixed(3)) || value);
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  const parts = Object.entries(value ?? {}).flatMap(([key, item]) => {
    const text = formatValue(item, true);
    return text === '' ? [] : Array.isArray(value) ? text : `${key}: ${text}`;
  });
  return isNested && parts.length > 0 ? `(${parts.join(', ')})` : parts.join(', ');
}

/** A tool's parameters on one line. A single string or position needs no name. */
export function formatParams(params: Record<string, unknown>): string {
  const [first, ...rest] = Object.values(params);
  return formatValue(rest.length === 0 && (typeof first === 'string' || isPosition(first)) ? first : params);
}

/** Undefined unless an action failed to reach the place, or the agent's body never touched it. */
export function describeUnreached({
  failed_attempts: episodeCount,
  failedTryCount,
}: Partial<KnownPlace>): string | undefined {
  if (episodeCount) return `not reached in ${plural(episodeCount, 'episode')}`;
  if (failedTryCount === undefined) return undefined;
  return failedTryCount > 0 ? `not reached in ${plural(failedTryCount, 'attempt')}` : 'not reached yet';
}

const BEHAVIOUR_DESCRIPTIONS: Record<Mover['behaviour'], string> = {
  patrols: 'Follows a route',
  approaches: 'Heads for the agent',
  straight: 'Keeps its course',
  wanders: 'Has no fixed course',
  transient: 'Appears briefly at changing positions',
  ambient: 'Hurts on a timer, or everywhere',
};

export function describeMover({ behaviour, speed }: Mover): string {
  return (
    BEHAVIOUR_DESCRIPTIONS[behaviour] + (speed > 0 ? `, at ${Number(speed.toPrecision(2))} per tick` : '')
  );
}

/** Returns `text` only if it is an http(s) URL. */
export function toWebUrl(text: string): string | undefined {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined;
}
