// Rows for places that have room for only one lane and have no section of versions, such as a preview or a comparison.
import { sortBy } from 'es-toolkit';
import type { OperatorTimeline, BriefOverview } from '../api/overview-responses';
import { mergeSpans } from '../lib/time';
import { NO_FAULT_SEEN, findDataExtent, summariseUndated, type ChartRow, type Lane } from './chart-rows';
import { rankTone } from './palette';
import { buildOperatorRow } from './status-rows';
import { buildClusterVersionRow, buildVersionRow } from './version-section';

/** The lane of an operator's versions, if a finding about them needs attention. */
export function findFaultyVersionLane(overview: BriefOverview, operator: OperatorTimeline): Lane | undefined {
  const { severity, lanes } = buildVersionRow(overview, operator);
  return severity && lanes[0];
}

/** The operator's conditions, and the time in which its version was missing or behind. */
export function buildOneLaneOperatorRow(overview: BriefOverview, operator: OperatorTimeline): ChartRow {
  const row = buildOperatorRow(operator, findDataExtent(overview), false);
  const versions = findFaultyVersionLane(overview, operator);
  if (!versions) return row;
  const isFault = ({ tone }: Lane['undated'][number]): boolean => tone === 'degraded';
  const lanes = row.lanes.map((lane) => {
    const undated = [...lane.undated, ...versions.undated.filter(isFault)];
    return {
      ...lane,
      bars: [...lane.bars, ...versions.bars.filter(isFault)],
      undated: summariseUndated(undated, NO_FAULT_SEEN),
    };
  });
  return { ...row, lanes };
}

/** The ClusterVersion's updates, with the time in which it was failing drawn over them. */
export function buildOneLaneClusterVersionRow(overview: BriefOverview): ChartRow | undefined {
  const row = buildClusterVersionRow(overview);
  if (!row) return undefined;
  const lane: Lane = {
    seen: mergeSpans(row.lanes.flatMap(({ seen }) => seen ?? [])),
    bars: row.lanes.flatMap(({ bars }) => bars),
    undated: sortBy(
      row.lanes.flatMap(({ undated }) => undated),
      [({ tone = 'neutral' }) => rankTone(tone)],
    ),
  };
  return { ...row, lanes: [lane] };
}
