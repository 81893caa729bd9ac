// Makes the rows that show which version the cluster and each operator had, only for the time in which that was seen.
import { compact, sortBy, uniq } from 'es-toolkit';
import type { OperatorTimeline, BriefOverview } from '../api/overview-responses';
import { CLUSTER_VERSION_KEY, operatorKey } from '../domain/object-keys';
import { needsAttention } from '../domain/report-helpers';
import { formatCount, formatNumber } from '../format/values';
import { groupBy } from '../lib/lists';
import { MINUTE, enclosingSpan, intersectSpans, mergeSpans, parseTime, subtractSpans, type Span } from '../lib/time';
import { findDataExtent, type Bar, type ChartRow, type DataExtent, type Lane } from './chart-rows';
import type { Tone } from './palette';
import { describeRow, type RowState } from './row-state';
import { buildConditionLane } from './status-rows';

/** No more operators than this that share a version are shown one by one. */
const MAX_UNFOLDED_ALIKE = 3;
const NO_VERSION = 'No version reported';
const MIXED = 'Mixed versions';

const describeVersion = (label: string, tone: Tone) => ({ label, tone, state: label, heading: label });

/** `behindSince` is when a finding about the operator's latest version begins, if there is one. */
function buildVersionLane(
  { versions }: OperatorTimeline,
  target: string | null,
  behindSince: number | undefined,
  extent: DataExtent,
): Lane {
  function describe(interval: OperatorTimeline['versions'][number], at: number) {
    const { version, all } = interval;
    const message = all.map((entry) => `${entry.name}: ${entry.version}`).join('\n');
    const isBehind = interval === versions.at(-1) && at >= (behindSince ?? Infinity);
    const status = isBehind
      ? describeVersion(`${version}, behind`, 'degraded')
      : describeVersion(version ?? '', version === target ? 'done' : 'neutral');
    return { ...(version === null ? describeVersion(NO_VERSION, 'degraded') : status), message, source: interval };
  }
  const splitWhereBehind = ({ from, to }: Span): Span[] =>
    behindSince !== undefined && from < behindSince && behindSince <= to
      ? [
          { from, to: behindSince },
          { from: behindSince, to },
        ]
      : [{ from, to }];
  const bars = versions.flatMap((interval, index): Bar[] => {
    const { version, from, to, unseen = [] } = interval;
    const next = versions[index + 1];
    if (from === null || to === null) return [];
    // An operator is created a moment before it first reports a version, which is not worth a bar.
    if (version === null && index === 0 && next && to - from <= MINUTE) return [];
    const seen = subtractSpans([{ from, to }], [...unseen, ...extent.watchGaps]);
    const pieces = version === null || next ? seen : seen.flatMap(splitWhereBehind);
    return pieces.map((piece, position) => ({
      ...describe(interval, piece.from),
      ...piece,
      replacedAt: pieces[position + 1]?.from ?? (next && (next.from ?? extent.end)),
    }));
  });
  const undated = versions.slice(-1).filter(({ from }) => from === null);
  return {
    seen: mergeSpans(bars),
    bars,
    undated: undated.map((interval) => describe(interval, Number.MAX_SAFE_INTEGER)),
  };
}

export function buildVersionRow(overview: BriefOverview, operator: OperatorTimeline): ChartRow {
  const { cluster, findings } = overview.report;
  const own = findings.filter((finding) => finding.operator === operator.name && finding.needs.signal === 'versions');
  const lane = buildVersionLane(
    operator,
    cluster.target ?? cluster.version,
    own[0] && (parseTime(own[0].from) ?? 0),
    findDataExtent(overview),
  );
  const object = operatorKey(operator.name);
  return {
    key: `version-${object}`,
    name: operator.name,
    object,
    deletedAt: operator.deletedAt,
    severity: own.find(needsAttention)?.severity,
    lanes: [lane],
  };
}

/** The ClusterVersion's own history proves its versions, up to the time at which it was last seen. */
function buildHistoryLane({ history, clusterVersion }: BriefOverview): Lane {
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

export function buildClusterVersionRow(overview: BriefOverview): ChartRow | undefined {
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

function describeProgress({ report: { cluster } }: BriefOverview, states: (RowState | undefined)[]): string {
  const target = cluster.target ?? cluster.version;
  const known = compact(states);
  if (!target || known.length === 0) return '';
  const atTarget = known.filter(({ tone }) => tone === 'done').length;
  const caveat = known.some(({ lastSeen }) => lastSeen !== undefined) ? ' when last seen' : '';
  return `${formatNumber(atTarget)} of ${formatNumber(known.length)} at ${target}${caveat}`;
}

export interface VersionSection {
  rows: ChartRow[];
  /** Says how many of the operators had the cluster's target at the end of the axis, as in "25 of 26 at 4.19.11". */
  progress: string;
  /** The names of the operators whose version no source shows. */
  notShown: string[];
}

/** Operators with a problem come first. The others are grouped by their version at the end of the axis, the rarest first. */
export function buildVersionSection(
  overview: BriefOverview,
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
  const nameGroup = (state: RowState | undefined): string =>
    `${state?.text ?? ''}${state?.lastSeen === undefined ? '' : '-earlier'}`;
  const groups = [...groupBy(entries, ({ row, state }) => (row.severity ? row : nameGroup(state))).values()];
  const operatorRows = sortBy(groups, [([first]) => !first?.row.severity, ({ length }) => length]).flatMap((group) => {
    const rows = group.map(({ row }) => row);
    const key = `versions-${encodeURIComponent(nameGroup(group[0]?.state))}`;
    return rows.length > MAX_UNFOLDED_ALIKE ? [foldVersionRows(key, rows)] : rows;
  });
  return {
    rows: compact([buildClusterVersionRow(overview), ...operatorRows]),
    progress: describeProgress(
      overview,
      entries.map(({ state }) => state),
    ),
    notShown: uniq(operators.filter(({ versions }) => versions.length === 0).map(({ name }) => name)),
  };
}
