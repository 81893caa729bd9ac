// A lake is a folder of Parquet files that many importers write to and any engine reads. See docs/lake.md.
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CLUSTER_NAME, type ClusterRecord } from '../../shared/cluster';
import { UserError } from '../../shared/errors';
import { DuckDb, literal, unglob } from './duckdb';
import type { EmbeddedStore } from './embedded';
import { MIGRATIONS, TABLES, type Engine, type Value } from './schema';

const LAYOUT = 1;
/** Work that a killed importer left is removed after this long. */
const ABANDONED_MS = 86_400_000;

export const lakeRoot = (lake: string): string => resolve(lake, `v${LAYOUT}`);

export const clusterFolder = (lake: string, key: string): string => join(lakeRoot(lake), `cluster=${key}`);

export const partOf = (folder: string, table: string): string => join(folder, `part=${table}`, 'data.parquet');

/** Each table's columns and types, without `cluster`, which the folder gives. */
export async function lakeColumns(): Promise<Map<string, { name: string; type: string }[]>> {
  const db = new DuckDb(':memory:');
  await db.query(MIGRATIONS.join(';'));
  const rows = await db.query<{ table: string; name: string; type: string }>(
    `SELECT table_name AS "table", column_name AS name, data_type AS type FROM duckdb_columns() WHERE NOT internal AND column_name <> 'cluster' ORDER BY column_index`,
  );
  await db.close();
  return new Map(TABLES.map((table) => [table, rows.filter((row) => row.table === table)]));
}

/** The clusters in the lake, and a stamp that changes when one comes, goes or is replaced. */
export async function listLake(lake: string): Promise<{ clusters: string[]; stamp: string }> {
  const layouts = await readdir(lake).catch(() => {
    throw new UserError(`${lake}: the lake's folder cannot be read.`, 503);
  });
  const newer = layouts.find((name) => Number(/^v(\d+)$/.exec(name)?.[1]) > LAYOUT);
  if (newer)
    throw new UserError(
      `${lake} has layout ${newer}, and this Flapscope reads v${LAYOUT}. Use a newer Flapscope.`,
      503,
    );
  if (!layouts.includes(`v${LAYOUT}`)) return { clusters: [], stamp: '' };
  const { mtimeMs } = await stat(lakeRoot(lake));
  const clusters = (await readdir(lakeRoot(lake))).flatMap((name) => /^cluster=(.+)/.exec(name)?.[1] ?? []);
  return { clusters, stamp: `${mtimeMs} ${clusters.length}` };
}

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  // Windows cannot flush a folder, nor a file that is open for reading.
  await handle
    .sync()
    .catch((error: unknown) => process.platform === 'win32' || Promise.reject(error as Error))
    .finally(() => handle.close());
}

/**
 * Writes the cluster beside the lake and moves it in with one rename, so it is there whole or not at all.
 * Returns false if the lake has the cluster already and `replace` is off.
 */
export async function publish(
  { db }: EmbeddedStore,
  cluster: ClusterRecord,
  lake: string,
  replace: boolean,
): Promise<boolean> {
  const staging = resolve(lake, '_staging');
  await Promise.all([mkdir(staging, { recursive: true }), mkdir(lakeRoot(lake), { recursive: true })]);
  await listLake(lake);
  for (const name of await readdir(staging)) {
    const age = await stat(join(staging, name)).then(
      ({ mtimeMs }) => Date.now() - mtimeMs,
      () => 0,
    );
    if (age > ABANDONED_MS) await rm(join(staging, name), { recursive: true, force: true });
  }
  const [work, old] = [join(staging, randomUUID()), join(staging, randomUUID())];
  const target = join(lakeRoot(lake), `cluster=${cluster.key}`);
  try {
    await db.session(async (query) => {
      await query('BEGIN');
      for (const table of TABLES) {
        await mkdir(join(work, `part=${table}`), { recursive: true });
        const rows = `SELECT * EXCLUDE (cluster) FROM ${table} WHERE cluster = ?${table === 'writes' ? ' ORDER BY ts' : ''}`;
        await query(`COPY (${rows}) TO ${literal(partOf(work, table))} (FORMAT parquet, COMPRESSION zstd)`, [
          cluster.key,
        ]);
        await flush(partOf(work, table));
      }
    });
    if (replace) await rename(target, old).catch(() => undefined);
    // A folder cannot be renamed onto one that holds something, so of two attempts exactly one wins.
    await rename(work, target);
    await flush(lakeRoot(lake));
    return true;
  } catch (error) {
    if (replace) await rename(old, target).catch(() => undefined);
    if (/ENOTEMPTY|EEXIST/.test((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  } finally {
    await Promise.all([work, old].map((folder) => rm(folder, { recursive: true, force: true })));
  }
}

/** Copies one cluster's facts out of the lake, without what was derived from them. */
export async function fetchCluster({ db }: EmbeddedStore, lake: string, key: string): Promise<void> {
  await db.transaction(async (query) => {
    for (const table of TABLES.filter((name) => name !== 'derived')) {
      const file = literal(unglob(partOf(join(lakeRoot(lake), `cluster=${key}`), table)));
      await query(
        `INSERT INTO ${table} BY NAME SELECT ? AS cluster, * FROM read_parquet(${file}, hive_partitioning = false)`,
        [key],
      );
    }
  });
}

/** The embedded engine over a lake. Its own tables stay empty; each query is pointed at the files that it needs. */
export class LakeDb implements Engine {
  private readonly db = new DuckDb(':memory:');
  private readonly ready = this.db.query(MIGRATIONS.join(';'));
  /** Questions about all clusters open a file for each, so their answers are kept until the lake changes. */
  private readonly whole = new Map<string, { stamp: string; rows: unknown[] }>();

  constructor(private readonly lake: string) {}

  async query<Row>(sql: string, values: readonly Value[] = [], cluster?: string): Promise<Row[]> {
    await this.ready;
    const { clusters, stamp } = await listLake(this.lake);
    const known = cluster === undefined ? this.whole.get(sql) : undefined;
    if (known?.stamp === stamp) return known.rows as Row[];
    const wanted = clusters.filter((key) => CLUSTER_NAME.test(key) && (cluster === undefined || key === cluster));
    const files = (table: string): string =>
      wanted.map((key) => literal(unglob(partOf(join(lakeRoot(this.lake), `cluster=${key}`), table)))).join(', ');
    const pointed = sql.replace(new RegExp(`FROM (${TABLES.join('|')})\\b`, 'g'), (same, table: string) =>
      wanted.length > 0
        ? `FROM read_parquet([${files(table)}], hive_partitioning = true, hive_types_autocast = false)`
        : same,
    );
    const rows = await this.db.query<Row>(pointed, values);
    if (cluster === undefined) this.whole.set(sql, { stamp, rows });
    return rows;
  }

  close(): Promise<void> {
    return this.db.close();
  }
}
