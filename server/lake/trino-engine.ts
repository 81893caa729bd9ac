import { difference, uniq } from 'es-toolkit';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { shortHash } from '../../shared/lib/hash';
import { DuckDb } from '../store/duckdb';
import { MIGRATIONS, TABLES } from '../store/schema';
import { sqlLiteral } from '../store/sql-text';
import { LakeEngine, type LakeQuery } from './lake-engine';
import { LAYOUT_VERSION, lakeRoot, listLake, type LakeListing } from './lake-layout';
import { requestCancellation } from './request-cancellation';
import { TrinoClient, bindValues, createTimeoutError, type TrinoOptions } from './trino-client';

/** These errors mean that Trino has lost its metastore, or that another replica is creating the same tables. */
const METASTORE_ERROR = /does not exist|not found|already exists|partition/i;
/** Replicas that collide retry after a random and growing pause, so that they soon stop colliding. */
const MAX_ATTEMPTS = 8;
const PAUSE_MS = 250;

const PARTITION_COLUMNS = 'cluster VARCHAR, part VARCHAR';
const PROJECTED_PARTITION_COLUMNS = `cluster VARCHAR WITH (partition_projection_type = 'injected'), part VARCHAR
  WITH (partition_projection_type = 'enum', partition_projection_values = ARRAY[${TABLES.map(sqlLiteral).join(', ')}])`;

/** Lists the columns of all tables with their names quoted. It leaves out `cluster`, which is in the folder's name. */
async function listColumns(): Promise<{ table: string; name: string; type: string }[]> {
  const db = new DuckDb(':memory:');
  await db.query(MIGRATIONS.join(';'));
  const select = `SELECT table_name AS "table", '"' || column_name || '"' AS name, data_type AS type
    FROM duckdb_columns() WHERE NOT internal AND column_name <> 'cluster' ORDER BY table_oid, column_index`;
  return db.query<{ table: string; name: string; type: string }>(select).finally(() => db.close());
}

/** Runs the store's queries on Trino over the lake's files, and creates the Hive tables that Trino needs for that. */
export class TrinoLakeEngine extends LakeEngine {
  private readonly client: TrinoClient;
  /** Each lake and each layout has its own schema, so that they can share one Trino. */
  readonly schema: string;
  /** The lake as it was when its folders were last registered as partitions in Trino's metastore. */
  private synced: LakeListing | null = null;
  private runningSync: Promise<void> | null = null;
  /** The schema for queries about one cluster. It is undefined if the catalog has partition projection disabled. */
  private projectedSchema: Promise<string | undefined> | null = null;

  constructor(
    lake: string,
    private readonly options: TrinoOptions,
  ) {
    super(lake);
    this.schema = `flapscope_v${LAYOUT_VERSION}_${shortHash(lakeRoot(lake), 8)}`;
    this.client = new TrinoClient(options);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  protected async execute<Row>({ sql, values, cluster }: LakeQuery, listing: LakeListing): Promise<Row[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        const schema = await this.prepareSchema(listing, cluster);
        return await this.client.run<Row>(bindValues(sql, values), schema, requestCancellation.getStore());
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !METASTORE_ERROR.test(errorMessage(error))) throw error;
        this.synced = null;
        this.projectedSchema = null;
        await sleep(Math.random() * attempt * PAUSE_MS);
      }
    }
  }

  /** Returns a schema in which Trino sees the current files of `cluster`, or those of all clusters. */
  private async prepareSchema({ fingerprint }: LakeListing, cluster?: string): Promise<string> {
    if (cluster !== undefined) {
      this.projectedSchema ??= this.createProjectedSchema();
      const schema = await this.projectedSchema;
      if (schema) return schema;
    }
    // A replaced cluster keeps its paths, so a query about a registered cluster need not wait for the whole lake.
    const isStale = (): boolean =>
      cluster === undefined ? this.synced?.fingerprint !== fingerprint : !this.synced?.clusters.includes(cluster);
    // A sync that is already running may have begun before the lake changed, so a second one may be needed.
    if (isStale()) await this.runningSync;
    if (isStale()) {
      this.runningSync ??= this.syncPartitions().finally(() => (this.runningSync = null));
      await this.runningSync;
    }
    return this.schema;
  }

  private async syncPartitions(): Promise<void> {
    const listing = await listLake(this.lake);
    if (!this.synced) await this.createTables(this.schema, PARTITION_COLUMNS);
    const call = `CALL system.sync_partition_metadata('${this.schema}', 'files', 'FULL')`;
    const taggedCall = `${call} -- ${randomUUID()}`;
    await this.run(taggedCall);
    await this.waitForOverlappingCalls(call, taggedCall);
    this.synced = listing;
  }

  /** If another replica's call fails, it removes partitions that ours relied on, and queries would miss them. */
  private async waitForOverlappingCalls(call: string, taggedCall: string): Promise<void> {
    const selectStates = `SELECT other.state FROM system.runtime.queries AS ours, system.runtime.queries AS other
      WHERE ours.query = ${sqlLiteral(taggedCall)} AND starts_with(other.query, ${sqlLiteral(call)})
        AND other.query <> ours.query
        AND other.created <= coalesce(ours."end", now()) AND coalesce(other."end", now()) >= ours.created`;
    const deadline = Date.now() + this.options.timeoutSeconds * 1000;
    while (Date.now() < deadline) {
      const states = (await this.run<{ state: string }>(selectStates)).map(({ state }) => state);
      if (states.includes('FAILED')) throw new UserError('Trino failed to add partitions for another server.', 502);
      if (states.every((state) => state === 'FINISHED')) return;
      await sleep(PAUSE_MS);
    }
    throw createTimeoutError(this.options);
  }

  /** With projection, Trino derives a cluster's folders from its name. Without it, a metastore may list all folders. */
  private async createProjectedSchema(): Promise<string | undefined> {
    const schema = `${this.schema}_one`;
    try {
      await this.createTables(schema, PROJECTED_PARTITION_COLUMNS, ', partition_projection_enabled = true');
      return schema;
    } catch (error) {
      if (/projection is disabled/i.test(errorMessage(error))) return undefined;
      this.projectedSchema = null;
      throw error;
    }
  }

  /**
   * A cluster is one folder, so that it can be published atomically. The store's tables therefore have no folders of
   * their own: one wide table, `files`, covers the whole lake, and each of the store's tables is a view of it.
   */
  private async createTables(schema: string, partitionColumns: string, properties = ''): Promise<void> {
    const columns = await listColumns();
    const definitions = uniq(columns.map(({ name, type }) => `${name} ${type}`));
    // Trino takes the path as it is written, and does not decode a URL's escapes.
    const location = sqlLiteral(`file://${lakeRoot(this.lake)}`);
    await this.run(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    await this.run(`CREATE TABLE IF NOT EXISTS ${schema}.files (${definitions.join(', ')}, ${partitionColumns}) WITH (
      format = 'PARQUET', external_location = ${location}, partitioned_by = ARRAY['cluster', 'part']${properties})`);
    const existing = (await this.run<{ Table: string }>(`SHOW TABLES FROM ${schema}`)).map((row) => row.Table);
    for (const table of difference(TABLES, existing)) {
      const names = columns.filter((column) => column.table === table).map(({ name }) => name);
      await this.run(`CREATE OR REPLACE VIEW ${schema}.${table} AS
        SELECT cluster, ${names.join(', ')} FROM ${schema}.files WHERE part = '${table}'`);
    }
  }

  private run<Row>(sql: string): Promise<Row[]> {
    return this.client.run(sql, this.schema);
  }
}
