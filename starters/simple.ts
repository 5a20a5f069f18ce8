// An agent with no framework and no model: a function from a turn to one action.
import { closestPoint, countOf, distance, surplus } from 'agent-arena-bridge';
import type { ActionChoice, Position, Turn } from 'agent-arena-bridge';

export default async function agent(turn: Turn): Promise<ActionChoice> {
  // Context: what the agent sees now costs nothing.
  const { needs, inventory, visible, position } = turn.observation;
  // A game that lists no needs counts every resource.
  const isNeeded = ({ type, kind }: { type: string; kind: string }) =>
    kind === 'resource' && (Object.keys(needs).length === 0 || countOf(surplus(needs, inventory), type) > 0);

  // Query tools: memory answers locally, nearest first, and no game time passes.
  const { locations } = await turn.query('query_spatial_memory', { position, radius: 1000 });
  const isSafe = ({ position: target }: { position: Position }) =>
    locations
      .filter(({ kind }) => kind === 'hazard')
      .every(
        (location) =>
          distance(closestPoint(location.position, position, target), location.position) > location.radius,
      );

  // Action tools: exactly one goes to the game, which asks again when it is done or interrupted.
  const item = visible.find((location) => isNeeded(location) && isSafe(location));
  if (item) return { tool: 'collect', params: { target_name: item.name }, reason: `I need ${item.type}.` };

  // Confidence is the probability that a remembered object is still there.
  const place = locations.find(
    (location) =>
      isNeeded(location) &&
      location.confidence >= 0.5 &&
      distance(location.position, position) > 2 &&
      isSafe(location),
  );
  if (place) return { tool: 'move_to', params: { target_position: place.position }, reason: 'I remember.' };

  // It ignores any target behind a hazard. Can you make it route around?
  return { tool: 'explore', reason: 'I know no safe way to anything that I need.' };
}
