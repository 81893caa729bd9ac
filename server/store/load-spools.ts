// Loads the rows that readers left in temporary files (spools), and leaves out what the store already has.
// Writes, heartbeats and facts (everything else that an input shows) are described in shared/domain/facts.ts.
import { NAME_HASH_LENGTH } from '../../shared/domain/body-shapes';
import { DAY, HOUR, MINUTE, SECOND, enclosingSpan, wallClock, type Span } from '../../shared/lib/time';
import type { Query, QueryValues } from './duckdb';
import { FIELD_COLUMNS, WRITE_COLUMNS, type Column } from './schema';
import type { SpoolFileKind, SpoolFiles, SpooledTable } from './spool';
import { pathLiteral, sqlLiteral } from './sql-text';

/** An aggregated API server logs a request a moment before the kube-apiserver that forwarded it does. */
const MAX_DUPLICATE_GAP = 5 * SECOND;
/** A new body is compared with those written this close to its batch, which bounds the work for each batch. */
const COMPARED_WRITES_MARGIN = HOUR;
/** For the same reason, a live batch is compared only with snapshots of at most this age. */
const MAX_COMPARED_SNAPSHOT_AGE = DAY;

const PLAIN_ROW_OPTIONS = `auto_detect = false, header = false, delim = '\t', new_line = '\\n', quote = '', escape = '',
  buffer_size = ${2 * 1024 * 1024}`;
/** Facts are always spooled as JSON. These are the columns of their table that follow `cluster`, `batch` and `live`. */
const FACT_TYPES = `{id: 'BIGINT', kind: 'VARCHAR', ts: 'BIGINT', object: 'VARCHAR', shape: 'VARCHAR',
  path: 'VARCHAR', line: 'BIGINT', body: 'VARCHAR'}`;

/** The values that all rows of one commit have in common. `batch` is the cluster's revision after the commit. */
type Batch = { cluster: string; batch: number; live: boolean };
export type AddedCounts = { writes: number; facts: number };

/** Returns a SELECT over all spooled files of one kind, or null if there are none. */
function selectFiles(spools: readonly SpoolFiles[], kind: SpoolFileKind, reader: string, options: string) {
  const paths = spools.flatMap(({ files }) => files[kind] ?? []).map(pathLiteral);
  return paths.length > 0 ? `SELECT * FROM ${reader}([${paths.join(', ')}], ${options})` : null;
}

const selectJsonRows = (spools: readonly SpoolFiles[], table: SpooledTable, types: string): string | null =>
  selectFiles(spools, table, 'read_json', `format = 'newline_delimited', columns = ${types}`);

/** Returns a SELECT over a table's plain rows and its JSON rows, or an empty string if there are none. */
function selectAllRows(spools: readonly SpoolFiles[], table: SpooledTable, columns: readonly Column[]) {
  const types = `{${columns.map(({ field, type }) => `"${field}": '${type}'`).join(', ')}}`;
  // An empty value is null in a nullable column, and the empty string in any other.
  const notNull = columns.filter(({ nullable }) => !nullable).map(({ field }) => sqlLiteral(field));
  const options = `${PLAIN_ROW_OPTIONS}, force_not_null = [${notNull.join(', ')}], columns = ${types}`;
  const selects = [selectFiles(spools, `plain ${table}`, 'read_csv', options), selectJsonRows(spools, table, types)];
  return selects.filter(Boolean).join(' UNION ALL ');
}

/** Runs a statement and returns its `Count` column, in which DuckDB reports how many rows were changed. */
async function countRows(query: Query, statement: string, values: QueryValues): Promise<number> {
  const [row] = await query<{ Count: number }>(statement, values);
  return row?.Count ?? 0;
}

/** Returns SQL that adds the matching writes to the per-minute counts in `rates`, or subtracts them if `sign` is -1. */
export const buildRatesUpdate = (where: string, sign: 1 | -1): string =>
  `INSERT INTO rates SELECT cluster, ts - ts % ${MINUTE}, username, manager, heartbeat,
     ${sign} * count(*), ${sign} * count(*) FILTER (WHERE code = 409) FROM writes WHERE ${where} GROUP BY ALL`;

const NEAR_BATCH = 'cluster = $cluster AND ts BETWEEN $from AND $to';
const REPEATED_REQUESTS = `SELECT request FROM writes WHERE ${NEAR_BATCH} GROUP BY request HAVING count(*) > 1`;
/** Lists all records of a request but one. The earliest stays, then the one with a body, in any order of import. */
const FIND_DUPLICATES = `CREATE TEMP TABLE duplicates AS SELECT rowid AS id, batch FROM writes
  WHERE ${NEAR_BATCH} AND request IN (${REPEATED_REQUESTS})
  QUALIFY ts - lag(ts) OVER (PARTITION BY request
    ORDER BY ts, result_version IS NULL, shape IS NULL, live, batch, path, line) <= ${MAX_DUPLICATE_GAP}`;
const IS_DUPLICATE = `${NEAR_BATCH} AND rowid IN (SELECT id FROM duplicates)`;

/** Inserts all writes, deletes the duplicates and updates `rates`. Returns how many of the batch's writes remain. */
async function loadWrites(query: Query, { cluster, batch, live }: Batch, rows: string, span: Span): Promise<number> {
  const insert = `INSERT INTO writes (cluster, batch, live, ${WRITE_COLUMNS.map(({ name }) => name).join(', ')})
    SELECT ?, ?, ?, * FROM (${rows})`;
  const inserted = await countRows(query, insert, [cluster, batch, live]);
  const near = { cluster, from: span.from - MAX_DUPLICATE_GAP, to: span.to + MAX_DUPLICATE_GAP };
  let dropped = 0;
  if ((await countRows(query, FIND_DUPLICATES, near)) > 0) {
    dropped = await countRows(query, 'SELECT count(*) AS "Count" FROM duplicates WHERE batch = ?', [batch]);
    if (dropped === inserted) {
      await query(`DELETE FROM writes WHERE ${NEAR_BATCH} AND batch = $batch`, { ...near, batch });
      return 0;
    }
    await query(buildRatesUpdate(`${IS_DUPLICATE} AND batch < $batch`, -1), { ...near, batch });
    await query(`DELETE FROM writes WHERE ${IS_DUPLICATE}`, near);
  }
  await query(buildRatesUpdate(`${NEAR_BATCH} AND batch = $batch`, 1), { ...near, batch });
  return inserted - dropped;
}

function loadFacts(query: Query, batch: Batch, rows: string): Promise<number> {
  const insert = `INSERT INTO facts SELECT $cluster, $batch, $live, * FROM (${rows}) AS spooled
    ANTI JOIN (SELECT id FROM facts WHERE cluster = $cluster) AS stored USING (id)
    QUALIFY row_number() OVER (PARTITION BY id ORDER BY path, line) = 1`;
  return countRows(query, insert, batch);
}

/** Retention never deletes imported data, so an imported fact that first came from a live source stops being live. */
async function markFactsImported(query: Query, { cluster, batch, live }: Batch, rows: string): Promise<number> {
  const update = `UPDATE facts SET live = false WHERE cluster = ? AND live AND id IN (SELECT id FROM (${rows}))`;
  const hasEarlierData = batch > 1;
  return !live && hasEarlierData ? countRows(query, update, [cluster]) : 0;
}

/**
 * Selects the leaves of each field that has had two values, or that some complete body of its object lacks. A shape
 * lists a body's leaves, and a leaf is the hash of a field's name and value. Only shapes of one origin are compared.
 */
const VARYING_LEAVES = `WITH
  shapes AS (
    SELECT object, CASE WHEN subresource = 'status' THEN 'status' ELSE 'main' END AS origin, shape, partial FROM writes
    WHERE ${NEAR_BATCH} AND shape IS NOT NULL
    UNION SELECT object, 'snapshot', shape, false FROM facts
    WHERE cluster = $cluster AND coalesce(ts, $snapshotsFrom) >= $snapshotsFrom AND shape IS NOT NULL),
  changed AS (
    SELECT object, origin, count(*) FILTER (WHERE NOT partial) AS complete_shapes FROM shapes
    GROUP BY ALL HAVING count(*) > 1),
  leaves AS (
    SELECT object, origin, leaf, count(*) FILTER (WHERE NOT partial) < any_value(complete_shapes) AS sometimes_absent
    FROM (SELECT object, origin, complete_shapes, partial, unnest(string_split(shape, ' ')) AS leaf
          FROM shapes JOIN changed USING (object, origin))
    GROUP BY object, origin, leaf)
  SELECT object, leaf FROM leaves
  QUALIFY sometimes_absent OR count(*) OVER (PARTITION BY object, origin, left(leaf, ${NAME_HASH_LENGTH})) > 1`;

/** Stores the name and value behind each leaf that varies. The text of all other fields is not kept. */
async function loadFields(query: Query, { cluster, live }: Batch, rows: string, span: Span | null): Promise<void> {
  const [from, to] = span ? [span.from - COMPARED_WRITES_MARGIN, span.to + COMPARED_WRITES_MARGIN] : [0, 0];
  const insert = `INSERT INTO fields SELECT $cluster, object, leaf, min(name), min(value) FROM (${rows}) AS spooled
    SEMI JOIN (${VARYING_LEAVES}) AS varying USING (object, leaf)
    ANTI JOIN (SELECT object, leaf FROM fields WHERE cluster = $cluster) AS stored USING (object, leaf)
    GROUP BY object, leaf`;
  await query(insert, { cluster, from, to, snapshotsFrom: live ? wallClock() - MAX_COMPARED_SNAPSHOT_AGE : 0 });
}

export async function loadSpools(query: Query, batch: Batch, spools: readonly SpoolFiles[]): Promise<AddedCounts> {
  const span = enclosingSpan(spools.flatMap((spool) => [spool.span?.from, spool.span?.to]));
  const writeRows = selectAllRows(spools, 'writes', WRITE_COLUMNS);
  const factRows = selectJsonRows(spools, 'facts', FACT_TYPES);
  const fieldRows = selectAllRows(spools, 'fields', FIELD_COLUMNS);
  const writes = writeRows && span ? await loadWrites(query, batch, writeRows, span) : 0;
  const facts = factRows ? await loadFacts(query, batch, factRows) : 0;
  const markedFacts = factRows ? await markFactsImported(query, batch, factRows) : 0;
  if (fieldRows && writes + facts > 0) await loadFields(query, batch, fieldRows, span);
  return { writes, facts: facts + markedFacts };
}
