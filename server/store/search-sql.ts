// The query of a search among the objects that were written, in SQL that both DuckDB and Trino run.
import type { Span } from '../../shared/lib/time';
import { integerLiteral, joinSql, sql, type Sql } from './sql-text';
import { fromWrites, type WriteSource } from './write-sql';

/**
 * Selects the objects whose key contains each of the words, of which there must be at least one. Those that are named
 * by a word come first, so that the limit never cuts them off, then those with a word in their name, then the busiest.
 */
export function selectWrittenObjects(source: WriteSource, window: Span, words: readonly string[], limit: number): Sql {
  const lowered = words.map((word) => word.toLowerCase());
  const name = sql`split_part(lower(object), '/', 3)`;
  const inKey = lowered.map((word) => sql`strpos(lower(object), ${word}) > 0`);
  const inName = lowered.map((word) => sql`strpos(${name}, ${word}) > 0`);
  const rank = sql`CASE WHEN ${name} IN (${joinSql(lowered)}) THEN 0 WHEN ${joinSql(inName, ' OR ')} THEN 1 ELSE 2 END`;
  return sql`SELECT object ${fromWrites(source, window)} AND ${joinSql(inKey, ' AND ')}
    GROUP BY object ORDER BY ${rank}, count(*) DESC, object LIMIT ${integerLiteral(limit)}`;
}
