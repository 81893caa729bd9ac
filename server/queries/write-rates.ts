import { sum } from 'es-toolkit';
import type { Rates, WriteGroups } from '../../shared/api/responses';
import type { Grouping, WriteFilter } from '../../shared/api/routes';
import { chooseTimeStep } from '../../shared/charts/time-axis';
import { groupBy } from '../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { clipSpans, spanContains, type Span } from '../../shared/lib/spans';
import { MINUTE } from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';
import type { Store, WriteGroup } from '../store/store';
import { MOST } from './view-rows';

export async function queryWriteRates(
  store: Store,
  { cluster, model, inferred }: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  top = 7,
  points = 180,
): Promise<Rates> {
  const lowerBound = clipSpans(model.coverage.writes, window).length === 0;
  const span = clipSpans(model.range ? [model.range] : [], window)[0];
  if (!span) return { from: 0, bucket: MINUTE, series: [], conflicts: [], lowerBound };
  const bucket = chooseTimeStep(span, points);
  const from = span.from - (span.from % bucket);
  const seen = lowerBound
    ? inferred
        .filter(
          ({ at, manager }) => spanContains(span, at) && matchesNameFilter(parseNameFilter(filter.manager), manager),
        )
        .map(({ at, manager }) => ({ ts: at, user: '', manager, writes: 1, conflicts: 0 }))
    : [];
  const writers = lowerBound ? seen : await store.countWritesPerWriter(cluster.key, span, filter);
  const totals = [...groupBy(writers, ({ manager, user }) => manager || user)]
    .map(([name, some]) => ({ name, total: sum(some.map(({ writes }) => writes)) }))
    .toSorted((a, b) => b.total - a.total);
  const named = totals.slice(0, top);
  const rows = lowerBound
    ? seen
    : await store.countWritesPerBucket(
        cluster.key,
        span,
        filter,
        bucket,
        named.map(({ name }) => name),
      );

  const zeros = (): number[] => Array.from({ length: Math.floor((span.to - from) / bucket) + 1 }, () => 0);
  const series = named.map((each) => ({ ...each, other: false, counts: zeros() }));
  const other = {
    name: `${totals.length - top} others`,
    total: sum(totals.slice(top).map(({ total }) => total)),
    other: true,
    counts: zeros(),
  };
  const conflicts = zeros();
  for (const row of rows) {
    const index = Math.floor((row.ts - from) / bucket);
    const { counts } = series.find(({ name }) => name === row.manager) ?? other;
    counts[index] = (counts[index] ?? 0) + row.writes;
    conflicts[index] = (conflicts[index] ?? 0) + row.conflicts;
  }
  return { from, bucket, series: other.total > 0 ? [...series, other] : series, conflicts, lowerBound };
}

export async function queryWriteGroups(
  store: Store,
  { cluster }: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  by: Grouping = 'manager',
  sort: keyof WriteGroup = 'writes',
): Promise<WriteGroups> {
  const rows = await store.groupWrites(cluster.key, window, filter, by, sort, MOST.groups + 1);
  return { rows: rows.slice(0, MOST.groups), more: rows.length > MOST.groups };
}
