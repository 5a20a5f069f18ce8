// Finds the object behind each reward, injury and ending, from the boxes of the body and the objects.
import { distance, round, type Position } from '../../../common/geometry.ts';
import type { Box } from '../../../protocol/maneuver.ts';
import type { Observer } from '../../../protocol/observation.ts';
import { countOf, type WorldObject } from '../../../protocol/world.ts';
import type { DamageAttributor, Hit } from '../damage.ts';
import { SPAWN_VIEW_FRACTION, type ObjectTracker } from '../objects.ts';
import type { BodyMetrics, BodyTracker } from './body.ts';
import { getGap, getSeparatingAxis, getSeparation } from './boxes.ts';

export type Side = 'above' | 'below' | 'the side';
export type ContactResult = 'reward' | 'damage' | 'death' | 'win' | 'menu' | 'pickup';

/** One unbroken touch of one object. */
export interface Contact {
  object: WorldObject;
  box: Box;
  tick: number;
  lastTick: number;
  /** Where the body was, seen from the object. */
  side: Side;
  /** The least so far, as `getSeparation` gives it. */
  minSeparation: number;
  /** The points and items gained. */
  reward: number;
  damage: number;
  /** An earlier contact with the same object was rewarded. */
  isAfterReward: boolean;
  results: Set<ContactResult>;
  /** Between the centers, at the latest result. */
  distance: number;
  separation: number;
}

/** In cells: boxes this near are in contact, and those this near may be behind a result. */
const CONTACT_GAP = 0.05;
const RESULT_GAP = 0.5;
/** A result is attributed to a contact that ended, or for harm began, at most this long ago. */
const RESULT_SECONDS = { reward: 0.1, damage: 0.3, death: 0.3, win: 0.5, menu: 1, pickup: 0.3 };
const MAX_PAYMENT_DELAY_SECONDS = 4;
/** A loss of health is new if it is over this many times that of the tick before. */
const MIN_ONSET_FACTOR = 1.5;
const MAX_SPAWNS = 200;

/** A contact that did nothing shows that it does nothing only if it was this deep, or lasted this long. */
const CONCLUSIVE = { separation: 0.6, seconds: 0.4 };

export function isConclusive(contact: Contact, { ticksPerSecond }: BodyMetrics): boolean {
  const { object, results, minSeparation, tick, lastTick } = contact;
  // With no collision shape the box is a guess, and a body may only have passed by.
  const isLong = object.size !== undefined && lastTick - tick >= CONCLUSIVE.seconds * ticksPerSecond;
  return results.size > 0 || minSeparation < CONCLUSIVE.separation || isLong;
}

export class ContactTracker {
  readonly contacts: Contact[] = [];
  /** By the name of an object, since it appeared; oldest first. */
  readonly contactsByName = new Map<string, Contact[]>();
  /** By type: where objects appeared in full view, in the body frame. */
  readonly spawns = new Map<string, Position[]>();
  /** How often the score rose with nothing in reach. */
  unexplainedRewardCount = 0;
  /** Rises with each contact and result. */
  version = 0;
  /** Whether a button was pressed, and the agent has only waited since. */
  isAfterPress = false;
  #recent: Contact[] = [];
  #unpaid: Contact[] = [];
  #lastReward: { source: Contact; amount: number; tick: number } | undefined;
  #previous: { score: number; health: number; itemCount: number; hasRisen: boolean } | undefined;
  readonly #vanishedNames = new Set<string>();
  /** The health that each hit is taken to have cost through each contact. */
  readonly #blame = new Map<Hit, Map<Contact, number>>();
  #drainHitCount = 0;
  #previousLoss = 0;

  constructor(
    private readonly observer: Observer,
    private readonly objects: ObjectTracker,
    private readonly body: BodyTracker,
    private readonly damage: DamageAttributor,
  ) {}

  update(): void {
    const { now, visible, state } = this.observer;
    const { body } = this;
    const oldestTick = now.tick - RESULT_SECONDS.menu * body.ticksPerSecond;
    if (this.#recent.some(({ lastTick }) => lastTick < oldestTick))
      this.#recent = this.#recent.filter(({ lastTick }) => lastTick >= oldestTick);
    this.#updatePresence();
    if (body.isPresent) for (const object of visible.values()) this.#touch(object, CONTACT_GAP);

    const itemCount = Object.keys(state.inventory).reduce(
      (total, item) => total + countOf(state.inventory, item),
      0,
    );
    const previous = this.#previous;
    const points = now.score - (previous?.score ?? now.score);
    this.#previous = { score: now.score, health: now.health, itemCount, hasRisen: points > 0 };
    if (!previous) return;
    // A score that rises in every tick counts time.
    const reward = previous.hasRisen && points < 1 ? 0 : Math.max(points, itemCount - previous.itemCount);
    const source = reward > 0 ? this.#findRewardSource() : undefined;
    if (source) {
      source.reward += reward;
      this.#lastReward = { source, amount: reward, tick: now.tick };
    } else if (points > 0) this.unexplainedRewardCount++;
    this.#withdrawDrains();
    const loss = Math.max(previous.health - now.health, 0);
    if (loss > 0) this.#attributeDamage(loss);
    this.#previousLoss = loss;
  }

  /** Whether `contact` ended too long ago for any result to change it. */
  isSettled({ lastTick }: Contact): boolean {
    const seconds = (this.observer.now.tick - lastTick) / this.body.ticksPerSecond;
    return seconds > MAX_PAYMENT_DELAY_SECONDS + RESULT_SECONDS.menu;
  }

  /** Adds `result` to the contact that most likely caused it, if any. */
  attribute(result: ContactResult, accepts = (_contact: Contact) => true): Contact | undefined {
    const { body } = this;
    const { tick } = this.observer.now;
    // What follows a button is that button's result.
    if (this.isAfterPress && result !== 'menu') return undefined;
    const { tickHits } = this.damage;
    const isLossOfHealth = result === 'damage' || (result === 'death' && this.observer.now.health <= 0);
    if (isLossOfHealth && tickHits.length > 0 && tickHits.every(({ isDrain }) => isDrain)) return undefined;
    // A fast or vanishing object may leave no tick in which the boxes overlap.
    if (body.isPresent)
      for (const { object } of this.objects.listNearby())
        this.#touch(object, result === 'menu' ? CONTACT_GAP : RESULT_GAP);
    const isHarm = result === 'damage' || result === 'death';
    const oldestTick = tick - RESULT_SECONDS[result] * body.ticksPerSecond;
    const isSuspect = (contact: Contact) =>
      contact.lastTick >= oldestTick &&
      (!isHarm || contact.results.has('damage') || (contact.tick >= oldestTick && contact.reward === 0));
    const getRank = (contact: Contact) =>
      getSeparation(body.box, contact.box) + (result === 'reward' ? this.#getRewardPenalty(contact) : 0);
    const [cause] = this.#recent
      .filter(isSuspect)
      .filter(accepts)
      .sort((a, b) => getRank(a) - getRank(b));
    // The last of many rewards wins by the count, not by its type.
    if (
      !cause ||
      (result === 'win' && this.contacts.filter(({ reward }) => reward > 0).length > 1 && cause.reward > 0)
    )
      return undefined;
    this.version++;
    cause.results.add(result);
    cause.distance = distance(body.box.center, cause.box.center);
    cause.separation = getSeparation(body.box, cause.box);
    return cause;
  }

  #attributeDamage(amount: number): void {
    const hit = this.damage.tickHits.find(({ isDrain }) => !isDrain);
    const isOnset = amount > MIN_ONSET_FACTOR * this.#previousLoss;
    const culprit = this.attribute('damage', ({ results }) => isOnset || results.has('damage'));
    if (!culprit) return;
    culprit.damage += amount;
    if (!hit) return;
    if (culprit.lastTick === this.observer.now.tick) this.damage.blameTouched(hit, culprit.object.name);
    const amounts = this.#blame.getOrInsertComputed(hit, () => new Map());
    amounts.set(culprit, (amounts.get(culprit) ?? 0) + amount);
  }

  /** A drain such as hunger is recognised only after its first hits were blamed on what the body touched. */
  #withdrawDrains(): void {
    const { drainHits } = this.damage;
    for (; this.#drainHitCount < drainHits.length; this.#drainHitCount++) {
      for (const [contact, amount] of this.#blame.get(drainHits[this.#drainHitCount]!) ?? []) {
        contact.damage = Math.max(round(contact.damage - amount, 4), 0);
        if (contact.damage === 0) contact.results.delete('damage');
        this.version++;
      }
    }
  }

  /** A game may count an object only once its animation has ended, so one that vanished unpaid comes first. */
  #findRewardSource(): Contact | undefined {
    const oldestTick = this.observer.now.tick - MAX_PAYMENT_DELAY_SECONDS * this.body.ticksPerSecond;
    this.#unpaid = this.#unpaid.filter(({ reward, lastTick }) => reward === 0 && lastTick >= oldestTick);
    const [source] = this.#unpaid;
    const isRival = ({ object, tick }: Contact) =>
      tick >= this.observer.now.tick - 1 &&
      this.contacts.some((it) => it.reward > 0 && it.object.type === object.type);
    const fresh = this.attribute('reward', (contact) => !source || isRival(contact));
    if (fresh || !source || this.isAfterPress) return fresh;
    this.version++;
    source.results.add('reward');
    return source;
  }

  /** An object may vanish just after it has paid, when the reward has been attributed to a neighbor. */
  #addPickup(contact: Contact): void {
    contact.results.add('pickup');
    this.#unpaid.push(contact);
    if (!this.#lastReward || contact.reward > 0) return;
    const { source, amount, tick } = this.#lastReward;
    const isRecent = this.observer.now.tick - tick <= RESULT_SECONDS.pickup * this.body.ticksPerSecond;
    const isOwn = source.results.has('pickup') && source.reward <= amount;
    const wasLate = source.lastTick < tick - RESULT_SECONDS.pickup * this.body.ticksPerSecond;
    if (!isRecent || (isOwn && !(wasLate && source.object.type !== contact.object.type))) return;
    this.#lastReward = undefined;
    source.reward -= amount;
    if (source.reward <= 0) source.results.delete('reward');
    contact.reward = amount;
    contact.results.add('reward');
  }

  /** An object pays once, and one that has just vanished is the likeliest to have paid. */
  #getRewardPenalty({ object, reward, isAfterReward }: Contact): number {
    if (reward > 0 || isAfterReward) return 1;
    return this.objects.sightings.get(object.name)?.isGone ? -1 : 0;
  }

  #touch(object: WorldObject, maxGap: number): void {
    const { box: bodyBox, cellSize } = this.body;
    const box = this.body.getObjectBox(object);
    if (object.kind === 'agent' || getGap(bodyBox, box) > maxGap * cellSize) return;
    const { tick } = this.observer.now;
    const history = this.contactsByName.getOrInsert(object.name, []);
    const separation = getSeparation(bodyBox, box);
    let contact = history.at(-1);
    if (!contact || contact.lastTick < tick - RESULT_SECONDS.reward * this.body.ticksPerSecond) {
      const isVertical = getSeparatingAxis(bodyBox, box) === 'y';
      contact = {
        object,
        box,
        tick,
        lastTick: tick,
        side: !isVertical ? 'the side' : bodyBox.center.y > box.center.y ? 'above' : 'below',
        minSeparation: separation,
        reward: 0,
        damage: 0,
        isAfterReward: history.some(({ reward }) => reward > 0),
        results: new Set(),
        distance: distance(bodyBox.center, box.center),
        separation,
      };
      for (const list of [history, this.contacts, this.#recent]) list.push(contact);
      this.version++;
    }
    Object.assign(contact, {
      box,
      lastTick: tick,
      minSeparation: Math.min(contact.minSeparation, separation),
    });
  }

  #updatePresence(): void {
    const { now, visible } = this.observer;
    for (const { object, isGone, place } of this.objects.listJustLost()) {
      if (!isGone || this.#vanishedNames.has(object.name)) continue;
      this.#vanishedNames.add(object.name);
      const contact = this.contactsByName.get(object.name)?.at(-1);
      const oldestTick = now.tick - RESULT_SECONDS.pickup * this.body.ticksPerSecond;
      if (place && contact && contact.lastTick >= oldestTick && this.body.isPresent) this.#addPickup(contact);
      this.version++;
    }
    for (const object of visible.values()) {
      if (this.objects.sightings.get(object.name)?.visibleSince !== now.tick) continue;
      // Godot reuses the name of a node that was freed.
      if (this.#vanishedNames.delete(object.name)) this.contactsByName.delete(object.name);
      const isInFullView = distance(object.position, now.position) < now.view_radius * SPAWN_VIEW_FRACTION;
      if (!isInFullView || !this.#previous || !this.body.isPresent || this.body.wasTeleported) continue;
      const points = this.spawns.getOrInsert(object.type, []);
      if (points.push(this.body.getObjectBox(object).center) > MAX_SPAWNS) points.shift();
    }
  }
}
