import { distance, ORIGIN } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import { toBodyFrame } from '../../memory/digest/control/body.ts';
import { isConclusive } from '../../memory/digest/control/contacts.ts';
import type { ControlDigest } from '../../memory/digest/control/control.ts';
import type { EffectKnowledge } from '../../memory/effects/knowledge.ts';
import {
  getContactEffect,
  getLandingEffect,
  isHarmful,
  vanishesWhenTaken,
  type ContactEffect,
} from '../../memory/effects/model.ts';
import { getEffects } from '../../memory/effects/store.ts';
import type { MemoryView } from '../../memory/store/projection.ts';
import type { Box } from '../../protocol/maneuver.ts';
import type { WorldObject } from '../../protocol/world.ts';
import type { KnownWorld } from '../world.ts';
import type { EvasionSetting, Threat } from './evasion.ts';
import type { Target } from './visit-order.ts';

export interface ObjectTarget extends Target, Pick<WorldObject, 'type' | 'position'> {}

const MAX_PLACES = 64;
const MAX_THREATS = 16;
const MAX_TOUCHES = 3;
const VANISHING_SECONDS = 1;
/** Boxes overstate most shapes, so harm is never assumed beyond this range of separations. */
const HARM_SEPARATION = { min: 1, max: 1.45 };
/** The time in which a body notices a new threat and gets out of its way. */
const REACTION_SECONDS = 0.25;

/** The objects in view and remembered, by what touching them does. `kind` is only a hint for an untouched type. */
export class KnownObjects {
  readonly #control: ControlDigest;

  constructor(
    private readonly view: MemoryView,
    private readonly world: KnownWorld,
  ) {
    this.#control = world.digest.control!;
  }

  get knowledge(): EffectKnowledge {
    return getEffects(this.view)!;
  }

  getEffect(type: string, kind?: WorldObject['kind']): ContactEffect {
    const effect = getContactEffect(this.#getType(type));
    return effect === 'unknown' && kind === 'hazard' ? 'harms' : effect;
  }

  /** The tick of the latest gain. Objects that did nothing before it are worth another touch. */
  get lastGainTick(): number {
    const { contacts } = this.#control.contacts;
    return contacts.findLast(({ results }) => results.has('reward') || results.has('pickup'))?.tick ?? -1;
  }

  /** Whether touching the object again would be of no use. */
  isSpent(name: string, since = this.lastGainTick): boolean {
    const { contacts, body } = this.#control;
    const sighting = this.world.digest.objects.sightings.get(name);
    if (!sighting || sighting.isGone) return sighting !== undefined;
    const isRewarding = this.getEffect(sighting.object.type) === 'rewards';
    const history = contacts.contactsByName.get(name) ?? [];
    // A reward may have been a neighbor's, so one of a type that vanishes is not taken until it has.
    if (isRewarding && vanishesWhenTaken(this.#getType(sighting.object.type)!)) {
      const seconds =
        (this.world.digest.observer.now.tick - (history.at(-1)?.tick ?? 0)) / body.ticksPerSecond;
      const mayBeVanishing = history.length > 0 && history.at(-1)!.reward > 0 && seconds < VANISHING_SECONDS;
      const isInside = history.some(
        ({ tick, lastTick }) => lastTick - tick > VANISHING_SECONDS * body.ticksPerSecond,
      );
      return mayBeVanishing || isInside || history.length >= MAX_TOUCHES;
    }
    return history.some(
      (contact) =>
        contact.reward > 0 ||
        (isRewarding
          ? isConclusive(contact, body)
          : contact.lastTick >= since && (!sighting.place || isConclusive(contact, body))),
    );
  }

  /** The objects of `type` that are not spent, and its remembered places that have not been in view. */
  listTargets(type: string, isSpent = (name: string) => this.isSpent(name)): ObjectTarget[] {
    const { objects, observer } = this.world.digest;
    const { body } = this.#control;
    const { size, offset } = this.#getType(type) ?? {};
    const targets = new Map<string, ObjectTarget>();
    for (const place of this.world.findTargets(type, MAX_PLACES)) {
      const { name, position, radius, names = [], source } = place;
      if (source === 'past' && !isSpent(name))
        targets.set(name, {
          key: names[0] ?? name,
          type,
          position,
          box: body.getObjectBox({ position, radius, size, offset }),
        });
      for (const objectName of source === 'past' ? [] : names) {
        const { object } = objects.sightings.get(objectName) ?? {};
        if (object && !isSpent(objectName)) targets.set(objectName, this.#toTarget(object));
      }
    }
    for (const object of observer.visible.values())
      if (object.type === type && !isSpent(object.name)) targets.set(object.name, this.#toTarget(object));
    return [...targets.values()];
  }

  /** The harmful objects that stay in place. */
  listHazards(): Box[] {
    const { body } = this.#control;
    const types = this.world
      .listTypes()
      .filter((type) => this.getEffect(type, this.world.findTargets(type, 1)[0]?.kind) === 'harms');
    return types.flatMap((type) => {
      const { size, offset } = this.#getType(type) ?? {};
      return this.world
        .findTargets(type, MAX_PLACES, (place) => !place.is_moving && place.names?.length !== 0)
        .map(({ position, radius, names = [] }) => {
          const { object } = (names.length === 1 && this.world.digest.objects.sightings.get(names[0]!)) || {};
          return body.getObjectBox(
            object ?? { position, radius, ...(names.length === 1 && { size, offset }) },
          );
        });
    });
  }

  /** The nearest harmful objects in view. */
  listThreats(): Threat[] {
    const { body } = this.#control;
    return this.world.visible
      .values()
      .filter(({ type, kind }) => this.getEffect(type, kind) === 'harms')
      .take(MAX_THREATS)
      .map((object) => {
        const { center, half } = body.getObjectBox(object);
        const velocity = toBodyFrame(object.velocity, body.isSideView);
        return {
          center,
          half,
          velocity,
          harmSeparation: this.#getHarmSeparation(object.type),
          isPreyFromAbove: this.#isPreyFromAbove(object),
        };
      })
      .toArray();
  }

  listSpawns(threats: readonly Threat[]): EvasionSetting['spawns'] {
    const { body } = this.#control;
    const speed = mean(threats.map(({ velocity }) => distance(velocity, ORIGIN))) || 0;
    return this.knowledge.types
      .filter(({ type, spawn_map: map }) => map === this.view.map && this.getEffect(type) === 'harms')
      .flatMap(({ spawns, touches }) => {
        const harmDistance = Math.max(...touches.filter(isHarmful).map((touch) => touch.distance));
        const range = harmDistance + speed * REACTION_SECONDS * body.ticksPerSecond;
        return spawns.map((point) => ({ point, range }));
      });
  }

  /** Landing on a harmful mover is tried only while nothing else is known to pay. */
  #isPreyFromAbove({ name, type }: WorldObject): boolean {
    const knowledge = this.#getType(type);
    if (!knowledge || !this.#control.body.hasGravity || this.world.digest.objects.sightings.get(name)?.place)
      return false;
    const effect = getLandingEffect(knowledge);
    const { types, unexplained_rewards: unexplainedRewards } = this.knowledge;
    return (
      effect === 'rewards' ||
      (effect === 'unknown' &&
        unexplainedRewards === 0 &&
        !types.some((it) => getContactEffect(it) === 'rewards'))
    );
  }

  #getHarmSeparation(type: string): number {
    const separations =
      this.#getType(type)
        ?.touches.filter(isHarmful)
        .map(({ separation }) => separation) ?? [];
    return Math.min(Math.max(HARM_SEPARATION.min, ...separations), HARM_SEPARATION.max);
  }

  #toTarget(object: WorldObject): ObjectTarget {
    const { name, type, position } = object;
    const { place } = this.world.digest.objects.sightings.get(name) ?? {};
    // An object that bobs keeps one position, so that its maneuvers keep their keys.
    const box = this.#control.body.getObjectBox({ ...object, position: place?.member.position ?? position });
    const velocity = place ? undefined : this.world.visible.find((it) => it.name === name)?.velocity;
    return {
      key: name,
      type,
      position,
      box,
      velocity: velocity && toBodyFrame(velocity, this.#control.body.isSideView),
    };
  }

  #getType(type: string) {
    return this.knowledge.types.find((it) => it.type === type);
  }
}
