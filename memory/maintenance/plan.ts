import { rm, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { ignoreMissing } from '../../common/errors.ts';
import type { EpisodeRecord } from '../../protocol/records.ts';
import type { AgentMemory } from '../agent-memory.ts';
import { EpisodeStore } from '../episodic/store.ts';
import {
  encodeLog,
  getLogPath,
  hasFinishedLog,
  listLoggedEpisodes,
  readFinishedLog,
  writeEpisodeLog,
} from '../log/files.ts';
import { NoteLog, type NoteEntry } from '../notes/log.ts';
import { findLeftovers } from './leftovers.ts';
import { QuotationFilter } from './quotations.ts';
import { compactLog, expireLog, rankByRetention } from './retention.ts';

/** A change to stored memory, worked out in full before anything is touched. */
export interface MaintenancePlan {
  /** Episodes that lose only their contexts, query results and in-between ticks. */
  compact: number[];
  /** Episodes that are reduced to their summaries and retained facts. */
  expire: number[];
  /** Episodes of which nothing stays. */
  forget: number[];
  /** Episodes that lose the logged contexts and query results that quote a forgotten one. */
  redact: number[];
  /** Episodes whose log is missing or corrupt, so that a rebuild cannot derive all that they taught. */
  unlogged: number[];
  /** The note log's entries that were written in or after a forgotten episode, or that quote one. */
  notes: NoteEntry[];
  /** Paths of backups and temporary files to delete. */
  leftovers: string[];
  quotations?: QuotationFilter;
  isRebuild: boolean;
  freedBytes: number;
}

export interface RetentionPolicy {
  /** How many episodes keep their full detail. */
  keep: number;
  ttlDays?: number;
}

const DAY_MS = 86_400_000;

function createEmptyPlan(): MaintenancePlan {
  return {
    compact: [],
    expire: [],
    forget: [],
    redact: [],
    unlogged: [],
    notes: [],
    leftovers: [],
    isRebuild: false,
    freedBytes: 0,
  };
}

function listStoredEpisodes(memory: AgentMemory): number[] {
  return memory
    .getProjection(EpisodeStore)
    .list()
    .map(({ episode }) => episode)
    .toArray()
    .reverse();
}

export async function planRebuild(memory: AgentMemory): Promise<MaintenancePlan> {
  const plan = { ...createEmptyPlan(), isRebuild: true };
  for (const episode of listStoredEpisodes(memory)) {
    if (!(await hasFinishedLog(memory.directory, episode))) plan.unlogged.push(episode);
  }
  return plan;
}

export async function planForget(
  memory: AgentMemory,
  episodes: readonly number[] | 'all',
): Promise<MaintenancePlan> {
  const { directory } = memory;
  const logged = await listLoggedEpisodes(directory);
  const stored = new Set([...logged, ...listStoredEpisodes(memory)]);
  const forgotten = episodes === 'all' ? stored : new Set(episodes);
  const leftovers = findLeftovers(directory, episodes === 'all' ? episodes : forgotten);
  const unknown = forgotten
    .difference(stored)
    .values()
    .find((episode) => !leftovers.some((path) => parseInt(basename(path), 10) === episode));
  if (unknown) throw new Error(`There is no episode ${unknown}. \`arena memory show\` lists the episodes.`);

  const forget = [...forgotten].sort((a, b) => a - b);
  const quotations = new QuotationFilter(forgotten);
  const plan = { ...(await planRebuild(memory)), forget, leftovers, quotations };
  plan.unlogged = plan.unlogged.filter((episode) => !forgotten.has(episode));
  for (const path of [...forget.map((episode) => getLogPath(directory, episode)), ...leftovers]) {
    plan.freedBytes += (await stat(path).catch(ignoreMissing))?.size ?? 0;
  }
  const later = logged.filter((episode) => episode > forget[0]! && !forgotten.has(episode));
  const noteEntries = new NoteLog(directory).read();
  // A deletion stays, or forgetting its episode would bring the note back.
  plan.notes = noteEntries.filter(
    ({ episode, text }) => episodes === 'all' || (forgotten.has(episode) && text),
  );
  if (later.length === 0) return plan;
  const readLog = async (episode: number) => (await readFinishedLog(directory, episode)) ?? [];
  for (const episode of new Set([...forget, ...logged])) quotations.addLog(episode, await readLog(episode));
  plan.notes.push(
    ...noteEntries.filter(
      ({ episode, author, text }) =>
        later.includes(episode) && author !== 'person' && quotations.isQuoted(text),
    ),
  );
  for (const { text } of plan.notes) quotations.addText(text);
  for (const episode of later) {
    const records = await readLog(episode);
    if (quotations.redact(records).some((record, index) => record !== records[index]))
      plan.redact.push(episode);
  }
  return plan;
}

export async function planPrune(
  memory: AgentMemory,
  { keep, ttlDays = Infinity }: RetentionPolicy,
): Promise<MaintenancePlan> {
  const { directory, projections } = memory;
  const ranked = rankByRetention(memory.getProjection(EpisodeStore).list().toArray());
  const kept = new Set(ranked.slice(0, keep).map(({ episode }) => episode));
  const plan = createEmptyPlan();
  for (const episode of await listLoggedEpisodes(directory)) {
    const records =
      kept.has(episode) && ttlDays === Infinity ? undefined : await readFinishedLog(directory, episode);
    if (records?.[0]?.type !== 'start' || !records.some(({ type }) => type === 'tick')) continue;
    const isExpired = Date.now() - Date.parse(records[0].started_at) > ttlDays * DAY_MS;
    if (kept.has(episode) && !isExpired) continue;
    const reduced = isExpired ? expireLog(records, projections) : compactLog(records);
    const hasDetail = records.some(
      (it) => it.type === 'decision' && (it.context !== undefined || it.queries.length > 0),
    );
    if (!isExpired && !hasDetail && reduced.length === records.length) continue;
    (isExpired ? plan.expire : plan.compact).push(episode);
    plan.freedBytes += Math.max(
      (await stat(getLogPath(directory, episode))).size - (await encodeLog(reduced)).length,
      0,
    );
  }
  if (plan.expire.length === 0) return plan;
  return { ...plan, isRebuild: true, unlogged: (await planRebuild(memory)).unlogged };
}

/** `memory` must be open to write. A forgotten log goes last, so that a killed run can be repeated. */
export async function executePlan(memory: AgentMemory, plan: MaintenancePlan): Promise<void> {
  const { directory, projections } = memory;
  const rewriteLogs = async (
    episodes: number[],
    transform: (records: EpisodeRecord[]) => EpisodeRecord[],
  ) => {
    for (const episode of episodes) {
      await writeEpisodeLog(
        getLogPath(directory, episode),
        transform((await readFinishedLog(directory, episode))!),
      );
    }
  };
  await rewriteLogs(plan.compact, compactLog);
  if (!plan.isRebuild) return;
  await memory.rebuild(async () => {
    await rewriteLogs(plan.expire, (records) => expireLog(records, projections));
    await rewriteLogs(plan.redact, (records) => plan.quotations!.redact(records));
    const deletedNotes = new Set(plan.notes.map((entry) => JSON.stringify(entry)));
    if (deletedNotes.size > 0)
      await new NoteLog(directory).rewrite((entries) =>
        entries.filter((it) => !deletedNotes.has(JSON.stringify(it))),
      );
    for (const path of plan.leftovers) await rm(path, { recursive: true, force: true });
    for (const episode of plan.forget) await rm(getLogPath(directory, episode), { force: true });
  });
}
