// Loads the rows that readers left in temporary files (spools), and counts what the cluster did not have yet.
// Writes, heartbeats and facts (everything else that an input shows) are described in shared/domain/facts.ts.
import { enclosingSpan } from '../../shared/lib/time';
import type { Query, QueryValues } from './duckdb';
import { IN_SPAN, countBestRecords, findDuplicates, renewRequestHashes } from './duplicate-writes';
import { FIELD_OWNER_TYPES, FIELD_TEXT_TYPES, buildFieldsInsert } from './field-rows';
import { FORMER_REQUEST_COLUMNS, IS_COMPARED_FACT, WRITE_COLUMNS, type Column } from './schema';
import type { SpoolFileKind, SpoolFiles, SpooledTable } from './spool';
import { pathLiteral, sqlLiteral } from './sql-text';

const PLAIN_ROW_OPTIONS = `auto_detect = false, header = false, delim = '\t', new_line = '\\n', quote = '', escape = '',
  buffer_size = ${2 * 1024 * 1024}`;
/** Facts are always spooled as JSON. These are the columns of their table that follow `cluster`, `batch` and `live`. */
const FACT_TYPES = `{id: 'BIGINT', kind: 'VARCHAR', ts: 'BIGINT', object: 'VARCHAR', shape: 'VARCHAR',
  path: 'VARCHAR', line: 'BIGINT', body: 'VARCHAR'}`;

/** The values that all rows of one capture of an import, or of one commit of live data, have in common. */
export type Batch = { cluster: string; batch: number; live: boolean };
export type AddedCounts = { writes: number; facts: number };

export type BatchContents = { hasRecords: boolean; hasNewRecords: boolean };

interface LoadOptions {
  /** Only the rows from these paths are loaded. */
  paths?: readonly string[];
  /** Is asked while the batch's rows are in the tables. */
  isWorthKeeping(contents: BatchContents): Promise<boolean>;
}

/** Returns a SELECT over all spooled files of one kind, or null if there are none. */
function selectFiles(spools: readonly SpoolFiles[], kind: SpoolFileKind, reader: string, options: string) {
  const paths = spools.flatMap(({ files }) => files[kind] ?? []).map(pathLiteral);
  return paths.length > 0 ? `SELECT * FROM ${reader}([${paths.join(', ')}], ${options})` : null;
}

const selectJsonRows = (spools: readonly SpoolFiles[], table: SpooledTable, types: string): string | null =>
  selectFiles(spools, table, 'read_json', `format = 'newline_delimited', columns = ${types}`);

const listTypes = (columns: readonly Column[]): string =>
  `{${columns.map(({ field, type }) => `"${field}": '${type}'`).join(', ')}}`;

function selectPlainRows(spools: readonly SpoolFiles[], kind: SpoolFileKind, columns: readonly Column[]) {
  // An empty value is null in a nullable column, and the empty string in any other.
  const notNull = columns.filter(({ nullable }) => !nullable).map(({ field }) => sqlLiteral(field));
  const options = `${PLAIN_ROW_OPTIONS}, force_not_null = [${notNull.join(', ')}], columns = ${listTypes(columns)}`;
  return selectFiles(spools, kind, 'read_csv', options);
}

/** Returns a SELECT over the plain rows and the JSON rows of writes, or an empty string if there are none. */
function selectWriteRows(spools: readonly SpoolFiles[]): string {
  const selects = [
    selectPlainRows(spools, 'plain writes', WRITE_COLUMNS),
    selectJsonRows(spools, 'writes', listTypes(WRITE_COLUMNS)),
  ];
  return selects.filter(Boolean).join(' UNION ALL ');
}

/** Runs a statement and returns its `Count` column, in which DuckDB reports how many rows were changed. */
async function countRows(query: Query, statement: string, values: QueryValues): Promise<number> {
  const [row] = await query<{ Count: number }>(statement, values);
  return row?.Count ?? 0;
}

/** Returns how many writes were inserted. */
function insertWrites(query: Query, { cluster, batch, live }: Batch, rows: string): Promise<number> {
  const insert = `INSERT INTO writes (cluster, batch, live, ${WRITE_COLUMNS.map(({ name }) => name).join(', ')})
    SELECT ?, ?, ?, * FROM (${rows})`;
  return countRows(query, insert, [cluster, batch, live]);
}

/**
 * The spooled facts that live sources have sent before. An ID stands for a fact's time too, and joining on that lets
 * DuckDB skip the facts of all other times. A fact without a time may have been given one by retention.
 */
const STORED_LIVE_FACTS = `SELECT id FROM facts SEMI JOIN spooled USING (id, ts) WHERE cluster = $cluster AND live
  UNION ALL SELECT id FROM facts SEMI JOIN (FROM spooled WHERE ts IS NULL) AS undated USING (id)
  WHERE cluster = $cluster AND live`;

const KEEP_FIRST_COPY = 'QUALIFY row_number() OVER (PARTITION BY id ORDER BY path, line) = 1';

/** An imported capture gets all of its facts, so that it stays whole when another one is removed. */
async function insertFacts(query: Query, batch: Batch, rows: string): Promise<number> {
  const insert = `INSERT INTO facts WITH spooled AS (${rows}) SELECT $cluster, $batch, $live, * FROM spooled`;
  const insertWith = (clauses: string): Promise<number> => countRows(query, `${insert} ${clauses}`, batch);
  if (batch.live) return insertWith(`ANTI JOIN (${STORED_LIVE_FACTS}) AS stored USING (id) ${KEEP_FIRST_COPY}`);
  // Only facts with copies are sorted. The others keep the order of their file, so one span of time lies in few blocks.
  const findCopies = `CREATE OR REPLACE TEMP TABLE copied AS SELECT id FROM (${rows}) GROUP BY id HAVING count(*) > 1`;
  if ((await countRows(query, findCopies, [])) === 0) return insertWith('');
  const withoutCopies = await insertWith('WHERE id NOT IN (FROM copied)');
  return withoutCopies + (await insertWith(`WHERE id IN (FROM copied) ${KEEP_FIRST_COPY}`));
}

/** Retention may delete a live fact, so an import that repeats one still adds something. */
function countNewlyImported(query: Query, { cluster, batch }: Batch): Promise<number> {
  const select = `SELECT count(*) AS "Count" FROM facts WHERE cluster = $cluster AND batch = $batch AND ${IS_COMPARED_FACT}
    AND id NOT IN (SELECT id FROM facts WHERE cluster = $cluster AND batch < $batch AND NOT live)`;
  return countRows(query, select, { cluster, batch });
}

/** Returns what the batch adds to the cluster, or null if it was not worth keeping. None of its rows are then left. */
export async function loadSpools(query: Query, batch: Batch, spools: readonly SpoolFiles[], options: LoadOptions) {
  const { paths } = options;
  const fromPaths = (rows: string | null): string | null =>
    rows && paths ? `FROM (${rows}) WHERE path IN (${paths.map(sqlLiteral).join(', ')})` : rows;
  const span = enclosingSpan(spools.flatMap((spool) => [spool.span?.from, spool.span?.to]));
  const writeRows = fromPaths(selectWriteRows(spools));
  const factRows = fromPaths(selectJsonRows(spools, 'facts', FACT_TYPES));
  const ownerRows = fromPaths(selectJsonRows(spools, 'field owners', FIELD_OWNER_TYPES));
  const textRows = selectJsonRows(spools, 'field texts', FIELD_TEXT_TYPES);
  // Nothing is stored before a cluster's first batch.
  const formerRequests = batch.batch > 1 && selectPlainRows(spools, 'former requests', FORMER_REQUEST_COLUMNS);
  const own = { cluster: batch.cluster, batch: batch.batch };

  const writeCount = writeRows ? await insertWrites(query, batch, writeRows) : 0;
  const inserted = span && writeCount > 0 ? { ...own, ...span } : null;
  const restoreHashes = inserted && formerRequests ? await renewRequestHashes(query, inserted, formerRequests) : null;
  const writes = inserted ? writeCount - (await findDuplicates(query, inserted)) : 0;
  const factCount = factRows ? await insertFacts(query, batch, factRows) : 0;
  const facts = batch.live ? factCount : await countNewlyImported(query, batch);
  const contents = { hasRecords: writeCount + factCount > 0, hasNewRecords: writes + facts > 0 };
  if (!(await options.isWorthKeeping(contents))) {
    await restoreHashes?.();
    if (inserted) await query(`DELETE FROM writes WHERE ${IN_SPAN} AND batch = $batch`, inserted);
    if (factCount > 0) await query('DELETE FROM facts WHERE cluster = $cluster AND batch = $batch', own);
    return null;
  }
  if (inserted) await countBestRecords(query, inserted);
  if (ownerRows && textRows) await query(buildFieldsInsert(ownerRows, textRows), batch);
  // A capture that is kept without a new record shows the known facts at another time, which makes them new.
  return { writes, facts: writes + facts > 0 ? facts : factCount } satisfies AddedCounts;
}
