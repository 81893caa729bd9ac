import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../shared/lib/errors';
import type { ChunkResult } from '../read/audit/audit-chunks';
import type { FileResult } from '../read/read-file';
import type { SpoolFiles } from '../store/spool';
import type { InputFile } from './input-files';

export type Task = { scratch: string } &
  /** `helpers` is how many more threads it may start for long runs of audit lines. */
  (
    | { sources: InputFile[]; helpers: number }
    /** One such run, from another task's file. */
    | { lines: Uint8Array; path: string; linesBefore: number }
  );

export interface Done {
  spools: SpoolFiles[];
  results: FileResult[];
  share?: ChunkResult | null;
}

export type Reply = Done | { bytes: number } | { error: string; status: number | null };

/** Beyond this, the disk and the single commit set the pace. */
export const WORKERS = Math.min(availableParallelism(), 8);
const HEAP_MB = 1024;
const IDLE_MS = 10_000;

const idle = new Map<Worker, NodeJS.Timeout>();

function take(): Worker {
  const [worker, timer] = idle.entries().next().value ?? [];
  if (!worker) {
    const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 24 };
    return new Worker(createRequire(import.meta.url).resolve('#worker'), { resourceLimits });
  }
  clearTimeout(timer);
  idle.delete(worker);
  worker.ref();
  return worker;
}

function release(worker: Worker): void {
  worker.unref();
  idle.set(worker, setTimeout(() => idle.delete(worker) && void worker.terminate(), IDLE_MS).unref());
}

/** Gives back the memory of the workers that wait for more. */
export function dismissWorkers(): void {
  for (const worker of idle.keys()) void worker.terminate();
  idle.clear();
}

/** Never queues: a webhook batch must not wait behind an archive. Callers bound how many they run. */
export function runTask(task: Task, onBytes?: (count: number) => void, signal?: AbortSignal): Promise<Done> {
  signal?.throwIfAborted();
  const worker = take();
  return new Promise((resolve, reject) => {
    const detach = (): void => {
      worker.off('message', onMessage).off('error', onError);
      signal?.removeEventListener('abort', onAbort);
    };
    const fail = (error: unknown): void => {
      detach();
      // Only once it has stopped is it safe to remove its files.
      void worker
        .on('error', () => undefined)
        .terminate()
        .then(() => reject(error));
    };
    const onAbort = (): void => fail(signal?.reason);
    const onError = (error: Error & { code?: string }): void =>
      fail(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? new UserError(
              `${'sources' in task ? task.sources[0]?.path : task.path}: reading it needs over ${HEAP_MB} MB of memory. Nothing was imported.`,
              413,
            )
          : error,
      );
    const onMessage = (reply: Reply): void => {
      if ('bytes' in reply) return onBytes?.(reply.bytes);
      if ('error' in reply)
        return fail(reply.status ? new UserError(reply.error, reply.status) : new Error(reply.error));
      detach();
      release(worker);
      resolve(reply);
    };
    signal?.addEventListener('abort', onAbort);
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
    worker.on('message', onMessage).on('error', onError).postMessage(task);
  });
}
