// A lake is a folder of Parquet files that many importers write to and any engine reads. See docs/lake.md.
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { CLUSTER_NAME } from '../../shared/cluster';
import { UserError } from '../../shared/errors';
import { messageOf } from '../../shared/text';
import { DuckDb, literal, unglob } from './duckdb';
import type { EmbeddedStore } from './embedded';
import { MIGRATIONS, TABLES, type Engine, type Value } from './schema';

const LAYOUT = 1;
/** Work that a killed importer left is removed after this long. */
const ABANDONED_MS = 86_400_000;

export const lakeRoot = (lake: string): string => resolve(lake, `v${LAYOUT}`);

export const clusterFolder = (lake: string, key: string): string => join(lakeRoot(lake), `cluster=${key}`);

export const partOf = (folder: string, table: string): string => join(folder, `part=${table}`, 'data.parquet');

const stagingOf = (lake: string): string => resolve(lake, '_staging');

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** For `catch`: lets the given failures pass. */
const unless =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (!codes.includes(codeOf(error))) throw error;
  };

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

export interface Listing {
  clusters: string[];
  /** Changes when one of them comes, goes or is replaced. */
  stamp: string;
}

async function checkLayout(lake: string): Promise<void> {
  const layouts = await readdir(lake).catch((error: unknown) => {
    throw new UserError(`${lake}: the lake's folder cannot be read (${codeOf(error)}).`, 503);
  });
  const newer = layouts.find((name) => Number(/^v(\d+)$/.exec(name)?.[1]) > LAYOUT);
  if (newer)
    throw new UserError(
      `${lake} has layout ${newer}, and this Flapscope reads v${LAYOUT}. Use a newer Flapscope.`,
      503,
    );
}

/** All clusters, or `only` that one, which costs the same however many there are. */
export async function listLake(lake: string, only?: string): Promise<Listing> {
  await checkLayout(lake);
  const folder = only === undefined ? lakeRoot(lake) : clusterFolder(lake, only);
  const found = (only === undefined || CLUSTER_NAME.test(only)) && (await stat(folder).catch(unless('ENOENT')));
  if (!found) return { clusters: [], stamp: '' };
  const clusters = only ? [only] : (await readdir(folder)).flatMap((name) => /^cluster=(.+)/.exec(name)?.[1] ?? []);
  return { clusters, stamp: `${found.ino} ${found.mtimeMs} ${clusters.length}` };
}

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  // Windows cannot flush a folder, nor a file that is open for reading.
  await handle
    .sync()
    .catch((error: unknown) => process.platform === 'win32' || Promise.reject(error as Error))
    .finally(() => handle.close());
}

/** A folder cannot be renamed onto one that holds something, so of two attempts exactly one wins. */
const moveIn = (folder: string, target: string): Promise<boolean | undefined> =>
  rename(folder, target).then(() => true, unless('ENOTEMPTY', 'EEXIST'));

/** Under another name first, so that a half-removed cluster is never put back. */
async function discard(lake: string, folder: string): Promise<void> {
  const waste = join(stagingOf(lake), randomUUID());
  await rename(folder, waste).catch(unless('ENOENT'));
  await rm(waste, { recursive: true, force: true });
}

/** Clears up after killed processes. A cluster that one had moved aside, and not yet replaced, is put back. */
export async function tidy(lake: string): Promise<void> {
  await checkLayout(lake);
  for (const name of (await readdir(stagingOf(lake)).catch(unless('ENOENT'))) ?? []) {
    const [folder, key] = [join(stagingOf(lake), name), /\.was\.(.+)/.exec(name)?.[1]];
    const recover = async (): Promise<unknown> =>
      key
        ? (await moveIn(folder, clusterFolder(lake, key))) || discard(lake, folder)
        : Date.now() - (await stat(folder)).mtimeMs > ABANDONED_MS && discard(lake, folder);
    // Its owner, or another process that tidies, may have taken it away. One of another user's may not be ours to move.
    await recover().catch(unless('ENOENT', 'EACCES'));
  }
}

/**
 * Writes the cluster beside the lake and moves it in with one rename, so it is there whole or not at all.
 * Returns false if the lake has the cluster already and `replace` is off.
 */
export async function publish({ db }: EmbeddedStore, key: string, lake: string, replace: boolean): Promise<boolean> {
  await mkdir(lake, { recursive: true });
  await tidy(lake);
  await mkdir(lakeRoot(lake), { recursive: true });
  const [work, target] = [join(stagingOf(lake), randomUUID()), clusterFolder(lake, key)];
  try {
    for (const table of TABLES) {
      const file = partOf(work, table);
      await mkdir(dirname(file), { recursive: true });
      const rows = `SELECT * EXCLUDE (cluster) FROM ${table} WHERE cluster = ?${table === 'writes' ? ' ORDER BY ts' : ''}`;
      await db.query(`COPY (${rows}) TO ${literal(file)} (FORMAT parquet, COMPRESSION zstd)`, [key]);
      await Promise.all([flush(file), flush(dirname(file))]);
    }
    await flush(work);
    const replaced: string[] = [];
    while (!(await moveIn(work, target))) {
      if (!replace) return false;
      const aside = join(stagingOf(lake), `${randomUUID()}.was.${key}`);
      await rename(target, aside).then(() => replaced.push(aside), unless('ENOENT'));
    }
    await flush(lakeRoot(lake));
    for (const folder of replaced) await discard(lake, folder);
    return true;
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

/** Copies one cluster's facts out of the lake, without what was derived from them. */
export async function fetchCluster({ db }: EmbeddedStore, lake: string, key: string): Promise<void> {
  await db.transaction(async (query) => {
    for (const table of TABLES.filter((name) => name !== 'derived')) {
      const file = literal(unglob(partOf(clusterFolder(lake, key), table)));
      await query(
        `INSERT INTO ${table} BY NAME SELECT ? AS cluster, * FROM read_parquet(${file}, hive_partitioning = false)`,
        [key],
      );
    }
  });
}

/** What every engine over a lake does, whatever runs the SQL. */
export abstract class LakeEngine implements Engine {
  /** Questions about all clusters open a file for each, so their answers are kept until the lake changes. */
  private readonly kept = new Map<string, { stamp: string; rows: unknown[] }>();

  constructor(protected readonly lake: string) {}

  async query<Row>(sql: string, values: readonly Value[] = [], cluster?: string, again = false): Promise<Row[]> {
    const listing = await listLake(this.lake, cluster);
    if (listing.clusters.length === 0) return [];
    const [{ stamp }, key] = [listing, JSON.stringify([sql, values])];
    const known = this.kept.get(key);
    if (known?.stamp === stamp) return known.rows as Row[];
    try {
      const rows = await this.answer<Row>(sql, values, listing, cluster);
      if (cluster === undefined) this.kept.set(key, { stamp, rows });
      return rows;
    } catch (error) {
      // A cluster may have been replaced or removed while its files were being read.
      const unreadable = error instanceof UserError && error.status === 502;
      if (!unreadable || again || (await listLake(this.lake, cluster)).stamp === stamp) throw error;
      return this.query(sql, values, cluster, true);
    }
  }

  abstract close(): Promise<void>;

  /** Fails with status 502 where the files cannot be read. */
  protected abstract answer<Row>(
    sql: string,
    values: readonly Value[],
    listing: Listing,
    cluster?: string,
  ): Promise<Row[]>;
}

/** The embedded engine over a lake. Each query is pointed at the files that it needs. */
export class LakeDb extends LakeEngine {
  private readonly db = new DuckDb(':memory:', { temp_directory: join(tmpdir(), `flapscope-${randomUUID()}`) });

  close(): Promise<void> {
    return this.db.close();
  }

  protected answer<Row>(sql: string, values: readonly Value[], { clusters }: Listing): Promise<Row[]> {
    const pointed = sql.replace(
      new RegExp(`\\b(FROM|JOIN) (${TABLES.join('|')})\\b`, 'g'),
      (_, word: string, table: string) => {
        const files = clusters.map((key) => literal(unglob(partOf(clusterFolder(this.lake, key), table))));
        return `${word} read_parquet([${files.join(', ')}], hive_partitioning = true, hive_types_autocast = false)`;
      },
    );
    return this.db.query<Row>(pointed, values).catch((error: unknown) => {
      throw new UserError(`The lake cannot be read: ${messageOf(error).split('\n')[0]}`, 502);
    });
  }
}
