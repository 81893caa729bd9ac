// Runs the store's queries on Trino, over the lake's files.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BasicAuth, Trino, type QueryResult } from 'trino-client';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { shortHash } from '../../shared/lib/hash';
import { TABLES, type SqlValue } from '../store/schema';
import { sqlLiteral } from '../store/sql-text';
import { LakeEngine } from './lake-engine';
import { lakeColumns, lakeRoot, listLake, type Listing } from './lake-layout';
import { requestCancellation } from './request-cancellation';

export interface TrinoOptions {
  url: string;
  catalog: string;
  timeoutSeconds: number;
}

/** Trino has lost its metastore, or another replica is making the same tables and partitions. */
const OUT_OF_STEP = /does not exist|not found|already exists|partition/i;
const ATTEMPTS = 8;
const PAUSE_MS = 250;

const parameterOf = (value: SqlValue): string =>
  typeof value === 'string'
    ? sqlLiteral(value)
    : typeof value === 'number'
      ? `BIGINT '${Math.round(value)}'`
      : String(value);

async function rowsOf<Row>(pages: AsyncIterable<QueryResult>): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const { error, columns = [], data = [] } of pages) {
    if (error) throw new UserError(`Trino could not run the query: ${error.message}`, 502);
    for (const cells of data as unknown[][])
      rows.push(Object.fromEntries(columns.map(({ name }, index) => [name, cells[index]])) as Row);
  }
  return rows;
}

export class TrinoLakeEngine extends LakeEngine {
  private readonly client: Trino;
  /** One schema per lake, so that two lakes can share a Trino. */
  readonly schema: string;
  /** The lake as it was when Trino was last told of it. */
  private synced: Listing | null = null;
  private syncing: Promise<void> | null = null;
  /** The schema for queries about one cluster, or none if the catalog cannot project partitions. */
  private projected: Promise<string | undefined> | null = null;

  constructor(
    lake: string,
    private readonly options: TrinoOptions,
  ) {
    super(lake);
    const { origin, username, password } = new URL(options.url);
    this.schema = `flapscope_${shortHash(lakeRoot(lake), 8)}`;
    const auth = new BasicAuth(decodeURIComponent(username) || 'flapscope', decodeURIComponent(password) || undefined);
    this.client = Trino.create({
      server: origin,
      source: 'flapscope',
      catalog: options.catalog,
      auth,
    });
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  protected async answer<Row>(
    sql: string,
    values: readonly SqlValue[],
    { stamp }: Listing,
    cluster?: string,
  ): Promise<Row[]> {
    // Trino's protocol has no other way to pass values. They are bound to the parsed statement, never spliced into it.
    const statement =
      values.length > 0 ? `EXECUTE IMMEDIATE ${sqlLiteral(sql)} USING ${values.map(parameterOf).join(', ')}` : sql;
    // A replaced cluster keeps its paths, so a page about one that Trino knows does not wait for the whole lake.
    const stale = (): boolean =>
      cluster === undefined ? this.synced?.stamp !== stamp : !this.synced?.clusters.includes(cluster);
    for (let attempt = 1; ; attempt++) {
      try {
        const schema = cluster === undefined ? undefined : await (this.projected ??= this.project());
        if (schema) return await this.run<Row>(statement, requestCancellation.getStore(), schema);
        // One that is under way may have begun before the change.
        if (stale()) await this.syncing;
        if (stale()) await (this.syncing ??= this.sync().finally(() => (this.syncing = null)));
        return await this.run<Row>(statement, requestCancellation.getStore());
      } catch (error) {
        if (attempt === ATTEMPTS || !OUT_OF_STEP.test(errorMessage(error))) throw error;
        this.synced = this.projected = null;
        await sleep(Math.random() * attempt * PAUSE_MS);
      }
    }
  }

  private async sync(): Promise<void> {
    const listing = await listLake(this.lake);
    if (!this.synced) await this.createTables(this.schema, 'cluster VARCHAR, part VARCHAR');
    const call = `CALL system.sync_partition_metadata('${this.schema}', 'files', 'FULL')`;
    const own = `${call} -- ${randomUUID()}`;
    await this.run(own);
    // A call that fails takes partitions back, also some that this one counted on. A query would miss them in silence.
    const overlapping = `SELECT other.state FROM system.runtime.queries AS own, system.runtime.queries AS other
      WHERE own.query = ${sqlLiteral(own)} AND starts_with(other.query, ${sqlLiteral(call)}) AND other.query <> own.query
        AND other.created <= coalesce(own."end", now()) AND coalesce(other."end", now()) >= own.created`;
    for (const began = Date.now(); Date.now() - began < this.options.timeoutSeconds * 1000; await sleep(PAUSE_MS)) {
      const states = (await this.run<{ state: string }>(overlapping)).map(({ state }) => state);
      if (states.includes('FAILED')) throw new UserError('Trino failed to add partitions for another server.', 502);
      if (states.every((state) => state === 'FINISHED')) return void (this.synced = listing);
    }
    throw this.tooSlow();
  }

  private tooSlow(): UserError {
    return new UserError(
      `Trino did not answer within ${this.options.timeoutSeconds} s, so the query was cancelled.`,
      504,
    );
  }

  /** With projection Trino works out a cluster's folders from its name. Without, a metastore may list all of them. */
  private async project(): Promise<string | undefined> {
    const partitions = `cluster VARCHAR WITH (partition_projection_type = 'injected'),
      part VARCHAR WITH (partition_projection_type = 'enum', partition_projection_values = ARRAY[${TABLES.map(sqlLiteral).join(', ')}])`;
    const schema = `${this.schema}_one`;
    try {
      await this.createTables(schema, partitions, ', partition_projection_enabled = true');
      return schema;
    } catch (error) {
      if (/projection is disabled/i.test(errorMessage(error))) return undefined;
      this.projected = null;
      throw error;
    }
  }

  /** A cluster is one folder, so that it can appear at once. Hence one table over all files, and a view for each part. */
  private async createTables(schema: string, partitions: string, properties = ''): Promise<void> {
    const tables = await lakeColumns();
    const columns = new Map([...tables.values()].flat().map(({ name, type }) => [name, `"${name}" ${type}`]));
    // Trino takes the path as it is written, and does not undo a URL's escapes.
    const location = sqlLiteral(`file://${lakeRoot(this.lake)}`);
    await this.run(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    await this.run(
      `CREATE TABLE IF NOT EXISTS ${schema}.files (${[...columns.values()].join(', ')}, ${partitions})
       WITH (format = 'PARQUET', external_location = ${location}, partitioned_by = ARRAY['cluster', 'part']${properties})`,
    );
    const existing = (await this.run<{ Table: string }>(`SHOW TABLES FROM ${schema}`)).map(({ Table }) => Table);
    for (const [table, own] of tables) {
      if (!existing.includes(table))
        await this.run(
          `CREATE OR REPLACE VIEW ${schema}.${table} AS
           SELECT cluster, ${own.map(({ name }) => `"${name}"`).join(', ')} FROM ${schema}.files WHERE part = '${table}'`,
        );
    }
  }

  /** Until it has ended, because Trino ignores the cancellation of a query that it has not yet taken up. */
  private async cancel(id: string, reading: Promise<unknown>): Promise<void> {
    const ended = Promise.allSettled([reading]);
    do await this.client.cancel(id).catch(() => undefined);
    while (!(await Promise.race([ended, sleep(PAUSE_MS)])));
  }

  private async run<Row>(sql: string, givenUp?: AbortSignal, schema = this.schema): Promise<Row[]> {
    const { timeoutSeconds, url } = this.options;
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(this.tooSlow()), timeoutSeconds * 1000);
    const onGivenUp = (): void => stop.abort(givenUp?.reason);
    givenUp?.addEventListener('abort', onGivenUp);
    const stopped = new Promise<never>((_, reject) =>
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason as Error)),
    );
    const fetchRows = async (): Promise<Row[]> => {
      givenUp?.throwIfAborted();
      const pages = await this.client.query({ query: sql, schema });
      // The client tells a query's id only with its first rows, which is too late to cancel it by.
      const { id } = (pages as unknown as { iter: { queryResult: QueryResult } }).iter.queryResult;
      const reading = rowsOf<Row>(pages);
      stopped.catch(() => this.cancel(id, reading));
      return reading;
    };
    try {
      return await Promise.race([fetchRows(), stopped]);
    } catch (error) {
      throw error instanceof UserError
        ? error
        : new UserError(
            `Trino at ${new URL(url).origin} cannot be reached: ${errorMessage(error) || (error as NodeJS.ErrnoException).code}`,
            503,
          );
    } finally {
      clearTimeout(timer);
      givenUp?.removeEventListener('abort', onGivenUp);
    }
  }
}
