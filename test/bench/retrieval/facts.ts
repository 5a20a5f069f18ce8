// Prints what is true of a recorded game, for whoever writes its questions: npx tsx test/bench/retrieval/facts.ts NAME
// It reads the logs and the JSON files, and nothing that answers questions.
import { readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatPosition, getRegion } from '../../../common/geometry.ts';
import { EpisodeDigest } from '../../../memory/digest/digest.ts';
import { describeEvent } from '../../../memory/digest/event-text.ts';
import { listEvents } from '../../../memory/digest/events.ts';
import { summarize } from '../../../memory/episodic/summary.ts';
import { formatCounts } from '../../../protocol/world.ts';
import { AGENT, readGame, storeGame } from './episodes.ts';

const episodes = readGame(process.argv[2]);
await using directory = await mkdtempDisposable(join(tmpdir(), 'arena-facts-'));
await storeGame(directory.path, episodes);
const readJson = (name) => JSON.parse(readFileSync(join(directory.path, AGENT, name), 'utf8'));
const digests = episodes.map((records) => EpisodeDigest.fromRecords(records));
const { start, opening } = digests.at(-1);
const map = readJson('spatial_knowledge.json').maps.at(-1);
const printSection = (title, lines) => console.log(`\n## ${title}\n\n${lines.join('\n') || 'None.'}`);
const formatRow = (...cells) => cells.join(' | ');

console.log(`# ${process.argv[2]}: scenario "${start.scenario}", played by "${start.agent_id}"`);
printSection('Rules', [
  `Goal: ${start.goal}`,
  `Time limit: ${start.max_ticks} ticks. Start: ${formatPosition(opening.position)}. North is -z and east is +x.`,
  ...start.actions.map(({ name, description }) => `Action ${name}: ${description}`),
]);
printSection('Episodes', [
  formatRow(
    'episode',
    'outcome',
    'cause',
    'detail',
    'score',
    'ticks',
    'damage',
    'decisions',
    'collected',
    'crafted',
  ),
  ...digests
    .map(summarize)
    .map((it) =>
      formatRow(
        it.episode,
        it.outcome,
        it.cause,
        it.detail,
        it.score,
        it.ticks,
        it.damage,
        it.decisions,
        formatCounts(it.collected),
        it.crafted.join(', '),
      ),
    ),
]);
printSection('Places known at the end', [
  formatRow('type', 'kind', 'position', 'region', 'objects', 'visibility', 'damage taken', 'deaths', 'names'),
  ...map.places
    .filter(({ kind }) => kind !== 'obstacle')
    .toSorted((a, b) => a.type.localeCompare(b.type))
    .map((it) =>
      formatRow(
        it.type,
        it.kind,
        formatPosition(it.position),
        getRegion(it.position, map),
        it.count,
        it.detection === 'sight' ? 'visible' : 'hidden',
        it.damage,
        it.deaths,
        it.names.join(' '),
      ),
    ),
]);
printSection(
  'Recipes',
  readJson('strategies.json').scenarios[0].recipes.map(
    ({ item, inputs, station, description = '' }) =>
      `${item}: ${formatCounts(inputs)} at the ${station}. ${description}`,
  ),
);
for (const digest of digests) {
  const events = listEvents(digest).filter(({ kind }) => kind !== 'event');
  const lines = [
    ...events.map((event) => [
      event.tick,
      describeEvent(event) + (/hurt|died/.test(event.kind) ? ` [${event.amount} damage]` : ''),
    ]),
    ...[...digest.events].flatMap(([text, { event, ticks }]) =>
      ticks.map((tick) => [tick, `[${event}] ${text}`]),
    ),
  ].sort((a, b) => a[0] - b[0]);
  const actions = digest.steps.flatMap(({ action: { tool, params }, result }) => {
    const names = Object.values(params).filter((value) => typeof value === 'string' && !value.includes(' '));
    return names.length > 0 && result?.status !== 'cancelled'
      ? `${tool} ${names.join(' ')}${result?.status === 'failed' ? ' (failed)' : ''}`
      : [];
  });
  printSection(`Episode ${digest.start.episode}`, [
    ...lines.map(([tick, text]) => `tick ${tick}: ${text}`),
    `Actions on named targets, in order: ${actions.join(', ') || 'none'}`,
  ]);
}
