// An archive is the records of each episode in turn and then the note log's entries, gzipped. It holds no paths, so it can name none.
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtempDisposable, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { getErrorMessage, hasCode, ignoreMissing } from '../../common/errors.ts';
import { readJson } from '../../common/json-file.ts';
import { renameWithRetry } from '../../common/replace-file.ts';
import { FORMAT_VERSION, type EpisodeRecord } from '../../protocol/records.ts';
import { nameSchema } from '../../protocol/world.ts';
import { AgentMemory, type MemorySetup } from '../agent-memory.ts';
import { EpisodeDigest } from '../digest/digest.ts';
import { summarySchema } from '../episodic/schemas.ts';
import { EpisodeStore } from '../episodic/store.ts';
import { summarize } from '../episodic/summary.ts';
import { encodeLog, getLogPath, listLoggedEpisodes } from '../log/files.ts';
import { assertReadableFormat, countValidRecords, decodeLog, isFinishedLog } from '../log/format.ts';
import { codec } from '../log/message-pack-writer.ts';
import { encodeRecords, toRecord } from '../log/record-codec.ts';
import { noteEntrySchema, NoteLog } from '../notes/log.ts';
import { getAgentDirectory } from '../store/directories.ts';
import { WriterLock } from '../store/writer-lock.ts';
import { findAbandonedImports, STAGING_PREFIX } from './leftovers.ts';

const MAX_EPISODE_BYTES = 256 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
/** Records are mostly floats, so the default level saves only 7% more. */
const GZIP_OPTIONS = { level: 1, chunkSize: CHUNK_BYTES };
const notesSchema = z.object({ entries: z.array(noteEntrySchema) });

export interface ExportResult {
  count: number;
  /** Left out: not finished, and not yet part of memory. */
  unfinished: number[];
  /** Left out: part of memory, but their logs are missing or corrupt. */
  unreadable: number[];
}

/** Writes every episode that `importLogs` would accept. Writes no file if there is none. */
export async function exportLogs(memory: AgentMemory, file: string): Promise<ExportResult> {
  const { directory } = memory;
  const result: ExportResult = { count: 0, unfinished: [], unreadable: [] };
  const stored = new Set(
    memory
      .getProjection(EpisodeStore)
      .list()
      .map(({ episode }) => episode),
  );
  const episodes = [...stored.union(new Set(await listLoggedEpisodes(directory)))].sort((a, b) => a - b);
  async function* encodeLogs() {
    for (const episode of episodes) {
      const bytes = await readValidLog(directory, episode);
      if (bytes && bytes.length > MAX_EPISODE_BYTES)
        throw new Error(`Episode ${episode} is over 256 MiB, the limit of an archive.`);
      if (!bytes) (stored.has(episode) ? result.unreadable : result.unfinished).push(episode);
      else {
        result.count++;
        yield bytes;
      }
    }
    const notes = new NoteLog(directory).read();
    if (notes.length > 0) yield codec.pack({ type: 'notes', entries: notes });
    if (result.count === 0) throw new Error(`${directory} has no readable, finished episode to export.`);
  }
  try {
    await pipeline(
      encodeLogs,
      createGzip(GZIP_OPTIONS),
      createWriteStream(file, { flags: 'wx', flush: true }),
    );
  } catch (cause) {
    if (hasCode(cause, 'EEXIST')) throw new Error(`${file} exists. Choose another name.`, { cause });
    await rm(file, { force: true });
    throw cause;
  }
  return result;
}

/** The encoded records, if they are the whole episode and all valid. */
async function readValidLog(directory: string, episode: number): Promise<Buffer | undefined> {
  const path = getLogPath(directory, episode);
  const bytes = await readFile(path).catch(ignoreMissing);
  if (!bytes) return undefined;
  const { records, body, isCorrupt } = await decodeLog(path, bytes);
  if (!(await isValidLog(records, episode))) return undefined;
  return isCorrupt ? encodeRecords(records) : body;
}

async function isValidLog(records: readonly EpisodeRecord[], episode: number): Promise<boolean> {
  return isFinishedLog(records, episode) && (await countValidRecords(records)) === records.length;
}

/** Unpacks the archive as a new agent, all or nothing. Returns its id: `newId`, or else the archive's. */
export async function importLogs(
  file: string,
  memoryDirectory: string,
  projections: MemorySetup['projections'],
  newId?: string,
): Promise<string> {
  await mkdir(memoryDirectory, { recursive: true });
  for (const path of findAbandonedImports(memoryDirectory)) await rm(path, { recursive: true });
  await using staging = await mkdtempDisposable(join(memoryDirectory, STAGING_PREFIX));
  using _lock = new WriterLock(staging.path);
  const staged = join(staging.path, 'agent');
  const { agentId, hasSkipped } = await unpackArchive(file, staged, projections, newId).catch(
    (cause: unknown) => {
      throw new Error(
        `Cannot import ${file}: ${getErrorMessage(cause)}. Give a file made by \`arena memory export\`.`,
        { cause },
      );
    },
  );
  const directory = getAgentDirectory(memoryDirectory, agentId);
  if (!existsSync(directory) && !hasSkipped) {
    await renameWithRetry(staged, directory);
    return agentId;
  }
  // Only the logs move. The next opening derives memory from them, and warns of an episode that it skips.
  const refusal = new Error(
    `${memoryDirectory} already has an agent "${agentId}". Import under another --agent-id.`,
  );
  await mkdir(directory, { recursive: true });
  if (await holdsEpisodes(directory)) throw refusal;
  using _targetLock = new WriterLock(directory);
  await rmdir(join(directory, 'logs'))
    .catch(ignoreMissing)
    .catch(() => Promise.reject(refusal));
  await renameWithRetry(join(staged, 'logs'), join(directory, 'logs'));
  return agentId;
}

/** False for an agent whose episodes were all forgotten, which an import may fill again. */
async function holdsEpisodes(directory: string): Promise<boolean> {
  const view = await readJson(
    join(directory, 'episodes.json'),
    z.object({ through_episode: z.literal(0) }),
    () => {},
  );
  return view === undefined && (await readdir(directory)).length > 0;
}

/** Writes the logs and derives memory in one pass, so that each episode is decoded and folded once. */
async function unpackArchive(
  file: string,
  directory: string,
  projections: MemorySetup['projections'],
  agentId: string | undefined,
): Promise<{ agentId: string; hasSkipped: boolean }> {
  async function* writeLogs() {
    let lastEpisode = 0;
    for await (const records of readEpisodes(file, new NoteLog(directory))) {
      const [start] = records;
      if (start?.type !== 'start') throw new Error('it holds no episode');
      assertReadableFormat(file, start.format);
      const corruption = `the episode after ${lastEpisode} is corrupt`;
      if (!(start.episode > lastEpisode && (await isValidLog(records, start.episode))))
        throw new Error(corruption);
      agentId = nameSchema.parse(agentId ?? start.agent_id);
      records[0] = { ...start, agent_id: agentId, format: FORMAT_VERSION };
      const digest = EpisodeDigest.fromRecords(records);
      if (!summarySchema.validate(summarize(digest))) throw new Error(corruption);
      lastEpisode = start.episode;
      await writeFile(getLogPath(directory, lastEpisode), await encodeLog(records), { flush: true });
      yield digest;
    }
  }
  let hasSkipped = false;
  const warn = () => (hasSkipped = true);
  await using memory = await AgentMemory.openToWrite({ directory, agentId: '', projections, warn });
  await memory.applyDigests(writeLogs());
  return { agentId: agentId!, hasSkipped };
}

/** Yields the unvalidated records of each episode, and writes the notes to `noteLog`. */
async function* readEpisodes(file: string, noteLog: NoteLog): AsyncGenerator<EpisodeRecord[]> {
  const chunks = createGunzip({ chunkSize: CHUNK_BYTES });
  // An error reaches the loop below.
  pipeline(createReadStream(file), chunks).catch(() => {});
  let records: EpisodeRecord[] = [];
  let byteCount = 0;
  let pending = Buffer.alloc(0);
  for await (const chunk of chunks as AsyncIterable<Buffer>) {
    if ((byteCount += chunk.length) > MAX_EPISODE_BYTES) throw new Error('an episode is over 256 MiB');
    const bytes = Buffer.concat([pending, chunk]);
    let consumed = 0;
    const values: unknown[] = [];
    try {
      codec.unpackMultiple(bytes, (value: unknown, _start, end) => {
        values.push(value);
        consumed = end!;
      });
    } catch (error) {
      if (!(error as { incomplete?: boolean }).incomplete) throw error;
    }
    pending = bytes.subarray(consumed);
    for (const value of values) {
      if ((value as { type?: unknown } | null)?.type === 'notes') {
        const { entries } = notesSchema.safeParse(value).data ?? {};
        if (!entries) throw new Error('its notes are corrupt');
        await noteLog.rewrite(() => entries);
        continue;
      }
      const record = toRecord(value);
      if (record.type === 'start' && records.length > 0) {
        yield records;
        [records, byteCount] = [[], 0];
      }
      records.push(record);
    }
  }
  if (pending.length > 0) throw new Error('its last record is truncated');
  yield records;
}
