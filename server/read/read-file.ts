// Opens a file, whatever it is wrapped in, and reads each text inside. Entry names are only ever labels: nothing is
// written under them, and links are not followed.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import type { Entry, Options, ZipFile } from 'yauzl';
import type { FactSink } from '../../shared/domain/facts';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { UserError, errorMessage } from '../../shared/lib/errors';
import type { ChunkWorkers } from './audit/audit-chunks';
import { READ_BUFFER_BYTES, gunzip, peek, recode, utf16Kind, withLineFeeds, type Bytes } from './io/bytes';
import { isIrrelevant, isPodLog } from './layout';
import { LIMITS, LimitError } from './limits';
import { ReadContext, type ReadOptions } from './read-context';
import { readText } from './text';
import { unxz } from './xz';

/** `path` is the name that evidence shows. The bytes are in a file, in memory, or on standard input. */
export interface FileSource extends ReadOptions {
  path: string;
  file?: string;
  data?: Uint8Array;
  /** It was found in a folder, so being of no use is nothing to complain about. */
  foundInFolder?: boolean;
}

export interface FileResult {
  inputs: InputSummary[];
  /** Each label with the path that gave it. */
  labels: { path: string; labels: Labels }[];
  passedOver: number;
}

interface Context {
  sink: FactSink;
  scratch: string;
  onBytes: (count: number) => void;
  helpers?: ChunkWorkers;
}

const startsWith = (head: Buffer, magic: string, offset = 0): boolean =>
  head.toString('latin1', offset, offset + magic.length) === magic;

class Unpacker {
  readonly result: FileResult = { inputs: [], labels: [], passedOver: 0 };
  private packed = 0;
  private unpacked = 0;

  constructor(
    private readonly source: FileSource,
    private readonly context: Context,
  ) {}

  async *counted(bytes: Bytes | Iterable<Buffer>): Bytes {
    try {
      for await (const chunk of bytes) {
        this.packed += chunk.length;
        this.context.onBytes(chunk.length);
        yield chunk;
      }
    } catch (error) {
      throw new UserError(`${this.source.path}: cannot be read: ${errorMessage(error)}`);
    }
  }

  async open(source: Bytes, path: string, depth: number, inside: boolean, damage: string[] = []): Promise<void> {
    if (depth > LIMITS.archiveDepth) throw new LimitError(path, `archives are nested over ${LIMITS.archiveDepth} deep`);
    const [head, bytes] = await peek(source, 4096);
    const deeper = (inner: Bytes): Promise<void> =>
      this.open(this.expanded(inner, path, damage), path, depth + 1, inside, damage);
    const encoding = utf16Kind(head);
    if (startsWith(head, '\x1f\x8b')) return deeper(gunzip(bytes));
    if (startsWith(head, '\xfd7zXZ\0')) return deeper(unxz(bytes));
    if (startsWith(head, 'ustar', 257)) return this.archive(path, 'tar', damage, () => this.tar(bytes, path, depth));
    if (startsWith(head, 'PK\x03\x04')) return this.archive(path, 'zip', damage, () => this.zip(bytes, path, depth));
    if (encoding) return deeper(recode(bytes, encoding));
    if (head.subarray(0, -1).includes(13) && !head.includes(10)) return deeper(withLineFeeds(bytes));

    const reading = new ReadContext(path, this.context.sink, this.source);
    // A stray zero is only damage, and so is a run of them further in: a node that lost power leaves one in its log.
    const start = head.toString('utf8', 0, 512);
    const binary = (start.includes('\0') && start.split(/[\0\ufffd]/).length > 4) || startsWith(head, 'BZh9');
    // A decompressor that is left half way would go on pulling from its archive.
    if (binary && inside && depth > 0) for await (const _ of bytes);
    const lines = binary ? 0 : await readText(bytes, reading, { helpers: this.context.helpers });
    if (damage[0])
      reading.warn(Math.max(lines, 1), `the file is damaged or cut off here (${damage[0]}); all before that was read`);
    const input = reading.finish();
    const useless = isPodLog(path)
      ? reading.facts === 0
      : input.format === 'unknown' && !(input.skipped && /\.(?:jsonl?|ya?ml|txt)$|audit[^/]*$/.test(path));
    if (inside && useless && !damage[0]) return void (this.result.passedOver += 1);
    if (input.format === 'unknown' && input.problems.length === 0) {
      const cause = binary
        ? 'binary data, not gzip, xz, tar or zip'
        : lines === 0
          ? 'the file is empty'
          : 'no line is in a format that Flapscope reads';
      input.problems.push({ line: 1, message: cause });
    }
    this.result.inputs.push(input);
    this.result.labels.push({ path, labels: reading.labels });
  }

  /** Ends quietly at damage, so that all before it is read, and stops a bomb. */
  private async *expanded(bytes: Bytes, path: string, damage: string[], grows = true): Bytes {
    try {
      for await (const chunk of bytes) {
        if (grows) this.unpacked += chunk.length;
        if (this.unpacked > Math.max(LIMITS.expansionFloor, this.packed * LIMITS.expansionRatio)) {
          throw new LimitError(path, `it unpacks to over ${LIMITS.expansionRatio} times its size`);
        }
        yield chunk;
      }
    } catch (error) {
      if (error instanceof UserError) throw error;
      damage.push(errorMessage(error));
    }
  }

  private async archive(path: string, format: string, damage: string[], read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (error instanceof UserError || (error instanceof Error && 'syscall' in error)) throw error;
      damage.push(errorMessage(error));
    }
    if (!damage[0]) return;
    const message = `the archive is damaged or cut off (${damage[0]}); the entries before that were read`;
    this.result.inputs.push({
      path,
      format,
      records: 0,
      skipped: 1,
      ignored: 0,
      problems: [{ line: 1, message }],
      assumptions: [],
    });
  }

  private async entry(archive: string, name: string, depth: number, bytes: Bytes, grows: boolean): Promise<void> {
    const path = `${archive}/${name.slice(-1000).replace(/^\.?\//, '')}`.toWellFormed();
    if (isIrrelevant(path)) return void (this.result.passedOver += 1);
    const damage: string[] = [];
    await this.open(this.expanded(bytes, path, damage, grows), path, depth + 1, true, damage);
  }

  private async tar(bytes: Bytes, path: string, depth: number): Promise<void> {
    const extract = (await import('tar-stream')).default.extract();
    // The iterator below reports the same failure.
    pipeline(bytes, extract).catch(() => undefined);
    for await (const entry of extract) {
      const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      // No `return`: a reader that stops early must not destroy the archive's stream.
      const rest = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
      if (entry.header.type === 'file') await this.entry(path, entry.header.name, depth, rest, false);
      else if (entry.header.type !== 'directory') this.result.passedOver += 1;
      while (!(await chunks.next()).done);
    }
  }

  /** A zip's index is at its end, so it is the one format that has to be on disk. */
  private async zip(bytes: Bytes, path: string, depth: number): Promise<void> {
    const file = join(this.context.scratch, randomUUID());
    await pipeline(bytes, createWriteStream(file));
    const open = promisify<string, Options, ZipFile>((await import('yauzl')).default.open);
    const zip = await open(file, { lazyEntries: true, autoClose: false, decodeStrings: false });
    const next = (): Promise<Entry | undefined> =>
      new Promise((resolve, reject) => {
        for (const event of ['entry', 'end', 'error']) zip.removeAllListeners(event);
        zip.on('entry', resolve).on('end', resolve).on('error', reject).readEntry();
      });
    try {
      for (let entry = await next(); entry; entry = await next()) {
        const [name, current] = [entry.fileNameRaw.toString().replaceAll('\\', '/'), entry];
        // Opened lazily, so that an entry that is encrypted or packed in an unknown way fails alone.
        const read = async function* (): AsyncGenerator<Buffer> {
          yield* await promisify<Entry, Readable>(zip.openReadStream.bind(zip))(current);
        };
        const content = read();
        const link = entry.externalFileAttributes >>> 28 === 0xa;
        if (link) this.result.passedOver += 1;
        else if (!name.endsWith('/')) await this.entry(path, name, depth, content, true);
        await content.return(undefined);
      }
    } finally {
      zip.close();
      await rm(file);
    }
  }
}

export async function readInputFile(source: FileSource, context: Context): Promise<FileResult> {
  const unpacker = new Unpacker(source, context);
  const { data, file, path, foundInFolder: found = false } = source;
  if (found && isIrrelevant(path)) return { inputs: [], labels: [], passedOver: 1 };
  const stream = data
    ? Readable.from([Buffer.from(data.buffer, data.byteOffset, data.length)])
    : createReadStream(file ?? '', { highWaterMark: READ_BUFFER_BYTES, fd: file ? undefined : 0 });
  try {
    await unpacker.open(unpacker.counted(stream), path, 0, found);
  } finally {
    stream.destroy();
  }
  return unpacker.result;
}
