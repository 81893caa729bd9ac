// Every question that is put to the data, in SQL that both DuckDB and Trino run.
import type { Grouping, WriteFilter } from '../../shared/api/routes';
import type { CandidateFilter } from '../../shared/domain/candidate-filter';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Fact, FieldText, SourceLocation, Write } from '../../shared/domain/facts';
import type { InputSummary, Report } from '../../shared/domain/report';
import { parseNameFilter } from '../../shared/lib/name-filter';
import type { Span } from '../../shared/lib/spans';
import { HOUR, MINUTE } from '../../shared/lib/time';
import { WRITE_COLUMNS, type SqlEngine, type SqlValue } from './schema';
import { sqlLiteral } from './sql-text';

/** A piece of SQL with the values of its parameters. */
type Sql = [text: string, values: SqlValue[]];

const WRITE = Object.entries(WRITE_COLUMNS)
  .map(([field, [column]]) => `${column} AS "${field}"`)
  .join(', ');
const MANAGER = `CASE WHEN manager = '' THEN username ELSE manager END`;
const GROUPINGS: Record<Grouping, string> = {
  manager: MANAGER,
  user: 'username',
  resource: `split_part(object, '/', 1)`,
  namespace: `split_part(object, '/', 2)`,
  object: 'object',
};
const JUDGED = 'FROM writes WHERE cluster = ? AND ts BETWEEN ? AND ? AND NOT heartbeat';
const CHANGING = `code < 300 AND verb IN ('update', 'patch')`;
const total = (column: string): string => `CAST(sum(${column}) AS BIGINT)`;
const marks = (items: readonly unknown[]): string => items.map(() => '?').join(', ');
const toLike = (glob: string): string => glob.replace(/[%_!]/g, '!$&').replaceAll('*', '%');

function filtering(filter: WriteFilter): Sql {
  const parts: Sql[] = filter.heartbeats ? [] : [['NOT heartbeat', []]];
  for (const [grouping, column] of Object.entries(GROUPINGS)) {
    const { include, exclude } = parseNameFilter(filter[grouping as Grouping]);
    const any = (globs: string[]): string => globs.map(() => `lower(${column}) LIKE ? ESCAPE '!'`).join(' OR ');
    if (include.length > 0) parts.push([`(${any(include)})`, include.map(toLike)]);
    if (exclude.length > 0) parts.push([`NOT (${any(exclude)})`, exclude.map(toLike)]);
  }
  return [parts.map(([text]) => ` AND ${text}`).join(''), parts.flatMap(([, values]) => values)];
}

/** Rows of counts in a window: whole minutes from the rollup where `coarse` allows, the rest from the writes. */
function counts(cluster: string, window: Span, filter: WriteFilter, coarse: boolean): Sql {
  const [where, values] = filtering(filter);
  const part = (table: string, columns: string, from: number, before: number): Sql[] =>
    from < before
      ? [
          [
            `SELECT ts, username, manager, ${columns} FROM ${table} WHERE cluster = ? AND ts >= ? AND ts < ?${where}`,
            [cluster, from, before, ...values],
          ],
        ]
      : [];
  const raw = (from: number, before: number): Sql[] =>
    part('writes', '1 AS writes, CASE WHEN code = 409 THEN 1 ELSE 0 END AS conflicts', from, before);
  const end = Math.min(window.to, Number.MAX_SAFE_INTEGER - 1) + 1;
  const [first, last] = [Math.ceil(window.from / MINUTE) * MINUTE, end - (end % MINUTE)];
  const rolled = coarse && first < last && !filter.resource && !filter.namespace && !filter.object;
  const parts = rolled
    ? [...raw(window.from, first), ...part('rates', 'writes, conflicts', first, last), ...raw(last, end)]
    : raw(window.from, end);
  return [`(${parts.map(([text]) => text).join(' UNION ALL ')}) AS counts`, parts.flatMap(([, some]) => some)];
}

/** The filter as a condition on one object's group of writes. Its values come from the rules, never from a request. */
function candidateCondition(filter: CandidateFilter): string {
  const { minWrites, verbs, subresources, codes, withBody, severalWriters, minRepeatedVersions } = filter;
  const matches = [
    'true',
    verbs && `verb IN (${verbs.map(sqlLiteral).join(', ')})`,
    subresources && `subresource IN (${subresources.map(sqlLiteral).join(', ')})`,
    codes && `code BETWEEN ${codes.min} AND ${codes.max}`,
    withBody && 'shape IS NOT NULL',
  ];
  const ifMatching = (value: string): string => `CASE WHEN ${matches.filter(Boolean).join(' AND ')} THEN ${value} END`;
  const varies = (column: string): string => `min(${ifMatching(column)}) <> max(${ifMatching(column)})`;
  const version = ifMatching('coalesce(result_version, sent_version)');
  const conditions = [
    `count(${ifMatching('1')}) >= ${minWrites}`,
    severalWriters && `(${varies('username')} OR ${varies('manager')})`,
    minRepeatedVersions && `count(${version}) - count(DISTINCT ${version}) >= ${minRepeatedVersions}`,
  ];
  return `(${conditions.filter(Boolean).join(' AND ')})`;
}

export interface CachedResult {
  cluster: string;
  name: string;
  /** Says what it was made from, so that a stale one is known as such. */
  stamp: string;
  body: string;
}

/** The name of the cached summary of a cluster. Every other cached result has the `span` that it is about in its JSON. */
export const SUMMARY_NAME = 'summary';

export interface WriteGroup {
  key: string;
  writes: number;
  conflicts: number;
  noOps: number;
  latency: number | null;
  slowest: number | null;
}

export class Store {
  readonly readOnly: boolean = true;

  constructor(protected readonly engine: SqlEngine) {}

  close(): Promise<void> {
    return this.engine.close();
  }

  async listClusters(): Promise<ClusterRecord[]> {
    const rows = await this.engine.query<{ body: string }>('SELECT body FROM clusters ORDER BY cluster');
    return rows.map(({ body }) => JSON.parse(body) as ClusterRecord);
  }

  /** By its name, or by one that it had before. */
  async findCluster(name: string): Promise<ClusterRecord | undefined> {
    const [row] = await this.ask<{ body: string }>(name, 'SELECT body FROM clusters WHERE cluster = ?', [name]);
    return row
      ? (JSON.parse(row.body) as ClusterRecord)
      : (await this.listClusters()).find(({ names }) => names.includes(name));
  }

  async listInputs(cluster: string): Promise<InputSummary[]> {
    const rows = await this.ask<{ body: string }>(cluster, 'SELECT body FROM inputs WHERE cluster = ? ORDER BY body', [
      cluster,
    ]);
    return rows.map(({ body }) => JSON.parse(body) as InputSummary);
  }

  /** The facts, other than writes, of the batches after `since` and up to `until`. */
  async listFacts(cluster: string, since: number, until: number): Promise<Fact[]> {
    const rows = await this.ask<SourceLocation & { body: string }>(
      cluster,
      'SELECT path, line, body FROM facts WHERE cluster = ? AND batch > ? AND batch <= ? ORDER BY id',
      [cluster, since, until],
    );
    return rows.map(({ path, line, body }) => Object.assign(JSON.parse(body) as Fact, { path, line }));
  }

  listFieldTexts(cluster: string, objects: readonly string[]): Promise<FieldText[]> {
    if (objects.length === 0) return Promise.resolve([]);
    return this.ask(
      cluster,
      `SELECT object, leaf, name, value FROM fields WHERE cluster = ? AND object IN (${marks(objects)})`,
      [cluster, ...objects],
    );
  }

  listCachedResults(cluster: string): Promise<CachedResult[]> {
    return this.ask(cluster, 'SELECT cluster, name, stamp, body FROM derived WHERE cluster = ?', [cluster]);
  }

  /** A read-only store keeps nothing. */
  saveCachedResult(_derived: CachedResult): Promise<void> {
    return Promise.resolve();
  }

  listCachedSummaries(): Promise<CachedResult[]> {
    return this.engine.query(`SELECT cluster, name, stamp, body FROM derived WHERE name = '${SUMMARY_NAME}'`);
  }

  /** Equal for two clusters that hold the same facts, wherever those were read from. */
  async contentChecksum(cluster: string): Promise<string> {
    const digest = (table: string, id: string): string =>
      `SELECT count(*) AS n, ${total(`${id} % 1000000007`)} AS ids FROM ${table} WHERE cluster = ?`;
    return JSON.stringify(
      await this.ask(cluster, `${digest('writes', 'request')} UNION ALL ${digest('facts', 'id')} ORDER BY 1, 2`, [
        cluster,
        cluster,
      ]),
    );
  }

  /** How many writes that rules look at each hour has. `changes` also grows when a record replaces its echo. */
  countWritesPerHour(cluster: string): Promise<{ ts: number; writes: number; changes: number }[]> {
    return this.ask(
      cluster,
      `SELECT ts - ts % ${HOUR} AS ts, ${total('writes')} AS writes, ${total('abs(writes)')} AS changes
       FROM rates WHERE cluster = ? AND NOT heartbeat GROUP BY 1 ORDER BY 1`,
      [cluster],
    );
  }

  /** Those written to in the batches after `since`. */
  async listWrittenResources(cluster: string, { from, to }: Span, since = 0): Promise<string[]> {
    const rows = await this.ask<{ resource: string }>(
      cluster,
      `SELECT DISTINCT ${GROUPINGS.resource} AS resource ${JUDGED} AND batch > ? ORDER BY 1`,
      [cluster, from, to, since],
    );
    return rows.map(({ resource }) => resource);
  }

  /**
   * Narrows millions of writes to the few objects that a rule could have something to say about, among those written
   * to in the batches after `since`.
   */
  findCandidateObjects(
    cluster: string,
    { from, to }: Span,
    filters: readonly CandidateFilter[],
    since = 0,
  ): Promise<{ object: string; writes: number }[]> {
    const fewestWrites = Math.min(...filters.map(({ minWrites }) => minWrites));
    const [narrowing, value] =
      since > 0 ? ['AND batch > ?', since] : ['GROUP BY object HAVING count(*) >= ?', fewestWrites];
    return this.ask(
      cluster,
      `SELECT object, count(*) AS writes ${JUDGED} AND object NOT LIKE '%/-' AND object IN (SELECT object ${JUDGED} ${narrowing})
       GROUP BY object HAVING ${filters.map(candidateCondition).join(' OR ')} ORDER BY object`,
      [cluster, from, to, cluster, from, to, value],
    );
  }

  /** Oldest first. With `most`, the newest that many. */
  async listObjectWrites(
    cluster: string,
    objects: readonly string[],
    { from, to }: Span,
    most = 5_000_000,
  ): Promise<Write[]> {
    if (objects.length === 0) return [];
    const newest = await this.ask<Write>(
      cluster,
      `SELECT ${WRITE} FROM writes WHERE cluster = ? AND ts BETWEEN ? AND ? AND object IN (${marks(objects)})
       ORDER BY ts DESC, request DESC LIMIT ${Math.trunc(most)}`,
      [cluster, from, to, ...objects],
    );
    return newest.toReversed();
  }

  /** The writes in any of the spans to the given objects or within the given namespaces. */
  listWritesInSpans(
    cluster: string,
    spans: readonly Span[],
    scope: { objects: string[]; namespaces: string[] },
  ): Promise<Write[]> {
    const [first, last] = [spans[0], spans.at(-1)];
    if (!first || !last) return Promise.resolve([]);
    const namespaces = scope.namespaces.length > 0 ? ` OR ${GROUPINGS.namespace} IN (${marks(scope.namespaces)})` : '';
    return this.ask(
      cluster,
      `SELECT ${WRITE} FROM writes WHERE cluster = ? AND ts BETWEEN ? AND ? AND NOT heartbeat
         AND (${spans.map(() => 'ts BETWEEN ? AND ?').join(' OR ')}) AND (object IN (${marks(scope.objects)})${namespaces})
       ORDER BY ts DESC, request LIMIT 20000`,
      [
        cluster,
        first.from,
        last.to,
        ...spans.flatMap(({ from, to }) => [from, to]),
        ...scope.objects,
        ...scope.namespaces,
      ],
    );
  }

  countWritesPerObject(
    cluster: string,
    { from, to }: Span,
    objects: readonly string[],
  ): Promise<{ object: string; writes: number; conflicts: number }[]> {
    if (objects.length === 0) return Promise.resolve([]);
    return this.ask(
      cluster,
      `SELECT object, count(*) AS writes, count(*) FILTER (WHERE code = 409) AS conflicts FROM writes
       WHERE cluster = ? AND ts BETWEEN ? AND ? AND object IN (${marks(objects)}) GROUP BY object`,
      [cluster, from, to, ...objects],
    );
  }

  countWritesPerWriter(cluster: string, window: Span, filter: WriteFilter): Promise<Report['writers']> {
    const [from, values] = counts(cluster, window, filter, true);
    return this.ask(
      cluster,
      `SELECT username AS "user", manager, ${total('writes')} AS writes, ${total('conflicts')} AS conflicts FROM ${from}
       GROUP BY 1, 2 HAVING sum(writes) > 0 ORDER BY 3 DESC, 1, 2`,
      values,
    );
  }

  /** Counts per bucket for the named managers; all others are summed under null. */
  countWritesPerBucket(
    cluster: string,
    window: Span,
    filter: WriteFilter,
    bucket: number,
    managers: readonly string[],
  ): Promise<{ ts: number; manager: string | null; writes: number; conflicts: number }[]> {
    if (managers.length === 0) return Promise.resolve([]);
    const [from, values] = counts(cluster, window, filter, bucket % MINUTE === 0);
    return this.ask(
      cluster,
      `SELECT ts, CASE WHEN manager IN (${marks(managers)}) THEN manager END AS manager, ${total('writes')} AS writes, ${total('conflicts')} AS conflicts
       FROM (SELECT ts - ts % ${Math.trunc(bucket)} AS ts, ${MANAGER} AS manager, writes, conflicts FROM ${from}) AS buckets GROUP BY 1, 2`,
      [...managers, ...values],
    );
  }

  /** `noOps` is a lower bound: writes that met a resourceVersion which another write of the group had met. */
  groupWrites(
    cluster: string,
    { from, to }: Span,
    filter: WriteFilter,
    by: Grouping,
    order: keyof WriteGroup,
    most: number,
  ): Promise<WriteGroup[]> {
    const [where, values] = filtering(filter);
    const rows = `FROM writes WHERE cluster = ? AND ts BETWEEN ? AND ?${where}`;
    return this.ask(
      cluster,
      `SELECT totals.name AS "key", writes, conflicts, coalesce(noops, 0) AS "noOps", latency, slowest
       FROM (SELECT ${GROUPINGS[by]} AS name, count(*) AS writes, count(*) FILTER (WHERE code = 409) AS conflicts,
               CAST(round(avg(latency)) AS BIGINT) AS latency, max(latency) AS slowest ${rows} GROUP BY 1) AS totals
       LEFT JOIN (SELECT name, ${total('noops')} AS noops
                  FROM (SELECT ${GROUPINGS[by]} AS name, object, coalesce(result_version, sent_version) AS version,
                          greatest(count(*) - 1, count(*) FILTER (WHERE sent_version = result_version)) AS noops
                        ${rows} AND ${CHANGING} AND NOT heartbeat AND coalesce(result_version, sent_version) IS NOT NULL
                        GROUP BY 1, 2, 3) AS versions GROUP BY 1) AS repeats ON totals.name = repeats.name
       ORDER BY "${order}" ${order === 'key' ? 'ASC' : 'DESC NULLS LAST'}, 1 LIMIT ${Math.trunc(most)}`,
      [cluster, from, to, ...values, cluster, from, to, ...values],
    );
  }

  private ask<Row>(cluster: string, sql: string, values: readonly SqlValue[]): Promise<Row[]> {
    return this.engine.query(sql, values, cluster);
  }
}
