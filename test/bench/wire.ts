// Decisions a second in lockstep, against the same scene sending dictionaries as JSON.
import { compareWithBaseline } from './wire/harness.ts';

export default async function* () {
  for (const agents of [1, 64]) yield await compareWithBaseline({ agents });
}
