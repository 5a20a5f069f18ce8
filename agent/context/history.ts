import type { Observer } from '../../protocol/observation.ts';
import type { Action, PlayRecord } from '../../protocol/records.ts';
import type { Counts } from '../../protocol/world.ts';

const MAX_DECISIONS = 5;

export interface PastDecision {
  tick: number;
  call: number;
  action: Action;
  health: number;
  inventory: Counts;
  result?: { status: string; reason?: string };
}

/** The agent's latest decisions in one episode, and how each ended. */
export class DecisionHistory {
  /** Oldest first. */
  readonly decisions: PastDecision[] = [];

  constructor(private readonly observer: Observer) {}

  apply(record: PlayRecord): void {
    const latest = this.decisions.at(-1);
    if (record.type === 'decision' && record.action) {
      const { tick, call, action } = record;
      const { now, state } = this.observer;
      if (
        this.decisions.push({ tick, call, action, health: now.health, inventory: state.inventory }) >
        MAX_DECISIONS
      )
        this.decisions.shift();
    } else if (
      latest &&
      (record.type === 'plan' || (record.type === 'completion' && record.call === latest.call))
    ) {
      latest.result = { status: record.status, reason: record.reason };
    }
  }
}
