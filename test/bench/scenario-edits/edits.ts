// Edits of every field of a scenario, including the fields that it leaves at their defaults.
import { scenarioSchema } from '../../../scenarios/schema.ts';

const ENUM_VALUES = ['bush', 'log', 'flame', 'hole', 'bench', 'anvil'];

function setField(scenario, path, value) {
  const copy = structuredClone(scenario);
  const parent = path.slice(0, -1).reduce((node, key) => node[key], copy);
  if (value !== undefined) parent[path.at(-1)] = value;
  else if (Array.isArray(parent)) parent.splice(path.at(-1), 1);
  else delete parent[path.at(-1)];
  return copy;
}

/** Yields a label and the alternatives for it, of which the first valid one is used. */
function* listAlternatives(scenario, value, path, factors) {
  const key = path.at(-1);
  const label = path.join('.');
  const setValues = (values) => values.filter((it) => it !== value).map((it) => setField(scenario, path, it));
  if (typeof key === 'number' && path.length === 2) yield [`${label} removed`, setValues([undefined])];
  if (key === 'changes_at') {
    for (const episode of [2, 4]) yield [`${label} = [${episode}]`, setValues([[episode]])];
  } else if (typeof value === 'object') {
    if (key === 'inputs' || key === 'objective') {
      const [first] = Object.keys(value);
      const others = scenario.resources.filter(({ type }) => !(type in value)).map(({ type }) => type);
      const { [first]: count, ...rest } = value;
      yield [`${label} gains an item`, setValues(others.map((type) => ({ ...value, [type]: 1 })))];
      yield [`${label} swaps an item`, setValues(others.map((type) => ({ ...rest, [type]: count })))];
      if (first) yield [`${label} loses an item`, setValues([rest])];
    }
    const absent = key === 'effect' ? { view_radius: 8, speed: 4, reveals_hidden: false } : {};
    for (const [childKey, child] of Object.entries(Array.isArray(value) ? value : { ...absent, ...value })) {
      const childPath = [...path, Array.isArray(value) ? Number(childKey) : childKey];
      yield* listAlternatives(scenario, child, childPath, factors);
    }
  } else if (typeof value === 'number') {
    const scaled = factors.flatMap((factor) => [value * factor, Math.round(value * factor)]);
    yield [label, setValues([...scaled, value + 1])];
  } else if (typeof value === 'boolean') yield [label, setValues([!value])];
  else if (key === 'station') yield [label, setValues(scenario.stations.map(({ type }) => type))];
  else if (['name', 'type', 'item'].includes(key))
    yield [
      `${label} renamed`,
      [JSON.parse(JSON.stringify(scenario).replaceAll(`"${value}"`, `"new_${value}"`))],
    ];
  else yield [label, setValues([...ENUM_VALUES, '#123456'])];
}

/** By label. A number is multiplied by the first of `factors` that leaves the scenario valid. */
export function listEdits(scenario, factors) {
  const fields = scenario.capture ? scenario : { par_ticks: scenario.max_ticks / 2, ...scenario };
  const edits = new Map();
  for (const [label, alternatives] of listAlternatives(scenario, fields, [], factors)) {
    const valid = alternatives.find((alternative) => scenarioSchema.safeParse(alternative).success);
    if (valid) edits.set(label, valid);
  }
  return edits;
}
