// What teammates tell each other. It is plain English, so that a model or a person can take part.
import { formatPosition, type GameEvent, type Position } from 'agent-arena-bridge';

/** A teammate's target. Of two claims to one point, the nearer wins. */
interface Claim {
  point: string;
  distance: number;
}

/** One agent's record of an episode's messages, its own included. */
export class TeamMessages {
  readonly positions = new Map<string, Position>();
  /** By agent id. */
  readonly claims = new Map<string, Claim>();

  receive(events: readonly GameEvent[]): void {
    for (const { event, text = '' } of events) {
      const [, sender, message] = /^(.+?): (.*)$/s.exec(text) ?? [];
      if (event === 'message' && sender && message) this.#parseMessage(sender, message);
    }
  }

  /** Returns the sentence to send. */
  announcePosition(name: string, position: Position): string {
    this.positions.set(name, position);
    return `${name} is at ${formatPosition(position)}.`;
  }

  /** Returns the sentence to send. */
  claimPoint(agentId: string, point: string, distance: number): string {
    this.claims.set(agentId, { point, distance });
    return `I will take ${point}, ${distance} away.`;
  }

  /** Whether another agent has the winning claim to `point`. */
  isClaimedByOther(agentId: string, point: string): boolean {
    const [winner] = [...this.claims]
      .filter(([, claim]) => claim.point === point)
      .sort(([idA, a], [idB, b]) => a.distance - b.distance || (idA < idB ? -1 : 1));
    return winner !== undefined && winner[0] !== agentId;
  }

  #parseMessage(sender: string, message: string): void {
    const pattern = /(\S+) is at \(x=(-?[\d.]+), (?:y=(-?[\d.]+), )?z=(-?[\d.]+)\)/g;
    for (const [, name, x, y = 0, z] of message.matchAll(pattern)) {
      this.positions.set(name!, { x: Number(x), y: Number(y), z: Number(z) });
    }
    const [, point, distance] = /I will take (\S+), (\d+) away/.exec(message) ?? [];
    if (point) this.claims.set(sender, { point, distance: Number(distance) });
  }
}
