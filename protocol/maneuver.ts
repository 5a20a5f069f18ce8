// A maneuver is one closed-loop move of a body that has only inputs. Skills log it, and memory its outcome.
import { z } from 'zod';
import { positionSchema } from '../common/geometry.ts';

/** `jump` and `leap` jump again in the air if they must, and `double` always. `leap` first runs to the edge. */
export const PATTERNS = ['walk', 'jump', 'double', 'leap'] as const;
export type Pattern = (typeof PATTERNS)[number];

export const boxSchema = z.object({ center: positionSchema, half: positionSchema });
export type Box = z.infer<typeof boxSchema>;

/** Positions are in the body frame: they are of the feet, and +y is up, also in a side view. */
export const maneuverSchema = z.object({
  pattern: z.enum(PATTERNS),
  from: positionSchema,
  target: positionSchema,
  /** What to touch on the way. */
  via: boxSchema.optional(),
  /** A released body travels on for this many ticks' worth of its velocity. */
  lag: z.number(),
});
export type Maneuver = z.infer<typeof maneuverSchema>;
