// The worker threads that read input. They start on demand, and each runs one task at a time.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../shared/lib/errors';
import type { FileResult } from '../read/read-file';
import type { SpoolFiles } from '../store/spool';
import type { InputFile } from './input-files';
import { unpackError, type PackedError } from './thread-errors';

export interface ReadTask {
  scratch: string;
  inputFiles: InputFile[];
}

/** `spools` are the files of database rows that were written into the scratch folder. */
export interface ReadResult {
  spools: SpoolFiles[];
  fileResults: FileResult[];
}

export type WorkerReply =
  | { kind: 'progress'; bytesRead: number }
  | { kind: 'done'; result: ReadResult }
  | { kind: 'failed'; error: PackedError };

const MAX_HEAP_MB = 1024;
const MAX_IDLE_MS = 10_000;

/** Each idle worker, with the timer that will terminate it. */
const idleWorkers = new Map<Worker, NodeJS.Timeout>();

function acquireWorker(): Worker {
  const [worker] = idleWorkers.keys();
  if (!worker) {
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 24 };
    return new Worker(createRequire(import.meta.url).resolve('#worker'), { resourceLimits });
  }
  clearTimeout(idleWorkers.get(worker));
  idleWorkers.delete(worker);
  worker.ref();
  return worker;
}

/** Keeps the worker for the next task. Neither it nor its timer stops the process from exiting. */
function releaseWorker(worker: Worker): void {
  worker.unref();
  idleWorkers.set(worker, setTimeout(terminateIfIdle, MAX_IDLE_MS, worker).unref());
}

/** Makes sure that a worker is ready, or getting ready, for the next task. */
export const startIdleWorker = (): void => releaseWorker(acquireWorker());

function terminateIfIdle(worker: Worker): void {
  if (idleWorkers.delete(worker)) void worker.terminate();
}

/** Frees the memory of the idle workers now, rather than when their timers expire. */
export const terminateIdleWorkers = (): void => [...idleWorkers.keys()].forEach(terminateIfIdle);

function createHeapLimitError(task: ReadTask): UserError {
  const path = task.inputFiles[0]?.path;
  return new UserError(`${path}: reading it needs over ${MAX_HEAP_MB} MB of memory. Nothing was imported.`, 413);
}

/** Starts the task at once, since a webhook batch must not wait behind an archive. Callers limit their own tasks. */
export function runTask(task: ReadTask, onBytesRead?: (count: number) => void, signal?: AbortSignal) {
  signal?.throwIfAborted();
  const worker = acquireWorker();
  return new Promise<ReadResult>((resolve, reject) => {
    const removeListeners = (): void => {
      worker.off('message', onReply).off('error', onError);
      signal?.removeEventListener('abort', onAbort);
    };
    const fail = (error: unknown): void => {
      removeListeners();
      worker.on('error', () => undefined);
      // The caller removes the task's files next, which is safe only once the worker has stopped.
      void worker.terminate().then(() => reject(error));
    };
    const onAbort = (): void => fail(signal?.reason);
    const onError = (error: NodeJS.ErrnoException): void =>
      fail(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? createHeapLimitError(task) : error);
    const onReply = (reply: WorkerReply): void => {
      if (reply.kind === 'progress') return onBytesRead?.(reply.bytesRead);
      if (reply.kind === 'failed') return fail(unpackError(reply.error));
      removeListeners();
      releaseWorker(worker);
      resolve(reply.result);
    };
    signal?.addEventListener('abort', onAbort);
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
    worker.on('message', onReply).on('error', onError).postMessage(task);
  });
}
