// Loads spooled rows inside a transaction, dropping what the store already has.
import { enclosingSpan, type Span } from '../../shared/lib/spans';
import { DAY, HOUR, MINUTE, SECOND, wallClock } from '../../shared/lib/time';
import type { Query } from './duckdb';
import { WRITE_COLUMNS } from './schema';
import type { SpoolFiles, Table } from './spool';
import { escapeGlob, sqlLiteral } from './sql-text';

/** An aggregated API server logs a request a moment before the one that passed it on. */
const SAME_REQUEST = 5 * SECOND;

interface Batch {
  cluster: string;
  batch: number;
  live: boolean;
}

const TABS = `auto_detect = false, header = false, delim = '\t', new_line = '\\n', quote = '', escape = '', buffer_size = ${1 << 21}`;
/** In these an empty value is null; in other text it is empty text. */
const NULLABLE = ['latency', 'sentVersion', 'resultVersion', 'shape'];

function spooledRows(spools: readonly SpoolFiles[], table: Table, columns: Record<string, string>): string | null {
  const types = Object.entries(columns).map(([name, type]) => `"${name}": '${type}'`);
  const required = Object.keys(columns).filter((name) => !NULLABLE.includes(name));
  const select = (part: keyof SpoolFiles['files'], reader: string, options: string): string[] => {
    const files = spools
      .flatMap(({ files: { [part]: file } }) => (file ? [sqlLiteral(escapeGlob(file))] : []))
      .join(', ');
    return files ? [`SELECT * FROM ${reader}([${files}], ${options}, columns = {${types.join(', ')}})`] : [];
  };
  const parts = [
    ...select(`plain ${table}`, 'read_csv', `${TABS}, force_not_null = [${required.map(sqlLiteral).join(', ')}]`),
    ...select(table, 'read_json', `format = 'newline_delimited'`),
  ];
  return parts.length > 0 ? `(${parts.join(' UNION ALL ')})` : null;
}

const changed = async (query: Query, ...statement: Parameters<Query>): Promise<number> =>
  (await query<{ Count: number }>(...statement))[0]?.Count ?? 0;

/** Adds the chosen writes to the per-minute rollup, or with `sign` -1 takes them out of it. */
export const rollUpSql = (where: string, sign: 1 | -1): string =>
  `INSERT INTO rates SELECT cluster, ts - ts % ${MINUTE}, username, manager, heartbeat,
     ${sign} * count(*), ${sign} * count(*) FILTER (WHERE code = 409) FROM writes WHERE ${where} GROUP BY ALL`;

async function loadWrites(query: Query, { cluster, batch, live }: Batch, rows: string, span: Span): Promise<number> {
  const fields = Object.entries(WRITE_COLUMNS);
  const added = await changed(
    query,
    `INSERT INTO writes (cluster, batch, live, ${fields.map(([, [column]]) => column).join(', ')})
     SELECT ?, ?, ?, ${fields.map(([field]) => `"${field}"`).join(', ')} FROM ${rows}`,
    [cluster, batch, live],
  );
  const near = 'cluster = ? AND ts BETWEEN ? AND ?';
  const values = [cluster, span.from - SAME_REQUEST, span.to + SAME_REQUEST];
  // Of one request the earliest record stays, then the one with a body, whichever of them was imported first.
  const echoes = await changed(
    query,
    `CREATE TEMP TABLE echoes AS SELECT rowid AS id, batch FROM writes
     WHERE ${near} AND request IN (SELECT request FROM writes WHERE ${near} GROUP BY request HAVING count(*) > 1)
     QUALIFY ts - lag(ts) OVER (PARTITION BY request ORDER BY ts, result_version IS NULL, shape IS NULL, live, batch, path, line) <= ${SAME_REQUEST}`,
    [...values, ...values],
  );
  let repeated = 0;
  if (echoes > 0) {
    repeated = await changed(query, 'SELECT count(*) AS "Count" FROM echoes WHERE batch = ?', [batch]);
    if (repeated === added)
      return changed(query, `DELETE FROM writes WHERE ${near} AND batch = ?`, [...values, batch]).then(() => 0);
    await query(rollUpSql(`${near} AND batch < ? AND rowid IN (SELECT id FROM echoes)`, -1), [...values, batch]);
    await query(`DELETE FROM writes WHERE ${near} AND rowid IN (SELECT id FROM echoes)`, values);
  }
  await query(rollUpSql(`${near} AND batch = ?`, 1), [...values, batch]);
  return added - repeated;
}

/** Keeps the text of a field only if it has had two values, or if some whole body of its object lacks it. */
function loadFields(query: Query, { cluster, live }: Batch, rows: string, span: Span | null): Promise<number> {
  const [from, to] = span ? [span.from - HOUR, span.to + HOUR] : [0, 0];
  return changed(
    query,
    `INSERT INTO fields
     WITH shapes AS (
       SELECT * FROM (
         SELECT object, CASE WHEN subresource = 'status' THEN 'status' ELSE 'main' END AS lane, shape, partial FROM writes
         WHERE cluster = $1 AND ts BETWEEN $2 AND $3 AND shape IS NOT NULL
         UNION SELECT object, 'saved', shape, false FROM facts
         WHERE cluster = $1 AND coalesce(ts, $4) >= $4 AND shape IS NOT NULL)),
     lanes AS (SELECT object, lane, count(*) FILTER (WHERE NOT partial) AS wholes FROM shapes GROUP BY ALL HAVING count(*) > 1),
     leaves AS (
       SELECT object, lane, leaf, count(*) FILTER (WHERE NOT partial) < any_value(wholes) AS missed
       FROM (SELECT object, lane, wholes, partial, unnest(string_split(shape, ' ')) AS leaf FROM shapes JOIN lanes USING (object, lane))
       GROUP BY object, lane, leaf),
     varying AS (SELECT object, leaf FROM leaves QUALIFY missed OR count(*) OVER (PARTITION BY object, lane, left(leaf, 6)) > 1)
     SELECT $1, object, leaf, min(name), min(value) FROM ${rows} AS offered
     SEMI JOIN varying USING (object, leaf)
     ANTI JOIN (SELECT object, leaf FROM fields WHERE cluster = $1) AS kept USING (object, leaf)
     GROUP BY object, leaf`,
    [cluster, from, to, live ? wallClock() - DAY : 0],
  );
}

/** Returns how many writes and facts were new. */
export async function load(
  query: Query,
  batch: Batch,
  spools: readonly SpoolFiles[],
): Promise<{ writes: number; facts: number }> {
  const span = enclosingSpan(spools.flatMap((spool) => [spool.span?.from, spool.span?.to]));
  const [text, whole] = ['VARCHAR', 'BIGINT'];
  const writeTypes = Object.fromEntries(Object.entries(WRITE_COLUMNS).map(([field, [, type]]) => [field, type]));
  const writeRows = spooledRows(spools, 'writes', writeTypes);
  const factRows = spooledRows(spools, 'facts', {
    id: whole,
    kind: text,
    ts: whole,
    object: text,
    shape: text,
    path: text,
    line: whole,
    body: text,
  });
  const fieldRows = spooledRows(spools, 'fields', { object: text, leaf: text, name: text, value: text });

  const writes = writeRows && span ? await loadWrites(query, batch, writeRows, span) : 0;
  const facts = factRows
    ? await changed(
        query,
        `INSERT INTO facts SELECT $1, $2, $3, * FROM ${factRows} AS offered
         ANTI JOIN (SELECT id FROM facts WHERE cluster = $1) AS kept USING (id)
         QUALIFY row_number() OVER (PARTITION BY id ORDER BY path, line) = 1`,
        [batch.cluster, batch.batch, batch.live],
      )
    : 0;
  // Retention spares imports, so what a live source had brought first now counts as imported.
  const adopted =
    factRows && !batch.live && batch.batch > 1
      ? await changed(
          query,
          `UPDATE facts SET live = false WHERE cluster = ? AND live AND id IN (SELECT id FROM ${factRows})`,
          [batch.cluster],
        )
      : 0;
  if (fieldRows && writes + facts > 0) await loadFields(query, batch, fieldRows, span);
  return { writes, facts: facts + adopted };
}
