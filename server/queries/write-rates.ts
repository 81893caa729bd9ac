// Each manager's writes over time, from the audit logs or else from the writes that snapshots imply.
import { compact, omit, partition, pick, sum, sumBy } from 'es-toolkit';
import type { WriteFilter } from '../../shared/api/routes';
import type { ManagerRates, Rates } from '../../shared/api/write-responses';
import { addCounts } from '../../shared/charts/rate-rows';
import { chooseTimeStep } from '../../shared/charts/time-axis';
import { managerOrUser } from '../../shared/domain/writes/writers';
import { compareText, groupBy } from '../../shared/lib/lists';
import { ALL_TIME, MINUTE, clipSpans, enclosingSpan, totalDuration, type Span } from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';
import type { BucketCount } from '../store/bucket-sql';
import { countInBuckets } from './bucket-counts';
import { filterInferredWrites, hasAuditLog } from './write-groups';
import { listPatterns, type ManagerPattern } from './write-patterns';

export const DEFAULT_SERIES_COUNT = 7;
const MAX_MANAGERS = 200;
const DEFAULT_BUCKET_COUNT = 180;

const NO_RATES: Omit<Rates, 'lowerBound'> = {
  from: 0,
  bucket: MINUTE,
  series: [],
  managers: [],
  conflicts: [],
  covered: [],
  hiddenHeartbeats: 0,
  inapplicableFilters: [],
};

type Series = Rates['series'][number];

type SourceCounts = Pick<Rates, 'hiddenHeartbeats' | 'inapplicableFilters'> & { counts: BucketCount[] };

const sumWrites = (counts: readonly BucketCount[]): number => sumBy(counts, ({ writes }) => writes);

function countInferred(analysis: ClusterAnalysis, span: Span, filter: WriteFilter): SourceCounts {
  const { passed, hiddenHeartbeats, inapplicableFilters } = filterInferredWrites(analysis, span, filter);
  const counts = passed.map((write) => ({
    ts: write.at,
    manager: managerOrUser(write),
    writes: 1,
    conflicts: 0,
    refused: 0,
  }));
  return { counts, hiddenHeartbeats, inapplicableFilters };
}

async function countAudited(analysis: ClusterAnalysis, span: Span, filter: WriteFilter, bucket: number) {
  const allCounts = await countInBuckets(analysis, span, filter, bucket);
  const [hidden, counts] = partition(allCounts, ({ manager }) => manager === null);
  return { counts, hiddenHeartbeats: sumWrites(hidden), inapplicableFilters: [] } satisfies SourceCounts;
}

/** The busiest manager comes first. */
const rankManagers = (counts: readonly BucketCount[]) =>
  [...groupBy(counts, ({ manager }) => manager ?? '')]
    .map(([name, own]) => ({ name, own, total: sumWrites(own) }))
    .toSorted((a, b) => b.total - a.total || compareText(a.name, b.name));

/** A log that only touches a bucket counts as a minute of it, so that one write in a moment is not shown as a flood. */
function measureCoverage(logged: readonly Span[], bucket: Span): number {
  const inside = clipSpans(logged, bucket).filter(({ from }) => from < bucket.to);
  const minDuration = Math.min(MINUTE, bucket.to - bucket.from);
  return inside.length > 0 ? Math.max(minDuration, totalDuration(inside)) : 0;
}

/** Keeps the first `count` series of `writerCount` writers, and adds up all others in one more. */
export function keepTopSeries(series: readonly Series[], writerCount: number, count: number): Series[] {
  const top = series.slice(0, count).map((one) => pick(one, ['name', 'total', 'other', 'counts']));
  const counts = addCounts(series.slice(count).map((one) => one.counts));
  const others = { name: `${writerCount - count} others`, total: sum(counts), other: true, counts };
  return others.total > 0 ? [...top, others] : top;
}

/** In `series`, the busiest `seriesCount` managers get one each, and all others are added up in one more. */
export async function queryWriteRates(
  analysis: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  seriesCount = DEFAULT_SERIES_COUNT,
  maxBuckets = DEFAULT_BUCKET_COUNT,
): Promise<Rates> {
  const { model } = analysis;
  const logged = clipSpans(model.coverage.writes, window);
  const lowerBound = !hasAuditLog(analysis, window);
  // Unless a start was asked for, the buckets begin with the audit logs, and not with objects that may be years older.
  const loggedSpan = window.from === ALL_TIME.from ? enclosingSpan(logged.flatMap(({ from, to }) => [from, to])) : null;
  const [span] = clipSpans(compact([loggedSpan ?? model.range]), window);
  if (!span) return { ...NO_RATES, lowerBound };
  const bucket = chooseTimeStep(span, maxBuckets);
  const from = span.from - (span.from % bucket);
  const bucketIndex = (at: number): number => Math.floor((at - from) / bucket);
  const bucketCount = bucketIndex(span.to) + 1;
  function sumPerBucket<Item>(items: readonly Item[], read: (item: Item) => [at: number, count: number]): number[] {
    const sums = Array<number>(bucketCount).fill(0);
    for (const item of items) {
      const [at, count] = read(item);
      if (count > 0) sums[bucketIndex(at)] = (sums[bucketIndex(at)] ?? 0) + count;
    }
    return sums;
  }

  const { counts, ...leftOut } = lowerBound
    ? countInferred(analysis, span, filter)
    : await countAudited(analysis, span, filter, bucket);
  const ranked = rankManagers(counts);
  const patterns = listPatterns(model.episodes, span, filter, (times) => sumPerBucket(times, (at) => [at, 1]));
  const patternsByManager = groupBy<ManagerPattern, string | null>(patterns, ({ manager }) => manager);
  const unlisted = ranked.slice(MAX_MANAGERS);
  function describeManager(name: string | null, own: readonly BucketCount[]): ManagerRates {
    const writes = sumPerBucket(own, (count) => [count.ts, count.writes]);
    const refused = sumPerBucket(own, (count) => [count.ts, count.refused]);
    return {
      name: name ?? `${unlisted.length} others`,
      other: name === null,
      total: sum(writes),
      counts: writes,
      refused: refused.some(Boolean) ? refused : [],
      patterns: (patternsByManager.get(name) ?? []).map((pattern) => omit(pattern, ['manager'])),
    };
  }
  const managers = ranked.slice(0, MAX_MANAGERS).map(({ name, own }) => describeManager(name, own));
  if (unlisted.length > 0)
    managers.push(
      describeManager(
        null,
        unlisted.flatMap(({ own }) => own),
      ),
    );
  const conflicts = sumPerBucket(counts, (count) => [count.ts, count.conflicts]);
  const covered = conflicts.map((_, index) => {
    const start = from + index * bucket;
    return lowerBound ? bucket : measureCoverage(model.coverage.writes, { from: start, to: start + bucket });
  });
  const series = keepTopSeries(managers, ranked.length, seriesCount);
  return { from, bucket, series, managers, conflicts, covered, lowerBound, ...leftOut };
}
