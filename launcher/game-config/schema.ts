// arena.json. The published arena.schema.json is generated from this, and the addon's runner reads its output.
import { z } from 'zod';
import { perspectiveSchema } from '../../common/geometry.ts';
import { nameSchema as untrimmedNameSchema, objectKindSchema } from '../../protocol/world.ts';

export const SELECTOR = /^(name|group|class|scene):\s*(\S.*)$/;

const MAX_EXPRESSION_LENGTH = 1000;
const MAX_LIST_LENGTH = 100;

const nameSchema = untrimmedNameSchema.trim().min(1);
const selector = z
  .string()
  .trim()
  .max(300)
  .regex(SELECTOR, 'a selector starts with name:, group:, class: or scene:, as in "name:Player"');
const expression = z.string().trim().min(1).max(MAX_EXPRESSION_LENGTH);
const createList = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_LIST_LENGTH);
const createFlag = (description: string) => z.boolean().default(false).describe(description);

const agentSchema = z.strictObject({
  select: selector.describe('The body: the first Node2D or Node3D that matches.'),
  view_radius: z
    .number()
    .positive()
    .optional()
    .describe("In the game's units. Default: the longer side of the viewport in 2D, and 20 in 3D."),
  walls_block_view: createFlag('Terrain hides the objects behind it.'),
  interrupt_on_sighting: createFlag('A new type of object in view interrupts the running action.'),
});

const objectSchema = z.strictObject({
  type: nameSchema.describe('What agents and memory call these objects.'),
  select: selector,
  kind: objectKindSchema.default('other').describe('A hint for memory and the default agent.'),
  radius: z.number().positive().optional().describe('Default: from the collision shape.'),
  when: expression.optional().describe('It is in view only while this is true; `node` is the object.'),
});

const terrainSchema = z.strictObject({
  grid_radius: z
    .int()
    .min(0)
    .max(32)
    .optional()
    .describe('The cells on each side of the body; 0 for no grid. Default: 7 in 2D, and 5 in 3D.'),
  cell_size: z.number().positive().optional().describe('Default: the size of a tile, or else of the body.'),
  rays: z.int().min(0).max(128).optional().describe('Horizontal rays. Default: none in 2D, and 8 in 3D.'),
  layers: createList(z.int().min(1).max(32))
    .optional()
    .describe('The physics layers of the terrain. Default: those that the body collides with.'),
  solid_tiles: selector.optional().describe('Tile maps with no collision, in which a tile is a wall.'),
  floor_tiles: selector
    .optional()
    .describe('Tile maps with no collision, in which a missing tile is a wall.'),
});

export const gameConfigSchema = z
  .strictObject({
    $schema: z.string().optional(),
    goal: z.string().trim().min(1).describe('What to do, as a model reads it.'),
    scene: z.string().min(1).optional().describe('The scene to play. Default: the main scene.'),
    agent_id: nameSchema
      .optional()
      .describe("The name of the agent's memory. Default: from the game's name."),
    agent: agentSchema.optional().describe('Leave it out for a game of menus alone.'),
    inputs: createList(nameSchema)
      .optional()
      .describe(
        'InputMap actions, keys such as "key:W", or "mouse:left". Default: the project\'s own actions.',
      ),
    mouse: createFlag('The agent can point, move and click the mouse.'),
    analog: createFlag('The agent can hold an input at less than full strength.'),
    move_to: z
      .union([z.boolean(), z.array(nameSchema).length(4)], {
        error: 'expected the four inputs for left, right, up and down, or true',
      })
      .default(false)
      .describe(
        'Adds move_to. The inputs for left, right, up and down; or true if the body follows its navigation agent.',
      ),
    objects: createList(objectSchema).default([]).describe('What the agent sees.'),
    terrain: z
      .union([z.boolean(), terrainSchema])
      .default(true)
      .describe('The colliders and tiles around the body.'),
    screenshots: createFlag('Adds take_screenshot, for vision models. It needs a window.'),
    excluded_buttons: createList(nameSchema)
      .default([])
      .describe('The texts of buttons that the agent must not press. * matches anything.'),
    settle_seconds: z
      .number()
      .min(0)
      .max(5)
      .default(0.5)
      .describe('How long the screen must be unchanged to count as settled.'),
    start: z
      .union([expression, createList(expression)], { error: 'expected an expression, or a list of them' })
      .default([])
      .describe('Runs after each reload of the scene.'),
    score: expression.optional().describe('A number; higher is better. Default: 0.'),
    health: expression.optional().describe('A number. A fall is reported as damage.'),
    fields: z.record(nameSchema, expression).default({}).describe('Other values to show, by name.'),
    win: expression.optional().describe('Ends the episode as a success.'),
    lose: expression.optional().describe('Ends the episode as a failure.'),
    max_seconds: z.number().positive().max(86_400).default(60).describe('The time limit, in game time.'),
    same_seed: createFlag('Every episode gets the same random numbers, and so the same generated level.'),
    perspective: perspectiveSchema.optional().describe('For a 2D game. Default: detected.'),
    bounds: z
      .tuple([z.number(), z.number(), z.number(), z.number()])
      .refine(
        ([left, top, right, bottom]) => left < right && top < bottom,
        'each minimum must be below its maximum',
      )
      .optional()
      .describe('The map: minimum x, minimum y (z in 3D), maximum x, maximum y.'),
    ignore_script_errors: createFlag("The run goes on after an error in one of the game's scripts."),
  })
  .superRefine(({ move_to: moveInputs, inputs, agent }, context) => {
    const addIssue = (message: string) => context.addIssue({ code: 'custom', path: ['move_to'], message });
    if (moveInputs && !agent) addIssue('it needs an agent');
    const missing =
      Array.isArray(moveInputs) && moveInputs.find((input) => inputs?.includes(input) === false);
    if (missing) addIssue(`"${missing}" is not in inputs`);
  })
  .meta({ title: 'arena.json', description: 'Connects a Godot game to agent-arena-bridge with no code.' });

export type GameConfig = z.infer<typeof gameConfigSchema>;

/** The field names of the object at `path`. */
export function listFieldNames([key]: readonly PropertyKey[]): string[] {
  const schemas = { agent: agentSchema, objects: objectSchema, terrain: terrainSchema };
  return Object.keys((schemas[key as keyof typeof schemas] ?? gameConfigSchema).shape);
}
