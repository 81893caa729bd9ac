import {
  DuckDBInstance,
  DuckDBListValue,
  type DuckDBConnection,
  type DuckDBDataChunk,
  type DuckDBValue,
} from '@duckdb/node-api';
import { mapValues } from 'es-toolkit';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { MEMORY_SETTINGS, MemoryLimit } from './memory-limit';
import type { ChunkUser, SqlEngine } from './schema';
import type { SqlValue } from './sql-text';
import { DiskFullError, StoreDamagedError, isDamage, isFullDisk } from './storage-errors';
import { addTemporaryPath } from './temporary-paths';

/** A list for `?` parameters, or an object for `$name` parameters. The statement must use every value. */
export type QueryValues = SqlValue[] | Record<string, SqlValue>;
export type Query = <Row>(sql: string, values?: QueryValues) => Promise<Row[]>;

const IN_MEMORY = ':memory:';
const DEFAULT_SETTINGS = {
  autoinstall_known_extensions: 'false',
  preserve_insertion_order: 'false',
  // The default keeps files readable by DuckDB 0.10, but lacks the compression that takes a third off names and IDs.
  storage_compatibility_version: 'v1.5.0',
  ...MEMORY_SETTINGS.full,
};

const toDuckDbValue = (value: SqlValue) => (typeof value === 'number' ? BigInt(Math.round(value)) : value);

function fromDuckDbValue(value: DuckDBValue): unknown {
  if (typeof value === 'bigint') return Number(value);
  return value instanceof DuckDBListValue ? value.items.map(fromDuckDbValue) : value;
}

/** A row is converted only when it is asked for, so a caller can pause between any two. */
function* convertRows<Row>(chunk: DuckDBDataChunk, names: readonly string[]): Generator<Row> {
  const columns = names.map((name, index) => ({ name, vector: chunk.getColumnVector(index) }));
  const { rowCount } = chunk;
  for (let index = 0; index < rowCount; index++) {
    const row: Record<string, unknown> = {};
    for (const { name, vector } of columns) row[name] = fromDuckDbValue(vector.getItem(index));
    yield row as Row;
  }
}

async function readChunks<Row>(connection: DuckDBConnection, sql: string, values: QueryValues, use: ChunkUser<Row>) {
  const bound = Array.isArray(values) ? values.map(toDuckDbValue) : mapValues(values, toDuckDbValue);
  // The query ends before its first row is used, so running it again with more memory never repeats a row.
  const result = await connection.run(sql, Object.keys(bound).length > 0 ? bound : undefined);
  const names = result.columnNames();
  for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk())
    await use(convertRows<Row>(chunk, names));
}

function createQuery(connection: DuckDBConnection): Query {
  return async <Row>(sql: string, values: QueryValues = []): Promise<Row[]> => {
    const rows: Row[] = [];
    await readChunks<Row>(connection, sql, values, (chunk) => void rows.push(...chunk));
    return rows;
  };
}

/** A DuckDB database that is opened on first use, and opened again after a fatal error. */
export class DuckDb implements SqlEngine {
  /** Set once any query has met a damaged part of the file. */
  damage: StoreDamagedError | null = null;
  readonly memoryLimit = new MemoryLimit();
  private instance: Promise<DuckDBInstance> | null = null;
  private forgetSpillFolder: (() => void) | undefined;
  private connectionCount = 0;
  private needsReopening = false;
  private lastTransaction: Promise<unknown> = Promise.resolve();
  private readonly sessions = new Set<Promise<unknown>>();

  constructor(
    private readonly file: string,
    private readonly settings: Record<string, string> = {},
  ) {}

  query<Row>(sql: string, values?: SqlValue[]): Promise<Row[]> {
    return this.startSession((connection) => createQuery(connection)<Row>(sql, values));
  }

  queryInChunks<Row>(sql: string, values: SqlValue[] | undefined, use: ChunkUser<Row>): Promise<void> {
    return this.startSession((connection) => readChunks(connection, sql, values ?? [], use));
  }

  /** Transactions run one at a time, so they never conflict. If `work` calls `discard`, nothing is committed. */
  transaction<T>(work: (query: Query, discard: () => void) => Promise<T>): Promise<T> {
    const runTransaction = async (connection: DuckDBConnection): Promise<T> => {
      const query = createQuery(connection);
      let discarded = false;
      await query('BEGIN');
      // If this throws, closing the connection rolls the transaction back.
      const result = await work(query, () => (discarded = true));
      await query(discarded ? 'ROLLBACK' : 'COMMIT');
      return result;
    };
    const transaction = this.lastTransaction.then(() => this.startSession(runTransaction));
    this.lastTransaction = transaction.catch(() => undefined);
    return transaction;
  }

  async close(): Promise<void> {
    await this.lastTransaction;
    await Promise.allSettled(this.sessions);
    this.closeInstance(await this.instance?.catch(() => undefined));
  }

  private async openInstance(): Promise<DuckDBInstance> {
    this.memoryLimit.reset();
    const instance = await DuckDBInstance.create(this.file, { ...DEFAULT_SETTINGS, ...this.settings });
    // DuckDB removes the folder only when it is closed. Until this process had the file's lock, it may have been another's.
    const spillFolder = this.settings.temp_directory ?? (this.file === IN_MEMORY ? null : `${this.file}.tmp`);
    if (spillFolder) this.forgetSpillFolder = addTemporaryPath(spillFolder);
    return instance;
  }

  private closeInstance(instance: DuckDBInstance | undefined): void {
    this.instance = null;
    this.forgetSpillFolder?.();
    instance?.closeSync();
  }

  /** Runs `work` on a connection of its own, and makes `close` wait for it. */
  private startSession<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const session = this.memoryLimit
      .retryWithFullLimit(() => this.withConnection(work))
      .finally(() => this.sessions.delete(session));
    this.sessions.add(session);
    return session;
  }

  private explain(error: unknown): unknown {
    if (isFullDisk(error)) {
      return this.file === IN_MEMORY
        ? new DiskFullError('temporary files (TMPDIR)', tmpdir(), error)
        : new DiskFullError('the store', dirname(this.file), error);
    }
    if (this.file === IN_MEMORY || !isDamage(error)) return error;
    this.damage = new StoreDamagedError(this.file, error);
    return this.damage;
  }

  private async withConnection<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    this.instance ??= this.openInstance();
    let connection: DuckDBConnection | undefined;
    let instance: DuckDBInstance | undefined;
    this.connectionCount += 1;
    try {
      instance = await this.instance;
      connection = await instance.connect();
      await this.memoryLimit.apply(createQuery(connection));
      return await work(connection);
    } catch (error) {
      // After a failed checkpoint, as on a full disk, DuckDB refuses all work until it is opened again.
      this.needsReopening ||= !connection || /FATAL Error|has been invalidated/.test(String(error));
      throw this.explain(error);
    } finally {
      connection?.closeSync();
      this.connectionCount -= 1;
      // This waits for the last connection, because two instances on one file would lose the file's lock.
      if (this.connectionCount === 0 && this.needsReopening) {
        this.needsReopening = false;
        this.closeInstance(instance);
      }
    }
  }
}
