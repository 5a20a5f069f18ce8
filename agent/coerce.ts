import type { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const NUMBER_PATTERN = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns undefined if `text` is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isPositionSchema({ properties = {} }: JsonSchema): boolean {
  return 'x' in properties && 'z' in properties;
}

/**
 * Applies unambiguous type coercions to a model's input, and leaves other errors to validation.
 * A position with no `y` gets `defaultHeight`, because a 3D body cannot reach a target at another height.
 */
export function coerceToSchema(value: unknown, schema: unknown, defaultHeight = 0): unknown {
  if (!isRecord(schema)) return value;
  const { type, enum: enumValues, items } = schema as JsonSchema;
  if (type === 'object') return coerceObject(value, schema, defaultHeight);
  if (type === 'array') {
    const list = typeof value === 'string' ? (parseJson(value) ?? value) : value;
    return (Array.isArray(list) ? list : [list]).map((item) => coerceToSchema(item, items, defaultHeight));
  }
  if (type === 'string' && typeof value === 'number') return String(value);
  if (typeof value !== 'string') return value;
  if (type === 'number' || type === 'integer') return NUMBER_PATTERN.test(value) ? Number(value) : value;
  const normalized = value.trim().toLowerCase();
  if (type === 'boolean' && (normalized === 'true' || normalized === 'false')) return normalized === 'true';
  if (!enumValues || enumValues.includes(value)) return value;
  return enumValues.find((choice) => String(choice).toLowerCase() === normalized) ?? value;
}

function coerceObject(input: unknown, objectSchema: JsonSchema, defaultHeight: number): unknown {
  const { properties = {}, required = [] } = objectSchema;
  let value = typeof input === 'string' ? (parseJson(input) ?? input) : input;
  const isPosition = isPositionSchema(objectSchema);
  if (isPosition) value = coercePosition(value);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    if (isPosition && !Object.hasOwn(properties, key)) return [];
    const schema = properties[key];
    // Models pass null or "" for an omitted optional parameter.
    const isBlank =
      field === null || (field === '' && isRecord(schema) && (schema.type !== 'string' || schema.enum));
    const isNullable = isRecord(schema) && typeof schema.type !== 'string';
    return isBlank && !isNullable && !required.includes(key)
      ? []
      : [[key, coerceToSchema(field, schema, defaultHeight)]];
  });
  const hasHeight = isPosition && 'y' in properties && defaultHeight !== 0;
  return Object.fromEntries(hasHeight ? [['y', defaultHeight], ...fields] : fields);
}

/** Accepts the context's "(x=1, z=2)" format, which models copy, and an array of coordinates. */
export function coercePosition(value: unknown): unknown {
  const axes = typeof value === 'string' ? value.replace(/^\s*[([{]|[)\]}]\s*$/g, '').split(',') : value;
  if (!Array.isArray(axes) || axes.length < 2 || axes.length > 3) return value;
  const order = axes.length === 2 ? 'xz' : 'xyz';
  const entries = axes.map((axis: unknown, index) => {
    const namedAxis = typeof axis === 'string' && /^\s*([xyz])\s*[=:](.*)$/.exec(axis);
    return namedAxis ? namedAxis.slice(1) : [order[index], axis];
  });
  return Object.fromEntries(entries);
}
