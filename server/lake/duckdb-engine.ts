import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DuckDb } from '../store/duckdb';
import { ADDED_COLUMNS, TABLES } from '../store/schema';
import { pathLiteral } from '../store/sql-text';
import { LakeEngine, type LakeQuery } from './lake-engine';
import { clusterFolder, tableFile, type LakeListing } from './lake-layout';

/** Runs the store's queries on an in-memory DuckDB, over the lake's files. */
export class DuckDbLakeEngine extends LakeEngine {
  private readonly db = new DuckDb(':memory:', { temp_directory: join(tmpdir(), `flapscope-${randomUUID()}`) });

  close(): Promise<void> {
    return this.db.close();
  }

  /**
   * Defines each table as a common table expression over the files of the listed clusters. DuckDB opens the files only
   * of those that the query uses, and NOT MATERIALIZED lets it push each filter down into the Parquet reader.
   */
  protected execute<Row>({ sql, values }: LakeQuery, { clusters }: LakeListing): Promise<Row[]> {
    const folders = clusters.map((key) => clusterFolder(this.lake, key));
    const tables = TABLES.map((table) => {
      const files = folders.map((folder) => pathLiteral(tableFile(folder, table)));
      const added = ADDED_COLUMNS.filter((column) => column.table === table);
      const options = `hive_partitioning = true, hive_types_autocast = false, union_by_name = ${added.length > 0}`;
      // A select without rows supplies the columns that the files of layout 1 lack.
      const missing = added.map(({ name, type }) => ` UNION ALL BY NAME SELECT NULL::${type} AS ${name} WHERE false`);
      return `${table} AS NOT MATERIALIZED (FROM read_parquet([${files.join(', ')}], ${options})${missing.join('')})`;
    });
    return this.db.query<Row>(`WITH ${tables.join(', ')} ${sql}`, values).catch((error: unknown) => {
      throw new UserError(`The lake cannot be read: ${errorMessage(error).split('\n')[0]}`, 502);
    });
  }
}
