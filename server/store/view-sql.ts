// The queries behind the pages of one operator and of one object, in SQL that both DuckDB and Trino run.
import { uniq } from 'es-toolkit';
import type { Write } from '../../shared/domain/facts';
import type { Writer } from '../../shared/domain/writes/writers';
import { enclosingSpan, type Span } from '../../shared/lib/time';
import { WRITE_COLUMNS } from './schema';
import { Sql, integerLiteral, joinSql, sql } from './sql-text';
import { GROUP_KEYS, fromWrites, type WriteSource } from './write-sql';

/** The writes of one writer that lie close together. `from` and `to` are the times of the first and the last. */
export type WriterBucket = Writer & Span & { writes: number; refused: number };

/** Counts each writer's writes to the object in buckets of `width`, oldest first. */
export const selectWriterBuckets = (source: WriteSource, object: string, span: Span, width: number): Sql =>
  sql`SELECT username AS "user", manager, min(ts) AS "from", max(ts) AS "to",
      count(*) AS writes, count(*) FILTER (WHERE code >= 300) AS refused
    ${fromWrites(source, span)} AND object = ${object}
    GROUP BY username, manager, ts - ts % ${integerLiteral(width)} ORDER BY 3, 1, 2`;

/** Asks for the `limit` writes that came last in the `lookback` before each of the `times`. */
export interface PrecedingWritesQuery {
  /** At least one. */
  times: readonly number[];
  lookback: number;
  limit: number;
  /** At least one. */
  objects: readonly string[];
  /** Everything in them is included too. */
  namespaces: readonly string[];
}

/** `precedes` is the time that was asked about, and `total` counts all writes before it, whatever the limit. */
export type PrecedingWrite = Write & { precedes: number; total: number };

/** Leaves out heartbeats. The writes before each time come nearest first. */
export function selectPrecedingWrites(source: WriteSource, query: PrecedingWritesQuery): Sql {
  const { times, lookback, limit, objects, namespaces } = query;
  const { from, to } = enclosingSpan(times) ?? { from: 0, to: 0 };
  const inScope = [sql`object IN (${joinSql(objects)})`];
  if (namespaces.length > 0) inScope.push(sql`${GROUP_KEYS.namespace} IN (${joinSql(namespaces)})`);
  // Time is cut into slots as long as the lookback. Joining on them spares comparing every write with every time.
  const slots = uniq(times).flatMap((at) =>
    [at - lookback, at].map((end) => sql`(${integerLiteral(at)}, ${integerLiteral(end - (end % lookback))})`),
  );
  const columns = new Sql(WRITE_COLUMNS.map(({ name }) => name).join(', '));
  const writes = sql`SELECT ${columns} ${fromWrites(source, { from: from - lookback, to })}
    AND NOT heartbeat AND (${joinSql(inScope, ' OR ')})`;
  const ranked = sql`SELECT ${columns}, precedes, count(*) OVER (PARTITION BY precedes) AS total,
      row_number() OVER (PARTITION BY precedes ORDER BY ts DESC, request) AS nearness
    FROM (${writes}) AS in_scope JOIN (VALUES ${joinSql(slots)}) AS slots (precedes, slot)
      ON ts - ts % ${integerLiteral(lookback)} = slot
    WHERE ts < precedes AND ts >= precedes - ${integerLiteral(lookback)}`;
  const fields = new Sql(WRITE_COLUMNS.map(({ name, field }) => `${name} AS "${field}"`).join(', '));
  return sql`SELECT ${fields}, precedes, total FROM (${ranked}) AS ranked
    WHERE nearness <= ${integerLiteral(limit)} ORDER BY precedes, nearness`;
}
