// A game may give a parameter any name. Anthropic and Gemini reject a request unless each is an ASCII identifier.
import { isRecord, type JsonSchema } from '../../agent/coerce.ts';

const SAFE_NAME = /^[a-zA-Z_]\w{0,63}$/;

/** Maps each name to a unique safe one. A name that is already safe is unchanged. */
export function getSafeNames(names: readonly string[]): Map<string, string> {
  const usedNames = new Set(['reason', ...names]);
  return new Map(
    names.map((name) => {
      if (SAFE_NAME.test(name)) return [name, name];
      const words = name.normalize('NFKD').replace(/\p{M}/gu, '').match(/\w+/g) ?? ['param'];
      const stem = words.join('_').replace(/^\d/, '_$&').slice(0, 56);
      let safeName = stem;
      for (let suffix = 2; usedNames.has(safeName); suffix++) safeName = `${stem}_${suffix}`;
      usedNames.add(safeName);
      return [name, safeName];
    }),
  );
}

/** Renames one schema's properties in place. The description keeps the original name. */
export function renameUnsafeProperties(schema: JsonSchema): void {
  const { properties, required } = schema;
  if (!properties) return;
  const safeNames = getSafeNames(Object.keys(properties));
  schema.required = required?.map((name) => safeNames.get(name) ?? name);
  schema.properties = Object.fromEntries(
    Object.entries(properties).map(([name, property]) => {
      const safeName = safeNames.get(name)!;
      if (safeName === name || typeof property !== 'object') return [safeName, property];
      return [
        safeName,
        { ...property, description: `${JSON.stringify(name)}. ${property.description ?? ''}`.trim() },
      ];
    }),
  );
}

/** Maps the keys of a model's input back to the names in `schema`. */
export function restoreParameterNames(input: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return input;
  const { properties, items, anyOf, oneOf } = schema as JsonSchema;
  const variants = anyOf ?? oneOf;
  if (variants) return variants.reduce(restoreParameterNames, input);
  if (Array.isArray(input)) return input.map((item) => restoreParameterNames(item, items));
  if (!properties || !isRecord(input)) return input;
  const originalNames = new Map(
    getSafeNames(Object.keys(properties))
      .entries()
      .map(([name, safeName]) => [safeName, name]),
  );
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => {
      const name = originalNames.get(key) ?? key;
      return [name, restoreParameterNames(value, properties[name])];
    }),
  );
}
