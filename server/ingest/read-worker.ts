// The entry point of a worker thread. It parses input into files of database rows, so the server is never blocked.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { READ_BUFFER_BYTES } from '../read/io/bytes';
import { readInputFile, type FileResult } from '../read/read-file';
import { Spool } from '../store/spool';
import { freeBytes } from './free-bytes';
import type { InputFile } from './input-files';
import { packError } from './thread-errors';
import type { ReadResult, ReadTask, WorkerReply } from './worker-pool';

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

async function readFiles({ inputFiles, scratch }: ReadTask): Promise<ReadResult> {
  const sink = new Spool(scratch);
  let unreportedBytes = 0;
  const onBytes = (count: number): void => {
    unreportedBytes += count;
    if (unreportedBytes < PROGRESS_STEP_BYTES) return;
    reply({ kind: 'progress', bytesRead: unreportedBytes });
    unreportedBytes = 0;
  };
  const fileResults: FileResult[] = [];
  const context = { sink, scratch, onBytes };
  for (const inputFile of inputFiles) fileResults.push(await readInputFile(loadIfSmall(inputFile), context));
  for (const { data } of inputFiles) freeBytes(data);
  reply({ kind: 'progress', bytesRead: unreportedBytes });
  return { spools: [sink.close()], fileResults };
}

parentPort?.on('message', async (task: ReadTask) => {
  try {
    reply({ kind: 'done', result: await readFiles(task) });
  } catch (error) {
    reply({ kind: 'failed', error: packError(error) });
  }
});
