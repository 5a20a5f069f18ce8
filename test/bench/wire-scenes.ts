// The wire benchmark in harder scenes: every object moving, and 1,000 objects.
import { compareWithBaseline } from './wire/harness.ts';

export default async function* () {
  for (const agents of [64, 1]) {
    yield await compareWithBaseline({ agents, moving: true });
    yield await compareWithBaseline({ agents, objects: 1000 });
  }
}
