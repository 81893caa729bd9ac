// Pairs each operator's and each troubled object's row on one side with its row on the other.
import { compact, difference, sortBy, sumBy, uniq } from 'es-toolkit';
import type { Comparison } from '../../../shared/api/compare-responses';
import type { BriefOverview } from '../../../shared/api/overview-responses';
import { findDataExtent, foldRows, type ChartRow, type Lane } from '../../../shared/charts/chart-rows';
import { buildOneLaneClusterVersionRow, buildOneLaneOperatorRow } from '../../../shared/charts/one-lane-rows';
import { buildFindingsRow, buildSubjectRow } from '../../../shared/charts/status-rows';
import { countTransitions } from '../../../shared/charts/transitions';
import {
  CLUSTER_OPERATORS,
  CLUSTER_VERSION_KEY,
  operatorKey,
  parseObjectKey,
  withoutCsvVersion,
} from '../../../shared/domain/object-keys';
import type { Severity } from '../../../shared/domain/report';
import { NODES, POOLS } from '../../../shared/domain/subject-kinds';
import { formatFindingKind } from '../../../shared/format/incident-text';
import { COMPARISON_LABELS } from '../../../shared/format/report-text';
import { formatCount, formatList } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { SIDES, mapSides, type BySide } from './sides';

/** With little trouble, the operators that changed most fill the chart up to this many rows, so that it is never empty. */
const MIN_UNFOLDED = 4;
const MAX_UNFOLDED = 16;
/** An overview has every object of these that its data shows, and of others only the unhealthy ones. */
const COMPLETE_RESOURCES = [CLUSTER_OPERATORS, parseObjectKey(CLUSTER_VERSION_KEY).resource, NODES, POOLS];

type ComparedFinding = Comparison['findings'][number];

export interface RowPair {
  key: string;
  name: string;
  detail?: string;
  /** That of its worst finding that the later side has. */
  severity?: Severity;
  /** Each has one lane. A side has no row if it sends no timeline of the object, which says nothing of its health. */
  rows: BySide<ChartRow | undefined>;
  folded?: RowPair[];
}

/** By key. A CSV's name holds its version, so its key leaves that out. */
function buildSideRows(overview: BriefOverview): Map<string, ChartRow> {
  const { report, operators, subjects } = overview;
  const extent = findDataExtent(overview);
  const clusterVersion = buildOneLaneClusterVersionRow(overview);
  const warnings = report.findings.filter(({ severity }) => severity !== 'info');
  // A later entry replaces an earlier one, so findings are drawn only for an object without conditions.
  const rows = [
    ...[...groupBy(warnings, ({ object }) => object)].map(([object, own]) => buildFindingsRow(object, own, overview)),
    ...subjects.map((timeline) => buildSubjectRow(timeline, extent)),
    ...operators.map((operator) => buildOneLaneOperatorRow(overview, operator)),
    ...(clusterVersion ? [clusterVersion] : []),
  ];
  return new Map(rows.map((row) => [withoutCsvVersion(row.key), row]));
}

/** Says what became of an object's findings, as in `Fixed: write fight`. */
function describeOutcomes(findings: ComparedFinding[]): string {
  const outcomes = [...groupBy(findings, ({ status }) => status)].map(
    ([status, own]) =>
      `${COMPARISON_LABELS[status]}: ${formatList(uniq(own.map(({ kind }) => formatFindingKind(kind))))}`,
  );
  return outcomes.join(' · ');
}

/** The row of a side that has nothing on an object, if it is known when that side would have shown something. */
function buildAbsentRow(other: ChartRow, overview: BriefOverview, findings: ComparedFinding[]): ChartRow | undefined {
  const withLine = (seen: Lane['seen']): ChartRow => ({
    key: other.key,
    name: other.name,
    lanes: [{ seen, bars: [], undated: [] }],
    fineState: 'No finding',
  });
  if (COMPLETE_RESOURCES.includes(parseObjectKey(other.key).resource)) return withLine([]);
  const isOfWrites = findings.length > 0 && findings.every(({ needs }) => needs.signal === 'writes');
  if (isOfWrites && overview.coverage.writes.length === 0) return withLine([]);
  const isProvenGone = isOfWrites && findings.every(({ status }) => status === 'fixed');
  return isProvenGone ? withLine(overview.coverage.writes) : undefined;
}

function foldPairs(key: string, name: string, pairs: RowPair[]): RowPair[] {
  if (pairs.length <= 1) return pairs;
  const rows = mapSides((side) => foldRows(key, name, compact(pairs.map((pair) => pair.rows[side]))));
  return [{ key, name, rows, folded: pairs }];
}

const countPairTransitions = ({ rows }: RowPair): number =>
  sumBy([...SIDES], (side) => (rows[side]?.timeline ? countTransitions(rows[side].timeline, null) : 0));

/** What has a finding comes first, in the order of the outcomes. Then come the rest of the incidents, and the healthy. */
export function buildRowPairs(overviews: BySide<BriefOverview>, findings: ComparedFinding[]): RowPair[] {
  const sideRows = mapSides((side) => buildSideRows(overviews[side]));
  const findingsByKey = groupBy(findings, ({ object }) => withoutCsvVersion(object));
  function buildPair(key: string): RowPair[] {
    const known = sideRows.after.get(key) ?? sideRows.before.get(key);
    if (!known) return [];
    const own = findingsByKey.get(key) ?? [];
    const present = own.filter(({ status }) => status === 'new' || status === 'unchanged');
    const rows = mapSides((side) => sideRows[side].get(key) ?? buildAbsentRow(known, overviews[side], own));
    const detail = compact([known.detail, describeOutcomes(own)]).join(' · ');
    const severity = (present.find((finding) => finding.severity === 'critical') ?? present[0])?.severity;
    return [{ key, name: known.name, detail, severity, rows }];
  }
  const both = SIDES.map((side) => overviews[side]);
  const members = both.flatMap(({ report }) => report.incidents.flatMap((incident) => incident.members));
  const troubledKeys = uniq([...findings, ...members].map(({ object }) => withoutCsvVersion(object)));
  const operatorKeys = uniq(both.flatMap(({ operators }) => operators.map(({ name }) => operatorKey(name))));
  const troubled = troubledKeys.flatMap(buildPair);
  const healthy = sortBy(difference(operatorKeys, troubledKeys).flatMap(buildPair), [
    (pair) => -countPairTransitions(pair),
  ]);
  const surplus = troubled.slice(MAX_UNFOLDED);
  const fillCount = Math.max(0, MIN_UNFOLDED - troubled.length);
  const rest = sortBy(healthy.slice(fillCount), ['name']);
  return [
    ...troubled.slice(0, MAX_UNFOLDED),
    ...foldPairs('troubled', formatCount(surplus.length, 'other troubled object'), surplus),
    ...difference([CLUSTER_VERSION_KEY], troubledKeys).flatMap(buildPair),
    ...healthy.slice(0, fillCount),
    ...foldPairs('operators', formatCount(rest.length, 'other operator'), rest),
  ];
}
