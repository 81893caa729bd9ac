// Deletes old data that came from live sources, and merges the many small rows that those sources leave.
import { memoize, minBy } from 'es-toolkit';
import type { ClusterRecord } from '../../shared/domain/cluster';
import { findWatchedSpans, type CoverageFact, type StatusFact } from '../../shared/domain/facts';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { SUBJECT_KINDS } from '../../shared/domain/subject-kinds';
import { hash } from '../../shared/lib/hash';
import { groupBy } from '../../shared/lib/lists';
import {
  ALL_TIME,
  HOUR,
  clipSpans,
  mergeSpans,
  spanContains,
  spansOverlap,
  wallClock,
  type Span,
} from '../../shared/lib/time';
import type { Query } from './duckdb';
import { buildRatesUpdate, restoreReplacedWrites } from './duplicate-writes';
import type { EmbeddedStore } from './embedded-store';
import { mergeAllRates } from './rate-rows';
import { sqlLiteral } from './sql-text';
import { SUMMARY_NAME } from './store';
import { INCIDENT_STAMP, TRACKING_STAMP } from './tracking-rows';

type FactRow = { batch: number; path: string; body: string };
type NewFact = { batch: number; path: string; fact: CoverageFact | StatusFact };

/** The temporary table `retained` holds the windows whose data stays: the pins, and all time from the cutoff on. */
const CREATE_RETAINED = `CREATE TEMP TABLE retained AS
  SELECT unnest(from_json(?, '[{"from":"BIGINT","to":"BIGINT"}]'), recursive := true)`;
const IS_EXPIRED = `cluster = $cluster AND live AND ts < $cutoff
  AND NOT EXISTS (FROM retained WHERE ts BETWEEN "from" AND "to")`;

const IS_SUBJECT = `split_part(object, '/', 1) IN (${SUBJECT_KINDS.map(({ resource }) => sqlLiteral(resource)).join()})`;

/**
 * An operator that does not change is rarely observed, so its last status or deletion before a window stays. Subjects
 * such as pods come and go, so their status stays only as the copy that `copyWatchedStatuses` makes.
 */
const LAST_OBSERVATIONS = `SELECT arg_max(id, ts) FROM facts JOIN retained ON ts <= "from"
  WHERE cluster = $cluster AND (kind = 'deletion' OR kind = 'status' AND NOT ${IS_SUBJECT}) GROUP BY object, kind, "from"`;
const DELETE_EXPIRED_FACTS = `DELETE FROM facts
  WHERE ${IS_EXPIRED} AND kind NOT IN ('coverage', 'refusal') AND id NOT IN (${LAST_OBSERVATIONS})`;
/** One message stands for the refusals of a whole hour, so it stays until the last of them has gone. */
const DELETE_UNUSED_REFUSALS = `DELETE FROM facts WHERE cluster = $cluster AND live AND kind = 'refusal'
  AND (object, CAST(body ->> '$.hour' AS BIGINT)) NOT IN (
    SELECT (object, ts - ts % ${HOUR}) FROM writes WHERE cluster = $cluster AND code >= 400)`;
/** A deletion is needed only for as long as something else is known of its object. */
const DELETE_UNUSED_DELETIONS = `DELETE FROM facts WHERE ${IS_EXPIRED} AND kind = 'deletion'
  AND object NOT IN (SELECT object FROM facts WHERE cluster = $cluster AND kind IN ('status', 'snapshot'))`;

/**
 * Selects each watched object's last status before each window, unless the object was deleted before the window. An
 * older release did not notice a deletion in a gap, so an operator that was never observed again counts as deleted.
 */
const LAST_WATCHED_STATUSES = `SELECT * FROM (
    SELECT batch, path, body, object, ts, "from" FROM facts JOIN retained ON ts <= "from"
    WHERE cluster = $cluster AND live AND kind = 'status' AND (body ->> '$.via') = 'watch'
    QUALIFY row_number() OVER (PARTITION BY object, "from" ORDER BY CAST(body ->> '$.order' AS DOUBLE) DESC, ts DESC) = 1) AS last
  WHERE ts < "from"
    AND NOT EXISTS (FROM facts WHERE cluster = $cluster AND kind = 'deletion' AND facts.object = last.object
      AND facts.ts BETWEEN last.ts AND last."from")
    AND (${IS_SUBJECT} OR EXISTS (FROM facts WHERE cluster = $cluster AND facts.object = last.object AND facts.ts > last.ts))`;

const INSERT_FACTS = `INSERT INTO facts (cluster, live, line, batch, id, kind, ts, object, path, body)
  SELECT $cluster, true, 1, * FROM (SELECT unnest(from_json($rows, '[{"batch":"BIGINT","id":"BIGINT","kind":"VARCHAR",
    "ts":"BIGINT","object":"VARCHAR","path":"VARCHAR","body":"VARCHAR"}]'), recursive := true))`;

/** A replayed change or an audited body has no time of its own, so it counts as being as old as its batch. */
const DATE_UNDATED_FACTS = `UPDATE facts SET ts = coalesce(
    (SELECT max(ts) FROM facts AS dated WHERE dated.cluster = $cluster AND dated.batch = facts.batch), $now)
  WHERE cluster = $cluster AND live AND ts IS NULL`;

/** Deletes the text of the fields that no remaining body or snapshot has. */
export const DELETE_UNUSED_FIELDS = `DELETE FROM fields WHERE cluster = $cluster AND (object, leaf) NOT IN (
  SELECT (object, unnest(string_split(shape, ' '))) FROM (
    SELECT object, shape FROM writes WHERE cluster = $cluster AND shape IS NOT NULL
    UNION SELECT object, shape FROM facts WHERE cluster = $cluster AND shape IS NOT NULL))`;

/** Deletes the cached results about a span that begins before the cutoff. */
const DELETE_OLD_RESULTS = `DELETE FROM derived WHERE cluster = $cluster AND name <> '${SUMMARY_NAME}'
  AND stamp NOT IN ('${INCIDENT_STAMP}', '${TRACKING_STAMP}')
  AND coalesce(CAST(body ->> '$.span.from' AS BIGINT), 0) < $cutoff`;
/** A tracked incident stays while it is open, and for as long as any of its data does. */
const DELETE_OLD_INCIDENTS = `DELETE FROM derived WHERE cluster = $cluster AND stamp = '${INCIDENT_STAMP}'
  AND (body ->> '$.closedAt') IS NOT NULL AND NOT EXISTS (FROM retained
    WHERE CAST(body ->> '$.closedAt' AS DOUBLE) >= "from" AND CAST(body ->> '$.firstFrom' AS DOUBLE) <= "to")`;

/** Deletes what live sources sent before `cutoff`, except in pinned windows. */
export function applyRetention(store: EmbeddedStore, name: string, cutoff: number): Promise<void> {
  return store.updateCluster(name, async (record, query) => {
    const cluster = record.key;
    const retained = mergeSpans([...record.pins, { from: cutoff, to: ALL_TIME.to }]);
    await query(CREATE_RETAINED, [JSON.stringify(retained)]);
    await query(DATE_UNDATED_FACTS, { cluster, now: wallClock() });
    await query(buildRatesUpdate(IS_EXPIRED, -1), { cluster, cutoff });
    await query(`DELETE FROM writes WHERE ${IS_EXPIRED}`, { cluster, cutoff });
    await restoreReplacedWrites(query, cluster);
    await mergeAllRates(query, cluster);
    await copyWatchedStatuses(query, cluster, await mergeCoverage(query, record, retained));
    await query(DELETE_EXPIRED_FACTS, { cluster, cutoff });
    await query(DELETE_UNUSED_DELETIONS, { cluster, cutoff });
    await query(DELETE_UNUSED_REFUSALS, { cluster });
    await query(DELETE_UNUSED_FIELDS, { cluster });
    await query(DELETE_OLD_RESULTS, { cluster, cutoff });
    await query(DELETE_OLD_INCIDENTS, { cluster });
    return { ...record, epoch: wallClock() };
  });
}

/** Merges the coverage that arrived batch by batch, and clips it to `retained`. Returns it as it was before. */
async function mergeCoverage(query: Query, cluster: ClusterRecord, retained: Span[]): Promise<CoverageFact[]> {
  const takeCoverage = `DELETE FROM facts WHERE cluster = ? AND live AND kind = 'coverage' RETURNING batch, path, body`;
  const rows = await query<FactRow>(takeCoverage, [cluster.key]);
  const facts = rows.map(({ batch, path, body }) => ({ ...(JSON.parse(body) as CoverageFact), batch, path }));
  // The resources of one fact may have different gaps, so each is merged on its own.
  const parts = facts.flatMap(
    (fact) => fact.resources?.map((resource) => ({ ...fact, resources: [resource] })) ?? fact,
  );
  const groups = groupBy(parts, ({ signal, path, resources }) => JSON.stringify([signal, path, resources]));
  const merged = [...groups.values()].flatMap((group) => {
    const { path, signal, slack, resources } = group[0] as (typeof parts)[number];
    const spans = mergeSpans(group).flatMap((span) => clipSpans(retained, span));
    return spans.map((span): NewFact => {
      // The span keeps the batch of its first part, so that a link to an earlier revision still has it.
      const overlapping = group.filter((part) => spansOverlap(part, span));
      const batch = minBy(overlapping, (part) => part.batch)?.batch ?? cluster.revision;
      return { batch, path, fact: { kind: 'coverage', signal, at: span.to, ...span, slack, resources } };
    });
  });
  await insertFacts(query, cluster.key, merged);
  return facts;
}

/**
 * If its resource's watch ran from an object's last status up to a retained window, the status is copied to the
 * window's start, because the coverage that showed that it still held is deleted.
 */
async function copyWatchedStatuses(query: Query, cluster: string, coverage: readonly CoverageFact[]): Promise<void> {
  const findWatch = memoize((resource: string) => findWatchedSpans(coverage, resource));
  const rows = await query<FactRow & { object: string; ts: number; from: number }>(LAST_WATCHED_STATUSES, { cluster });
  const copies = rows
    .filter(({ object, ts, from }) =>
      findWatch(parseObjectKey(object).resource).some((span) => spanContains(span, ts) && spanContains(span, from)),
    )
    .map(({ batch, path, body, from }) => ({ batch, path, fact: { ...(JSON.parse(body) as StatusFact), at: from } }));
  await insertFacts(query, cluster, copies);
}

async function insertFacts(query: Query, cluster: string, facts: readonly NewFact[]): Promise<void> {
  const rows = facts.map(({ batch, path, fact }) => {
    const body = JSON.stringify(fact);
    const object = 'object' in fact ? fact.object : null;
    return { batch, id: hash(body), kind: fact.kind, ts: fact.at, object, path, body };
  });
  await query(INSERT_FACTS, { cluster, rows: JSON.stringify(rows) });
}
