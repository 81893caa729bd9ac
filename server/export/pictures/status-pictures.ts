// Draws the conditions panel and the versions panel.
import { buildConditionRows, buildOtherObjectRows } from '../../../shared/charts/condition-sections';
import type { ChartRow } from '../../../shared/charts/chart-rows';
import { buildVersionSection } from '../../../shared/charts/version-section';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { drawLaneRow, foldRowsAfter, formatStateHeading, listLaneKeys, type LaneScene } from './lane-picture';
import { RIGHT, findLineHeight, type SvgCanvas } from './svg-canvas';
import { measureText } from './text-layout';
import { NAME_LEFT, drawAxis, drawDivider, drawLegend, drawNotice, drawSectionHeading } from './timeline-frame';

/** These bound the size of a picture. They are several times what a cluster has, and what exceeds them is counted. */
const MAX_ROWS_PER_SECTION = 60;
const MAX_NAMES = 200;
/** In pixels. */
const NAMES = { padding: 5, gap: 14 };
const NO_MATCH = 'No operator matches the filter.';

/** A picture cannot be unfolded, so it lists the names that a row stands for. */
function drawNames(canvas: SvgCanvas, names: string[], lead?: string): void {
  const style = canvas.captionStyle;
  const lineHeight = findLineHeight(style);
  const omitted = names.length > MAX_NAMES ? [`and ${formatNumber(names.length - MAX_NAMES)} more`] : [];
  let x = NAME_LEFT;
  canvas.y += NAMES.padding;
  for (const text of [...(lead ? [lead] : []), ...names.toSorted(compareText).slice(0, MAX_NAMES), ...omitted]) {
    const width = measureText(text, style);
    if (x > NAME_LEFT && x + width > RIGHT) [x, canvas.y] = [NAME_LEFT, canvas.y + lineHeight];
    canvas.drawText(x, canvas.y + lineHeight / 2, text, style);
    x += width + NAMES.gap;
  }
  canvas.y += lineHeight + NAMES.padding;
  drawDivider(canvas);
}

function drawRows(scene: LaneScene, rows: ChartRow[]): void {
  for (const row of foldRowsAfter(rows, MAX_ROWS_PER_SECTION)) {
    drawLaneRow(scene, row);
    const names = row.folded?.map(({ name }) => name);
    if (names) drawNames(scene.canvas, names);
  }
}

function filterOperators({ overview, operatorFilter }: LaneScene) {
  const filter = parseNameFilter(operatorFilter);
  return overview.operators.filter(({ name }) => matchesNameFilter(filter, name));
}

export function drawConditions(scene: LaneScene): void {
  const { canvas, overview, axis, incident, operatorFilter } = scene;
  const [matching, total] = [filterOperators(scene).length, overview.operators.length];
  const rows = buildConditionRows(overview, incident, operatorFilter);
  // A filter asks for some operators, and for nothing else.
  const objectRows = matching < total ? [] : buildOtherObjectRows(overview, incident);
  const hasRows = rows.length + objectRows.length > 0;
  if (hasRows) drawAxis(canvas, axis, 'UTC', formatStateHeading(axis));
  const hint = `${matching < total ? `${formatNumber(matching)} of ` : ''}${formatCount(total, 'operator')}`;
  drawSectionHeading(canvas, 'Conditions', hint);
  drawRows(scene, rows);
  if (matching === 0) drawNotice(canvas, total > 0 ? NO_MATCH : 'No operator conditions are in this window.');
  if (objectRows.length > 0) drawSectionHeading(canvas, 'Nodes, pools and other objects');
  drawRows(scene, objectRows);
  if (hasRows) drawLegend(canvas, listLaneKeys(scene, [...rows, ...objectRows]));
}

export function drawVersions(scene: LaneScene): void {
  const { canvas, overview, axis } = scene;
  const operators = filterOperators(scene);
  const { rows, progress, notShown } = buildVersionSection(overview, operators, axis);
  if (rows.length > 0) drawAxis(canvas, axis, 'UTC', formatStateHeading(axis));
  drawSectionHeading(canvas, 'Versions', progress);
  drawRows(scene, rows);
  if (notShown.length > 0) drawNames(canvas, notShown, 'No source shows the version of:');
  if (operators.length === 0)
    drawNotice(
      canvas,
      overview.operators.length > 0 ? NO_MATCH : "No source shows the operators' versions in this window.",
    );
  if (rows.length > 0) drawLegend(canvas, listLaneKeys(scene, rows));
}
