import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import type { SqlEngine, SqlValue } from './schema';

export type Query = SqlEngine['query'];

function queryOn(connection: DuckDBConnection): Query {
  return async <Row>(sql: string, values: readonly SqlValue[] = []): Promise<Row[]> => {
    const bound = values.map((value) => (typeof value === 'number' ? BigInt(Math.round(value)) : value));
    const result = await connection.runAndReadAll(sql, bound.length > 0 ? bound : undefined);
    const names = result.columnNames();
    return result.getRows().map((cells) => {
      const row: Record<string, unknown> = {};
      for (const [index, cell] of cells.entries())
        row[names[index] ?? ''] = typeof cell === 'bigint' ? Number(cell) : cell;
      return row as Row;
    });
  };
}

export class DuckDb implements SqlEngine {
  private instance: Promise<DuckDBInstance> | null = null;
  private connections = 0;
  private broken = false;
  private writing: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly file: string,
    private readonly settings: Record<string, string> = {},
  ) {}

  query<Row>(sql: string, values?: readonly SqlValue[]): Promise<Row[]> {
    return this.session((query) => query<Row>(sql, values));
  }

  /** Statements that need one connection. */
  session<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const done = this.connected(work).finally(() => this.running.delete(done));
    this.running.add(done);
    return done;
  }

  /** One at a time, so that none conflicts with another. `work` may end the transaction early with `abandon`. */
  transaction<T>(work: (query: Query, abandon: () => void) => Promise<T>): Promise<T> {
    const done = this.writing.then(() =>
      this.session(async (query) => {
        let keep = true;
        await query('BEGIN');
        // Closing the connection rolls back whatever was not committed.
        const result = await work(query, () => (keep = false));
        await query(keep ? 'COMMIT' : 'ROLLBACK');
        return result;
      }),
    );
    this.writing = done.catch(() => undefined);
    return done;
  }

  async close(): Promise<void> {
    await this.writing;
    await Promise.allSettled(this.running);
    (await this.instance?.catch(() => null))?.closeSync();
    this.instance = null;
  }

  private async connected<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const opening = (this.instance ??= DuckDBInstance.create(this.file, {
      autoinstall_known_extensions: 'false',
      memory_limit: process.env.FLAPSCOPE_DB_MEMORY ?? '384MB',
      preserve_insertion_order: 'false',
      // The default keeps files readable by DuckDB 0.10, without the compression that takes a third off names and IDs.
      storage_compatibility_version: 'v1.5.0',
      ...this.settings,
    }));
    let connection: DuckDBConnection | undefined;
    let instance: DuckDBInstance | undefined;
    this.connections += 1;
    try {
      instance = await opening;
      connection = await instance.connect();
      return await work(queryOn(connection));
    } catch (error) {
      // After a failed checkpoint, as on a full disk, DuckDB refuses all work until it is opened again.
      this.broken ||= !connection || /FATAL Error|has been invalidated/.test(String(error));
      throw error;
    } finally {
      connection?.closeSync();
      // Only the last one out closes it: two instances on one file would lose its lock.
      if (--this.connections === 0 && this.broken) {
        [this.instance, this.broken] = [null, false];
        instance?.closeSync();
      }
    }
  }
}
