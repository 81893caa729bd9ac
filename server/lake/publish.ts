import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { EmbeddedStore } from '../store/embedded-store';
import { TABLES } from '../store/schema';
import { escapeGlob, sqlLiteral } from '../store/sql-text';
import { checkLayout, clusterFolder, lakeRoot, tableFile, unless } from './lake-layout';

/** Work that a killed importer left is removed after this long. */
const ABANDONED_MS = 86_400_000;

const stagingOf = (lake: string): string => resolve(lake, '_staging');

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
export async function tidyLake(lake: string): Promise<void> {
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
export async function publishCluster(
  { db }: EmbeddedStore,
  key: string,
  lake: string,
  replace: boolean,
): Promise<boolean> {
  await mkdir(lake, { recursive: true });
  await tidyLake(lake);
  await mkdir(lakeRoot(lake), { recursive: true });
  const [work, target] = [join(stagingOf(lake), randomUUID()), clusterFolder(lake, key)];
  try {
    for (const table of TABLES) {
      const file = tableFile(work, table);
      await mkdir(dirname(file), { recursive: true });
      const rows = `SELECT * EXCLUDE (cluster) FROM ${table} WHERE cluster = ?${table === 'writes' ? ' ORDER BY ts' : ''}`;
      await db.query(`COPY (${rows}) TO ${sqlLiteral(file)} (FORMAT parquet, COMPRESSION zstd)`, [key]);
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
      const file = sqlLiteral(escapeGlob(tableFile(clusterFolder(lake, key), table)));
      await query(
        `INSERT INTO ${table} BY NAME SELECT ? AS cluster, * FROM read_parquet(${file}, hive_partitioning = false)`,
        [key],
      );
    }
  });
}
