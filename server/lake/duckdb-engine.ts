import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DuckDb } from '../store/duckdb';
import { TABLES, type SqlValue } from '../store/schema';
import { escapeGlob, sqlLiteral } from '../store/sql-text';
import { LakeEngine } from './lake-engine';
import { clusterFolder, tableFile, type Listing } from './lake-layout';

/** The embedded engine over a lake. Each query is pointed at the files that it needs. */
export class DuckDbLakeEngine extends LakeEngine {
  private readonly db = new DuckDb(':memory:', { temp_directory: join(tmpdir(), `flapscope-${randomUUID()}`) });

  close(): Promise<void> {
    return this.db.close();
  }

  protected answer<Row>(sql: string, values: readonly SqlValue[], { clusters }: Listing): Promise<Row[]> {
    const pointed = sql.replace(
      new RegExp(`\\b(FROM|JOIN) (${TABLES.join('|')})\\b`, 'g'),
      (_, word: string, table: string) => {
        const files = clusters.map((key) => sqlLiteral(escapeGlob(tableFile(clusterFolder(this.lake, key), table))));
        return `${word} read_parquet([${files.join(', ')}], hive_partitioning = true, hive_types_autocast = false)`;
      },
    );
    return this.db.query<Row>(pointed, values).catch((error: unknown) => {
      throw new UserError(`The lake cannot be read: ${errorMessage(error).split('\n')[0]}`, 502);
    });
  }
}
