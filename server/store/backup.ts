import type { ClusterRecord } from '../../shared/domain/cluster';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import { DuckDb } from './duckdb';
import { formatOf, openFile, save, type EmbeddedStore } from './embedded-store';
import { MIGRATIONS, TABLES } from './schema';
import { sqlLiteral } from './sql-text';

/** A consistent copy, made while others read and write. */
export async function writeBackup({ db }: EmbeddedStore, file: string): Promise<void> {
  await attached(db, file, '', (other) =>
    db.session(async (query) => {
      await query(
        `BEGIN; ${['meta', ...TABLES].map((table) => `CREATE TABLE ${other}.${table} AS FROM ${table};`).join(' ')} COMMIT`,
      );
    }),
  );
}

/** Replaces everything by a backup, which is migrated first if it is older. */
export async function restoreBackup({ db }: EmbeddedStore, file: string): Promise<void> {
  const check = new DuckDb(file, { access_mode: 'READ_ONLY', enable_external_access: 'false' });
  const format = await formatOf(check).catch(() => 0);
  const views = await check.query('SELECT 1 FROM duckdb_views() WHERE NOT internal').catch(() => []);
  await check.close();
  if (!(format > 0) || views.length > 0) throw new UserError('This is not a Flapscope backup. Nothing was changed.');
  if (format > MIGRATIONS.length)
    throw new UserError(`This backup has format ${format}, which needs a newer Flapscope. Nothing was changed.`);
  await (await openFile(file, MIGRATIONS)).close();
  await attached(db, file, '(READ_ONLY)', (other) =>
    db.transaction(async (query) => {
      for (const table of TABLES)
        await query(`DELETE FROM ${table}; INSERT INTO ${table} BY NAME FROM ${other}.${table}`);
      for (const { body } of await query<{ body: string }>('SELECT body FROM clusters')) {
        await save(query, { ...(JSON.parse(body) as ClusterRecord), epoch: wallClock() });
      }
    }),
  ).catch((error: unknown) => {
    const damaged = /Catalog Error|Binder Error|Corrupt|Could not read/.test(errorMessage(error));
    throw damaged ? new UserError('This backup is damaged or cut off. Nothing was changed.') : error;
  });
}

async function attached(
  db: DuckDb,
  file: string,
  options: string,
  work: (name: string) => Promise<void>,
): Promise<void> {
  const name = `other_${hash(file)}`;
  await db.query(`ATTACH ${sqlLiteral(file)} AS ${name} ${options}`);
  await work(name).finally(() => db.query(`DETACH DATABASE IF EXISTS ${name}`));
}
