// The writes page: writes over time for each of the busiest managers, and a table of writes in groups.
import { compact, sumBy } from 'es-toolkit';
import type { Grouping, SortKey, WriteFilter } from '../../shared/api/routes';
import type { Rates, WriteGroups } from '../../shared/api/write-responses';
import { chooseTimeStep } from '../../shared/charts/time-axis';
import type { Report } from '../../shared/domain/report';
import { managerOrUser } from '../../shared/domain/writes/writers';
import { groupBy } from '../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import {
  ALL_TIME,
  MINUTE,
  clipSpans,
  enclosingSpan,
  spanContains,
  totalDuration,
  type Span,
} from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';

export const MAX_WRITE_GROUPS = 200;
export const DEFAULT_SERIES_COUNT = 7;
const DEFAULT_BUCKET_COUNT = 180;

/** Without an audit log, each write that snapshots imply counts once. Only the manager filter applies to those. */
function countInferredWrites({ inferredWrites }: ClusterAnalysis, span: Span, filter: WriteFilter): InferredCount[] {
  const managerFilter = parseNameFilter(filter.manager);
  return inferredWrites
    .filter(({ at, manager }) => spanContains(span, at) && matchesNameFilter(managerFilter, manager))
    .map(({ at, manager }) => ({ ts: at, user: '', manager, writes: 1, conflicts: 0 }));
}

type InferredCount = Report['writers'][number] & { ts: number };

/** A log that only touches a bucket counts as a minute of it, so that one write in a moment is not shown as a flood. */
function measureCoverage(logged: readonly Span[], bucket: Span): number {
  const inside = clipSpans(logged, bucket).filter(({ from }) => from < bucket.to);
  const minDuration = Math.min(MINUTE, bucket.to - bucket.from);
  return inside.length > 0 ? Math.max(minDuration, totalDuration(inside)) : 0;
}

/** The busiest `seriesCount` managers get a series each, and all others are added up in one more. */
export async function queryWriteRates(
  analysis: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  seriesCount = DEFAULT_SERIES_COUNT,
  maxBuckets = DEFAULT_BUCKET_COUNT,
): Promise<Rates> {
  const { store, cluster, model } = analysis;
  const logged = clipSpans(model.coverage.writes, window);
  const lowerBound = logged.length === 0;
  // Unless a start was asked for, the buckets begin with the audit logs, and not with objects that may be years older.
  const loggedSpan = window.from === ALL_TIME.from ? enclosingSpan(logged.flatMap(({ from, to }) => [from, to])) : null;
  const [span] = clipSpans(compact([loggedSpan ?? model.range]), window);
  if (!span) return { from: 0, bucket: MINUTE, series: [], conflicts: [], covered: [], lowerBound };
  const bucket = chooseTimeStep(span, maxBuckets);
  const from = span.from - (span.from % bucket);
  const bucketIndex = (at: number): number => Math.floor((at - from) / bucket);
  const emptyBuckets = (): number[] => Array.from({ length: bucketIndex(span.to) + 1 }, () => 0);

  const inferred = lowerBound ? countInferredWrites(analysis, span, filter) : null;
  const writers = inferred ?? (await store.countWritesPerWriter(cluster.key, span, filter));
  const totals = [...groupBy(writers, managerOrUser)]
    .map(([name, group]) => ({ name, total: sumBy(group, ({ writes }) => writes) }))
    .toSorted((a, b) => b.total - a.total);
  const series = totals.slice(0, seriesCount).map((manager) => ({ ...manager, other: false, counts: emptyBuckets() }));
  const rest = totals.slice(seriesCount);
  const restTotal = sumBy(rest, ({ total }) => total);
  const others = { name: `${rest.length} others`, total: restTotal, other: true, counts: emptyBuckets() };

  const names = series.map(({ name }) => name);
  const conflicts = emptyBuckets();
  for (const row of inferred ?? (await store.countWritesPerBucket(cluster.key, span, filter, bucket, names))) {
    const index = bucketIndex(row.ts);
    const { counts } = series.find(({ name }) => name === row.manager) ?? others;
    counts[index] = (counts[index] ?? 0) + row.writes;
    conflicts[index] = (conflicts[index] ?? 0) + row.conflicts;
  }
  const covered = conflicts.map((_, index) => {
    const start = from + index * bucket;
    return lowerBound ? bucket : measureCoverage(model.coverage.writes, { from: start, to: start + bucket });
  });
  return { from, bucket, series: others.total > 0 ? [...series, others] : series, conflicts, covered, lowerBound };
}

export async function queryWriteGroups(
  { store, cluster }: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  by: Grouping = 'manager',
  sort: SortKey = 'writes',
): Promise<WriteGroups> {
  // One more than is shown, to learn whether any were left out.
  const rows = await store.groupWrites(cluster.key, window, filter, by, sort, MAX_WRITE_GROUPS + 1);
  return { rows: rows.slice(0, MAX_WRITE_GROUPS), more: rows.length > MAX_WRITE_GROUPS };
}
