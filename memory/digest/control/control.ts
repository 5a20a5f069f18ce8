import type { Position } from '../../../common/geometry.ts';
import type { InputStep } from '../../../protocol/inputs.ts';
import type { Observer } from '../../../protocol/observation.ts';
import {
  getGameAction,
  type DecisionRecord,
  type EndRecord,
  type PlayRecord,
  type StartRecord,
  type StepRecord,
} from '../../../protocol/records.ts';
import type { Terrain } from '../../../protocol/senses.ts';
import type { DamageAttributor } from '../damage.ts';
import type { ObjectTracker } from '../objects.ts';
import { BodyTracker } from './body.ts';
import { ContactTracker, type Contact } from './contacts.ts';
import { InputSampler } from './input-samples.ts';
import { TerrainMap } from './terrain-map.ts';
import { TransitionTracker } from './transitions.ts';

const TICK_PARTS = new Set<PlayRecord['type']>(['sight', 'state', 'sense', 'event', 'completion']);
const ENDINGS: Partial<Record<EndRecord['cause'], 'win' | 'loss'>> = {
  objective: 'win',
  death: 'loss',
  defeat: 'loss',
};

/** The part of the fold for games that use the addon's ready-made actions: what inputs and contacts do. */
export class ControlDigest {
  readonly body: BodyTracker;
  readonly inputs: InputSampler;
  readonly contacts: ContactTracker;
  readonly transitions: TransitionTracker;
  /** By scene: each cell as it was first seen. */
  readonly terrains = new Map<string, TerrainMap>();
  /** Where the body stood, about once for each half cell of travel. */
  readonly footholds: { scene: string; point: Position }[] = [];
  /** The contact that ended the episode, if any. */
  finalContact: Contact | undefined;
  #tick: number | undefined;
  #hasUnreadTick = false;
  #terrain: Terrain | undefined;
  #hadButtons = true;
  readonly #footholdKeys = new Set<string>();

  constructor(
    private readonly start: StartRecord,
    private readonly observer: Observer,
    objects: ObjectTracker,
    damage: DamageAttributor,
  ) {
    this.body = new BodyTracker(observer);
    this.inputs = new InputSampler(observer, this.body);
    this.contacts = new ContactTracker(observer, objects, this.body, damage);
    this.transitions = new TransitionTracker(observer, this.body);
  }

  /** Must run before the observer applies `record`. */
  apply(record: PlayRecord): void {
    if (TICK_PARTS.has(record.type)) return;
    this.readTick();
    if (record.type === 'tick') this.#hasUnreadTick = true;
    else if (record.type === 'maneuver') this.transitions.startManeuver(record.maneuver);
    else if (record.type === 'decision' || record.type === 'step') this.#applyAction(record);
    else if (record.type === 'end') this.#applyEnd(record);
  }

  /** A tick is complete only when a later record arrives, so call this before reading at a game's request. */
  readTick(): this {
    if (!this.#hasUnreadTick) return this;
    this.#hasUnreadTick = false;
    const { tick } = this.observer.now;
    const elapsedTicks = tick - (this.#tick ?? tick) || 1;
    this.#tick = tick;
    this.body.update(elapsedTicks);
    this.inputs.update();
    this.contacts.update();
    this.transitions.update(elapsedTicks);
    this.#readSenses();
    return this;
  }

  #readSenses(): void {
    const { terrain, screen } = this.observer.senses ?? {};
    const { point, isGrounded, isPresent, cellSize } = this.body;
    const { scene } = this.transitions;
    if (terrain && terrain !== this.#terrain)
      this.terrains.getOrInsertComputed(scene, () => new TerrainMap()).addWindow(terrain, point, true);
    this.#terrain = terrain;
    const hasButtons = screen?.buttons.some(({ enabled }) => enabled) ?? false;
    if (hasButtons && !this.#hadButtons) this.contacts.attribute('menu');
    this.#hadButtons = hasButtons;
    if (!isPresent || !isGrounded) return;
    const key = [point.x, point.y, point.z].map((value) => Math.round((2 * value) / cellSize)).join() + scene;
    if (!this.#footholdKeys.has(key)) this.footholds.push({ scene, point });
    this.#footholdKeys.add(key);
  }

  #applyAction(record: DecisionRecord | StepRecord): void {
    const action = getGameAction(record);
    if (!action) return;
    const role = this.start.actions.find(({ name }) => name === action.tool)?.role;
    const { params } = action;
    const steps = role === 'press_inputs' ? [params] : role === 'input_sequence' ? params.steps : undefined;
    this.inputs.startAction((steps ?? []) as InputStep[]);
    if (role !== 'wait') this.contacts.isAfterPress = role === 'press_button';
    // A wait belongs to the action before it, and a skill's inputs to its maneuver.
    if (role !== 'wait' && !(steps && record.type === 'step' && params.release === false))
      this.transitions.startAction(action);
  }

  #applyEnd({ cause }: EndRecord): void {
    const ending = ENDINGS[cause];
    if (this.#tick === Infinity) return;
    this.#tick = Infinity;
    this.transitions.finish(ending);
    const isSurvival = ending === 'win' && this.observer.now.tick >= (this.start.max_ticks ?? Infinity) - 1;
    if (ending && !isSurvival)
      this.finalContact = this.contacts.attribute(ending === 'win' ? 'win' : 'death');
  }
}
