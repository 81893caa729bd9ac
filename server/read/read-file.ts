// Opens a file, whatever archives, compression and encodings wrap it, and reads each text inside.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { FactSink } from '../../shared/domain/facts';
import { findProwUrls } from '../../shared/domain/prow-url';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { UserError, errorMessage, isSystemError } from '../../shared/lib/errors';
import { listTarEntries, listZipEntries, type ArchiveEntry } from './io/archives';
import { isIrrelevantFile, isPodLog, looksLikeDataFile } from './io/artifact-paths';
import { READ_BUFFER_BYTES, peek, type Bytes } from './io/bytes';
import { decodeOuterLayer, detectFormat, isBinary } from './io/encodings';
import { LIMITS, LimitError } from './io/read-limits';
import { UnsupportedXzError } from './io/xz';
import { ReadContext, type ReadOptions } from './read-context';
import { readText } from './text/split-text';

/** Enough to recognise any format, and to find the end of a first line. */
const HEAD_BYTES = 4096;

/** `path` is the name that evidence shows. The bytes are in `data`, in `file`, or else on standard input. */
export interface FileSource extends ReadOptions {
  path: string;
  file?: string;
  data?: Uint8Array;
  /** The user named its folder and not the file, so it is no problem if the file is of no use. */
  foundInFolder?: boolean;
}

export interface FileResult {
  inputs: InputSummary[];
  labels: { path: string; labels: Labels }[];
  /** The file's path, if the user named it and it is an archive. */
  archive?: string;
  /** How many files and archive entries were of no use. */
  passedOver: number;
}

/** What the caller provides. `scratch` is a folder for temporary files, and `onBytes` reports progress. */
interface ReadEnvironment {
  sink: FactSink;
  scratch: string;
  onBytes: (count: number) => void;
}

/** A file or an archive entry, under `depth` layers of archives, compression and encodings. */
interface NestedFile {
  path: string;
  depth: number;
  inFolderOrArchive: boolean;
  /** The errors at which its bytes ended early. The first is the cause of the others. */
  errors: unknown[];
}

function describeUnknownText(head: Buffer): string {
  const [prowUrl] = findProwUrls(head.toString());
  return prowUrl
    ? `a Prow job is fetched only when its URL is the argument of a command: flapscope import ${prowUrl}`
    : 'no line is in a format that Flapscope reads';
}

class Unpacker {
  readonly result: FileResult = { inputs: [], labels: [], passedOver: 0 };
  private packedBytes = 0;
  private unpackedBytes = 0;

  constructor(
    private readonly source: FileSource,
    private readonly environment: ReadEnvironment,
  ) {}

  async *countPackedBytes(bytes: Bytes): Bytes {
    try {
      for await (const chunk of bytes) {
        this.packedBytes += chunk.length;
        this.environment.onBytes(chunk.length);
        yield chunk;
      }
    } catch (error) {
      throw new UserError(`${this.source.path}: cannot be read: ${errorMessage(error)}`);
    }
  }

  async open(content: Bytes, file: NestedFile): Promise<void> {
    const { path, depth } = file;
    if (depth > LIMITS.archiveDepth) throw new LimitError(path, `archives are nested over ${LIMITS.archiveDepth} deep`);
    const [head, bytes] = await peek(content, HEAD_BYTES);
    const format = detectFormat(head);
    if (format === 'tar') return this.readArchive(format, listTarEntries(bytes), file);
    if (format === 'zip') return this.readArchive(format, listZipEntries(bytes, this.environment.scratch), file);
    const decoded = decodeOuterLayer(head, bytes);
    if (!decoded) return this.readPlainFile(bytes, head, file);
    const unpacked = this.guardUnpacking(decoded, file, true);
    // A decompressor may have a thread, which must end even if its output was not read to the end.
    return this.open(unpacked, { ...file, depth: depth + 1 }).finally(() => unpacked.return(undefined));
  }

  private async readPlainFile(bytes: Bytes, head: Buffer, file: NestedFile): Promise<void> {
    const binary = isBinary(head);
    const { path, inFolderOrArchive, errors } = file;
    const context = new ReadContext(path, this.environment.sink, { ...this.source, inFolderOrArchive });
    // Read to the end, because a decompressor that is abandoned half way would go on pulling from its archive.
    if (binary && inFolderOrArchive && file.depth > 0) for await (const _ of bytes);
    const lines = binary ? 0 : await readText(bytes, context);
    const [error] = errors;
    const isUnsupported = error instanceof UnsupportedXzError;
    if (isUnsupported) context.skip(lines || 1, error.message);
    else if (error)
      context.warn(
        lines || 1,
        `the file is damaged or cut off here (${errorMessage(error)}); all before that was read`,
      );
    const input = context.finish();
    // A file that was read in part is as good as cut off, whatever stopped the reading.
    if (error && (lines > 0 || !isUnsupported)) input.damaged = true;
    const isUnknown = input.format === 'unknown';
    const isUseless = isPodLog(path)
      ? context.factCount + context.excerptCount === 0
      : isUnknown && !(input.skipped && looksLikeDataFile(path));
    if (inFolderOrArchive && isUseless && !error) return this.passOver();
    if (isUnknown && input.problems.length === 0) {
      const textProblem = lines === 0 ? 'the file is empty' : describeUnknownText(head);
      input.problems.push({ line: 1, message: binary ? 'binary data, not gzip, xz, tar or zip' : textProblem });
    }
    this.result.inputs.push(input);
    this.result.labels.push({ path, labels: context.labels });
  }

  private async readArchive(format: string, entries: AsyncIterable<ArchiveEntry>, archive: NestedFile): Promise<void> {
    const { path, errors } = archive;
    if (!archive.inFolderOrArchive) this.result.archive = path;
    try {
      for await (const { name, content, isCompressed } of entries) {
        const entryPath = `${path}/${name}`.toWellFormed();
        const entry: NestedFile = { path: entryPath, depth: archive.depth + 1, inFolderOrArchive: true, errors: [] };
        if (!content || isIrrelevantFile(entryPath)) this.passOver();
        else await this.open(this.guardUnpacking(content, entry, isCompressed), entry);
      }
    } catch (error) {
      // A system error, such as a full disk, is no fault of the archive.
      if (error instanceof UserError || isSystemError(error)) throw error;
      errors.push(error);
    }
    const [error] = errors;
    if (!error) return;
    const damage = `the archive is damaged or cut off (${errorMessage(error)}); the entries before that were read`;
    const message = error instanceof UnsupportedXzError ? error.message : damage;
    const problems = [{ line: 1, message }];
    this.result.inputs.push({
      path,
      format,
      records: 0,
      skipped: 1,
      ignored: 0,
      problems,
      assumptions: [],
      damaged: true,
    });
  }

  /** Stops a decompression bomb. At damage it ends without an error, so that all before the damage is read. */
  private async *guardUnpacking(
    bytes: Bytes,
    { path, errors }: NestedFile,
    countBytes: boolean,
  ): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of bytes) {
        if (countBytes) this.unpackedBytes += chunk.length;
        if (this.unpackedBytes > Math.max(LIMITS.freeExpansionBytes, this.packedBytes * LIMITS.expansionRatio))
          throw new LimitError(path, `it unpacks to over ${LIMITS.expansionRatio} times its size`);
        yield chunk;
      }
    } catch (error) {
      if (error instanceof UserError) throw error;
      errors.push(error);
    }
  }

  private passOver(): void {
    this.result.passedOver += 1;
  }
}

export async function readInputFile(source: FileSource, environment: ReadEnvironment): Promise<FileResult> {
  const { data, file, path, foundInFolder = false } = source;
  if (foundInFolder && isIrrelevantFile(path)) return { inputs: [], labels: [], passedOver: 1 };
  const stream = data
    ? Readable.from([Buffer.from(data.buffer, data.byteOffset, data.length)])
    : createReadStream(file ?? '', { highWaterMark: READ_BUFFER_BYTES, fd: file ? undefined : 0 });
  const unpacker = new Unpacker(source, environment);
  const outermost: NestedFile = { path, depth: 0, inFolderOrArchive: foundInFolder, errors: [] };
  await unpacker.open(unpacker.countPackedBytes(stream), outermost).finally(() => stream.destroy());
  return unpacker.result;
}
