// Distributes input files over worker threads, and collects their results in the order of the files.
import { range } from 'es-toolkit';
import { availableParallelism } from 'node:os';
import { sumFileSizes, type InputFile } from './input-files';
import { runTask, type ReadResult } from './worker-pool';

/** A task takes files until it exceeds this size, so that small files go to a worker together. */
export const TASK_BYTES = 2 * 1024 * 1024;
/** What it costs to open a file, as a number of bytes read. It limits how many tiny files one task gets. */
const FILE_OVERHEAD_BYTES = 2000;
const CORES = availableParallelism();
/** More gain nothing, because the disk and the single database commit then limit the speed. */
const MAX_READERS = 8;
/** The name only decides how many threads to start. A file's format is recognised by its content. */
const GZIP_NAME = /\.t?gz$/;

/** A large gzip file keeps two cores busy, because zlib inflates it on a thread of its own. */
function countReaders(inputFiles: readonly InputFile[]): number {
  const gzipFiles = inputFiles.filter(({ path, size }) => size > TASK_BYTES && GZIP_NAME.test(path));
  const coresPerReader = sumFileSizes(gzipFiles) > sumFileSizes(inputFiles) / 2 ? 2 : 1;
  return Math.min(Math.ceil(CORES / coresPerReader), MAX_READERS);
}

function groupIntoTasks(inputFiles: readonly InputFile[]): InputFile[][] {
  const groups: InputFile[][] = [];
  let groupBytes = Infinity;
  for (const inputFile of inputFiles) {
    if (groupBytes > TASK_BYTES) {
      groups.push([]);
      groupBytes = 0;
    }
    groups.at(-1)?.push(inputFile);
    groupBytes += inputFile.size + FILE_OVERHEAD_BYTES;
  }
  return groups;
}

/** Writes the files' database rows into `scratch`. If one task fails, the others stop and its error is thrown. */
export async function readInWorkers(
  inputFiles: readonly InputFile[],
  scratch: string,
  signal?: AbortSignal,
  onBytesRead?: (count: number) => void,
): Promise<ReadResult> {
  const groups = groupIntoTasks(inputFiles);
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const results: ReadResult[] = [];
  // All the loops share this iterator, so each takes the next group that no other has taken.
  const remainingGroups = groups.entries();
  const runLoop = async (): Promise<void> => {
    for (const [index, group] of remainingGroups)
      results[index] = await runTask({ inputFiles: group, scratch }, onBytesRead, stop);
  };
  await Promise.all(
    range(countReaders(inputFiles)).map(() => runLoop().catch((error: unknown) => failure.abort(error))),
  );
  stop.throwIfAborted();
  const spools = results.flatMap((result) => result.spools);
  return { spools, fileResults: results.flatMap((result) => result.fileResults) };
}
