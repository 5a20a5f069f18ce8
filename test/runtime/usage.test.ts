import { once } from 'node:events';
import { expect, test } from 'vitest';
import { playEpisodes } from '../../testing/index.ts';

test('a turn that the end of the episode cuts short has its tokens in the summary', async () => {
  const agent = async (turn) => {
    turn.report({ tokens: { input: 100, output: 10 } });
    await once(turn.signal, 'abort');
  };
  const [episode] = await playEpisodes(agent, { clock: 'realtime', maxTicks: 5 });
  expect(episode).toMatchObject({ model_calls: 1, input_tokens: 100, output_tokens: 10, lost_decisions: 0 });
});
