// Selects the objects whose writes pass a rule's filter, in SQL that both DuckDB and Trino run. Counting the distinct
// values of each object takes most of the time and the memory, so only the writes that can matter are counted that way.
import { LAYOUT_MARK } from '../../shared/domain/patches/body-layout';
import { LEAF_LENGTH } from '../../shared/domain/writes/body-shapes';
import type { CandidateFilter } from '../../shared/domain/writes/candidate-filter';
import { Sql, joinSql, sql, sqlLiteral } from './sql-text';
import { GROUP_KEYS, matchCodes } from './write-sql';

const VERSION = 'coalesce(result_version, sent_version)';

/** A shape without its layout, as `splitShape` returns it. */
const FIELD_LEAVES = `CASE WHEN shape LIKE '${LAYOUT_MARK}%' THEN substr(shape, ${LEAF_LENGTH + 2}) ELSE shape END`;

/** Counts the writes that meet the condition and have a value that an earlier one of them had. */
const countRepeats = (value: string, condition: string): string =>
  `count(${value}) FILTER (WHERE ${condition}) - count(DISTINCT ${value}) FILTER (WHERE ${condition})`;

/** Shapes are compared by a checksum, so that the engine need not hold them. MD5 is the fastest that both engines have. */
const REPEATABLE_VALUES = ['sent_version', 'result_version', `md5(CAST(${FIELD_LEAVES} AS VARBINARY))`];

function matchRepeatedState({ withBody }: CandidateFilter): string {
  const condition = withBody ? 'code < 300 AND object_has_bodies' : 'code < 300';
  const isEvident = 'bool_or(code < 300 AND (result_version = sent_version OR (partial AND shape IS NOT NULL)))';
  return `(${[isEvident, ...REPEATABLE_VALUES.map((value) => `${countRepeats(value, condition)} > 0`)].join(' OR ')})`;
}

/** Returns a HAVING condition on one object's writes. The filter's values come from rules, never from a request. */
function matchFilter(filter: CandidateFilter): Sql {
  const { minWrites, verbs, subresources, codes, withBody, severalWriters, minDuration, minRepeatedVersions } = filter;
  const perWrite = ['true'];
  if (verbs) perWrite.push(`verb IN (${verbs.map(sqlLiteral).join(', ')})`);
  if (subresources) perWrite.push(`subresource IN (${subresources.map(sqlLiteral).join(', ')})`);
  if (codes) perWrite.push(matchCodes([codes].flat()));
  if (withBody) perWrite.push('shape IS NOT NULL');
  // This is null for a write that does not match, and aggregates ignore nulls.
  const ifMatching = (value: string): string => `CASE WHEN ${perWrite.join(' AND ')} THEN ${value} END`;
  const varies = (column: string): string => `min(${ifMatching(column)}) <> max(${ifMatching(column)})`;
  const perObject = [`count(${ifMatching('1')}) >= ${minWrites}`];
  if (!filter.includesUnnamed) perObject.push(`object NOT LIKE '%/-'`);
  if (filter.exceptResources)
    perObject.push(`${GROUP_KEYS.resource.text} NOT IN (${filter.exceptResources.map(sqlLiteral).join(', ')})`);
  if (severalWriters) perObject.push(`(${varies('username')} OR ${varies('manager')})`);
  if (minDuration) perObject.push(`max(${ifMatching('ts')}) - min(${ifMatching('ts')}) >= ${minDuration}`);
  if (minRepeatedVersions)
    perObject.push(`${countRepeats(ifMatching(VERSION), 'has_repeated_version')} >= ${minRepeatedVersions}`);
  if (filter.mayRepeatState) perObject.push(matchRepeatedState(filter));
  return new Sql(`(${perObject.join(' AND ')})`);
}

/** `writes` is a FROM and a WHERE clause, and `objects` selects the objects to consider. */
export function selectCandidates(writes: Sql, objects: Sql, filters: readonly CandidateFilter[]): Sql {
  const version = new Sql(VERSION);
  // A resourceVersion that occurs once among all objects is not repeated on its own object either.
  const repeatedVersions = sql`SELECT ${version} ${writes} AND ${version} IS NOT NULL GROUP BY 1 HAVING count(*) > 1`;
  const objectsWithBodies = sql`SELECT object ${writes} AND shape IS NOT NULL`;
  const marked = sql`SELECT *, ${version} IN (${repeatedVersions}) AS has_repeated_version,
    object IN (${objectsWithBodies}) AS object_has_bodies ${writes} AND object IN (${objects})`;
  return sql`SELECT object, count(*) AS writes, CAST(sum(coalesce(length(shape), 0)) AS BIGINT) AS "shapeLength"
    FROM (${marked}) AS marked GROUP BY object HAVING ${joinSql(filters.map(matchFilter), ' OR ')} ORDER BY object`;
}
