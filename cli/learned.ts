import { toSingleLine } from '../agent/result-text.ts';
import { describeNote } from '../memory/notes/store.ts';
import { describeLocation } from '../memory/spatial/locations.ts';
import { ORIGIN } from '../common/geometry.ts';
import { plural, rankBy } from '../common/lists.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import { openMemory, type StoredMemoryOptions } from '../runtime/stored-memory.ts';
import { formatProgressBar, print } from './terminal.ts';

const MAX_ROWS = 20;

export function printCurve(summaries: readonly EpisodeSummary[]): void {
  const shown = summaries.slice(-MAX_ROWS);
  // A win shows what a good score is in a game that does not count to 100.
  const hasWin = shown.some(({ outcome }) => outcome === 'success');
  const top = Math.max(hasWin ? 1 : 100, ...shown.map(({ score }) => score));
  print(`\nScore by episode${shown.length < summaries.length ? ` (the last ${MAX_ROWS})` : ''}`);
  for (const { episode, score, score_derived: derived, detail, cause } of shown) {
    print(
      `${String(episode).padStart(5)}  ${formatProgressBar(score / top)} ${score.toFixed(1).padStart(5)}  ${derived ? '(derived) ' : ''}${detail || cause}`,
    );
  }
}

export async function printLearned(options: StoredMemoryOptions): Promise<void> {
  const memory = await openMemory(options);
  const { locations } = await memory.query('query_spatial_memory', {
    position: ORIGIN,
    radius: Number.MAX_VALUE,
    count: 10_000,
  });
  const { strategies } = await memory.query('get_strategy_notes');
  const places = rankBy(
    locations.filter(({ kind }) => kind !== 'hazard' && kind !== 'obstacle'),
    (place) => place.confidence + Number(place.kind === 'resource'),
  );
  const dangers = locations.filter(({ kind }) => kind === 'hazard');
  const harmful = dangers
    .filter(({ damage, deaths }) => damage + deaths > 0)
    .sort((a, b) => b.deaths - a.deaths || b.damage - a.damage);
  const worst = harmful.slice(0, 4);
  const harmfulSuffix =
    worst.length < harmful.length ? `${harmful.length} the hard way; the worst` : 'these the hard way';
  const notes = strategies.filter(({ habit, effects }) => !habit || effects);

  const shown = [...Map.groupBy(places, ({ type }) => type).values()]
    .flatMap((ofType) => ofType.slice(0, 2))
    .slice(0, 10);
  const share = shown.length < places.length ? ` (${shown.length} of ${places.length})` : '';
  printList(`Places learned${share}`, shown.map(describeLocation));
  printList(
    `${plural(dangers.length, 'danger')} learned${harmful.length > 0 ? `, ${harmfulSuffix}` : ''}`,
    worst.map(describeLocation),
    dangers.length > 0,
  );
  printList(
    'Strategies',
    notes.slice(0, 5).map(({ text, status }) => `${text} [${status}]`),
  );
  const { notes: claims } = await memory.query('get_notes');
  printList(
    'Notes',
    claims.slice(0, 5).map((note) => toSingleLine(describeNote(note))),
  );
}

function printList(title: string, lines: readonly string[], show = lines.length > 0): void {
  if (show) print([`\n${title}`, ...lines.map((line) => `  - ${line}`)].join('\n'));
}
