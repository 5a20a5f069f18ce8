// The control messages, as MessagePack maps. The per-tick messages are in packed.ts.
import { z } from 'zod';
import type { Position } from '../common/geometry.ts';
import { senseNoteShape } from './senses.ts';
import {
  actionSpecSchema,
  agentStateSchema,
  endCauseSchema,
  episodeInfoSchema,
  fieldsSchema,
  gameEventSchema,
  nameSchema,
  worldObjectSchema,
  type Fields,
  type ObjectKind,
} from './world.ts';

/** The bridge also speaks every earlier version, each of which is a subset of the next. */
export const PROTOCOL_VERSION = 2;
export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

export const CloseCode = { finished: 1000, versionMismatch: 4001, badMessage: 4002, refused: 4003 } as const;

/** An error that closes the connection; the game shows its message. */
export class ProtocolError extends Error {
  constructor(
    message: string,
    readonly closeCode: number = CloseCode.badMessage,
  ) {
    super(message);
  }
}

export type Clock = 'lockstep' | 'realtime';

const index = z.int().nonnegative();

/** Read before anything else, since every version of `hello` keeps these two fields. */
export const versionSchema = z.object({ type: z.literal('hello'), protocol: z.int() });

export const gameMessageSchema = z.discriminatedUnion('type', [
  versionSchema.extend({ game: nameSchema, display: z.boolean() }),
  z.object({
    type: z.literal('join'),
    slot: index,
    agent_id: nameSchema,
    actions: z.array(actionSpecSchema),
    screenshots: z.boolean().optional(),
  }),
  z.object({ type: z.literal('leave'), slot: index }),
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('start'), slot: index, serial: index, info: episodeInfoSchema }),
  z.object({
    type: z.literal('end'),
    slot: index,
    cause: endCauseSchema,
    score: z.number(),
    detail: z.string(),
  }),
  z.object({ type: z.enum(['fault', 'warning']), text: z.string() }),
  z.object({
    type: z.literal('screenshot'),
    id: index,
    jpeg: z.instanceof(Uint8Array).optional(),
    error: z.string().optional(),
  }),
]);
export type GameMessage = z.infer<typeof gameMessageSchema>;

/** An infrequent update, sent inside the tick that it belongs to. */
export const noteSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('object'), handle: index, object: worldObjectSchema }),
  z.object({ type: z.literal('gone'), handle: index }),
  z.object({ type: z.literal('state'), slot: index, state: agentStateSchema }),
  z.object({ type: z.literal('sense'), slot: index, ...senseNoteShape }),
  z.object({ type: z.literal('event'), slot: index, event: gameEventSchema }),
  z.object({
    type: z.literal('result'),
    slot: index,
    call: index,
    reason: z.string(),
    data: fieldsSchema,
  }),
]);
export type Note = z.infer<typeof noteSchema>;

/** A remembered location, for the game to draw. */
export interface Marker {
  type: string;
  kind: ObjectKind;
  position: Position;
  radius: number;
  confidence: number;
}

export type BridgeMessage =
  | { type: 'welcome'; protocol: number; clock: Clock | null; config: Fields }
  | { type: 'next_episode'; episode: number }
  | { type: 'reason'; slot: number; serial: number; text: string }
  | { type: 'markers'; slot: number; markers: Marker[] }
  | { type: 'take_screenshot'; id: number }
  | { type: 'heartbeat' };
