// Deletes old data that came from live sources, and merges the many small rows that those sources leave.
import { minBy } from 'es-toolkit';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { CoverageFact, StatusFact } from '../../shared/domain/facts';
import { hash } from '../../shared/lib/hash';
import { groupBy } from '../../shared/lib/lists';
import {
  ALL_TIME,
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
import { SUMMARY_NAME } from './store';

type FactRow = { batch: number; path: string; body: string };

/** The temporary table `retained` holds the windows whose data stays: the pins, and all time from the cutoff on. */
const CREATE_RETAINED = `CREATE TEMP TABLE retained AS
  SELECT unnest(from_json(?, '[{"from":"BIGINT","to":"BIGINT"}]'), recursive := true)`;
const IS_EXPIRED = `cluster = $cluster AND live AND ts < $cutoff
  AND NOT EXISTS (FROM retained WHERE ts BETWEEN "from" AND "to")`;

/** An operator that does not change is rarely observed, so its last status or deletion before a window stays. */
const LAST_OBSERVATIONS = `SELECT arg_max(id, ts) AS id, "from" FROM facts JOIN retained ON ts <= "from"
  WHERE cluster = $cluster AND kind IN ('status', 'deletion') GROUP BY object, kind, "from"`;
const DELETE_EXPIRED_FACTS = `DELETE FROM facts
  WHERE ${IS_EXPIRED} AND kind <> 'coverage' AND id NOT IN (SELECT id FROM (${LAST_OBSERVATIONS}))`;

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
  AND coalesce(CAST(body ->> '$.span.from' AS BIGINT), 0) < $cutoff`;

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
    await mergeRates(query, cluster);
    const watched = await mergeCoverage(query, record, retained);
    await copyLastObservations(query, record, watched);
    await query(DELETE_EXPIRED_FACTS, { cluster, cutoff });
    await query(DELETE_UNUSED_FIELDS, { cluster });
    await query(DELETE_OLD_RESULTS, { cluster, cutoff });
    return { ...record, epoch: wallClock() };
  });
}

/** Each batch adds rows of its own to `rates`. This sums them to one row for each minute and writer. */
async function mergeRates(query: Query, cluster: string): Promise<void> {
  const sums = `SELECT cluster, ts, username, manager, heartbeat, sum(writes), sum(conflicts) FROM rates
    WHERE cluster = ? GROUP BY ALL HAVING sum(writes) > 0`;
  await query(`CREATE TEMP TABLE merged AS ${sums}`, [cluster]);
  await query('DELETE FROM rates WHERE cluster = ?', [cluster]);
  await query('INSERT INTO rates SELECT * FROM merged ORDER BY ts');
}

/** Merges the coverage that arrived batch by batch, and clips it to `retained`. Returns what the watch had covered. */
async function mergeCoverage(query: Query, cluster: ClusterRecord, retained: Span[]): Promise<Span[]> {
  const takeCoverage = `DELETE FROM facts WHERE cluster = ? AND live AND kind = 'coverage' RETURNING batch, path, body`;
  const rows = await query<FactRow>(takeCoverage, [cluster.key]);
  const facts = rows.map(({ batch, path, body }) => ({ ...(JSON.parse(body) as CoverageFact), batch, path }));
  for (const group of groupBy(facts, ({ signal, path }) => signal + path).values()) {
    const { path, signal, slack } = group[0] as (typeof facts)[number];
    for (const span of mergeSpans(group).flatMap((merged) => clipSpans(retained, merged))) {
      // The span keeps the batch of its first part, so that a link to an earlier revision still has it.
      const batch =
        minBy(
          group.filter((part) => spansOverlap(part, span)),
          (part) => part.batch,
        )?.batch ?? cluster.revision;
      await insertFact(query, cluster, { batch, path }, { kind: 'coverage', signal, at: span.to, ...span, slack });
    }
  }
  return mergeSpans(facts.filter(({ signal }) => signal === 'watch'));
}

/**
 * If the watch ran from an operator's last observation up to a retained window, the observation is copied to the
 * window's start, because the coverage that showed that it still held is deleted. An observation that no later one
 * follows is not copied, because its operator has been deleted.
 */
async function copyLastObservations(query: Query, cluster: ClusterRecord, watched: Span[]): Promise<void> {
  const select = `SELECT batch, path, body, ts, "from" FROM facts JOIN (${LAST_OBSERVATIONS}) USING (id)
    WHERE cluster = $cluster AND live AND ts < "from" AND EXISTS (
      FROM facts AS later WHERE later.cluster = $cluster AND later.object = facts.object AND later.ts > facts.ts)`;
  const rows = await query<FactRow & { ts: number; from: number }>(select, { cluster: cluster.key });
  for (const { body, ts, from, ...source } of rows) {
    const observation = JSON.parse(body) as StatusFact;
    if (observation.via === 'watch' && watched.some((span) => spanContains(span, ts) && spanContains(span, from)))
      await insertFact(query, cluster, source, { ...observation, at: from });
  }
}

async function insertFact(
  query: Query,
  cluster: ClusterRecord,
  { batch, path }: Omit<FactRow, 'body'>,
  fact: CoverageFact | StatusFact,
) {
  const body = JSON.stringify(fact);
  const object = 'object' in fact ? fact.object : null;
  const insert = `INSERT INTO facts (cluster, batch, id, kind, ts, object, path, body, live, line)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, true, 1)`;
  await query(insert, [cluster.key, batch, hash(body), fact.kind, fact.at, object, path, body]);
}
