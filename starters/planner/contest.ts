// Playing for a team that wins by holding points. Such a game says so in the agent's fields.
import { distance, groundDistance, type Position, type Turn } from 'agent-arena-bridge';
import { z } from 'zod';
import { ARRIVAL_DISTANCE, chooseAction, goTo, type Choice } from './choices.ts';
import { MIN_CONFIDENCE, type Knowledge } from './knowledge.ts';
import { getSeededRandom } from './random.ts';

const contestSchema = z.object({
  team: z.string(),
  /** The type of the points, and the team that holds each, by the point's name. */
  contested: z.string(),
  owners: z.record(z.string(), z.string()),
});

interface Point {
  name: string;
  position: Position;
  distance: number;
}

const MAX_POSITIONS_PER_MESSAGE = 6;
/** The probability of leaving a stalemate, at each decision. Two equal teams would otherwise stay for ever. */
const ABANDON_PROBABILITY = 0.1;

/** Takes the nearest point that no teammate has claimed. Yields to exploring while any point is unknown. */
export async function contestPoints(knowledge: Knowledge): Promise<Choice> {
  const { turn, state } = knowledge;
  const contest = contestSchema.safeParse(turn.observation.fields).data;
  if (!contest) return undefined;
  const { team, contested, owners } = contest;
  const { messages } = state;
  for (const [agent, { point }] of messages.claims) if (owners[point] === team) messages.claims.delete(agent);

  const points = (await locatePoints(knowledge, contested)).filter(({ name }) => Object.hasOwn(owners, name));
  const ownClaim = messages.claims.get(turn.agentId)?.point;
  if (
    points[0] &&
    isStalemate(turn, points[0].name, team) &&
    getSeededRandom(`${turn.agentId}/${turn.observation.tick}`) < ABANDON_PROBABILITY
  ) {
    state.abandonedPoint = points[0].name;
  }
  const open = points.filter(
    (point) => owners[point.name] !== team && approachPoint(knowledge, point, 'Taking'),
  );
  const candidates = open.length > 1 ? open.filter(({ name }) => name !== state.abandonedPoint) : open;
  const unclaimed = candidates.filter(({ name }) => !messages.isClaimedByOther(turn.agentId, name));
  const target = unclaimed.find(({ name }) => name === ownClaim) ?? unclaimed[0];
  if (!target) messages.claims.delete(turn.agentId);

  const message = sendUpdate(knowledge, points, target?.name === ownClaim ? undefined : target);
  if (message) return message;
  if (target) return approachPoint(knowledge, target, 'Taking');
  if (points.length < Object.keys(owners).length) return undefined;
  return candidates[0]
    ? approachPoint(knowledge, candidates[0], 'Helping at')
    : approachPoint(knowledge, points[0], 'Guarding');
}

/** Nearest first. A sighting takes precedence over a teammate's message, and that over an earlier episode. */
async function locatePoints(knowledge: Knowledge, type: string): Promise<Point[]> {
  const { turn, state } = knowledge;
  const { position: ownPosition, visible } = turn.observation;
  const { locations } = await turn.query('recall_location', { name: type, count: 100 });
  const listPositions = (expectedSource: string) =>
    locations
      .filter(({ source, confidence }) => source === expectedSource && confidence >= MIN_CONFIDENCE)
      .flatMap(({ names, position }) => names.map((name) => [name, position] as const))
      .reverse();
  const reported = state.messages.positions;
  const seen = listPositions('current');
  // A reported position that is wrong is deleted, so that the true one is announced.
  for (const [name, position] of reported) {
    if (isAt(knowledge, position) && !visible.some((object) => object.name === name)) reported.delete(name);
  }
  for (const [name, position] of seen) {
    if (distance(reported.get(name) ?? position, position) > state.scale / 2) reported.delete(name);
  }
  return [...new Map([...listPositions('past'), ...reported, ...seen])]
    .map(([name, position]) => ({ name, position, distance: distance(ownPosition, position) }))
    .sort((a, b) => a.distance - b.distance);
}

function isStalemate({ observation: { visible } }: Turn, name: string, team: string): boolean {
  const point = visible.find((object) => object.name === name);
  if (!point || point.distance > point.radius) return false;
  const agents = visible.filter(
    ({ kind, position }) => kind === 'agent' && distance(position, point.position) <= point.radius,
  );
  const teammateCount = agents.filter(({ type }) => type === team).length;
  return agents.length - teammateCount > teammateCount;
}

/** Announces the points that nobody has mentioned, and claims `target`. */
function sendUpdate(knowledge: Knowledge, points: Point[], target: Point | undefined): Choice {
  const { messages } = knowledge.state;
  const sentences = points
    .filter(({ name }) => !messages.positions.has(name))
    .slice(0, MAX_POSITIONS_PER_MESSAGE)
    .map(({ name, position }) => messages.announcePosition(name, position));
  if (target)
    sentences.push(messages.claimPoint(knowledge.turn.agentId, target.name, Math.round(target.distance)));
  if (sentences.length === 0) return undefined;
  const text = sentences.join(' ');
  return chooseAction(knowledge, {
    tool: 'send_message',
    params: { text },
    reason: `Telling the team: ${text}`,
  });
}

function approachPoint(knowledge: Knowledge, point: Point | undefined, activity: string): Choice {
  if (!point) return undefined;
  const reason = `${activity} ${point.name}.`;
  return isAt(knowledge, point.position)
    ? chooseAction(knowledge, { tool: 'idle', reason })
    : goTo(knowledge, point.position, reason);
}

function isAt({ turn, state }: Knowledge, position: Position): boolean {
  return groundDistance(turn.observation.position, position) <= ARRIVAL_DISTANCE * state.scale;
}
