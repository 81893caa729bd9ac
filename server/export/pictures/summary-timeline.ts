// Chooses and draws the rows under the incident of a summary picture, within the height that is left for them.
import { compact, partition, sortBy } from 'es-toolkit';
import { foldRows, type ChartRow } from '../../../shared/charts/chart-rows';
import { buildConditionRows } from '../../../shared/charts/condition-sections';
import {
  buildOneLaneClusterVersionRow,
  buildOneLaneOperatorRow,
  findFaultyVersionLane,
} from '../../../shared/charts/one-lane-rows';
import { buildClusterVersionRow } from '../../../shared/charts/version-section';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../../shared/domain/object-keys';
import { formatSpan } from '../../../shared/format/times';
import { formatCount } from '../../../shared/format/values';
import { MINUTE } from '../../../shared/lib/time';
import {
  drawLaneRow,
  foldRowsAfter,
  formatStateHeading,
  isRowOfIncident,
  listLaneKeys,
  measureLaneRows,
  type LaneScene,
} from './lane-picture';
import { findLevelColour } from './level-marks';
import { drawBriefRateRows, listRateKeys, measureBriefRateRows, type RateSource } from './rate-picture';
import { AXIS_HEIGHT, LEGEND_HEIGHT, drawAxis, drawLegend } from './timeline-frame';

const findOperator = ({ overview }: LaneScene, row: ChartRow) =>
  overview.operators.find(({ name }) => operatorKey(name) === row.key);

/** A page shows a missing version in another section, which this picture does not have. */
function addVersionLane(scene: LaneScene, row: ChartRow): ChartRow {
  const operator = findOperator(scene, row);
  const lane = operator && findFaultyVersionLane(scene.overview, operator);
  if (!lane) return row;
  const conditionLanes = row.lanes.map((own) => ({ ...own, name: own.name ?? 'Conditions' }));
  return { ...row, lanes: [...conditionLanes, { ...lane, name: 'Version' }] };
}

function toOneLane(scene: LaneScene, row: ChartRow): ChartRow {
  if (row.key === CLUSTER_VERSION_KEY) return buildOneLaneClusterVersionRow(scene.overview) ?? row;
  const operator = findOperator(scene, row);
  return operator
    ? { ...buildOneLaneOperatorRow(scene.overview, operator), severity: row.severity, detail: row.detail }
    : row;
}

/** The incident's rows from its start upwards, the other troubled operators, and one row for the rest. */
function listRows(scene: LaneScene): ChartRow[] {
  const { overview, incident, operatorFilter } = scene;
  const clusterVersion = compact([buildClusterVersionRow(overview)]);
  const conditionRows = buildConditionRows(overview, incident, operatorFilter).map((row) => addVersionLane(scene, row));
  // Without an incident, an install or an update is what explains the bars of the operators.
  if (!incident) return [...clusterVersion, ...conditionRows];
  const isOwn = (row: ChartRow): boolean => isRowOfIncident(row, incident);
  const [own, others] = partition([...conditionRows, ...clusterVersion.filter(isOwn)], isOwn);
  const findPosition = (row: ChartRow): number =>
    incident.members.findIndex(({ object }) => object === (row.folded?.[0] ?? row).object);
  const [troubled, untroubled] = partition(others, ({ severity }) => Boolean(severity));
  const healthy = untroubled.flatMap((row) => row.folded ?? toOneLane(scene, row));
  const rest =
    healthy.length > 1 ? [foldRows('operators', formatCount(healthy.length, 'other operator'), healthy)] : healthy;
  return [...sortBy(own, [findPosition]), ...troubled, ...rest];
}

/** Gives up detail until the rows fit: the lanes of other rows, those of the incident's, the kinds, and the last rows. */
function fitRows(scene: LaneScene, rows: ChartRow[], height: number): ChartRow[] {
  const fits = (candidate: ChartRow[]): boolean => measureLaneRows(scene, candidate) <= height;
  const tallIncident = rows.map((row) => (isRowOfIncident(row, scene.incident) ? row : toOneLane(scene, row)));
  const oneLane = rows.map((row) => toOneLane(scene, row));
  const lowest = oneLane.map((row) => ({ ...row, detail: undefined }));
  const whole = [rows, tallIncident, oneLane, lowest].find(fits);
  if (whole) return whole;
  let count = 0;
  while (fits(foldRowsAfter(lowest, count + 1))) count += 1;
  return foldRowsAfter(lowest, count);
}

/** `writers` holds the rates of the managers that are in the incident. They follow its other rows. */
export function drawSummaryTimeline(scene: LaneScene, writers: RateSource | undefined, bottom: number): void {
  const { canvas, axis, incident } = scene;
  const allRows = listRows(scene);
  if (allRows.length === 0) return;
  const writersHeight = writers ? measureBriefRateRows(canvas, writers) : 0;
  const rows = fitRows(scene, allRows, bottom - canvas.y - AXIS_HEIGHT - LEGEND_HEIGHT - writersHeight);
  const [own, others] = partition(rows, (row) => isRowOfIncident(row, incident));
  drawAxis(canvas, axis, axis ? formatSpan(axis, 'utc', MINUTE) : '', formatStateHeading(axis));
  for (const row of own) drawLaneRow(scene, row);
  if (writers && incident) drawBriefRateRows(canvas, writers, findLevelColour(canvas, incident.severity));
  for (const row of others) drawLaneRow(scene, row);
  drawLegend(canvas, [...listRateKeys(canvas, writers?.rows ?? []), ...listLaneKeys(scene, rows)]);
}
