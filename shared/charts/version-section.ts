// Makes the rows that show which version the cluster and each operator had, only for the time in which that was seen.
import { compact, sortBy, uniq } from 'es-toolkit';
import type { OperatorTimeline, Overview } from '../api/overview-responses';
import { CLUSTER_VERSION_KEY, operatorKey } from '../domain/object-keys';
import type { Finding } from '../domain/report';
import { needsAttention } from '../domain/report-helpers';
import { formatCount } from '../format/values';
import { groupBy } from '../lib/lists';
import { MINUTE, enclosingSpan, intersectSpans, mergeSpans, subtractSpans, type Span } from '../lib/time';
import { findDataExtent, type Bar, type ChartRow, type DataExtent, type Lane } from './chart-rows';
import type { Tone } from './palette';
import { describeRow } from './row-state';
import { buildConditionLane } from './status-rows';

/** No more operators than this that share a version are shown one by one. */
const MAX_UNFOLDED_ALIKE = 3;
const NO_VERSION = 'No version reported';
const MIXED = 'Mixed versions';

const describeVersion = (label: string, tone: Tone) => ({ label, tone, state: label, heading: label });

/** `isBehind` says that a finding is about the operator's latest version. */
function buildVersionLane(
  { versions }: OperatorTimeline,
  target: string | null,
  isBehind: boolean,
  extent: DataExtent,
): Lane {
  const statuses = versions.map((interval, index) => {
    const { version, all } = interval;
    const isLatest = index === versions.length - 1;
    const message = all.map((entry) => `${entry.name}: ${entry.version}`).join('\n');
    const tone = version === target ? 'done' : 'neutral';
    const status =
      isLatest && isBehind ? describeVersion(`${version}, behind`, 'degraded') : describeVersion(version ?? '', tone);
    return { ...(version === null ? describeVersion(NO_VERSION, 'degraded') : status), message, source: interval };
  });
  const bars = versions.flatMap(({ version, from, to, unseen = [] }, index): Bar[] => {
    const [status, next] = [statuses[index], versions[index + 1]];
    if (!status || from === null || to === null) return [];
    // An operator is created a moment before it first reports a version, which is not worth a bar.
    if (version === null && index === 0 && next && to - from <= MINUTE) return [];
    const pieces = subtractSpans([{ from, to }], [...unseen, ...extent.watchGaps]);
    return pieces.map((piece, position) => ({
      ...status,
      ...piece,
      replacedAt: pieces[position + 1]?.from ?? (next && (next.from ?? extent.end)),
    }));
  });
  const isLatestUndated = versions.at(-1)?.from === null;
  return { seen: mergeSpans(bars), bars, undated: isLatestUndated ? statuses.slice(-1) : [] };
}

export function buildVersionRow(overview: Overview, operator: OperatorTimeline): ChartRow {
  const { cluster, findings } = overview.report;
  const own = findings.filter(
    (finding: Finding) => finding.operator === operator.name && finding.needs.signal === 'versions',
  );
  const lane = buildVersionLane(operator, cluster.target ?? cluster.version, own.length > 0, findDataExtent(overview));
  const object = operatorKey(operator.name);
  return {
    key: `version-${object}`,
    name: operator.name,
    object,
    severity: own.find(needsAttention)?.severity,
    lanes: [lane],
  };
}

/** The ClusterVersion's own history proves its versions, up to the time at which it was last seen. */
function buildHistoryLane({ history, clusterVersion }: Overview): Lane {
  const intervals = [
    ...(clusterVersion?.conditions.flatMap(({ runs }) => runs) ?? []),
    ...(clusterVersion?.versions ?? []),
  ];
  const lastSeen = enclosingSpan(intervals.map(({ to }) => to))?.to ?? null;
  const newestFirst = history.flatMap(({ version, completed, from, to }, index) => {
    if (!version) return [];
    const nextStart = index === 0 ? undefined : (history[index - 1]?.from ?? undefined);
    const end = nextStart ?? lastSeen;
    const verb = index === history.length - 1 ? 'Installing' : 'Updating to';
    const during = {
      ...describeVersion(`${verb} ${version}`, 'progressing'),
      from,
      to: to ?? end,
      replacedAt: completed ? (to ?? undefined) : nextStart,
    };
    const after = {
      ...describeVersion(version, index === 0 ? 'done' : 'neutral'),
      from: to,
      to: end,
      replacedAt: nextStart,
    };
    return completed ? [after, during] : [during];
  });
  const bars = newestFirst.flatMap(({ from, to, ...status }): Bar[] =>
    from === null ? [] : [{ ...status, from, to: Math.max(from, to ?? from) }],
  );
  return { seen: mergeSpans(bars), bars, undated: newestFirst.slice(0, 1).filter(({ from }) => from === null) };
}

export function buildClusterVersionRow(overview: Overview): ChartRow | undefined {
  const history = buildHistoryLane(overview);
  const failing = overview.clusterVersion?.conditions.find(({ type }) => type === 'Failing');
  const failingLane = failing && buildConditionLane(CLUSTER_VERSION_KEY, failing, findDataExtent(overview), true);
  const hasFailed = failingLane && (failingLane.bars.length > 0 || failingLane.undated.some(({ tone }) => tone));
  const hasHistory = history.bars.length > 0 || history.undated.length > 0;
  const lanes = compact([
    hasHistory && { ...history, name: hasFailed ? 'Version' : undefined },
    hasFailed && failingLane,
  ]);
  const severity = overview.report.findings.find(
    (finding) => finding.object === CLUSTER_VERSION_KEY && needsAttention(finding),
  )?.severity;
  return lanes.length > 0
    ? { key: CLUSTER_VERSION_KEY, name: 'ClusterVersion', object: CLUSTER_VERSION_KEY, severity, lanes }
    : undefined;
}

/** A version is drawn while any of the operators was seen with it, and a time in which they differed as mixed. */
function foldVersionRows(key: string, rows: ChartRow[]): ChartRow {
  const lanes = rows.flatMap((row) => row.lanes);
  const byVersion = [
    ...groupBy(
      lanes.flatMap(({ bars }) => bars),
      ({ label }) => label,
    ),
  ].map(([label, bars]) => ({
    status: describeVersion(label, bars[0]?.tone ?? 'neutral'),
    spans: mergeSpans(bars),
  }));
  const mixed = mergeSpans(
    byVersion.flatMap(({ spans }, index) =>
      byVersion.slice(index + 1).flatMap((other) => intersectSpans(spans, other.spans)),
    ),
  ).filter(({ from, to }) => to > from);
  const pieces = [
    ...byVersion.flatMap(({ status, spans }) => subtractSpans(spans, mixed).map((span) => ({ ...status, ...span }))),
    ...mixed.map((span) => ({ ...describeVersion(MIXED, 'progressing'), ...span })),
  ];
  const bars = sortBy(pieces, ['from', 'to']).map((bar, index, all) => ({ ...bar, replacedAt: all[index + 1]?.from }));
  const undated = lanes
    .flatMap((lane) => lane.undated)
    .slice(0, 1)
    .map((status) => ({ ...status, message: undefined, source: undefined }));
  return {
    key,
    name: formatCount(rows.length, 'operator'),
    lanes: [{ seen: mergeSpans(bars), bars, undated }],
    folded: rows,
  };
}

export interface VersionSection {
  rows: ChartRow[];
  /** How many of the operators that show a version had the cluster's target at the end of the axis. */
  atTarget: number;
  /** The names of the operators whose version no source shows. */
  notShown: string[];
}

/** Operators with a problem come first. The others are grouped by their version at the end of the axis, the rarest first. */
export function buildVersionSection(
  overview: Overview,
  operators: OperatorTimeline[],
  axis: Span | null,
): VersionSection {
  const { end } = findDataExtent(overview);
  const shown = operators.filter(({ versions }) => versions.length > 0);
  // In the order in which they were updated.
  const entries = sortBy(shown, [
    ({ versions }) => (versions.length > 1 ? (versions.at(-1)?.from ?? 0) : Infinity),
  ]).map((operator) => {
    const row = buildVersionRow(overview, operator);
    return { row, state: describeRow(row, axis, end) };
  });
  const groups = [...groupBy(entries, ({ row, state }) => (row.severity ? row : state?.text)).values()];
  const operatorRows = sortBy(groups, [([first]) => !first?.row.severity, ({ length }) => length]).flatMap((group) => {
    const rows = group.map(({ row }) => row);
    const key = `versions-${encodeURIComponent(group[0]?.state?.text ?? '')}`;
    return rows.length > MAX_UNFOLDED_ALIKE ? [foldVersionRows(key, rows)] : rows;
  });
  return {
    rows: compact([buildClusterVersionRow(overview), ...operatorRows]),
    atTarget: entries.filter(({ state }) => state?.tone === 'done').length,
    notShown: uniq(operators.filter(({ versions }) => versions.length === 0).map(({ name }) => name)),
  };
}
