// Counts each manager's writes in the buckets of a chart. The store has totals only for whole minutes, so narrower
// buckets need every write of the window. A live cluster is asked for those again and again, so each minute's buckets
// are remembered until its writes change.
import { pick, range } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { WRITE_FILTER_PARAMS, type WriteFilter } from '../../shared/api/routes';
import { groupBy } from '../../shared/lib/lists';
import { MINUTE, SECOND, findGaps, type Span } from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';
import type { Store } from '../store/store';

/** A chart with narrower buckets shows only a few minutes. */
const MIN_REMEMBERED_WIDTH = 5 * SECOND;
/** These take about 15 MB. */
const MAX_REMEMBERED_COUNTS = 150_000;

/** Some of a manager's writes at one time. The manager is null for one that is not among the busiest. */
export type Count = { ts: number; manager: string | null; writes?: number; conflicts?: number; refused?: number };

const rememberedMinutes = new WeakMap<Store, LRUCache<string, Count[]>>();

function findMemory(store: Store): LRUCache<string, Count[]> {
  const memory =
    rememberedMinutes.get(store) ??
    new LRUCache<string, Count[]>({ maxSize: MAX_REMEMBERED_COUNTS, sizeCalculation: ({ length }) => length + 1 });
  rememberedMinutes.set(store, memory);
  return memory;
}

/** The result has counts for each of `managers`. Any other manager's may have its name or null. */
export async function countInBuckets(
  { store, cluster }: Pick<ClusterAnalysis, 'store' | 'cluster'>,
  span: Span,
  filter: WriteFilter,
  width: number,
  managers: string[],
): Promise<Count[]> {
  const countStored = async (part: Span): Promise<Count[]> => {
    const [writes, refusals] = await Promise.all([
      store.countWritesPerBucket(cluster.key, part, filter, width, managers),
      store.countOtherRefusalsPerBucket(cluster.key, part, filter, width),
    ]);
    return [...writes, ...refusals];
  };
  const isRemembered = cluster.live && width >= MIN_REMEMBERED_WIDTH && width < MINUTE && MINUTE % width === 0;
  if (!isRemembered || managers.length === 0) return countStored(span);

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
  for (const { from, key } of minutes.filter(({ counts }) => !counts)) {
    const counts = countedByMinute.get(from) ?? [];
    // Another window may have other managers among its busiest, and then needs their names.
    if (counts.every(({ manager }) => manager !== null)) memory.set(key, counts);
  }
  return [...minutes.flatMap(({ counts = [] }) => counts), ...counted];
}
