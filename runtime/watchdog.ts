import type { Arena } from './arena.ts';

const HELP_TEXT = 'See docs/your-game.md, or allow more time with --wait.';

/**
 * Reports a fault when a game makes no progress for `timeoutSeconds`. An open episode is
 * given `graceMs` more, for a slow decision or hook. Returns the function that stops the watchdog.
 */
export function startWatchdog(arena: Arena, timeoutSeconds: number, graceMs: number): () => void {
  const playingAgentIds = new Set<string>();
  let hasJoined = false;
  let hasPlayed = false;
  let lastActivityTime = performance.now();
  const recordActivity = () => (lastActivityTime = performance.now());

  arena.on('joined', () => {
    // A scene that reloads for ever and never starts an episode is still stuck.
    if (!hasJoined) recordActivity();
    hasJoined = true;
  });
  arena.on('record', ({ type }, { agentId }) => {
    recordActivity();
    if (type === 'start') playingAgentIds.add(agentId);
  });
  arena.on('episode', ({ agentId }) => {
    recordActivity();
    playingAgentIds.delete(agentId);
    hasPlayed = true;
  });

  function describeTimeout(): string {
    if (!hasJoined) {
      return `The game did not connect within ${timeoutSeconds} s. Put an ArenaBridge node in its main scene, name a scene that has one with --scene, or draft an arena.json with \`arena addon init\`. ${HELP_TEXT}`;
    }
    if (playingAgentIds.size > 0) {
      return 'The game stopped sending ticks in mid-episode. Check that it does not loop for ever, and that an action can end each pause.';
    }
    return `The game ${hasPlayed ? 'started no further' : 'connected, but started no'} episode within ${timeoutSeconds} s. Call start_episode each time that the ArenaBridge emits episode_requested. ${HELP_TEXT}`;
  }

  const timer = setInterval(() => {
    const timeoutMs = timeoutSeconds * 1000 + (playingAgentIds.size > 0 ? graceMs : 0);
    if (performance.now() - lastActivityTime > timeoutMs) arena.emit('fault', describeTimeout());
  }, 250);
  return () => clearInterval(timer);
}
