// A lake is a folder of Parquet files that many importers write to and any engine reads. See docs/lake.md.
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CLUSTER_NAME_PATTERN } from '../../shared/domain/cluster';
import { UserError } from '../../shared/lib/errors';
import { DuckDb } from '../store/duckdb';
import { MIGRATIONS, TABLES } from '../store/schema';

const LAYOUT = 1;

export const lakeRoot = (lake: string): string => resolve(lake, `v${LAYOUT}`);

export const clusterFolder = (lake: string, key: string): string => join(lakeRoot(lake), `cluster=${key}`);

export const tableFile = (folder: string, table: string): string => join(folder, `part=${table}`, 'data.parquet');

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** For `catch`: lets the given failures pass. */
export const unless =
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

export async function checkLayout(lake: string): Promise<void> {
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
  const found = (only === undefined || CLUSTER_NAME_PATTERN.test(only)) && (await stat(folder).catch(unless('ENOENT')));
  if (!found) return { clusters: [], stamp: '' };
  const clusters = only ? [only] : (await readdir(folder)).flatMap((name) => /^cluster=(.+)/.exec(name)?.[1] ?? []);
  return { clusters, stamp: `${found.ino} ${found.mtimeMs} ${clusters.length}` };
}
