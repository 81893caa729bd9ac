// DuckDB checks a block's checksum only when it reads the block, so only reading everything shows that a file is whole.
import type { DuckDb } from './duckdb';
import { ALL_TABLES } from './schema';

/** The size of DuckDB's row groups. One thread reads a row group, so a step leaves the other cores free. */
const ROWS_PER_STEP = 122_880;

/** Reads every value of every table, and throws at the first damage. `afterStep` is told how many rows were read. */
export async function readAllRows(db: DuckDb, afterStep?: (rows: number) => Promise<void>): Promise<void> {
  for (const table of ALL_TABLES) {
    const [extent] = await db.query<{ end: number }>(`SELECT coalesce(max(rowid) + 1, 0) AS "end" FROM ${table}`);
    const end = extent?.end ?? 0;
    await afterStep?.(0);
    for (let first = 0; first < end; first += ROWS_PER_STEP) {
      const rows = `${table} WHERE rowid >= ${first} AND rowid < ${first + ROWS_PER_STEP}`;
      await db.query(`SELECT max(hash(COLUMNS(*))) FROM ${rows}`);
      await afterStep?.(Math.min(ROWS_PER_STEP, end - first));
    }
  }
}
