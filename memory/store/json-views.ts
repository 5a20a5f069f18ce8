// The JSON files that show memory to people. Each carries a checksum of its content, which reveals an edit.
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { ignoreMissing } from '../../common/errors.ts';
import { readJson } from '../../common/json-file.ts';
import { backUpFile, replaceFile } from '../../common/replace-file.ts';
import { FORMAT_VERSION } from '../../protocol/records.ts';
import { assertReadableFormat } from '../log/format.ts';
import type { StoreContext } from './projection.ts';

/** A file that a writer must back up before replacing has the reason as its status. */
type Status = 'missing' | 'unchanged' | 'damaged' | 'edited' | 'migrated';

const PROBLEMS = {
  damaged: 'is corrupt',
  edited: 'was edited, but memory is derived from the logs and ignores edits',
};

const encodeJson = (content: object) => Buffer.from(JSON.stringify(content, null, 2));
const computeChecksum = (bytes: Buffer) => crc32(bytes).toString(16);

export class JsonView {
  readonly path: string;
  /** The file's `through_episode` when it was last inspected or written; -1 if it cannot be trusted. */
  throughEpisode = -1;
  #status: Status = 'missing';
  #fingerprint: string | undefined;
  #agentId: unknown;

  constructor(
    private readonly context: StoreContext,
    private readonly source: { fileName: string; build(): object },
  ) {
    this.path = join(context.directory, source.fileName);
  }

  get isCurrent(): boolean {
    return (
      this.#status === 'unchanged' &&
      this.throughEpisode === this.context.throughEpisode &&
      this.#agentId === this.context.agentId
    );
  }

  get isOlderFormat(): boolean {
    return this.#status === 'migrated';
  }

  /** Reads the file if it has changed. Throws if it has a newer format. */
  async inspect(): Promise<void> {
    const fingerprint = await this.#getFingerprint();
    if (fingerprint === this.#fingerprint) return;
    const file = await readJson(this.path, z.record(z.string(), z.unknown()), () => {});
    const { checksum, ...content } = file ?? {};
    assertReadableFormat(this.path, content.format_version);
    this.#fingerprint = fingerprint;
    this.#agentId = content.agent_id;
    if (!file) this.#status = fingerprint === undefined ? 'missing' : 'damaged';
    else if (content.format_version === 1) this.#status = 'migrated';
    else this.#status = checksum === computeChecksum(encodeJson(content)) ? 'unchanged' : 'edited';
    this.throughEpisode = this.#status === 'edited' ? -1 : Number(content.through_episode ?? -1);
    if (this.#problem && !this.context.isWriter) this.context.warn(`${this.path} ${this.#problem}.`);
  }

  async write(): Promise<void> {
    await this.#backUpIfChanged();
    const { agentId, throughEpisode } = this.context;
    const content = {
      format_version: FORMAT_VERSION,
      agent_id: agentId,
      through_episode: throughEpisode,
      ...this.source.build(),
    };
    const bytes = encodeJson(content);
    await replaceFile(this.path, [`{\n  "checksum": "${computeChecksum(bytes)}",`, bytes.subarray(1), '\n']);
    this.#fingerprint = await this.#getFingerprint();
    this.#status = 'unchanged';
    this.#agentId = agentId;
    this.throughEpisode = throughEpisode;
  }

  async remove(): Promise<void> {
    await this.#backUpIfChanged();
    await rm(this.path, { force: true });
    await this.inspect();
  }

  get #problem(): string | undefined {
    return this.#status === 'damaged' || this.#status === 'edited' ? PROBLEMS[this.#status] : undefined;
  }

  async #backUpIfChanged(): Promise<void> {
    await this.inspect();
    if (this.#status === 'missing' || this.#status === 'unchanged') return;
    const backupPath = await backUpFile(this.path, this.#status);
    if (this.#problem) this.context.warn(`${this.path} ${this.#problem}. Kept as ${backupPath}.`);
    this.#status = 'missing';
  }

  async #getFingerprint(): Promise<string | undefined> {
    const stats = await stat(this.path).catch(ignoreMissing);
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  }
}
