import { z } from 'zod';
import type { Skill } from '../skill.ts';

const schema = z.object({
  seconds: z.number().positive().optional().describe('By default until the episode ends.'),
});

export const evade: Skill = {
  name: 'evade',
  description: 'Stay clear of all that has harmed you, and land on what pays from above.',
  schema,
  isAvailable: ({ inputs }) => inputs !== undefined,
  start({ world, inputs }, [step]) {
    const { observer, control } = world.digest;
    const { seconds = Infinity } = step!.params as z.infer<typeof schema>;
    const endTick = observer.now.tick + seconds * control!.body.ticksPerSecond;
    return {
      isOpenEnded: true,
      getNext() {
        if (observer.now.tick >= endTick) return { status: 'done', reason: `Evaded for ${seconds} s.` };
        return inputs!.evade() ?? { status: 'failed', reason: 'No input is known to move the body.' };
      },
    };
  },
};
