// Limits how many imports run at once, and remembers what became of each, for a sender whose connection has ended.
import { maxBy } from 'es-toolkit';
import type { ImportResult, ImportState } from '../../shared/api/import-responses';
import { UserError } from '../../shared/lib/errors';
import { StorageError } from '../store/storage-errors';
import type { ProgressListener } from './import-files';

const MAX_CONCURRENT_IMPORTS = 4;
/** An upload may pause for longer, as one from a pipe does, for as long as no other import needs its place. */
const MAX_SILENCE_SECONDS = 30;
/** A result lists every file of its import, so only the latest are kept. */
const MAX_REMEMBERED_IMPORTS = 100;
const UNEXPECTED_FAILURE = "The import failed. The server's log has the cause.";

type Controls = { signal: AbortSignal; onProgress?: ProgressListener };
/** `measureSilenceMs` says for how long the import has been waiting for its sender. */
type Caller = Controls & { measureSilenceMs?: () => number };
type RunningImport = { state: ImportState; caller: Caller; cancellation: AbortController; ended: Promise<void> };
/** `state` is null for an ID that was cancelled before its import arrived. */
type EndedImport = { state: ImportState | null; endedAtMs: number };

class SilentUploadError extends UserError {
  constructor() {
    const cause = `The upload sent nothing for ${MAX_SILENCE_SECONDS} s, and another import needed its place.`;
    super(`${cause} Nothing was stored.`, 408);
  }
}

function describeFailure(error: unknown, signal: AbortSignal): ImportState {
  if (signal.reason instanceof SilentUploadError) return { state: 'failed', error: signal.reason.message };
  if (signal.aborted) return { state: 'cancelled' };
  const isExplained = error instanceof UserError || error instanceof StorageError;
  return { state: 'failed', error: isExplained ? error.message : UNEXPECTED_FAILURE };
}

export class ImportTracker {
  /** An import without an ID has a symbol as its key, so that it is counted but cannot be asked for. */
  private readonly running = new Map<string | symbol, RunningImport>();
  /** Oldest first. */
  private readonly ended = new Map<string, EndedImport>();
  /** Every import with an ID that has ended since this time is in `ended`. */
  private completeSinceMs = performance.now();

  /** Runs an import. `work` gets a signal that `cancel` aborts too. */
  async run(id: string | undefined, caller: Caller, work: (controls: Controls) => Promise<ImportResult>) {
    if (id && (this.running.has(id) || this.ended.has(id)))
      throw new UserError(`The ID "${id}" belongs to another import, or has been cancelled.`, 409);
    this.makeRoom();
    const key = id ?? Symbol();
    let markEnded = (): void => {};
    const entry: RunningImport = {
      state: { state: 'running', progress: { step: 'uploading', done: 0, total: 0 } },
      caller,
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

  /** If all places are taken, ends the upload that has been silent for longest. Throws if none has been for long. */
  private makeRoom(): void {
    const active = [...this.running.values()].filter(
      ({ cancellation }) => !(cancellation.signal.reason instanceof SilentUploadError),
    );
    if (active.length < MAX_CONCURRENT_IMPORTS) return;
    const measureSilenceMs = ({ caller }: RunningImport): number => caller.measureSilenceMs?.() ?? 0;
    const quietest = maxBy(active, measureSilenceMs);
    if (!quietest || measureSilenceMs(quietest) < MAX_SILENCE_SECONDS * 1000)
      throw new UserError(`${MAX_CONCURRENT_IMPORTS} imports are running. Try again when one has ended.`, 429);
    quietest.cancellation.abort(new SilentUploadError());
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
