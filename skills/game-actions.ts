// Finds the game's actions that skills are built from.
import { z } from 'zod';
import { isPositionSchema, type JsonSchema } from '../agent/coerce.ts';
import type { ToolSpec } from '../agent/contract.ts';
import type { Position } from '../common/geometry.ts';
import { findActionByRole } from '../protocol/inputs.ts';
import type { PlanStep } from '../protocol/records.ts';
import type { Fields } from '../protocol/world.ts';

/** Returns undefined if the action's schema rejects the argument. */
type Binding<Argument> = (argument: Argument) => PlanStep | undefined;

export interface GameActions {
  move?: Binding<Position>;
  /** Takes an object's name. */
  collect?: Binding<string>;
  /** Takes an item's name. */
  craft?: Binding<string>;
  idle?: PlanStep;
  /** The addon's ready-made actions. */
  inputs?: ToolSpec;
  button?: ToolSpec;
  wait?: ToolSpec;
}

interface Role {
  /** The documented names, which are preferred. */
  name: string;
  parameter: string;
  /** Matches the names of other actions that do the same. */
  pattern: RegExp;
  accepts(schema: JsonSchema): boolean;
}

const createPattern = (verbs: string) => new RegExp(`^(${verbs})([_-]?(to|up|item|object|resource))?$`, 'i');
const isString = ({ type }: JsonSchema) => type === 'string';

const ROLES = {
  move: {
    name: 'move_to',
    parameter: 'target_position',
    pattern: createPattern('move|walk|go|run|navigate|travel|fly|drive|swim'),
    accepts: isPositionSchema,
  },
  collect: {
    name: 'collect',
    parameter: 'target_name',
    pattern: createPattern('collect|gather|harvest|grab|take|pick'),
    accepts: isString,
  },
  craft: {
    name: 'craft_item',
    parameter: 'recipe',
    pattern: createPattern('craft|make'),
    accepts: isString,
  },
} satisfies Record<string, Role>;

const bindingsByList = new WeakMap<object, GameActions>();

export function bindGameActions(actions: readonly ToolSpec[]): GameActions {
  return bindingsByList.getOrInsertComputed(actions, () => ({
    move: bindRole(actions, ROLES.move),
    collect: bindRole(actions, ROLES.collect),
    craft: bindRole(actions, ROLES.craft),
    idle: actions
      .filter(({ name }) => name === 'idle')
      .map((spec) => createStep(spec, {}))
      .at(0),
    inputs: findActionByRole(actions, 'press_inputs'),
    button: findActionByRole(actions, 'press_button'),
    wait: findActionByRole(actions, 'wait'),
  }));
}

function bindRole(actions: readonly ToolSpec[], role: Role): Binding<unknown> | undefined {
  const candidates = [
    ...actions.filter(({ name }) => name === role.name),
    ...actions.filter(({ name }) => role.pattern.test(name)),
  ];
  for (const spec of candidates) {
    const parameter = findParameter(spec, role);
    if (parameter !== undefined) return (argument) => createStep(spec, { [parameter]: argument });
  }
  return undefined;
}

/** The parameter that takes the role's argument, provided that no other is required. */
function findParameter({ schema }: ToolSpec, role: Role): string | undefined {
  const jsonSchema = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const { properties = {}, required = [], additionalProperties } = jsonSchema;
  const names = Object.keys(properties);
  if (names.length === 0) return additionalProperties ? role.parameter : undefined;
  return names.find(
    (name) => role.accepts(properties[name] as JsonSchema) && required.every((other) => other === name),
  );
}

function createStep({ name, schema }: ToolSpec, input: object): PlanStep | undefined {
  const { data } = schema.safeParse(input);
  return data && { tool: name, params: data as Fields };
}
