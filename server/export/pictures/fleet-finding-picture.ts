// Draws one finding across a fleet of CI runs as SVG: its headline, its shares and its rate by day.
import { compact } from 'es-toolkit';
import type { FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { layOutDailyRate, type DayPoint } from '../../../shared/charts/daily-rate-layout';
import {
  describeLaterRuns,
  describeLeftOut,
  formatFleetFindingHeadline,
  listNamedShares,
  nameFleetFinding,
  type Selectors,
} from '../../../shared/format/fleet-finding-text';
import {
  DENSE_CHART_NOTE,
  describeShiftEvidence,
  formatDayWithYear,
  formatShift,
} from '../../../shared/format/rate-text';
import { formatProportion, formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import type { XmlAttributes } from '../xml';
import { MARGIN, RIGHT, SvgCanvas } from './svg-canvas';
import { FONT_SIZES } from './text-layout';

/** In pixels. */
const PLOT = { axisWidth: 44, labelGap: 8, gap: 14, height: 170, dateWidth: 90 };

function drawDailyRate(canvas: SvgCanvas, { daily, baseDaily }: FleetFindingView): void {
  const { colours, tones, captionStyle } = canvas;
  const top = canvas.y + PLOT.gap;
  const area = { left: MARGIN + PLOT.axisWidth, right: RIGHT, top, bottom: top + PLOT.height };
  const layout = layOutDailyRate(daily, baseDaily, area);
  for (const { y, label } of layout.gridLines) {
    canvas.drawPath(area.left, y, `M0 0H${area.right - area.left}`, { stroke: colours.grid });
    canvas.drawText(area.left - PLOT.labelGap, y, label, { ...captionStyle, anchor: 'end', maxWidth: PLOT.axisWidth });
  }
  for (const { x, label } of layout.dates)
    canvas.drawText(x, area.bottom + PLOT.gap, label, { ...captionStyle, anchor: 'middle', maxWidth: PLOT.dateWidth });
  for (const { shift, x } of layout.shifts) {
    const stroke = shift.direction === 'rose' ? colours.critical : colours.clear;
    canvas.drawPath(x, top, `M0 0V${PLOT.height}`, { stroke, 'stroke-dasharray': '3 3' });
  }
  function drawDots(points: readonly DayPoint[], style: XmlAttributes): void {
    for (const { x, y } of points) canvas.addElement('circle', { cx: x.toFixed(1), cy: y.toFixed(1), ...style });
  }
  const line = { 'stroke-width': 2, 'stroke-linecap': 'round', 'stroke-linejoin': 'round' };
  const { fill } = tones.unavailable;
  canvas.drawPath(0, 0, layout.basePath, { ...line, stroke: colours.writes, 'stroke-dasharray': '3 4' });
  drawDots(layout.basePoints, { fill: colours.writes, r: layout.isDense ? 1 : 2 });
  canvas.drawPath(0, 0, layout.path, { ...line, stroke: fill });
  drawDots(layout.points, layout.isDense ? { fill, r: 1.5, opacity: 0.45 } : { fill, r: 3 });
  canvas.y = area.bottom + 2 * PLOT.gap;
  const legend = [
    'The share of runs by day, in UTC.',
    baseDaily && 'The base is dashed.',
    layout.isDense && DENSE_CHART_NOTE,
  ];
  canvas.drawParagraph(compact(legend).join(' '), captionStyle);
}

export function renderFleetFindingSvg(view: FleetFindingView, query: Selectors & { theme?: string }): string {
  const canvas = new SvgCanvas(query.theme);
  const title = nameFleetFinding(view);
  canvas.drawParagraph(formatFleetFindingHeadline(view, query), { size: FONT_SIZES.verdict, bold: true });
  const scope = [title, query.labels, formatCount(view.selectedRuns, 'run'), formatRange(view.range)];
  canvas.drawParagraph(compact(scope).join(' · '), canvas.captionStyle);
  canvas.y += PLOT.labelGap;
  for (const { name, share } of listNamedShares(view, query))
    canvas.drawParagraph(`${name}: ${formatProportion(share)}`, { bold: true });
  const lastSeen = view.runs[0]?.at;
  const notes = [
    view.change?.text,
    describeLeftOut(view),
    lastSeen && `Last seen on ${formatDayWithYear(lastSeen)}. ${describeLaterRuns(view)}`,
    ...view.daily.shifts.map((shift) => `${formatShift(shift)}, ${describeShiftEvidence(shift)}`),
  ];
  for (const note of compact(notes)) canvas.drawParagraph(note);
  if (view.daily.days.length > 0) drawDailyRate(canvas, view);
  return canvas.toSvg(title);
}
