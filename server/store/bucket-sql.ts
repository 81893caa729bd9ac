// Counts each manager's writes in the buckets of a chart, in one pass over the writes. A chart has up to tens of
// thousands of counts, and as rows those would cost more than the query. So each manager gets one list of numbers.
import type { WriteFilter } from '../../shared/api/routes';
import { MINUTE, type Span } from '../../shared/lib/time';
import { integerLiteral, sql, type Sql } from './sql-text';
import { GROUP_KEYS, selectCounts, type WriteSource } from './write-sql';

/** One manager's writes in the bucket that begins at `ts`. */
export interface BucketCount {
  ts: number;
  /** It is null for the heartbeats that pass the filter but are hidden by it. */
  manager: string | null;
  writes: number;
  conflicts: number;
  /** The conflicts, and the refusals of other kinds. */
  refused: number;
}

/** For each bucket, `numbers` has its index, its writes, its conflicts and its other refusals. */
export type PackedCounts = { manager: string | null; numbers: number[] };
const NUMBERS_PER_BUCKET = 4;

const findFirstBucket = ({ from }: Span, width: number): number => from - (from % width);

export function selectPackedCounts(source: WriteSource, window: Span, filter: WriteFilter, width: number): Sql {
  const allowRates = width % MINUTE === 0;
  const counts = selectCounts(source, window, { ...filter, heartbeats: true }, { allowRates, withRefusals: true });
  const manager = filter.heartbeats ? GROUP_KEYS.manager : sql`CASE WHEN NOT heartbeat THEN ${GROUP_KEYS.manager} END`;
  const buckets = sql`SELECT ts - ts % ${integerLiteral(width)} AS ts, ${manager} AS manager,
      sum(writes) AS writes, sum(conflicts) AS conflicts, sum(other_refusals) AS other_refusals
    FROM (${counts}) AS counts GROUP BY 1, 2 HAVING sum(writes) > 0`;
  const index = sql`(ts - ${integerLiteral(findFirstBucket(window, width))}) / ${integerLiteral(width)}`;
  const numbers = sql`ARRAY[CAST(${index} AS INTEGER), CAST(writes AS INTEGER), CAST(conflicts AS INTEGER),
    CAST(other_refusals AS INTEGER)]`;
  return sql`SELECT manager, flatten(array_agg(${numbers})) AS numbers FROM (${buckets}) AS buckets GROUP BY 1`;
}

export function unpackCounts(rows: readonly PackedCounts[], window: Span, width: number): BucketCount[] {
  const firstBucket = findFirstBucket(window, width);
  const counts: BucketCount[] = [];
  for (const { manager, numbers } of rows) {
    for (let start = 0; start < numbers.length; start += NUMBERS_PER_BUCKET) {
      const [index = 0, writes = 0, conflicts = 0, otherRefusals = 0] = numbers.slice(
        start,
        start + NUMBERS_PER_BUCKET,
      );
      counts.push({ ts: firstBucket + index * width, manager, writes, conflicts, refused: conflicts + otherRefusals });
    }
  }
  return counts;
}
