// A scenario of the bundled arena. Distances are in metres; a tick is 1/20 of a second.
import { z } from 'zod';
import { findUnreachableObjective } from './reachability.ts';

const name = z.string().trim().min(1).max(60);
const counts = z.record(name, z.int().min(1).max(1000));
const color = z.string().regex(/^#[0-9a-f]{6}$/i, 'expected a colour such as "#d94f70"');

const resource = z.strictObject({
  type: name,
  clusters: z.int().min(1).max(50),
  per_cluster: z.int().min(1).max(20),
  spread: z.number().min(0.5).max(10).default(1.8),
  shift: z.number().min(0).max(10).default(1),
  appear_chance: z.number().min(0).max(1).default(0.9),
  shape: z.enum(['bush', 'log', 'rock']).default('rock'),
  color: color.default('#e0c060'),
});

const hazard = z.strictObject({
  type: name,
  visible: z.int().min(0).max(200),
  hidden: z.int().min(0).max(200).default(0),
  radius: z.number().min(0.5).max(5).default(1.5),
  damage: z.number().min(0),
  damage_per_second: z.number().min(0).default(0),
  shape: z.enum(['flame', 'hole']).default('flame'),
  color: color.default('#ff7a29'),
});

const station = z.strictObject({
  type: name,
  count: z.int().min(1).max(20).default(1),
  shape: z.enum(['bench', 'furnace', 'anvil']).default('bench'),
  color: color.default('#b07d4a'),
});

const recipe = z.strictObject({
  item: name,
  inputs: counts,
  station: name,
  known: z.boolean().default(true),
  ticks: z.int().min(1).max(10_000).default(10),
  description: z.string().max(200).default(''),
  effect: z
    .strictObject({
      view_radius: z.number().min(1).max(500).optional(),
      reveals_hidden: z.boolean().optional(),
      speed: z.number().min(0.5).max(20).optional(),
    })
    .default({}),
});

const team = z.strictObject({
  // It becomes part of agent ids, directory names and command-line options.
  name: z
    .string()
    .regex(
      /^[a-z][a-z0-9_-]{0,19}$/,
      'use up to 20 lowercase letters, digits, _ or -, starting with a letter',
    )
    .refine((value) => !['nobody', 'point'].includes(value), 'this name is reserved; choose another name'),
  color,
});

const capture = z.strictObject({
  teams: z.tuple([team, team]),
  team_size: z.int().min(1).max(8).default(3),
  points: z.int().min(1).max(8).default(3),
  radius: z.number().min(1).max(10).default(2.5),
  capture_ticks: z.int().min(1).max(10_000).default(30),
  hold_to_win: z.int().min(1).max(100_000_000),
});

export const scenarioSchema = z
  .strictObject({
    name,
    description: z.string().max(500).default(''),
    max_ticks: z.int().min(1).max(10_000_000),
    speed_points: z.number().min(0).max(100).default(20),
    par_ticks: z.int().min(1).optional(),
    map: z.strictObject({
      size: z.number().min(20).max(500),
      obstacles: z.int().min(0).max(500).default(0),
      changes_at: z.array(z.int().min(2)).default([]),
      new_each_episode: z.boolean().default(false),
    }),
    agent: z.strictObject({
      health: z.number().positive().default(100),
      speed: z.number().min(0.5).max(20).default(5),
      view_radius: z.number().min(1).max(1000),
      sees_hidden: z.boolean().default(false),
    }),
    objective: counts.default({}),
    capture: capture.optional(),
    resources: z.array(resource).max(20).default([]),
    hazards: z.array(hazard).max(20).default([]),
    stations: z.array(station).max(20).default([]),
    recipes: z.array(recipe).max(50).default([]),
  })
  .superRefine((scenario, context) => {
    const { objective, capture, resources, hazards, stations, recipes } = scenario;
    const addIssue = (path: (string | number)[], message: string) =>
      context.addIssue({ code: 'custom', path, message });
    const expectOneOf = (options: string[], value: string, path: (string | number)[]) => {
      if (!options.includes(value)) {
        addIssue(path, `"${value}" is not in this scenario; add it, or use one of: ${options.join(', ')}`);
      }
    };
    if (capture) {
      for (const field of ['objective', 'resources', 'stations', 'recipes', 'par_ticks'] as const) {
        const value = scenario[field];
        if (typeof value === 'number' || Object.keys(value ?? {}).length > 0) {
          addIssue([field], 'cannot be combined with "capture"; remove one of the two');
        }
      }
    } else if (Object.keys(objective).length === 0) {
      addIssue(['objective'], 'name at least one item, or add "capture" for a team game');
    }
    if ((scenario.par_ticks ?? 0) >= scenario.max_ticks)
      addIssue(['par_ticks'], 'must be less than max_ticks');
    const items = [...resources.map(({ type }) => type), ...recipes.map(({ item }) => item)];
    const stationTypes = stations.map(({ type }) => type);
    for (const item of Object.keys(objective)) expectOneOf(items, item, ['objective', item]);
    for (const [index, { inputs, station }] of recipes.entries()) {
      for (const item of Object.keys(inputs)) expectOneOf(items, item, ['recipes', index, 'inputs', item]);
      expectOneOf(stationTypes, station, ['recipes', index, 'station']);
    }
    const names = [...items, ...stationTypes, ...hazards.map(({ type }) => type)];
    if (capture) names.push('point', ...capture.teams.map((side) => side.name));
    const duplicate = names.find((value, index) => names.indexOf(value) !== index);
    if (duplicate) addIssue([], `"${duplicate}" is defined twice; names must be unique`);
    const unreachable = !duplicate && findUnreachableObjective(scenario);
    if (unreachable) addIssue([unreachable[0]], unreachable[1]);
  });

export type Scenario = z.infer<typeof scenarioSchema>;

/** The agent ids of each team, by its name. Empty for a scenario with one agent. */
export function getTeamMembers({ capture }: Scenario): Record<string, string[]> {
  if (!capture) return {};
  const createIds = (prefix: string) =>
    Array.from({ length: capture.team_size }, (_, index) => `${prefix}_${index + 1}`);
  return Object.fromEntries(capture.teams.map((side) => [side.name, createIds(side.name)]));
}
