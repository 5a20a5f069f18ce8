import type { Experience, GameObservation } from './schemas.ts';
import { closestPoint, groundDistance, type Position } from '../../common/geometry.ts';
import { rankBy, sum } from '../../common/lists.ts';
import type { GameEvent, WorldObject } from '../../protocol/world.ts';

/** Damage with gaps no longer than this is continuous, and triggers no new decision. */
const MAX_DAMAGE_GAP_TICKS = 3;
/** Unattributed damage is assigned to a hazard only within this distance of the path. */
const MAX_ATTRIBUTION_DISTANCE = 6;

/** Derives damage: the amount from health, and the source from experiences, which the game throttles. */
export class DamageTracker {
  health: number;
  damage = 0;
  /** Health reached 0 in this episode. The game continues, and may start the next episode at 0. */
  hasDied = false;
  /** Whether continuous damage began in the latest tick. */
  isDamageOnset = false;
  isDamageOngoing = false;
  #lastDamage: { tick: number; source: string | undefined } | undefined;

  constructor(first: GameObservation) {
    this.health = first.health ?? first.max_health;
  }

  /** Returns the damage taken since position `from`, as at most one event. */
  update(
    from: Position,
    observation: Pick<GameObservation, 'tick' | 'position' | 'health'>,
    experiences: readonly Experience[],
    hazards: readonly WorldObject[],
  ): GameEvent[] {
    const reports = experiences.filter(({ damage_taken: amount }) => amount > 0);
    const reported = sum(reports.map(({ damage_taken: amount }) => amount));
    const previousHealth = this.health;
    this.health = Math.max(
      observation.health ?? reports.at(-1)?.metadata?.agent_health ?? previousHealth - reported,
      0,
    );
    // At 0 health, only the reported amount is available.
    const amount = Math.max(previousHealth - this.health, this.health === 0 ? reported : 0);
    this.hasDied ||= previousHealth > 0 && this.health === 0;
    const ongoing =
      this.#lastDamage && observation.tick - this.#lastDamage.tick <= MAX_DAMAGE_GAP_TICKS
        ? this.#lastDamage
        : undefined;
    this.isDamageOnset = amount > 0 && !ongoing;
    this.isDamageOngoing = amount > 0 || ongoing !== undefined;
    if (amount === 0) return [];

    const [largestReport] = rankBy(reports, ({ damage_taken: taken }) => taken);
    const { source = ongoing?.source, position } = largestReport
      ? attributeByReport(largestReport, observation.position, hazards)
      : attributeByPath(from, observation.position, hazards);
    this.damage += amount;
    this.#lastDamage = { tick: observation.tick, source };
    return [{ event: 'damage', amount, source, position }];
  }
}

type DamageSource = Pick<GameEvent, 'source' | 'position'>;

function attributeByReport(
  report: Experience,
  agentPosition: Position,
  hazards: readonly WorldObject[],
): DamageSource {
  const { object_name: name, metadata, position = agentPosition } = report;
  const source = hazards.find((hazard) => hazard.name === name)?.type ?? metadata?.hazard_type ?? name;
  return { source, position };
}

/** Ticks may be far apart, so the damage may have occurred anywhere along the path. */
function attributeByPath(from: Position, to: Position, hazards: readonly WorldObject[]): DamageSource {
  const candidates = hazards.map(({ type, position: centre }) => {
    const position = closestPoint(centre, from, to);
    return { source: type, position, pathDistance: groundDistance(centre, position) };
  });
  const [nearest] = rankBy(candidates, ({ pathDistance }) => -pathDistance);
  return nearest && nearest.pathDistance <= MAX_ATTRIBUTION_DISTANCE ? nearest : { position: to };
}
