// DuckDB fills its whole memory limit with cached blocks, and has no separate limit for them. A server that takes live
// data would get there within minutes, so it runs with a lower limit, and has the full one only for work that needs it.
import { errorMessage } from '../../shared/lib/errors';
import { sqlLiteral } from './sql-text';

const CONFIGURED_LIMIT = process.env.FLAPSCOPE_DB_MEMORY;

/**
 * Before it allocates more than the threshold at once, DuckDB returns the unused memory of its own allocator and of the
 * C library's to the system. Its default threshold adds 100 MB to the limit. With the lower one here, memory is returned
 * for each batch, whose facts are read into a large buffer.
 */
export const MEMORY_SETTINGS = {
  low: { allocator_bulk_deallocation_flush_threshold: '8MB', memory_limit: CONFIGURED_LIMIT ?? '192MB' },
  medium: { allocator_bulk_deallocation_flush_threshold: '16MB', memory_limit: CONFIGURED_LIMIT ?? '288MB' },
  full: { allocator_bulk_deallocation_flush_threshold: '16MB', memory_limit: CONFIGURED_LIMIT ?? '384MB' },
};

type Level = keyof typeof MEMORY_SETTINGS;

const buildSetStatements = (settings: Record<string, string>): string =>
  Object.entries(settings)
    .map(([name, value]) => `SET ${name} = ${sqlLiteral(value)}`)
    .join('; ');

/** After these errors the statement or the commit has changed nothing. */
const OUT_OF_MEMORY = /^Out of Memory Error|^TransactionContext Error.*(?:allocate|pin block)/;

export class MemoryLimit {
  /** The settings that DuckDB has, once `lastChange` has ended. */
  private current: Level = 'full';
  private lastChange: Promise<void> = Promise.resolve();
  /** The settings for all work that does not ask for the full limit. */
  private usual: Level = 'full';
  private fullLimitUsers = 0;

  /** Holds from the next query on. */
  lower(level: Level = 'low'): void {
    this.usual = level;
  }

  /** Call this when the database is opened. */
  reset(): void {
    this.current = 'full';
  }

  /** Call this before each query or transaction. */
  apply(run: (sql: string) => Promise<unknown>): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      const wanted = this.fullLimitUsers === 0 ? this.usual : 'full';
      if (wanted === this.current) return;
      try {
        await run(buildSetStatements(MEMORY_SETTINGS[wanted]));
        this.current = wanted;
      } catch {
        // DuckDB refuses a limit that is below what running queries hold. The next query tries again.
      }
    });
    return this.lastChange;
  }

  async withFullLimit<T>(work: () => Promise<T>): Promise<T> {
    this.fullLimitUsers += 1;
    try {
      return await work();
    } finally {
      this.fullLimitUsers -= 1;
    }
  }

  /** Runs `work`, and once more with the full limit if the lower one was not enough. */
  async retryWithFullLimit<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const mayHaveBeenLow = this.usual !== 'full' && CONFIGURED_LIMIT === undefined;
      if (!mayHaveBeenLow || !OUT_OF_MEMORY.test(errorMessage(error))) throw error;
      return this.withFullLimit(work);
    }
  }
}
