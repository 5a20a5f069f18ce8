// Validates records that no checksum vouches for: those of a format 1 log or an imported archive.
import { z } from 'zod';
import { maneuverSchema } from '../../protocol/maneuver.ts';
import { COMPLETION_STATUSES, type EpisodeRecord } from '../../protocol/records.ts';
import { senseChangesSchema } from '../../protocol/senses.ts';
import {
  agentStateSchema,
  endCauseSchema,
  episodeInfoSchema,
  gameEventSchema,
  nameSchema,
  worldObjectSchema,
} from '../../protocol/world.ts';

const number = z.number();
const text = z.string();
/** The values are game-defined. */
const fields = z.record(text, z.unknown());
// A default would pass a record that lacks the field.
const position = z.object({ x: number, y: number, z: number });

const action = z.object({ tool: text, params: fields });

const SCHEMAS: Record<EpisodeRecord['type'], z.ZodType> = {
  start: episodeInfoSchema.extend({
    episode: z.int().positive(),
    agent_id: nameSchema,
    needs: episodeInfoSchema.shape.needs.unwrap(),
    recipes: episodeInfoSchema.shape.recipes.unwrap(),
  }),
  tick: z.object({ tick: number, position, health: number, view_radius: number, score: number }),
  sight: z.object({
    seen: z.array(worldObjectSchema.extend({ position, fields: fields.optional() })),
    lost: z.array(text),
  }),
  state: agentStateSchema.extend({ fields }),
  sense: senseChangesSchema,
  event: gameEventSchema.extend({ position }),
  decision: z.object({
    tick: number,
    call: number,
    action: action.optional(),
    queries: z.array(z.unknown()),
  }),
  step: z.object({ tick: number, call: number, action }),
  plan: z.object({ action, status: text, reason: text, remaining: z.array(action), duration: number }),
  unreachable: z.object({ name: text }),
  maneuver: z.object({ maneuver: maneuverSchema.optional() }),
  completion: z.object({ call: number, status: z.enum(COMPLETION_STATUSES), duration: number }),
  end: z.object({ cause: endCauseSchema, score: number }),
};

const compiledSchemas = new Map<EpisodeRecord['type'], z.ZodType>();
const compileSchema = (type: EpisodeRecord['type']) => z.compile(SCHEMAS[type]);

export function isValidRecord(record: EpisodeRecord): boolean {
  const { type } = record;
  return (
    Object.hasOwn(SCHEMAS, type) && compiledSchemas.getOrInsertComputed(type, compileSchema).validate(record)
  );
}
