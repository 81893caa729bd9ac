// The read-only queries on stored data, in SQL that both DuckDB and Trino run. `cluster` is always a cluster's key.
// No query begins with WITH, because the DuckDB engine over a lake puts a WITH clause of its own in front.
import { chunk, sumBy } from 'es-toolkit';
import type { Grouping, SortKey, WriteFilter } from '../../shared/api/routes';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Fact, FieldText, StoredFact, Write } from '../../shared/domain/facts';
import type { InputSummary, Report } from '../../shared/domain/report';
import type { CandidateFilter } from '../../shared/domain/writes/candidate-filter';
import type { Writer } from '../../shared/domain/writes/writers';
import { hash } from '../../shared/lib/hash';
import { ALL_TIME, HOUR, enclosingSpan, type Span } from '../../shared/lib/time';
import { selectPackedCounts, unpackCounts, type BucketCount, type PackedCounts } from './bucket-sql';
import { selectCandidates } from './candidate-sql';
import { deriveCaptures, type CapturesAndInputs, type RowSource } from './captures/format-1-captures';
import { MAX_DUPLICATE_GAP } from './duplicate-writes';
import { selectMessageGroups, selectSearchedClusters, type MessageGroupRow, type SearchedCluster } from './message-sql';
import {
  MAY_BE_SAVE,
  parseStateRow,
  planSpans,
  selectMinuteCounts,
  selectStates,
  type MinuteCount,
  type StateRow,
} from './saved-facts';
import { IS_COMPARED_FACT, WRITE_COLUMNS, type SqlEngine } from './schema';
import { selectWrittenObjects } from './search-sql';
import { Sql, integerLiteral, joinSql, sql } from './sql-text';
import {
  selectPrecedingWrites,
  selectWriterBuckets,
  type PrecedingWrite,
  type PrecedingWritesQuery,
  type WriterBucket,
} from './view-sql';
import {
  GROUP_KEYS,
  IS_OTHER_REFUSAL,
  fromWrites,
  matchScope,
  matchWriteFilter,
  selectCounts,
  type DataScope,
  type WriteSource,
} from './write-sql';

/** Trino refuses a query of over a million characters. */
const MAX_LIST_LENGTH = 50_000;
/** IDs are summed modulo this prime, so that the sum fits in a BIGINT. */
const CHECKSUM_MODULUS = 1_000_000_007;

/** The cast gives the sum the same type on both engines. */
const integerSum = (expression: string): Sql => new Sql(`CAST(sum(${expression}) AS BIGINT)`);
const SUM_COUNTS = sql`${integerSum('writes')} AS writes, ${integerSum('conflicts')} AS conflicts`;
const COUNT_WRITES = sql`count(*) AS writes, count(*) FILTER (WHERE code = 409) AS conflicts`;
/** A long list is far quicker to send as one value. Its items must have no spaces. Both engines have this `split`. */
const splitList = (items: readonly (string | number)[]): Sql => sql`split(${items.join(' ')}, ' ')`;
const WRITE_FIELDS = new Sql(WRITE_COLUMNS.map(({ name, field }) => `${name} AS "${field}"`).join(', '));

/** The name of a cluster's cached summary. Every other cached result has the `span` that it is about in its JSON. */
export const SUMMARY_NAME = 'summary';

export interface CachedResult {
  cluster: string;
  name: string;
  /** Identifies the rules and the data that the result was computed from, so that a stale one can be recognised. */
  stamp: string;
  body: string;
}

/** `batch` is null for a live source, as in its capture. */
export type WrittenResource = { batch: number | null; path: string; resource: string };

/** Limits a query to the objects that were written to after a batch or after a time. */
export interface NewWrites {
  afterBatch: number;
  afterTime?: number;
  /** These objects are left out in any case. */
  except?: readonly string[];
}

type JsonRow = { body: string };
type FactRow = Pick<StoredFact, 'id' | 'storedIn' | 'live' | 'path' | 'line'>;
type WriteCounts = { writes: number; conflicts: number };

export interface WriteGroup extends WriteCounts {
  key: string;
  /** The conflicts, and the refusals of other kinds. */
  refused: number;
  /** A lower bound on the writes that changed nothing: those that left or repeated an object's resourceVersion. */
  noOps: number;
  /** The mean latency; `slowest` is the highest. */
  latency: number | null;
  slowest: number | null;
}

export class Store {
  readonly readOnly: boolean = true;

  constructor(
    readonly engine: SqlEngine,
    private readonly scope?: DataScope,
  ) {}

  /** A read-only store whose queries about writes and fields see only the data up to `revision`, less `excluded`. */
  narrowTo(scope: Partial<DataScope>): Store {
    return new Store(this.engine, { revision: Number.MAX_SAFE_INTEGER, excluded: [], ...this.scope, ...scope });
  }

  close(): Promise<void> {
    return this.engine.close();
  }

  async listClusters(): Promise<ClusterRecord[]> {
    const rows = await this.engine.query<JsonRow>('SELECT body FROM clusters ORDER BY cluster');
    return rows.map(({ body }) => JSON.parse(body) as ClusterRecord);
  }

  /** Finds a cluster by its current name or by an earlier one. Its first name is its key, so that is tried first. */
  async findCluster(name: string): Promise<ClusterRecord | undefined> {
    const [row] = await this.query<JsonRow>(name, sql`SELECT body FROM clusters WHERE cluster = ${name}`);
    if (row) return JSON.parse(row.body) as ClusterRecord;
    return (await this.listClusters()).find(({ names }) => names.includes(name));
  }

  async listInputs(cluster: string): Promise<InputSummary[]> {
    const select = sql`SELECT body FROM inputs WHERE cluster = ${cluster} ORDER BY body`;
    return (await this.query<JsonRow>(cluster, select)).map(({ body }) => JSON.parse(body) as InputSummary);
  }

  /** Lists all captures that the cluster has ever had, and the inputs of those that it still has. */
  async listCaptures(record: ClusterRecord): Promise<CapturesAndInputs> {
    const { key, captures } = record;
    if (captures) return { captures, inputs: await this.listInputs(key) };
    const selectSources = (table: string): Sql => sql`SELECT min(batch) AS batch, live, path FROM ${new Sql(table)}
      WHERE cluster = ${key} GROUP BY live, path, CASE WHEN live THEN 0 ELSE batch END`;
    const select = sql`${selectSources('facts')} UNION ${selectSources('writes')}`;
    const [sources, inputs] = await Promise.all([this.query<RowSource>(key, select), this.listInputs(key)]);
    return deriveCaptures(record, sources, inputs);
  }

  /**
   * Lists the facts, other than writes, of the batches after `afterBatch` up to and including `lastBatch`, in order of
   * their IDs. Repeated saves are folded: see repeated-saves.ts.
   */
  async listFacts(cluster: string, afterBatch: number, lastBatch: number): Promise<StoredFact[]> {
    const source = sql`FROM facts WHERE cluster = ${cluster} AND batch > ${afterBatch} AND batch <= ${lastBatch}`;
    const select = sql`SELECT id, batch AS "storedIn", live, path, line, body ${source} AND NOT ${MAY_BE_SAVE}`;
    const [rows, minutes] = await Promise.all([
      this.query<FactRow & JsonRow>(cluster, select),
      this.query<MinuteCount>(cluster, selectMinuteCounts(source)),
    ]);
    const parts: StoredFact[][] = [
      rows.map(({ body, ...columns }) => Object.assign(JSON.parse(body) as Fact, columns)),
    ];
    const knownPaths = new Map<string, string>();
    for (const span of planSpans(minutes)) {
      const states = await this.query<StateRow>(cluster, selectStates(source, span));
      parts.push(states.flatMap((row) => parseStateRow(row, knownPaths)));
    }
    return parts.flat().toSorted((a, b) => a.id - b.id || a.storedIn - b.storedIn);
  }

  /** An object's texts grow with its history, so `leaves` can name those that are needed. */
  async listFieldTexts(cluster: string, objects: readonly string[], leaves?: readonly string[]): Promise<FieldText[]> {
    if (objects.length === 0 || leaves?.length === 0) return [];
    if (leaves && leaves.length > MAX_LIST_LENGTH) {
      const texts: FieldText[][] = [];
      for (const some of chunk(leaves, MAX_LIST_LENGTH)) texts.push(await this.listFieldTexts(cluster, objects, some));
      return texts.flat();
    }
    const isNeeded = leaves ? sql`leaf IN (SELECT leaf FROM UNNEST(${splitList(leaves)}) AS needed (leaf))` : sql`true`;
    const { revision = Number.MAX_SAFE_INTEGER, excluded = [] } = this.scope ?? {};
    const excludedBatches = joinSql([-1, ...excluded.flatMap(({ batch }) => batch ?? [])]);
    const select = sql`SELECT DISTINCT object, leaf, name, value FROM fields
      WHERE cluster = ${cluster} AND object IN (${joinSql(objects)}) AND ${isNeeded}
        AND (batch IS NULL OR batch <= ${revision} AND batch NOT IN (${excludedBatches}))`;
    return this.query(cluster, select);
  }

  listCachedResults(cluster: string): Promise<CachedResult[]> {
    return this.query(cluster, sql`SELECT cluster, name, stamp, body FROM derived WHERE cluster = ${cluster}`);
  }

  /** A read-only store caches nothing. */
  saveCachedResults(_results: readonly CachedResult[]): Promise<void> {
    return Promise.resolve();
  }

  listCachedSummaries(): Promise<CachedResult[]> {
    return this.engine.query(`SELECT cluster, name, stamp, body FROM derived WHERE name = '${SUMMARY_NAME}'`);
  }

  /**
   * The checksum is equal for two clusters that hold the same writes and facts, whatever files those came from and
   * whichever release read them. Releases differ in a request's hash and user, and in how many of its records count.
   */
  async contentChecksum(cluster: string): Promise<string> {
    const sumIds = (column: string): Sql => integerSum(`${column} % ${CHECKSUM_MODULUS}`);
    const sameRequest = sql`PARTITION BY audit_id, verb, CASE WHEN verb <> 'create' THEN object END ORDER BY ts, object, manager`;
    const records = sql`SELECT ts, audit_id, verb, object, manager, ts - lag(ts) OVER (${sameRequest}) AS gap
      ${fromWrites({ cluster }, ALL_TIME)}`;
    const select = sql`SELECT verb || ' ' || object || ' ' || manager AS name, count(*) AS n, ${sumIds('ts')} AS ids
      FROM (${records}) AS records WHERE audit_id = '' OR gap IS NULL OR gap > ${integerLiteral(MAX_DUPLICATE_GAP)} GROUP BY 1
      UNION ALL SELECT 'facts', count(*), ${sumIds('id')} FROM (
        SELECT DISTINCT id FROM facts WHERE cluster = ${cluster} AND ${new Sql(IS_COMPARED_FACT)}) AS distinct_facts`;
    const rows = await this.query(cluster, select);
    return String(sumBy(rows, (row) => hash(JSON.stringify(row)) % CHECKSUM_MODULUS));
  }

  /** Leaves out heartbeats. Unlike `writes`, `changes` also grows when a record replaces a duplicate of itself. */
  countWritesPerHour(cluster: string): Promise<{ ts: number; writes: number; changes: number }[]> {
    const select = sql`SELECT ts - ts % ${integerLiteral(HOUR)} AS ts,
        ${integerSum('writes')} AS writes, ${integerSum('abs(writes)')} AS changes
      FROM rates WHERE cluster = ${cluster} AND NOT heartbeat GROUP BY 1 ORDER BY 1`;
    return this.query(cluster, select);
  }

  /** Like the `changes` of `countWritesPerHour`, but with heartbeats, for the minutes that begin in the window. */
  countChangesPerMinute(cluster: string, { from, to }: Span): Promise<{ ts: number; changes: number }[]> {
    const select = sql`SELECT ts, ${integerSum('abs(writes)')} AS changes
      FROM rates WHERE cluster = ${cluster} AND ts BETWEEN ${from} AND ${to} GROUP BY 1 ORDER BY 1`;
    return this.query(cluster, select);
  }

  /** Lists the hours in which this store's scope has other writes than the whole cluster has. */
  async listHoursOutsideScope(cluster: string): Promise<number[]> {
    if (!this.scope) return [];
    const select = sql`SELECT DISTINCT ts - ts % ${integerLiteral(HOUR)} AS ts FROM writes
      WHERE cluster = ${cluster} AND (${matchScope(this.scope)}) <> (${matchScope(undefined)})`;
    return (await this.query<{ ts: number }>(cluster, select)).map(({ ts }) => ts);
  }

  /**
   * Lists the resources that each log shows writes to, other than heartbeats, in the batches after `afterBatch`. They
   * are listed for each interval of `width`, which begins at `from`.
   */
  listWrittenResources(cluster: string, window: Span, width: number, afterBatch = 0) {
    const select = sql`SELECT DISTINCT CASE WHEN NOT live THEN batch END AS batch, path, ${GROUP_KEYS.resource} AS resource,
        ts - ts % ${integerLiteral(width)} AS "from"
      ${fromWrites(this.source(cluster), window)} AND NOT heartbeat AND batch > ${afterBatch} ORDER BY 2, 3, 1, 4`;
    return this.query<WrittenResource & { from: number }>(cluster, select);
  }

  /** Narrows millions of writes to the few objects that pass any of the rules' filters. */
  async findCandidateObjects(cluster: string, window: Span, filters: readonly CandidateFilter[], news?: NewWrites) {
    if (filters.length === 0) return [];
    const { afterBatch = 0, afterTime = ALL_TIME.to, except = [] } = news ?? {};
    const isIncluded = except.length > 0 ? sql`object NOT IN (${joinSql(except)})` : sql`true`;
    const writes = sql`${fromWrites(this.source(cluster), window)} AND NOT heartbeat AND ${isIncluded}`;
    const minWrites = Math.min(...filters.map((filter) => filter.minWrites));
    // The filters are costly to evaluate, so a cheap query first rules out most objects.
    const isNew =
      afterTime < window.to ? sql`(batch > ${afterBatch} OR ts > ${afterTime})` : sql`batch > ${afterBatch}`;
    const recentObjects = sql`SELECT object ${writes} AND ${isNew}`;
    // Merely planning the filters takes longer than finding that a batch wrote only to the excepted objects.
    if (except.length > 0 && (await this.query(cluster, sql`${recentObjects} LIMIT 1`)).length === 0) return [];
    const busyObjects = sql`SELECT object ${writes} GROUP BY object HAVING count(*) >= ${minWrites}`;
    const select = selectCandidates(writes, afterBatch > 0 ? recentObjects : busyObjects, filters);
    return this.query<{ object: string; writes: number; shapeLength: number }>(cluster, select);
  }

  /** Finds at most `limit` written objects whose key contains each of the words, the best matches first. */
  async findWrittenObjects(cluster: string, window: Span, words: readonly string[], limit: number) {
    if (words.length === 0) return [];
    return this.query<{ object: string }>(cluster, selectWrittenObjects(this.source(cluster), window, words, limit));
  }

  /** Says of each of the clusters, or else of all, whether a message has the phrase. It may omit one without messages. */
  searchClusters(phrase: string, clusters?: readonly string[]): Promise<SearchedCluster[]> {
    if (clusters?.length === 0) return Promise.resolve([]);
    return this.query(undefined, selectSearchedClusters(phrase, clusters));
  }

  groupMessages(phrase: string, clusters: readonly string[], limit: number): Promise<MessageGroupRow[]> {
    if (clusters.length === 0) return Promise.resolve([]);
    return this.query(undefined, selectMessageGroups(phrase, clusters, limit));
  }

  /** Lists the writes to the objects, oldest first. With a `limit`, they are the newest ones. */
  async listObjectWrites(cluster: string, objects: readonly string[], window: Span, limit?: number) {
    if (objects.length === 0) return [];
    const select = sql`SELECT ${WRITE_FIELDS} ${fromWrites(this.source(cluster), window)} AND object IN (${joinSql(objects)})
      ORDER BY ts DESC, request DESC ${limit === undefined ? sql`` : sql`LIMIT ${integerLiteral(limit)}`}`;
    return (await this.query<Write>(cluster, select)).toReversed();
  }

  /** Lists the object's writes that have one of the times, oldest first. */
  async listObjectWritesAt(cluster: string, object: string, times: readonly number[]): Promise<Write[]> {
    const span = enclosingSpan(times);
    if (!span) return [];
    const select = sql`SELECT ${WRITE_FIELDS} ${fromWrites(this.source(cluster), span)} AND object = ${object}
      AND ts IN (SELECT CAST(digits AS BIGINT) FROM UNNEST(${splitList(times)}) AS needed (digits)) ORDER BY ts, request`;
    return this.query(cluster, select);
  }

  /** Counts the object's writes, other than heartbeats, in the batches after `afterBatch`. */
  countObjectWritesPerInterval(cluster: string, object: string, window: Span, width: number, afterBatch = 0) {
    const select = sql`SELECT ts - ts % ${integerLiteral(width)} AS "from", count(*) AS writes
      ${fromWrites(this.source(cluster), window)} AND object = ${object} AND NOT heartbeat AND batch > ${afterBatch}
      GROUP BY 1 ORDER BY 1`;
    return this.query<{ from: number; writes: number }>(cluster, select);
  }

  listPrecedingWrites(cluster: string, query: PrecedingWritesQuery): Promise<PrecedingWrite[]> {
    return this.query(cluster, selectPrecedingWrites(this.source(cluster), query));
  }

  countWriterBuckets(cluster: string, object: string, span: Span, width: number): Promise<WriterBucket[]> {
    return this.query(cluster, selectWriterBuckets(this.source(cluster), object, span, width));
  }

  async countWritesPerObject(cluster: string, window: Span, objects: readonly string[]) {
    if (objects.length === 0) return [];
    const select = sql`SELECT object, ${COUNT_WRITES}
      ${fromWrites(this.source(cluster), window)} AND object IN (${joinSql(objects)}) GROUP BY object`;
    return this.query<WriteCounts & { object: string }>(cluster, select);
  }

  countWritesPerWriter(cluster: string, window: Span, filter: WriteFilter): Promise<Report['writers']> {
    const select = sql`SELECT username AS "user", manager, ${SUM_COUNTS}
      FROM (${selectCounts(this.source(cluster), window, filter, { allowRates: true })}) AS counts
      GROUP BY 1, 2 HAVING sum(writes) > 0 ORDER BY 3 DESC, 1, 2`;
    return this.query(cluster, select);
  }

  countWritesPerResource(cluster: string, window: Span) {
    const select = sql`SELECT username AS "user", manager, ${GROUP_KEYS.resource} AS resource, count(*) AS writes
      ${fromWrites(this.source(cluster), window)} GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;
    return this.query<Writer & { resource: string; writes: number }>(cluster, select);
  }

  /** Counts each manager's writes in buckets of `width`, in no order. A bucket without writes is left out. */
  async countWritesPerBucket(
    cluster: string,
    window: Span,
    filter: WriteFilter,
    width: number,
  ): Promise<BucketCount[]> {
    const select = selectPackedCounts(this.source(cluster), window, filter, width);
    return unpackCounts(await this.query<PackedCounts>(cluster, select), window, width);
  }

  /** Groups the writes that pass the filter, and returns the first `limit` groups in the order of `sortKey`. */
  groupWrites(cluster: string, window: Span, filter: WriteFilter, by: Grouping, sortKey: SortKey, limit: number) {
    const writes = sql`${fromWrites(this.source(cluster), window)} AND ${matchWriteFilter(filter)}`;
    const totals = sql`SELECT ${GROUP_KEYS[by]} AS name, ${COUNT_WRITES},
      count(*) FILTER (WHERE code = 409 OR ${IS_OTHER_REFUSAL}) AS refused,
      CAST(round(avg(latency)) AS BIGINT) AS latency, max(latency) AS slowest ${writes} GROUP BY 1`;
    // Of the accepted updates that have the same resourceVersion, at most one can have changed the object.
    const version = sql`coalesce(result_version, sent_version)`;
    const noOpsPerVersion = sql`SELECT ${GROUP_KEYS[by]} AS name, object, ${version} AS version,
        greatest(count(*) - 1, count(*) FILTER (WHERE sent_version = result_version)) AS noops
      ${writes} AND code < 300 AND verb IN ('update', 'patch') AND NOT heartbeat AND ${version} IS NOT NULL
      GROUP BY 1, 2, 3`;
    const noOps = sql`SELECT name, ${integerSum('noops')} AS noops FROM (${noOpsPerVersion}) AS versions GROUP BY 1`;
    const order = new Sql(`"${sortKey}" ${sortKey === 'key' ? 'ASC' : 'DESC NULLS LAST'}`);
    const select = sql`SELECT totals.name AS "key", writes, conflicts, refused,
        coalesce(noops, 0) AS "noOps", latency, slowest
      FROM (${totals}) AS totals LEFT JOIN (${noOps}) AS no_ops ON totals.name = no_ops.name
      ORDER BY ${order}, 1 LIMIT ${integerLiteral(limit)}`;
    return this.query<WriteGroup>(cluster, select);
  }

  private source(cluster: string): WriteSource {
    return { cluster, scope: this.scope };
  }

  private query<Row>(cluster: string | undefined, { text, values }: Sql): Promise<Row[]> {
    return this.engine.query(text, values, cluster);
  }
}
