// The table of writes in groups, from the audit logs or else from the writes that snapshots imply.
import { sumBy } from 'es-toolkit';
import { GROUPINGS, type Grouping, type SortKey, type WriteFilter } from '../../shared/api/routes';
import type { WriteGroups } from '../../shared/api/write-responses';
import { compareText, groupBy } from '../../shared/lib/lists';
import { spanContains, spansOverlap, type Span } from '../../shared/lib/time';
import type { ClusterAnalysis } from '../evaluate/cluster-analysis';
import { INFERRED_WRITES, filterRecords } from './filter-records';

export const MAX_WRITE_GROUPS = 200;
const NOT_IN_SNAPSHOTS = { conflicts: 0, refused: 0, noOps: 0, latency: null, slowest: null };

type AllGroups = Omit<WriteGroups, 'more'>;

export const hasAuditLog = ({ model }: ClusterAnalysis, window: Span): boolean =>
  model.coverage.writes.some((span) => spansOverlap(span, window));

async function countAuditedWrites({ store, cluster }: ClusterAnalysis, window: Span, filter: WriteFilter) {
  return sumBy(await store.countWritesPerWriter(cluster.key, window, filter), ({ writes }) => writes);
}

export function filterInferredWrites({ inferredWrites }: ClusterAnalysis, window: Span, filter: WriteFilter) {
  const inWindow = inferredWrites.filter(({ at }) => spanContains(window, at));
  return filterRecords(inWindow, filter, INFERRED_WRITES);
}

/** There are no groups by something that snapshots do not show. */
function groupInferred(analysis: ClusterAnalysis, window: Span, filter: WriteFilter, by: Grouping, sort: SortKey) {
  const { passed, ...leftOut } = filterInferredWrites(analysis, window, filter);
  const getKey = INFERRED_WRITES.fields[by];
  const rows = [...(getKey ? groupBy(passed, getKey) : [])]
    .map(([key, { length }]) => ({ key, writes: length, ...NOT_IN_SNAPSHOTS }))
    .toSorted((a, b) => (sort === 'key' ? 0 : b.writes - a.writes) || compareText(a.key, b.key));
  return { rows, total: passed.length, lowerBound: true, ...leftOut } satisfies AllGroups;
}

async function groupAudited(analysis: ClusterAnalysis, window: Span, filter: WriteFilter, by: Grouping, sort: SortKey) {
  const { store, cluster } = analysis;
  const count = (counted: WriteFilter): Promise<number> => countAuditedWrites(analysis, window, counted);
  const [rows, matching, all] = await Promise.all([
    // One more than is shown, to learn whether any were left out.
    store.groupWrites(cluster.key, window, filter, by, sort, MAX_WRITE_GROUPS + 1),
    count({ ...filter, heartbeats: true }),
    GROUPINGS.some((name) => filter[name]) ? count({ heartbeats: true }) : 0,
  ]);
  const total = rows.length > MAX_WRITE_GROUPS ? await count(filter) : sumBy(rows, ({ writes }) => writes);
  // Live data may arrive between the queries.
  const hiddenHeartbeats = filter.heartbeats ? 0 : Math.max(0, matching - total);
  const filteredOut = Math.max(0, all - matching);
  return { rows, total, lowerBound: false, hiddenHeartbeats, filteredOut, inapplicableFilters: [] } satisfies AllGroups;
}

export async function queryWriteGroups(
  analysis: ClusterAnalysis,
  window: Span,
  filter: WriteFilter,
  by: Grouping = 'manager',
  sort: SortKey = 'writes',
): Promise<WriteGroups> {
  const group = hasAuditLog(analysis, window) ? groupAudited : groupInferred;
  const { rows, ...totals } = await group(analysis, window, filter, by, sort);
  return { rows: rows.slice(0, MAX_WRITE_GROUPS), more: rows.length > MAX_WRITE_GROUPS, ...totals };
}
