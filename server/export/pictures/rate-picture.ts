// Draws the rows of one source of write rates: a row for each writer, on its own scale. Every length is in pixels.
import { compact, sum, sumBy } from 'es-toolkit';
import { drawBaseline, drawHourBars, drawRateBars, listRateBars } from '../../../shared/charts/rate-bars';
import { addRows, describeRoles, findPeakPerMinute, splitRateRows } from '../../../shared/charts/rate-rows';
import type { RateRow, RateTable } from '../../../shared/charts/rate-rows';
import { formatRate } from '../../../shared/format/report-text';
import { formatCount, formatDuration, formatNumber } from '../../../shared/format/values';
import type { Span } from '../../../shared/lib/time';
import { RIGHT, type SvgCanvas } from './svg-canvas';
import { FONT_SIZES } from './text-layout';
import {
  COLUMN_GAP,
  PLOT,
  drawRowFrame,
  listStrokes,
  measureRow,
  type LegendKey,
  type RowFrame,
} from './timeline-frame';

const MIN_ROWS = 12;
/** This bounds the size of a picture if very many writers are in findings. */
const MAX_ROWS = 40;
const MAX_BRIEF_ROWS = 2;
const BARS = { width: PLOT.width, height: 32 };
/** The count of the highest bar stands left of the plot, level with that bar's top. */
const SCALE_LABEL = { y: 8, width: 36 };
/** The right edges of the peak, the total and the refusals. */
const FIGURE_EDGES = { audit: [RIGHT - 102, RIGHT - 52, RIGHT], lowerBound: [RIGHT - 76, RIGHT] };
const FIGURE_HEADINGS = ['Peak/min', 'Total', 'Refused'];
/** A rate below this keeps its decimals. */
const WHOLE_RATE_FROM = 10;
const HOUR_BAR_OPACITY = 0.55;

export interface RateSource extends RateTable {
  writer: 'manager' | 'user';
  /** Such a source shows no refusals either. */
  isLowerBound: boolean;
  axis: Span;
  /** The time in which the source would have shown a write. */
  covered: readonly Span[];
  /** The time that each bar stands for. Without it, each bucket is a bar that shows a rate. */
  barDuration?: number;
}

const listFigureEdges = ({ isLowerBound }: RateSource): number[] => FIGURE_EDGES[isLowerBound ? 'lowerBound' : 'audit'];

export function drawFigureHeadings(canvas: SvgCanvas, source: RateSource, y: number): void {
  const style = { size: FONT_SIZES.tiny, fill: canvas.colours.dim, anchor: 'end' } as const;
  for (const [index, x] of listFigureEdges(source).entries())
    canvas.drawText(x, y, FIGURE_HEADINGS[index] ?? '', style);
}

function drawFigures(canvas: SvgCanvas, source: RateSource, row: RateRow, y: number): void {
  const { critical, dim } = canvas.colours;
  const peak = findPeakPerMinute(row.writes, source.buckets);
  const refused = sum(row.refused);
  const figures = [
    { text: peak < WHOLE_RATE_FROM ? formatRate(peak) : formatNumber(Math.round(peak)) },
    { text: (source.isLowerBound ? '≥ ' : '') + formatNumber(sum(row.writes)), bold: true },
    { text: formatNumber(refused), bold: refused > 0, fill: refused > 0 ? critical : dim },
  ];
  for (const [index, x] of listFigureEdges(source).entries()) {
    const figure = figures[index];
    if (figure) canvas.drawText(x, y, figure.text, { ...figure, size: FONT_SIZES.tiny, anchor: 'end' });
  }
}

function drawBars(canvas: SvgCanvas, { axis, buckets, barDuration }: RateSource, row: RateRow, top: number): void {
  const { writes, fight, critical, dim, text: textColour } = canvas.colours;
  const bars = listRateBars(row, buckets, barDuration);
  const size = FONT_SIZES.tiny;
  if (barDuration) {
    const { plain, repeated, refused, crosses, scale } = drawRateBars(bars, axis, BARS);
    canvas.drawText(PLOT.left - COLUMN_GAP, top + SCALE_LABEL.y, formatNumber(scale), {
      size,
      fill: dim,
      anchor: 'end',
    });
    canvas.drawPath(PLOT.left, top, plain, { fill: writes });
    canvas.drawPath(PLOT.left, top, repeated, { fill: fight });
    canvas.drawPath(PLOT.left, top, refused, { fill: critical });
    canvas.drawPath(PLOT.left, top, crosses, { stroke: critical });
    return;
  }
  const { plain, peak, labels } = drawHourBars(bars, axis, BARS);
  canvas.drawPath(PLOT.left, top, plain, { fill: writes, 'fill-opacity': HOUR_BAR_OPACITY });
  canvas.drawPath(PLOT.left, top, peak, { fill: writes });
  // A label's `y` is its baseline.
  for (const { x, y, text, isPeak } of labels)
    canvas.drawText(PLOT.left + x, top + y - size / 3, text, { size, fill: isPeak ? textColour : dim });
}

const buildFrame = ({ barDuration }: RateSource, { label, roles }: RateRow): RowFrame => ({
  name: label,
  detail: describeRoles(roles),
  severity: roles[0]?.finding.severity,
  laneNamesWidth: barDuration ? SCALE_LABEL.width : 0,
  plotHeight: BARS.height + 1,
});

/** Returns the top of the bars. */
function drawRateRow(canvas: SvgCanvas, source: RateSource, row: RateRow, frame: RowFrame): number {
  const top = drawRowFrame(canvas, source.axis, frame);
  const { solid, dotted } = drawBaseline(source.covered, source.axis, BARS.width, BARS.height + 0.5);
  canvas.drawPath(PLOT.left, top, solid, { stroke: canvas.colours.outline });
  canvas.drawPath(PLOT.left, top, dotted, listStrokes(canvas).unseen);
  drawBars(canvas, source, row, top);
  return top;
}

/** Keeps the first rows, and adds up the others in one more. */
function addUpAfter({ rows, writer }: RateSource, count: number): RateRow[] {
  const others = rows.slice(count);
  if (others.length === 0) return rows;
  // The last of them may itself stand for several writers.
  const label = others.at(-1)?.name === null ? `All other ${writer}s` : formatCount(others.length, `other ${writer}`);
  return [...rows.slice(0, count), { ...addRows(others), name: null, label, roles: [] }];
}

export function drawRateRows(canvas: SvgCanvas, source: RateSource): void {
  for (const row of addUpAfter(source, Math.min(splitRateRows(source.rows, MIN_ROWS).shown.length, MAX_ROWS))) {
    const top = drawRateRow(canvas, source, row, buildFrame(source, row));
    drawFigures(canvas, source, row, top + BARS.height / 2);
  }
}

/** Among rows of other kinds there are no headings, so these say in words what their figures are. */
function listBriefRows({ colours }: SvgCanvas, source: RateSource): { row: RateRow; frame: RowFrame }[] {
  return addUpAfter(source, source.rows.length > MAX_BRIEF_ROWS ? MAX_BRIEF_ROWS - 1 : MAX_BRIEF_ROWS).map((row) => {
    const refused = sum(row.refused);
    const side = compact([
      {
        text: (source.isLowerBound ? '≥ ' : '') + formatCount(sum(row.writes), 'write'),
        size: FONT_SIZES.small,
        bold: true,
      },
      refused > 0 && { text: `${formatNumber(refused)} refused`, size: FONT_SIZES.tiny, fill: colours.critical },
    ]);
    const detail = `Writes to any object, per ${formatDuration(source.barDuration ?? 0)}`;
    return { row, frame: { ...buildFrame(source, row), detail, side } };
  });
}

export const measureBriefRateRows = (canvas: SvgCanvas, source: RateSource): number =>
  sumBy(listBriefRows(canvas, source), ({ frame }) => measureRow(canvas, frame));

export function drawBriefRateRows(canvas: SvgCanvas, source: RateSource, markColour: string): void {
  for (const { row, frame } of listBriefRows(canvas, source))
    drawRateRow(canvas, source, row, { ...frame, markColour });
}

/** Explains the colours of these rows' bars. */
export function listRateKeys({ colours }: SvgCanvas, rows: RateRow[]): LegendKey[] {
  const has = (part: 'repeated' | 'refused'): boolean => rows.some((row) => row[part].some(Boolean));
  return compact([
    has('repeated') && { label: 'In a fight or loop', path: 'M8 0h7v11H8z', paint: { fill: colours.fight } },
    has('refused') && { label: 'Refused', path: 'M10 8l5-5m-5 0l5 5', paint: { stroke: colours.critical } },
  ]);
}
