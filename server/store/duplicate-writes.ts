// One request can be logged by two API servers, and one log can be in two captures. Only the best record counts. The
// others stay, marked with the batch that replaced them, so that they count again when the better one is removed.
import { MINUTE, SECOND } from '../../shared/lib/time';
import type { Query } from './duckdb';
import { mergeRecentRates } from './rate-rows';

/** An aggregated API server logs a request a moment before the kube-apiserver that forwarded it does. */
export const MAX_DUPLICATE_GAP = 5 * SECOND;

export const IN_SPAN = 'cluster = $cluster AND ts BETWEEN $from AND $to';

/** Returns SQL that adds the matching writes to the per-minute counts in `rates`, or subtracts them if `sign` is -1. */
export const buildRatesUpdate = (where: string, sign: 1 | -1): string =>
  `INSERT INTO rates SELECT cluster, ts - ts % ${MINUTE}, username, manager, heartbeat,
     ${sign} * count(*), ${sign} * count(*) FILTER (WHERE code = 409)
   FROM writes WHERE ${where} AND replaced_in IS NULL GROUP BY ALL`;

/**
 * Returns SQL that ranks the records of the requests that `requests` selects, in the temporary table `ranked`. The best
 * is the earliest, then the one with a body, in any order of import. `replaced_in` is the first batch in which both a
 * record and a better one existed, and `is_repeat` means that its own capture has a better one.
 */
const buildRanking = (where: string, requests: string): string => `CREATE OR REPLACE TEMP TABLE ranked AS WITH
  ordered AS (
    SELECT rowid AS id, request, batch, replaced_in AS was_replaced_in, row_number() OVER best_first AS position,
      CASE WHEN live THEN 'live ' || path ELSE CAST(batch AS VARCHAR) END AS capture,
      coalesce(ts - lag(ts) OVER best_first > ${MAX_DUPLICATE_GAP}, true) AS is_best
    FROM writes WHERE ${where} AND request IN (${requests})
    WINDOW best_first AS (PARTITION BY request ORDER BY ts, result_version IS NULL, shape IS NULL, live, batch, path, line)),
  -- A client may send the same audit ID again, so one request key can stand for several requests.
  numbered AS (SELECT *, countif(is_best) OVER (PARTITION BY request ORDER BY position) AS attempt FROM ordered)
  SELECT id, batch, was_replaced_in,
    row_number() OVER (PARTITION BY request, attempt, capture ORDER BY position) > 1 AS is_repeat,
    CASE WHEN NOT is_best THEN greatest(batch, min(batch) OVER (PARTITION BY request, attempt ORDER BY position
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) END AS replaced_in
  FROM numbered`;

const REPEATED_REQUESTS = `SELECT request FROM writes WHERE ${IN_SPAN} GROUP BY request HAVING count(*) > 1`;
const IS_NEWLY_REPLACED = 'ranked.replaced_in < coalesce(was_replaced_in, ranked.replaced_in + 1)';
const selectRanked = (where: string): string => `rowid IN (SELECT id FROM ranked WHERE ${where})`;

/** The writes of one batch that has just been inserted. */
export type InsertedWrites = { cluster: string; batch: number; from: number; to: number };

/** The values for `IN_SPAN` that take in every record that may be a duplicate of one in the batch. */
function widenForDuplicates({ cluster, from, to }: InsertedWrites) {
  return { cluster, from: from - MAX_DUPLICATE_GAP, to: to + MAX_DUPLICATE_GAP };
}

/**
 * Earlier releases hashed a request's query and the user who sent it, and did not store either. So a stored write gets
 * its new hash when its record is read again. `formerRequests` selects both hashes for the batch's records.
 * Returns a function that takes the change back.
 */
export async function renewRequestHashes(query: Query, inserted: InsertedWrites, formerRequests: string) {
  const near = widenForDuplicates(inserted);
  const select = `CREATE OR REPLACE TEMP TABLE renewed AS
    SELECT stored.id, any_value("formerRequest") AS former_request, arg_min(spooled.request, abs(ts - "at")) AS request
    FROM (SELECT rowid AS id, ts, request FROM writes WHERE ${IN_SPAN} AND batch < $batch) AS stored
    JOIN (${formerRequests}) AS spooled ON stored.request = "formerRequest" AND abs(ts - "at") <= ${MAX_DUPLICATE_GAP}
    GROUP BY stored.id`;
  const [created] = await query<{ Count: number }>(select, { ...near, batch: inserted.batch });
  const setHashes = async (column: 'request' | 'former_request'): Promise<void> => {
    const update = `UPDATE writes SET request = renewed.${column} FROM renewed WHERE ${IN_SPAN} AND writes.rowid = renewed.id`;
    if (created?.Count !== 0) await query(update, near);
  };
  await setHashes('request');
  return () => setHashes('former_request');
}

/** Ranks the records around the batch for `countBestRecords`, and returns how many of the batch's are not the best. */
export async function findDuplicates(query: Query, inserted: InsertedWrites): Promise<number> {
  await query(buildRanking(IN_SPAN, REPEATED_REQUESTS), widenForDuplicates(inserted));
  const count = 'SELECT count(replaced_in) AS duplicates FROM ranked WHERE batch = ?';
  return (await query<{ duplicates: number }>(count, [inserted.batch]))[0]?.duplicates ?? 0;
}

/** Marks the duplicates that `findDuplicates` found, and brings `rates` up to date with the batch. */
export async function countBestRecords(query: Query, inserted: InsertedWrites): Promise<void> {
  if ((await query('FROM ranked LIMIT 1')).length > 0) {
    const { batch } = inserted;
    const near = widenForDuplicates(inserted);
    const olderAndReplaced = selectRanked(`batch < $batch AND ${IS_NEWLY_REPLACED}`);
    await query(buildRatesUpdate(`${IN_SPAN} AND ${olderAndReplaced}`, -1), { ...near, batch });
    await query(`DELETE FROM writes WHERE ${IN_SPAN} AND ${selectRanked('batch = $batch AND is_repeat')}`, {
      ...near,
      batch,
    });
    const mark = `UPDATE writes SET replaced_in = ranked.replaced_in FROM ranked
      WHERE ${IN_SPAN} AND writes.rowid = ranked.id AND ${IS_NEWLY_REPLACED}`;
    await query(mark, near);
  }
  await query(buildRatesUpdate(`${IN_SPAN} AND batch = $batch`, 1), inserted);
  await mergeRecentRates(query, inserted);
}

/** After writes have been deleted, the records that they had replaced count again. */
export async function restoreReplacedWrites(query: Query, cluster: string): Promise<void> {
  const replacedRequests = 'SELECT request FROM writes WHERE cluster = $cluster AND replaced_in IS NOT NULL';
  await query(buildRanking('cluster = $cluster', replacedRequests), { cluster });
  await query(`UPDATE writes SET replaced_in = ranked.replaced_in FROM ranked
    WHERE writes.rowid = ranked.id AND ranked.replaced_in IS DISTINCT FROM was_replaced_in`);
  await query(buildRatesUpdate(selectRanked('was_replaced_in IS NOT NULL'), 1));
}
