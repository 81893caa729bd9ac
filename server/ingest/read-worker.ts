// The entry point of a worker thread. It parses input into files of database rows, so the server is never blocked.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { readAuditChunk, type ChunkWorkers } from '../read/audit/audit-chunks';
import { READ_BUFFER_BYTES } from '../read/io/bytes';
import { readInputFile, type FileResult } from '../read/read-file';
import { Spool, type SpoolFiles } from '../store/spool';
import { freeBytes } from './free-bytes';
import type { InputFile } from './input-files';
import { runTask, terminateIdleWorkers, type ChunkTask, type FilesTask, type WorkerReply } from './worker-pool';

const CHUNK_BYTES = 4 * 1024 * 1024;
/** Progress is reported each time this much more has been read. */
const PROGRESS_STEP_BYTES = 256 * 1024;

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker's port has no origin
const reply = (message: WorkerReply): void => parentPort?.postMessage(message);

/** A must-gather has thousands of small files, and streaming them is slower than loading them. A pipe has size 0. */
function loadIfSmall(inputFile: InputFile): InputFile {
  if (!inputFile.file || inputFile.size === 0 || inputFile.size > READ_BUFFER_BYTES) return inputFile;
  try {
    return { ...inputFile, data: readFileSync(inputFile.file) };
  } catch {
    // Streaming the file will fail in the same way, and will report the error.
    return inputFile;
  }
}

async function runFilesTask({ inputFiles, scratch, chunkWorkers }: FilesTask) {
  const sink = new Spool(scratch);
  const chunkSpools: SpoolFiles[] = [];
  const readChunk: ChunkWorkers['read'] = async (lines, path, linesBefore) => {
    const { chunkResult, spools } = await runTask({ kind: 'chunk', lines, path, linesBefore, scratch });
    return chunkResult && { ...chunkResult, keep: () => chunkSpools.push(...spools) };
  };
  const chunkReaders = chunkWorkers > 1 ? { count: chunkWorkers, chunkBytes: CHUNK_BYTES, read: readChunk } : undefined;
  let unreportedBytes = 0;
  const onBytes = (count: number): void => {
    unreportedBytes += count;
    if (unreportedBytes < PROGRESS_STEP_BYTES) return;
    reply({ kind: 'progress', bytesRead: unreportedBytes });
    unreportedBytes = 0;
  };
  const fileResults: FileResult[] = [];
  const context = { sink, scratch, onBytes, chunkWorkers: chunkReaders };
  for (const inputFile of inputFiles) fileResults.push(await readInputFile(loadIfSmall(inputFile), context));
  for (const { data } of inputFiles) freeBytes(data);
  terminateIdleWorkers();
  reply({ kind: 'progress', bytesRead: unreportedBytes });
  return { spools: [sink.close(), ...chunkSpools], fileResults };
}

function runChunkTask({ lines, path, linesBefore, scratch }: ChunkTask) {
  const sink = new Spool(scratch);
  const bytes = Buffer.from(lines.buffer, lines.byteOffset, lines.length);
  const chunkResult = readAuditChunk(bytes, path, linesBefore, sink);
  return { spools: [sink.close()], chunkResult };
}

parentPort?.on('message', async (task: FilesTask | ChunkTask) => {
  try {
    reply({ kind: 'done', result: task.kind === 'files' ? await runFilesTask(task) : runChunkTask(task) });
  } catch (error) {
    const userErrorStatus = error instanceof UserError ? error.status : null;
    reply({
      kind: 'failed',
      message: errorMessage(error),
      userErrorStatus,
      code: (error as NodeJS.ErrnoException).code,
    });
  }
});
