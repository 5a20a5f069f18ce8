import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { distance, lerp } from '../../common/geometry.ts';
import { FORMAT_VERSION } from '../../protocol/records.ts';

export const at = (x, z) => ({ x, y: 0, z });

let lastName = 0;

/** Each has a new name, as in a game that names its objects afresh in every episode. */
export function createObject(type, kind, x, z, extra = {}) {
  return {
    name: `object_${++lastName}`,
    type,
    kind,
    position: at(x, z),
    radius: 0.5,
    concealed: false,
    ...extra,
  };
}

/** Writes the records of an episode, step by step, as the bridge would. */
export class EpisodeScript {
  records = [];
  tick = -1;
  position = at(0, 0);
  health = 100;
  inventory = {};
  seesConcealed = false;
  #visible = new Set();
  #pendingEvents = [];
  #call = 0;

  constructor(episode, objects = [], start = {}) {
    this.objects = [...objects];
    this.records.push({
      type: 'start',
      format: FORMAT_VERSION,
      agent_id: 'scout',
      episode,
      started_at: new Date().toISOString(),
      game: 'Test',
      actions: [],
      config: {},
      scenario: 'mine',
      map: 'cave',
      goal: 'Get rich.',
      needs: {},
      recipes: [],
      bounds: { min: at(-50, -50), max: at(50, 50) },
      ...start,
    });
    this.#step().#state();
  }

  walk(x, z) {
    const [from, to] = [this.position, at(x, z)];
    const steps = Math.ceil(distance(from, to) * 4);
    return this.act('move_to', { target_position: to }, () => {
      for (let step = 1; step <= steps; step++) {
        this.position = lerp(from, to, step / steps);
        this.#step();
      }
    });
  }

  take(object) {
    return this.walk(object.position.x, object.position.z).act(
      'collect',
      { target_name: object.name },
      () => {
        this.objects = this.objects.filter((other) => other !== object);
        this.#step().changeInventory({ [object.type]: 1 });
      },
    );
  }

  craft(item, inputs) {
    const spent = Object.entries(inputs).map(([input, count]) => [input, -Number(count)]);
    return this.act('craft_item', { recipe: item }, () =>
      this.#step().changeInventory({ ...Object.fromEntries(spent), [item]: 1 }),
    );
  }

  fail(tool, params, reason, data = {}) {
    return this.act(tool, params, () => this.#step(), { status: 'failed', reason, data });
  }

  changeInventory(changes) {
    this.inventory = { ...this.inventory };
    for (const [item, count] of Object.entries(changes)) {
      this.inventory[item] = (Object.hasOwn(this.inventory, item) ? this.inventory[item] : 0) + count;
    }
    return this.#state();
  }

  seeConcealed() {
    this.seesConcealed = true;
    return this.#step().#state().#step();
  }

  hurt(amount, source) {
    return this.wait(1, () => this.reportDamage(amount, source));
  }

  /** For `wait`'s callback: the event follows the next tick record. */
  reportDamage(amount, source) {
    this.health -= amount;
    this.#pendingEvents.push({ type: 'event', event: 'damage', amount, source, position: this.position });
  }

  /** Calls `beforeTick(index, script)` before each tick, counting from 1. */
  wait(tickCount, beforeTick = (_index, _script) => {}) {
    for (let index = 1; index <= tickCount; index++) {
      beforeTick(index, this);
      this.#step().records.push(...this.#pendingEvents.splice(0));
    }
    return this;
  }

  moveObject(name, position) {
    this.objects = this.objects.map((object) => (object.name === name ? { ...object, position } : object));
  }

  act(tool, params, perform, result = {}) {
    const [call, tick] = [++this.#call, this.tick];
    const action = { tool, params, reason: 'Why not.' };
    const queries = [{ tool: 'get_recipes', input: {}, result: { recipes: [] } }];
    this.records.push({
      type: 'decision',
      tick,
      trigger: 'completion',
      call,
      action,
      context: 'Some text.',
      queries,
      latency_ms: 1,
    });
    perform();
    this.records.push({ type: 'completion', call, status: 'done', duration: this.tick - tick, ...result });
    return this;
  }

  end(cause = 'time', score = 50) {
    this.records.push({ type: 'end', cause, score, detail: cause });
    return this;
  }

  get digest() {
    return EpisodeDigest.fromRecords(this.records);
  }

  #state() {
    this.records.push({
      type: 'state',
      max_health: 100,
      sees_concealed: this.seesConcealed,
      inventory: this.inventory,
      fields: {},
    });
    return this;
  }

  #step() {
    const { position, health } = this;
    this.records.push({ type: 'tick', tick: ++this.tick, position, health, view_radius: 10, score: 0 });
    const range = (object) => (object.concealed && !this.seesConcealed ? object.radius : 10);
    const visible = new Set(
      this.objects.filter((object) => distance(position, object.position) <= range(object)),
    );
    const seen = [...visible].filter((object) => !this.#visible.has(object));
    const names = new Set(visible.values().map(({ name }) => name));
    const lost = [...this.#visible].map(({ name }) => name).filter((name) => !names.has(name));
    if (seen.length + lost.length > 0) this.records.push({ type: 'sight', seen, lost });
    this.#visible = visible;
    return this;
  }
}
