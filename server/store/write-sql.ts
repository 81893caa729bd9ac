// The parts from which the store builds its queries about writes, in SQL that both DuckDB and Trino run.
import { GROUPINGS, type Grouping, type WriteFilter } from '../../shared/api/routes';
import type { Capture } from '../../shared/domain/capture';
import { REFUSAL_CODES } from '../../shared/domain/writes/refusals';
import { isEmptyNameSet, parseNameFilter, type NameSet } from '../../shared/lib/name-filter';
import { MINUTE, type Span } from '../../shared/lib/time';
import { Sql, joinSql, sql } from './sql-text';

/** What writes can be grouped and filtered by. The column `object` holds `RESOURCE/NAMESPACE/NAME`. */
export const GROUP_KEYS: Record<Grouping, Sql> = {
  manager: sql`CASE WHEN manager = '' THEN username ELSE manager END`,
  user: sql`username`,
  resource: sql`split_part(object, '/', 1)`,
  namespace: sql`split_part(object, '/', 2)`,
  object: sql`object`,
  verb: sql`verb`,
  code: sql`CAST(code AS VARCHAR)`,
};

export const matchCodes = (ranges: readonly { min: number; max: number }[]): string =>
  `(${ranges.map(({ min, max }) => `code BETWEEN ${min} AND ${max}`).join(' OR ')})`;

/** A refusal other than 409 Conflict. The first comparison lets an engine skip most rows as it reads them. */
export const IS_OTHER_REFUSAL = new Sql(`code >= 400 AND ${matchCodes(REFUSAL_CODES)}`);

/** The only groupings that the table `rates` has columns for. */
const GROUPINGS_IN_RATES: readonly Grouping[] = ['manager', 'user'];

/** A part of a cluster's data: what it had at an earlier revision, less some of its captures. */
export interface DataScope {
  revision: number;
  excluded: readonly Pick<Capture, 'batch' | 'name'>[];
}

/** The writes that a query is about. Without a scope, they are all that the cluster has. */
export type WriteSource = { cluster: string; scope?: DataScope };

/** Returns the condition that a write is in the scope, and that no better record of its request is. */
export function matchScope(scope: DataScope | undefined): Sql {
  if (!scope) return sql`replaced_in IS NULL`;
  const { revision, excluded } = scope;
  const notExcluded = excluded.map(({ batch, name }) =>
    batch === null ? sql`NOT (live AND path = ${name})` : sql`(live OR batch <> ${batch})`,
  );
  const atRevision = sql`batch <= ${revision} AND (replaced_in IS NULL OR replaced_in > ${revision})`;
  return joinSql([atRevision, ...notExcluded], ' AND ');
}

/** A FROM and a WHERE clause for the writes in a window. More conditions can follow with AND. */
export const fromWrites = ({ cluster, scope }: WriteSource, { from, to }: Span): Sql =>
  sql`FROM writes WHERE cluster = ${cluster} AND ts BETWEEN ${from} AND ${to} AND ${matchScope(scope)}`;

function matchNameSet(expression: Sql, { globs, names }: NameSet): Sql {
  const patterns = globs.map((glob) => glob.replace(/[%_!]/g, '!$&').replaceAll('*', '%'));
  const conditions = patterns.map((pattern) => sql`lower(${expression}) LIKE ${pattern} ESCAPE '!'`);
  if (names.length > 0) conditions.push(sql`(${expression}) IN (${joinSql(names)})`);
  return sql`(${joinSql(conditions, ' OR ')})`;
}

/** Returns the condition that a write passes a page's filter. */
export function matchWriteFilter(filter: WriteFilter): Sql {
  const conditions = [filter.heartbeats ? sql`true` : sql`NOT heartbeat`];
  for (const grouping of GROUPINGS) {
    const { include, exclude } = parseNameFilter(filter[grouping]);
    if (!isEmptyNameSet(include)) conditions.push(matchNameSet(GROUP_KEYS[grouping], include));
    if (!isEmptyNameSet(exclude)) conditions.push(sql`NOT ${matchNameSet(GROUP_KEYS[grouping], exclude)}`);
  }
  return joinSql(conditions, ' AND ');
}

interface CountOptions {
  /** The window's whole minutes may come from `rates`, and only its two ends from the much larger table `writes`. */
  allowRates: boolean;
  /** `rates` counts no refusals other than conflicts. Without this, the column `other_refusals` is incomplete. */
  withRefusals?: boolean;
}

/** Selects rows whose `writes`, `conflicts` and `other_refusals` sum to the counts in a window. */
export function selectCounts(
  { cluster, scope }: WriteSource,
  window: Span,
  filter: WriteFilter,
  options: CountOptions,
) {
  const end = Math.min(window.to, Number.MAX_SAFE_INTEGER - 1) + 1;
  const minutesStart = Math.ceil(window.from / MINUTE) * MINUTE;
  const minutesEnd = end - (end % MINUTE);
  // The table `rates` records no batches, so it cannot be narrowed to a scope.
  const needsWrites = scope ?? GROUPINGS.some((name) => filter[name] && !GROUPINGS_IN_RATES.includes(name));
  const useRates = options.allowRates && minutesStart < minutesEnd && !needsWrites;
  const matchRange = (from: number, before: number): Sql =>
    sql`cluster = ${cluster} AND ts >= ${from} AND ts < ${before} AND ${matchWriteFilter(filter)}`;
  const keys = sql`ts, username, manager, heartbeat`;
  const selectWrites = (from: number, before: number): Sql =>
    sql`SELECT ${keys}, 1 AS writes, CASE WHEN code = 409 THEN 1 ELSE 0 END AS conflicts,
        CASE WHEN ${IS_OTHER_REFUSAL} THEN 1 ELSE 0 END AS other_refusals
      FROM writes WHERE ${matchRange(from, before)} AND ${matchScope(scope)}`;
  if (!useRates) return selectWrites(window.from, end);
  const inMinutes = matchRange(minutesStart, minutesEnd);
  const parts = [sql`SELECT ${keys}, writes, conflicts, 0 AS other_refusals FROM rates WHERE ${inMinutes}`];
  if (options.withRefusals)
    parts.push(
      sql`SELECT ${keys}, 0, 0, 1 FROM writes WHERE ${inMinutes} AND ${IS_OTHER_REFUSAL} AND ${matchScope(scope)}`,
    );
  if (window.from < minutesStart) parts.push(selectWrites(window.from, minutesStart));
  if (minutesEnd < end) parts.push(selectWrites(minutesEnd, end));
  return joinSql(parts, ' UNION ALL ');
}
