// Limits how many imports run at once, and remembers what became of each, for a sender whose connection has ended.
import type { ImportResult, ImportState } from '../../shared/api/import-responses';
import { UserError } from '../../shared/lib/errors';
import type { ProgressListener } from './import-files';

const MAX_CONCURRENT_IMPORTS = 4;
/** A result lists every file of its import, so only the latest are kept. */
const MAX_REMEMBERED_IMPORTS = 100;
const UNEXPECTED_FAILURE = "The import failed. The server's log has the cause.";

type Controls = { signal: AbortSignal; onProgress?: ProgressListener };
type RunningImport = { state: ImportState; cancellation: AbortController; ended: Promise<void> };
/** `state` is null for an ID that was cancelled before its import arrived. */
type EndedImport = { state: ImportState | null; endedAtMs: number };

function describeFailure(error: unknown, signal: AbortSignal): ImportState {
  if (signal.aborted) return { state: 'cancelled' };
  return { state: 'failed', error: error instanceof UserError ? error.message : UNEXPECTED_FAILURE };
}

export class ImportTracker {
  /** An import without an ID has a symbol as its key, so that it is counted but cannot be asked for. */
  private readonly running = new Map<string | symbol, RunningImport>();
  /** Oldest first. */
  private readonly ended = new Map<string, EndedImport>();
  /** Every import with an ID that has ended since this time is in `ended`. */
  private completeSinceMs = performance.now();

  /** Runs an import. `work` gets a signal that `cancel` aborts too. */
  async run(id: string | undefined, caller: Controls, work: (controls: Controls) => Promise<ImportResult>) {
    if (id && (this.running.has(id) || this.ended.has(id)))
      throw new UserError(`The ID "${id}" belongs to another import, or has been cancelled.`, 409);
    if (this.running.size >= MAX_CONCURRENT_IMPORTS)
      throw new UserError(`${MAX_CONCURRENT_IMPORTS} imports are running. Try again when one has ended.`, 429);
    const key = id ?? Symbol();
    let markEnded = (): void => {};
    const entry: RunningImport = {
      state: { state: 'running', progress: { step: 'uploading', done: 0, total: 0 } },
      cancellation: new AbortController(),
      ended: new Promise((resolve) => (markEnded = resolve)),
    };
    const signal = AbortSignal.any([caller.signal, entry.cancellation.signal]);
    const onProgress: ProgressListener = (progress) => {
      entry.state = { state: 'running', progress };
      caller.onProgress?.(progress);
    };
    this.running.set(key, entry);
    try {
      const result = await work({ signal, onProgress });
      entry.state = { state: 'stored', result };
      return result;
    } catch (error) {
      entry.state = describeFailure(error, signal);
      throw error;
    } finally {
      this.running.delete(key);
      if (id) this.remember(id, entry.state);
      markEnded();
    }
  }

  findState(id: string): ImportState {
    const { state } = this.running.get(id) ?? this.ended.get(id) ?? {};
    return state ?? { state: 'unknown', rememberedMs: Math.floor(performance.now() - this.completeSinceMs) };
  }

  /** Resolves to the import's final state. An import that is still on its way, as in a proxy, will be refused. */
  async cancel(id: string): Promise<ImportState> {
    const entry = this.running.get(id);
    if (!entry && !this.ended.has(id)) this.remember(id, null);
    entry?.cancellation.abort(new UserError('The import was cancelled. Nothing was stored.', 409));
    await entry?.ended;
    return this.findState(id);
  }

  private remember(id: string, state: ImportState | null): void {
    this.ended.set(id, { state, endedAtMs: performance.now() });
    for (const [oldestId, { endedAtMs }] of this.ended) {
      if (this.ended.size <= MAX_REMEMBERED_IMPORTS) return;
      this.ended.delete(oldestId);
      this.completeSinceMs = endedAtMs;
    }
  }
}
