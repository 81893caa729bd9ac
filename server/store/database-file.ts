// Opens a store's DuckDB file and migrates it to the current format.
import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DuckDb } from './duckdb';
import { MIGRATIONS } from './schema';
import { DiskFullError, StorageError } from './storage-errors';

export const DATABASE_FILE_NAME = 'flapscope.duckdb';

/** A DuckDB file begins with three headers of 4 KiB. */
const HEADERS_BYTES = 3 * 4096;

export class StoreLockedError extends UserError {}

/** The format is the number of migrations that have been applied, so it is 0 for a new database. */
export async function readFormat(db: DuckDb): Promise<number> {
  const metaTables = await db.query(`SELECT 1 FROM duckdb_tables() WHERE table_name = 'meta'`);
  if (metaTables.length === 0) return 0;
  const [meta] = await db.query<{ format: number }>('SELECT format FROM meta');
  return meta?.format ?? 0;
}

const findSize = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.size;

export async function openDatabase(file: string, migrations = MIGRATIONS, settings = {}): Promise<DuckDb> {
  // A first start that was killed may leave an empty file, which DuckDB would always refuse.
  if (findSize(file) === 0) await rm(file);
  // Opening for writing would already change the file, so the format is first checked read-only.
  const reader = existsSync(file) ? new DuckDb(file, { access_mode: 'READ_ONLY' }) : null;
  const db = new DuckDb(file, settings);
  const latest = migrations.length;
  try {
    const format = reader ? await readFormat(reader).finally(() => reader.close()) : 0;
    if (format > latest)
      throw new UserError(
        `${file} has format ${format}, and this Flapscope reads up to ${latest}. It was not changed; use a newer Flapscope.`,
      );
    const statements = [...migrations.slice(format), `CREATE OR REPLACE TABLE meta AS SELECT ${latest} AS format`];
    // The transaction also runs when there is nothing to migrate, because it opens and locks the file.
    await db.transaction(async (query) => {
      if (format < latest) await query(statements.join(';'));
    });
    return db;
  } catch (error) {
    await db.close();
    if (/Could not set lock|used by another process/.test(errorMessage(error)))
      throw new StoreLockedError(`${file} is in use by another Flapscope process.`);
    // A new file that got only part of its headers would be refused too, even once there is room.
    if (error instanceof DiskFullError && !reader && (findSize(file) ?? 0) < HEADERS_BYTES)
      await rm(file, { force: true });
    if (error instanceof UserError || error instanceof StorageError) throw error;
    throw new UserError(`${file} cannot be opened as a store: ${errorMessage(error)}`);
  }
}
