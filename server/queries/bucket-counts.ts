// Counts each manager's writes in the buckets of a chart. The store has totals only for whole minutes, so narrower
// buckets need every write of the window. A live cluster is asked for those again and again, so each minute's buckets
// are remembered until its writes change.
import { pick, range } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { WRITE_FILTER_PARAMS, type WriteFilter } from '../../shared/api/routes';
import { groupBy } from '../../shared/lib/lists';
import { MINUTE, SECOND, findGaps, type Span } from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';
import type { BucketCount } from '../store/bucket-sql';
import type { Store } from '../store/store';

/** A chart with narrower buckets shows less than two minutes. */
const MIN_REMEMBERED_WIDTH = SECOND;
/** These take about 15 MB. */
const MAX_REMEMBERED_COUNTS = 150_000;

const rememberedMinutes = new WeakMap<Store, LRUCache<string, BucketCount[]>>();

function findMemory(store: Store): LRUCache<string, BucketCount[]> {
  const memory =
    rememberedMinutes.get(store) ??
    new LRUCache<string, BucketCount[]>({
      maxSize: MAX_REMEMBERED_COUNTS,
      sizeCalculation: ({ length }) => length + 1,
    });
  rememberedMinutes.set(store, memory);
  return memory;
}

export async function countInBuckets(
  { store, cluster }: Pick<ClusterAnalysis, 'store' | 'cluster'>,
  span: Span,
  filter: WriteFilter,
  width: number,
): Promise<BucketCount[]> {
  const countStored = (part: Span): Promise<BucketCount[]> =>
    store.countWritesPerBucket(cluster.key, part, filter, width);
  const isRemembered = cluster.live && width >= MIN_REMEMBERED_WIDTH && width < MINUTE && MINUTE % width === 0;
  if (!isRemembered) return countStored(span);

  const memory = findMemory(store);
  // The changes are read first, so counts that have newer writes are kept under a key that is already outdated.
  const changes = new Map((await store.countChangesPerMinute(cluster.key, span)).map((row) => [row.ts, row.changes]));
  const chart = JSON.stringify([cluster.key, cluster.epoch, pick(filter, WRITE_FILTER_PARAMS), width]);
  const minutes = range(Math.ceil(span.from / MINUTE), Math.floor((span.to + 1) / MINUTE), 1).map((index) => {
    const from = index * MINUTE;
    const key = `${chart} ${from} ${changes.get(from) ?? 0}`;
    return { from, key, counts: memory.get(key) };
  });
  // Gaps share their ends with their neighbours, so they are found between spans that exclude their own end.
  const known = minutes.filter(({ counts }) => counts).map(({ from }) => ({ from, to: from + MINUTE }));
  const gaps = findGaps(known, { from: span.from, to: span.to + 1 }).map(({ from, to }) => ({ from, to: to - 1 }));
  const counted = (await Promise.all(gaps.map(countStored))).flat();
  const countedByMinute = groupBy(counted, ({ ts }) => ts - (ts % MINUTE));
  for (const { from, key } of minutes.filter(({ counts }) => !counts)) memory.set(key, countedByMinute.get(from) ?? []);
  return [...minutes.flatMap(({ counts = [] }) => counts), ...counted];
}
