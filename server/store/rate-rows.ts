// The table `rates` counts each writer's writes per minute. Each batch adds rows of its own, which are merged later.
import { MINUTE, type Span } from '../../shared/lib/time';
import type { Query, QueryValues } from './duckdb';

/** A busy webhook commits this many batches in about ten seconds, each with a row for nearly every writer. */
const BATCHES_PER_MERGE = 50;
/** A source that needs longer than this for those batches adds few rows, and retention merges them. */
const MERGED_DURATION = 2 * MINUTE;

async function replaceBySums(query: Query, where: string, grouping: string, values: QueryValues): Promise<void> {
  const keys = 'cluster, ts, username, manager, heartbeat';
  const sums = `SELECT ${keys}, sum(writes), sum(conflicts) FROM rates WHERE ${where} GROUP BY ${keys} ${grouping}`;
  await query(`CREATE OR REPLACE TEMP TABLE merged AS ${sums}`, values);
  await query(`DELETE FROM rates WHERE ${where}`, values);
  await query('INSERT INTO rates SELECT * FROM merged ORDER BY ts');
}

/** Leaves one row for each minute and writer. The cluster needs a new epoch afterwards. */
export const mergeAllRates = (query: Query, cluster: string): Promise<void> =>
  replaceBySums(query, 'cluster = ?', 'HAVING sum(writes) > 0', [cluster]);

/**
 * Call this after each batch. Now and then it merges the rows of the last minutes. Those that add writes and those that
 * subtract them stay apart, because cached results are recognised as outdated by the sum of the absolute values.
 */
export async function mergeRecentRates(
  query: Query,
  { cluster, batch, to }: Span & { cluster: string; batch: number },
) {
  if (batch % BATCHES_PER_MERGE !== 0) return;
  await replaceBySums(query, 'cluster = ? AND ts BETWEEN ? AND ?', ', writes > 0', [cluster, to - MERGED_DURATION, to]);
}
