// Writes and restores backups. A backup is a DuckDB file with a copy of every table.
import type { ClusterRecord } from '../../shared/domain/cluster';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import { saveCluster } from './cluster-rows';
import { openDatabase, readFormat } from './database-file';
import { DuckDb, type Query } from './duckdb';
import type { EmbeddedStore } from './embedded-store';
import { listStoredIssues, mergeStoredIssues } from './known-issue-rows';
import { readAllRows } from './read-all-rows';
import { ALL_TABLES, MIGRATIONS, TABLES } from './schema';
import { sqlLiteral } from './sql-text';
import { StoreDamagedError } from './storage-errors';
import { withTemporaryPath } from './temporary-paths';

/** Writes a consistent copy while others go on reading and writing. */
export function writeBackup({ db }: EmbeddedStore, file: string): Promise<void> {
  const copyTo = (backup: string) => {
    const copies = ['meta', ...ALL_TABLES].map((table) => `CREATE TABLE ${backup}.${table} AS FROM ${table};`);
    return db.query(`BEGIN; ${copies.join(' ')} COMMIT`);
  };
  // DuckDB writes the rows to a log first, and leaves that behind if it fails.
  return withTemporaryPath(`${file}.wal`, () => withAttachedFile(db, file, '', copyTo));
}

/** Replaces all clusters by those of a backup, and adds its known issues. A backup in an older format is migrated first. */
export async function restoreBackup(store: EmbeddedStore, file: string): Promise<void> {
  const { db } = store;
  await checkBackup(file);
  const keepsKnownIssues = await canReadKnownIssues(store);
  const copyFrom = (backup: string) =>
    db.transaction(async (query) => {
      await copyTables(query, backup);
      if (!keepsKnownIssues) await query('DELETE FROM known_issues');
      await mergeStoredIssues(query, backup);
    });
  try {
    // The backup is read on its own first, so that its damage is not taken for the store's.
    const migrated = await openDatabase(file);
    await readAllRows(migrated).finally(() => migrated.close());
    await withAttachedFile(db, file, '(READ_ONLY)', copyFrom);
  } catch (error) {
    const damaged =
      error instanceof StoreDamagedError ? error.path === file : /Catalog Error|Binder Error/.test(errorMessage(error));
    throw damaged ? new UserError('This backup is damaged or cut off. Nothing was changed.') : error;
  }
  db.damage = null;
}

/** A restore must also mend a store whose known issues are damaged. */
async function canReadKnownIssues(store: EmbeddedStore): Promise<boolean> {
  try {
    await listStoredIssues(store);
    return true;
  } catch (error) {
    if (error instanceof StoreDamagedError) return false;
    throw error;
  }
}

async function checkBackup(file: string): Promise<void> {
  const backup = new DuckDb(file, { access_mode: 'READ_ONLY', enable_external_access: 'false' });
  const format = await readFormat(backup).catch(() => 0);
  // A real backup has no views, and a view could read other files on this machine.
  const views = await backup.query('SELECT 1 FROM duckdb_views() WHERE NOT internal').catch(() => []);
  await backup.close();
  if (!(format > 0) || views.length > 0) throw new UserError('This is not a Flapscope backup. Nothing was changed.');
  if (format > MIGRATIONS.length)
    throw new UserError(`This backup has format ${format}, which needs a newer Flapscope. Nothing was changed.`);
}

async function copyTables(query: Query, backup: string): Promise<void> {
  for (const table of TABLES) await query(`DELETE FROM ${table}; INSERT INTO ${table} BY NAME FROM ${backup}.${table}`);
  // A new epoch invalidates what the server has cached about each cluster.
  for (const { body } of await query<{ body: string }>('SELECT body FROM clusters'))
    await saveCluster(query, { ...(JSON.parse(body) as ClusterRecord), epoch: wallClock() });
}

/** Attaches `file` as a second database while `work` runs, and passes its alias to `work`. */
async function withAttachedFile(db: DuckDb, file: string, options: string, work: (alias: string) => Promise<unknown>) {
  const alias = `other_${hash(file)}`;
  await db.query(`ATTACH ${sqlLiteral(file)} AS ${alias} ${options}`);
  const detach = () => db.query(`DETACH DATABASE IF EXISTS ${alias}`);
  await db.memoryLimit
    .withFullLimit(() => work(alias))
    .catch(async (error: unknown) => {
      await detach().catch(() => undefined);
      throw error;
    });
  await detach();
}
