// Distributes input files over worker threads, and collects their results in the order of the files.
import { range } from 'es-toolkit';
import { sumFileSizes, type InputFile } from './input-files';
import { WORKERS_PER_IMPORT, runTask, type TaskResults } from './worker-pool';

/** A task takes files until it exceeds this size, so that small files go to a worker together. */
export const TASK_BYTES = 2 * 1024 * 1024;
/** What it costs to open a file, as a number of bytes read. It limits how many tiny files one task gets. */
const FILE_OVERHEAD_BYTES = 2000;
/** One thread decompresses a file, and it cannot keep more chunk workers busy than this. */
const MAX_CHUNK_WORKERS = 4;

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
): Promise<TaskResults['files']> {
  const groups = groupIntoTasks(inputFiles);
  const totalBytes = sumFileSizes(inputFiles);
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const results: TaskResults['files'][] = [];
  // All the loops share this iterator, so each takes the next group that no other has taken.
  const remainingGroups = groups.entries();
  const runLoop = async (): Promise<void> => {
    for (const [index, group] of remainingGroups) {
      // Standard input has no size, and it may be the only input.
      const proportion = totalBytes === 0 ? 1 : sumFileSizes(group) / totalBytes;
      const chunkWorkers = Math.min(Math.round(WORKERS_PER_IMPORT * proportion), MAX_CHUNK_WORKERS);
      results[index] = await runTask({ kind: 'files', inputFiles: group, scratch, chunkWorkers }, onBytesRead, stop);
    }
  };
  // With three logs on two cores, one extra worker is quicker than leaving a core idle during the last log.
  const loopCount = groups.length === WORKERS_PER_IMPORT + 1 ? groups.length : WORKERS_PER_IMPORT;
  await Promise.all(range(loopCount).map(() => runLoop().catch((error: unknown) => failure.abort(error))));
  stop.throwIfAborted();
  const spools = results.flatMap((result) => result.spools);
  return { spools, fileResults: results.flatMap((result) => result.fileResults) };
}
