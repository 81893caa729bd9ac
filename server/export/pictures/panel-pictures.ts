// Draws a cluster's panels as SVG, with the same geometry as the pages. Every length is in pixels.
import { sumBy } from 'es-toolkit';
import type { Overview } from '../../../shared/api/overview-responses';
import type { PanelName, WriteFilter } from '../../../shared/api/routes';
import type { Rates } from '../../../shared/api/write-responses';
import {
  ASSUMED_STATUS_LEGEND,
  ROW_HEIGHT,
  buildOperatorRows,
  drawLanes,
  findWatchGaps,
  timelineIntervals,
} from '../../../shared/charts/condition-rows';
import { chooseAxis, drawBars, parseZoom } from '../../../shared/charts/time-axis';
import { buildHistoryBars, buildVersionRows, placeBars } from '../../../shared/charts/version-rows';
import { CORE_CONDITIONS } from '../../../shared/domain/model';
import { formatPanelHeading } from '../../../shared/format/report-text';
import { formatCount, formatNumber, truncate } from '../../../shared/format/values';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { MINUTE, clipSpans, findGaps, type Span } from '../../../shared/lib/time';
import type { WindowReport } from '../../evaluate/evaluator';
import { queryCountedWrites } from '../../queries/counted-writes';
import { buildOverview } from '../../queries/overview';
import { queryWriteRates } from '../../queries/write-rates';
import { drawCountedWrites } from './counted-picture';
import { drawSummary } from './summary-picture';
import { CORNER_RADIUS, GAP_FILL, MARGIN, PLOT, SMALL_FONT_SIZE, SvgCanvas } from './svg-canvas';

const TITLE_MARGIN_BOTTOM = 2;
const MAX_ROWS = 45;
const ROW_BASELINE = 13;
const ROW_LABEL_STYLE = { size: SMALL_FONT_SIZE, maxWidth: 256 };
const VERSION_BAR = { inset: 1, labelOffset: 6, labelPadding: 8 };
const WRITES_CHART = { height: 190, headroom: 8, marginBottom: 14, maxNameCharacters: 34 };
/** The marks for 409 responses, in a strip below the chart. */
const CONFLICT_STRIP = { top: 193, height: 5 };
/** The labels left of the chart. The peak's baseline is measured from the chart's top, the others from its bottom. */
const SCALE_LABELS = { x: PLOT.left - 8, maxWidth: 250, peakY: 12, zeroY: -2, conflictsY: 11 };

/** Without an axis the data has no times, so each row shows its latest statuses as text. */
function drawConditions(canvas: SvgCanvas, overview: Overview, axis: Span | null): void {
  const { colours } = canvas;
  const rows = buildOperatorRows(overview);
  if (rows.length === 0) return canvas.drawParagraph('No operator conditions in this window.');
  canvas.drawLegend([
    ['Unavailable (top lane)', colours.Available],
    ['Progressing (middle)', colours.Progressing],
    ['Degraded (bottom)', colours.Degraded],
    ['Unknown', colours.unknown],
    ['Fine', colours.fine],
    ['No data', GAP_FILL],
  ]);
  const intervals = overview.operators.flatMap(({ conditions }) => conditions.flatMap(({ runs }) => runs));
  if (intervals.some(({ assumed }) => assumed)) canvas.drawLegend([[ASSUMED_STATUS_LEGEND, colours.dim]]);
  if (axis) canvas.drawTimeAxis(axis);
  for (const { operator, findings } of rows.slice(0, MAX_ROWS)) {
    const bold = findings.length > 0;
    canvas.drawText(MARGIN, canvas.y + ROW_BASELINE, operator.name, { ...ROW_LABEL_STYLE, bold });
    if (axis) {
      for (const { fill, path } of drawLanes(operator, axis, PLOT.width, findWatchGaps(overview)))
        canvas.drawPlotPath(path, fill === 'gap' ? GAP_FILL : colours[fill]);
    } else {
      const latestStatus = (type: string): string => timelineIntervals(operator, type).at(-1)?.status ?? '-';
      const statuses = CORE_CONDITIONS.map(({ type }) => `${type}=${latestStatus(type)}`).join('   ');
      canvas.drawText(PLOT.left, canvas.y + ROW_BASELINE, statuses, { size: SMALL_FONT_SIZE, bold });
    }
    canvas.y += ROW_HEIGHT;
  }
  const omitted = rows.length - MAX_ROWS;
  if (omitted > 0) canvas.drawParagraph(`and ${formatCount(omitted, 'more operator')}`, { fill: colours.dim });
}

function drawVersions(canvas: SvgCanvas, overview: Overview, axis: Span | null): void {
  const { inset, labelOffset, labelPadding } = VERSION_BAR;
  const clusterVersionRow = { names: ['ClusterVersion'], bars: buildHistoryBars(overview) };
  const rows = [clusterVersionRow, ...buildVersionRows(overview)].filter(({ bars }) => bars.length > 0);
  if (rows.length === 0) return canvas.drawParagraph('No source shows versions in this window.');
  if (axis) canvas.drawTimeAxis(axis);
  for (const { names, bars } of rows.slice(0, MAX_ROWS)) {
    const y = canvas.y + ROW_BASELINE;
    const rowLabel = names.length > 1 ? formatCount(names.length, 'operator') : (names[0] ?? '');
    canvas.drawText(MARGIN, y, rowLabel, ROW_LABEL_STYLE);
    for (const { left, width, tone, label, labelOutside } of placeBars(bars, axis, PLOT.width)) {
      const bar = { x: PLOT.left + left, y: canvas.y + inset, width, height: ROW_HEIGHT - 2 * inset };
      canvas.addElement('rect', { ...bar, rx: CORNER_RADIUS, fill: canvas.colours[tone] });
      const style = { size: SMALL_FONT_SIZE, maxWidth: labelOutside ? left - labelOffset : width - labelPadding };
      if (labelOutside) canvas.drawText(bar.x - labelOffset, y, label, { ...style, anchor: 'end' });
      else canvas.drawText(bar.x + labelOffset, y, label, style);
    }
    canvas.y += ROW_HEIGHT;
  }
}

/** Stacked bars of writes, one colour per manager. */
function drawWrites(canvas: SvgCanvas, overview: Overview, axis: Span | null, rates: Rates): void {
  const { colours } = canvas;
  const { height, headroom, marginBottom, maxNameCharacters } = WRITES_CHART;
  if (!axis || rates.series.length === 0) return canvas.drawParagraph('No writes in this window.');
  const series = rates.series.map((entry, index) => {
    return { ...entry, fill: entry.other ? colours.other : (colours.series[index] ?? colours.other) };
  });
  const toRate = (counts: number[], index: number): number =>
    ((counts[index] ?? 0) * MINUTE) / (rates.covered[index] || Infinity);
  const peak =
    Math.max(...rates.conflicts.map((_, index) => sumBy(series, ({ counts }) => toRate(counts, index)))) || 1;
  canvas.drawTimeAxis(axis);
  const auditGaps = rates.lowerBound ? [] : findGaps(overview.coverage.writes, axis);
  canvas.drawPlotPath(drawBars(auditGaps, axis, PLOT.width, 0, height, 0), GAP_FILL);
  for (const [index, conflicts] of rates.conflicts.entries()) {
    const bucket = [{ from: rates.from + index * rates.bucket, to: rates.from + (index + 1) * rates.bucket }];
    let top = height;
    for (const { counts, fill } of series) {
      const barHeight = (toRate(counts, index) / peak) * (height - headroom);
      top -= barHeight;
      if (barHeight > 0) canvas.drawPlotPath(drawBars(bucket, axis, PLOT.width, top, barHeight, 0), fill);
    }
    const conflictMark = drawBars(bucket, axis, PLOT.width, CONFLICT_STRIP.top, CONFLICT_STRIP.height);
    if (conflicts > 0) canvas.drawPlotPath(conflictMark, colours.Available);
  }
  const { x, maxWidth, peakY, zeroY, conflictsY } = SCALE_LABELS;
  const style = { ...canvas.captionStyle, anchor: 'end', maxWidth };
  const peakPerMinute = Number(peak.toPrecision(3));
  canvas.drawText(x, canvas.y + peakY, `${rates.lowerBound ? 'at least ' : ''}${peakPerMinute} writes/min`, style);
  canvas.drawText(x, canvas.y + height + zeroY, '0', style);
  canvas.drawText(x, canvas.y + height + conflictsY, '409s', style);
  canvas.y += height + marginBottom;
  canvas.drawLegend(
    series.map(({ name, total, fill }) => [`${truncate(name, maxNameCharacters)} (${formatNumber(total)})`, fill]),
  );
}

type PanelQuery = WriteFilter & { operators?: string; zoom?: string; incident?: string; theme?: string };

export async function renderPanelSvg(windowReport: WindowReport, panel: PanelName, query: PanelQuery): Promise<string> {
  const { report, analysis, window } = windowReport;
  const overview = buildOverview(windowReport);
  const operatorFilter = parseNameFilter(query.operators);
  const operators = overview.operators.filter(({ name }) => matchesNameFilter(operatorFilter, name));
  const axis = chooseAxis(overview, query.zoom);
  const { title, captions } = formatPanelHeading(overview, panel, axis, query);
  const canvas = new SvgCanvas(query.theme);
  canvas.drawTitle(title);
  canvas.y += TITLE_MARGIN_BOTTOM;
  for (const caption of captions) canvas.drawParagraph(caption, canvas.captionStyle);
  if (panel === 'summary') drawSummary(canvas, report, query.incident);
  if (panel === 'conditions') drawConditions(canvas, { ...overview, operators }, axis);
  if (panel === 'versions') drawVersions(canvas, { ...overview, operators }, axis);
  if (panel === 'writes') {
    // The zoom is clipped to the window, because a share link must not show writes outside it.
    const [span = { from: 0, to: 0 }] = clipSpans([parseZoom(query.zoom) ?? overview.focus ?? window], window);
    const rates = await queryWriteRates(analysis, span, query);
    const counted = queryCountedWrites(analysis.model, window, query, axis);
    const hasCounts = axis !== null && counted.hours.length > 0;
    if (rates.series.length > 0 || !hasCounts) drawWrites(canvas, overview, axis, rates);
    if (hasCounts) drawCountedWrites(canvas, axis, counted);
  }
  return canvas.toSvg(title);
}
