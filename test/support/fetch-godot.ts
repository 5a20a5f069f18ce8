import { ensureGodot } from '../../launcher/godot/locate.ts';

/** Runs before any test, so that a first download counts against no test's time. */
export default async function fetchGodot() {
  let lastStep = '';
  await ensureGodot({
    onProgress({ step }) {
      if (step !== lastStep) console.error((lastStep = step));
    },
  });
}
