// Runs the store's queries on Trino, over the lake's files.
import { pathToFileURL } from 'node:url';
import { BasicAuth, Trino, type QueryResult } from 'trino-client';
import { UserError } from '../../shared/errors';
import { messageOf, shortHash } from '../../shared/text';
import { cancellation } from './cancellation';
import { literal } from './duckdb';
import { lakeColumns, lakeRoot, listLake } from './lake';
import type { Engine, Value } from './schema';

export interface TrinoOptions {
  url: string;
  catalog: string;
  timeoutSeconds: number;
}

const parameterOf = (value: Value): string =>
  typeof value === 'string'
    ? literal(value)
    : typeof value === 'number'
      ? `BIGINT '${Math.round(value)}'`
      : String(value);

export class TrinoDb implements Engine {
  private readonly client: Trino;
  /** One schema per lake, so that two lakes can share a Trino. */
  readonly schema: string;
  private synced: { stamp: string; done: Promise<void> } | null = null;
  private readonly whole = new Map<string, { stamp: string; rows: unknown[] }>();

  constructor(
    private readonly lake: string,
    private readonly options: TrinoOptions,
  ) {
    const { origin, username, password } = new URL(options.url);
    this.schema = `flapscope_${shortHash(lakeRoot(lake), 8)}`;
    const auth = new BasicAuth(decodeURIComponent(username) || 'flapscope', decodeURIComponent(password) || undefined);
    this.client = Trino.create({
      server: origin,
      source: 'flapscope',
      catalog: options.catalog,
      schema: this.schema,
      auth,
    });
  }

  async query<Row>(sql: string, values: readonly Value[] = [], cluster?: string): Promise<Row[]> {
    const { clusters, stamp } = await listLake(this.lake);
    if (clusters.length === 0) return [];
    // As in the embedded engine, an answer about all clusters holds until the lake changes.
    const known = cluster === undefined ? this.whole.get(sql) : undefined;
    if (known?.stamp === stamp) return known.rows as Row[];
    if (this.synced?.stamp !== stamp) {
      const synced = {
        stamp,
        done: (this.synced?.done ?? Promise.reject(new Error('new')))
          .catch(() => this.createTables())
          .then(() => this.findPartitions()),
      };
      synced.done.catch(() => this.synced === synced && (this.synced = null));
      this.synced = synced;
    }
    await this.synced.done;
    // Trino's protocol has no other way to pass values. They are bound to the parsed statement, never spliced into it.
    const statement =
      values.length > 0 ? `EXECUTE IMMEDIATE ${literal(sql)} USING ${values.map(parameterOf).join(', ')}` : sql;
    const rows = await this.run<Row>(statement, cancellation.getStore()).catch((error: unknown) => {
      // A Trino that lost its metastore needs the tables made again.
      if (/does not exist/.test(messageOf(error))) this.synced = null;
      throw error;
    });
    if (cluster === undefined) this.whole.set(sql, { stamp, rows });
    return rows;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** A cluster is one folder, so that it can appear at once. Hence one table over all files, and a view for each part. */
  private async createTables(): Promise<void> {
    const tables = await lakeColumns();
    const columns = new Map([...tables.values()].flat().map(({ name, type }) => [name, `"${name}" ${type}`]));
    const location = literal(pathToFileURL(lakeRoot(this.lake)).href);
    await this.run(`CREATE SCHEMA IF NOT EXISTS ${this.schema}`);
    await this.run(
      `CREATE TABLE IF NOT EXISTS files (${[...columns.values()].join(', ')}, cluster VARCHAR, part VARCHAR)
       WITH (format = 'PARQUET', external_location = ${location}, partitioned_by = ARRAY['cluster', 'part'])`,
    );
    const existing = (await this.run<{ Table: string }>('SHOW TABLES')).map(({ Table }) => Table);
    for (const [table, own] of tables) {
      if (!existing.includes(table))
        await this.run(
          `CREATE OR REPLACE VIEW ${table} AS SELECT cluster, ${own.map(({ name }) => `"${name}"`).join(', ')} FROM files WHERE part = '${table}'`,
        );
    }
  }

  private async findPartitions(): Promise<void> {
    const sync = (): Promise<unknown> =>
      this.run(`CALL system.sync_partition_metadata('${this.schema}', 'files', 'FULL')`);
    // Another replica may be adding the same partitions.
    await sync().catch((error: unknown) =>
      /already exists/i.test(messageOf(error)) ? sync() : Promise.reject(error as Error),
    );
  }

  private async run<Row>(sql: string, givenUp?: AbortSignal): Promise<Row[]> {
    const { timeoutSeconds, url } = this.options;
    const stop = new AbortController();
    const timer = setTimeout(
      () =>
        stop.abort(new UserError(`Trino did not answer within ${timeoutSeconds} s, so the query was cancelled.`, 504)),
      timeoutSeconds * 1000,
    );
    const onGivenUp = (): void => stop.abort(givenUp?.reason);
    givenUp?.addEventListener('abort', onGivenUp);
    const stopped = new Promise<never>((_, reject) =>
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason as Error)),
    );
    const fetchRows = async (): Promise<Row[]> => {
      givenUp?.throwIfAborted();
      const pages = await this.client.query(sql);
      // The client tells a query's id only with its first rows, which is too late to cancel it by.
      const { id } = (pages as unknown as { iter: { queryResult: QueryResult } }).iter.queryResult;
      stopped.catch(() => this.client.cancel(id)).catch(() => undefined);
      const rows: Row[] = [];
      for await (const { error, columns = [], data = [] } of pages) {
        if (error) throw new UserError(`Trino could not run the query: ${error.message}`, 502);
        for (const cells of data as unknown[][])
          rows.push(Object.fromEntries(columns.map(({ name }, index) => [name, cells[index]])) as Row);
      }
      return rows;
    };
    try {
      return await Promise.race([fetchRows(), stopped]);
    } catch (error) {
      throw error instanceof UserError
        ? error
        : new UserError(`Trino at ${new URL(url).origin} cannot be reached: ${messageOf(error)}`, 503);
    } finally {
      clearTimeout(timer);
      givenUp?.removeEventListener('abort', onGivenUp);
    }
  }
}
