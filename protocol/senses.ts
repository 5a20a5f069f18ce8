// What an agent senses apart from objects. Each part is absent unless the game switches it on.
import { z } from 'zod';
import { perspectiveSchema, positionSchema } from '../common/geometry.ts';
import { extentShape, nameSchema } from './world.ts';

export const bodySchema = z.object({
  /** False while the agent has no body, as in a menu. Its position is then the last known one. */
  present: z.boolean(),
  ...extentShape,
  /** Absent for a body that does not fall. */
  on_floor: z.boolean().optional(),
  /** The node's own rotation: clockwise in 2D, and counterclockwise from above in 3D. */
  rotation_degrees: z.number().optional(),
  /** A unit vector on the ground. Many 3D games move the body relative to it. */
  camera_direction: positionSchema.optional(),
  /** For a body that appears after the start of its episode. */
  perspective: perspectiveSchema.optional(),
});
export type Body = z.infer<typeof bodySchema>;

/** Each list is in the order of the scene tree. */
export const screenSchema = z.object({
  texts: z.array(z.object({ name: z.string(), text: z.string() })),
  buttons: z.array(
    z.object({
      /** Unique on the screen. */
      text: z.string(),
      enabled: z.boolean(),
      checked: z.boolean().optional(),
      focused: z.boolean().optional(),
    }),
  ),
  /** `label` is the text next to the bar. */
  bars: z.array(
    z.object({ name: z.string(), label: z.string().optional(), value: z.number(), max: z.number() }),
  ),
  /** False while the content has just changed, or a transition that may change it is running. */
  settled: z.boolean(),
  paused: z.boolean().optional(),
  /** The file of the current scene. */
  scene: z.string().optional(),
});
export type Screen = z.infer<typeof screenSchema>;

/** Free, partly blocked, a one-way platform and solid, in wire order. */
export const TERRAIN_SYMBOLS = '.+-#';

const gridShape = {
  /** The center of the first cell. Rows run along +x, and follow each other along +z. */
  origin: z.object({ x: z.number(), z: z.number() }),
  cell_size: z.object({ x: z.number(), z: z.number() }),
};

/** A square, world-aligned grid with the body in its middle cell. */
export const terrainSchema = z.union([
  z.object({ ...gridShape, rows: z.array(z.string()) }),
  /** In 3D: the y of the ground, or null where there is none in range. */
  z.object({ ...gridShape, heights: z.array(z.array(z.number().nullable())) }),
]);
export type Terrain = z.infer<typeof terrainSchema>;

/** The parts that travel in a note. */
export const senseNoteShape = {
  body: bodySchema.optional(),
  screen: screenSchema.optional(),
  /** The declared actions that the game has withdrawn for now. */
  unavailable_actions: z.array(nameSchema).optional(),
};

/** The parts that changed in one tick. Null means that there is no longer any. */
export const senseChangesSchema = z.object({
  ...senseNoteShape,
  terrain: terrainSchema.nullish(),
  /** The distance to terrain, or null, for rays that are evenly spaced clockwise from north. */
  rays: z.array(z.number().nullable()).nullish(),
});
export type SenseChanges = z.infer<typeof senseChangesSchema>;

export type Senses = { [Key in keyof SenseChanges]?: NonNullable<SenseChanges[Key]> };
