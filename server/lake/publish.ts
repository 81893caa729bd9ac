// Copies a cluster from an embedded store into a lake and back. Many processes may publish to one lake at once.
import { randomUUID } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { EmbeddedStore } from '../store/embedded-store';
import { TABLES } from '../store/schema';
import { pathLiteral, sqlLiteral } from '../store/sql-text';
import { blamePath, explainFullDisk } from '../store/storage-errors';
import { withTemporaryPath } from '../store/temporary-paths';
import {
  checkLayout,
  clusterFolder,
  ignoreErrors,
  lakeRoot,
  layoutMarker,
  listStoreOnlyColumns,
  tableFile,
} from './lake-layout';

/** An unfinished folder that is older than a day must have been left by an importer that was killed. */
const MAX_STAGING_AGE_MS = 24 * 60 * 60 * 1000;

/** The folder for unfinished work. A cluster that is being replaced is moved there as `UUID.was.KEY`. */
const stagingFolder = (lake: string): string => resolve(lake, '_staging');

async function syncToDisk(path: string): Promise<void> {
  const handle = await open(path);
  const syncing = handle.sync().finally(() => handle.close());
  // Windows cannot sync a folder, nor a file that is open for reading.
  await (process.platform === 'win32' ? syncing.catch(() => undefined) : syncing);
}

/** This is synchronous, so that no signal is handled between the two renames that replace a cluster. */
function tryRename(folder: string, target: string, ...expectedCodes: string[]): boolean {
  try {
    renameSync(folder, target);
    return true;
  } catch (error) {
    return ignoreErrors(...expectedCodes)(error as NodeJS.ErrnoException) ?? false;
  }
}

/** A folder cannot be renamed onto one that has contents, so of two concurrent attempts exactly one returns true. */
const moveIfAbsent = (folder: string, target: string): boolean => tryRename(folder, target, 'ENOTEMPTY', 'EEXIST');

/** Renames the folder before removing it, so that `tidyLake` never restores a half-removed cluster. */
async function removeFolder(lake: string, folder: string): Promise<void> {
  const renamed = join(stagingFolder(lake), randomUUID());
  await rename(folder, renamed).catch(ignoreErrors('ENOENT'));
  await rm(renamed, { recursive: true, force: true });
}

/** Restores a cluster that was moved aside and never replaced. Any other folder is removed once it is old. */
async function tidyStagedFolder(lake: string, name: string): Promise<void> {
  const folder = join(stagingFolder(lake), name);
  const key = /\.was\.(.+)/.exec(name)?.[1];
  if (key) {
    const restored = moveIfAbsent(folder, clusterFolder(lake, key));
    if (!restored) await removeFolder(lake, folder);
  } else if (Date.now() - (await stat(folder)).mtimeMs > MAX_STAGING_AGE_MS) await removeFolder(lake, folder);
}

/** Cleans up after importers that were killed. */
export async function tidyLake(lake: string): Promise<void> {
  await checkLayout(lake);
  const names = (await readdir(stagingFolder(lake)).catch(ignoreErrors('ENOENT'))) ?? [];
  // Another process may have moved a folder in the meantime, or the folder may belong to another user.
  for (const name of names) await tidyStagedFolder(lake, name).catch(ignoreErrors('ENOENT', 'EACCES'));
}

async function writeTables({ db }: EmbeddedStore, key: string, folder: string): Promise<void> {
  for (const table of TABLES) {
    const file = tableFile(folder, table);
    await mkdir(dirname(file), { recursive: true });
    const excluded = ['cluster', ...listStoreOnlyColumns(table).map(({ name }) => name)].join(', ');
    // People query these files themselves, so a request that two captures have is written once.
    const onlyCounted = table === 'writes' ? 'AND replaced_in IS NULL ORDER BY ts' : '';
    const rows = `SELECT * EXCLUDE (${excluded}) FROM ${table} WHERE cluster = ? ${onlyCounted}`;
    await db.query(`COPY (${rows}) TO ${sqlLiteral(file)} (FORMAT parquet, COMPRESSION zstd)`, [key]);
    await Promise.all([syncToDisk(file), syncToDisk(dirname(file))]);
  }
  await syncToDisk(folder);
}

/** Returns false if the lake already has the cluster and `replace` is off. */
async function moveIntoPlace(staged: string, key: string, lake: string, replace: boolean): Promise<boolean> {
  const target = clusterFolder(lake, key);
  if (replace || !existsSync(target)) await mkdir(layoutMarker(lake), { recursive: true });
  const replaced: string[] = [];
  while (!moveIfAbsent(staged, target)) {
    if (!replace) return false;
    const aside = join(stagingFolder(lake), `${randomUUID()}.was.${key}`);
    if (tryRename(target, aside, 'ENOENT')) replaced.push(aside);
  }
  await syncToDisk(lakeRoot(lake));
  for (const folder of replaced) await removeFolder(lake, folder);
  return true;
}

/**
 * Writes a cluster to the staging folder and moves it into place with one rename, so that it is complete or absent.
 * Returns false if the lake already has the cluster and `replace` is off.
 */
export function publishCluster(store: EmbeddedStore, key: string, lake: string, replace: boolean): Promise<boolean> {
  return explainFullDisk('the lake', lake, async () => {
    await mkdir(lake, { recursive: true });
    await tidyLake(lake);
    await mkdir(lakeRoot(lake), { recursive: true });
    const staged = join(stagingFolder(lake), randomUUID());
    return withTemporaryPath(staged, async () => {
      await writeTables(store, key, staged).catch(blamePath('the lake', staged));
      return moveIntoPlace(staged, key, lake, replace);
    });
  });
}

/** Copies one cluster from the lake into a store, without its cached results. */
export function fetchCluster({ db }: EmbeddedStore, lake: string, key: string): Promise<void> {
  const folder = clusterFolder(lake, key);
  return db.transaction(async (query) => {
    for (const table of TABLES.filter((name) => name !== 'derived')) {
      const rows = `read_parquet(${pathLiteral(tableFile(folder, table))}, hive_partitioning = false)`;
      await query(`INSERT INTO ${table} BY NAME SELECT ? AS cluster, * FROM ${rows}`, [key]);
    }
  });
}
