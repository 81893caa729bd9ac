// Draws what all timelines in a picture have: the axis, the headings, and each row's name and notes. Lengths are pixels.
import { axisTicks, createTimeScale } from '../../../shared/charts/time-axis';
import type { Severity } from '../../../shared/domain/report';
import type { Span } from '../../../shared/lib/time';
import type { XmlAttributes } from '../xml';
import { ICON_SIZE, drawLevelIcon } from './level-marks';
import { MARGIN, RIGHT, WIDTH, findLineHeight, type SvgCanvas, type TextStyle } from './svg-canvas';
import { FONT_SIZES, measureText, wrapText } from './text-layout';

/** The part of the width that shows time. Names stand to its left, and states or totals to its right. */
export const PLOT = { left: 284, width: 444 };
export const COLUMN_GAP = 8;
export const NAME_LEFT = MARGIN + ICON_SIZE + 6;
export const SIDE_WIDTH = RIGHT - PLOT.left - PLOT.width - COLUMN_GAP;
export const AXIS_HEIGHT = 22;
export const LEGEND_HEIGHT = 20;

const SECTION_HEADING_HEIGHT = 26;
const ROW = { minHeight: 24, padding: 3, maxNameLines: 3, markWidth: 3, markOpacity: 0.05 };
const NAME_FONT = { size: FONT_SIZES.small };
const DETAIL_FONT = { size: FONT_SIZES.tiny };
const KEY = { width: 16, height: 11, labelGap: 5, gap: 14 };

/** How the lines of a plot are stroked. */
export const listStrokes = ({ colours }: SvgCanvas) => ({
  seen: { stroke: colours.fine, 'stroke-width': 1.25 },
  unseen: { stroke: colours.writes, 'stroke-width': 1.25, 'stroke-dasharray': '1.25 3' },
  plain: { stroke: colours.writes },
});

export function drawDivider(canvas: SvgCanvas): void {
  canvas.drawPath(0, canvas.y, `M0 0H${WIDTH}`, { stroke: canvas.colours.grid });
}

function placeTicks(axis: Span | null): { x: number; label: string }[] {
  if (!axis) return [];
  const toX = createTimeScale(axis, PLOT.width);
  return axisTicks(axis, PLOT.width).map(({ at, label }) => ({ x: Math.round(toX(at)), label }));
}

/** `label` stands above the rows' names, and `sideHeading` above their notes. */
export function drawAxis(canvas: SvgCanvas, axis: Span | null, label: string, sideHeading = ''): void {
  const style = { ...canvas.captionStyle, size: FONT_SIZES.tiny };
  const y = canvas.y + AXIS_HEIGHT / 2;
  canvas.drawText(MARGIN, y, axis ? label : 'The data has no times', style);
  for (const tick of placeTicks(axis))
    canvas.drawText(PLOT.left + tick.x, y, tick.label, { ...style, anchor: 'middle' });
  canvas.drawText(RIGHT, y, sideHeading, { ...style, anchor: 'end' });
  canvas.y += AXIS_HEIGHT;
  drawDivider(canvas);
}

/** Returns the height of its middle, at which the caller may write the headings of columns. */
export function drawSectionHeading(canvas: SvgCanvas, title: string, hint = ''): number {
  const y = canvas.y + SECTION_HEADING_HEIGHT / 2;
  canvas.addElement('rect', { y: canvas.y, width: WIDTH, height: SECTION_HEADING_HEIGHT, fill: canvas.colours.band });
  canvas.drawText(MARGIN, y, title, { bold: true });
  canvas.drawText(MARGIN + measureText(title, { bold: true }) + COLUMN_GAP, y, hint, canvas.captionStyle);
  canvas.y += SECTION_HEADING_HEIGHT;
  return y;
}

/** Text across a timeline, such as a caveat or the reason why a section has no rows. */
export function drawNotice(canvas: SvgCanvas, text: string): void {
  canvas.y += COLUMN_GAP;
  canvas.drawParagraph(text, canvas.captionStyle);
  canvas.y += COLUMN_GAP;
  drawDivider(canvas);
}

/** The path fits a box of 16 by 11. */
export type LegendKey = { label: string; path: string; paint: XmlAttributes };

export const buildGapKey = (canvas: SvgCanvas): LegendKey => ({
  label: 'Not in the data',
  path: 'M0 5.5h16',
  paint: listStrokes(canvas).unseen,
});

/** Draws one line that ends at the right margin. */
export function drawLegend(canvas: SvgCanvas, keys: LegendKey[]): void {
  const style = { ...canvas.captionStyle, size: FONT_SIZES.tiny };
  const y = canvas.y + LEGEND_HEIGHT / 2 + ROW.padding;
  let right = RIGHT;
  for (const { label, path, paint } of keys.toReversed()) {
    const left = right - measureText(label, style) - KEY.labelGap - KEY.width;
    canvas.drawPath(left, y - KEY.height / 2, path, paint);
    canvas.drawText(right, y, label, { ...style, anchor: 'end' });
    right = left - KEY.gap;
  }
  canvas.y += LEGEND_HEIGHT;
}

type TextLine = TextStyle & { text: string };

export interface RowFrame {
  name: string;
  /** Stands under the name. */
  detail?: string;
  severity?: Severity;
  /** A colour that marks the row as part of the incident. */
  markColour?: string;
  /** The room that the name must leave free beside the plot. */
  laneNamesWidth?: number;
  plotHeight: number;
  /** The lines at the right of the plot. */
  side?: TextLine[];
}

const measureLines = (lines: TextLine[]): number => lines.reduce((sum, line) => sum + findLineHeight(line), 0);

/** A long name wraps, since names often differ only at the end. */
function listNameLines({ colours }: SvgCanvas, { name, detail = '', severity, laneNamesWidth = 0 }: RowFrame) {
  const width = PLOT.left - COLUMN_GAP - laneNamesWidth - NAME_LEFT;
  const wrap = (text: string, style: TextStyle): TextLine[] =>
    wrapText(text, width, style, ROW.maxNameLines).map((line) => ({ ...style, text: line }));
  return [
    ...wrap(name, { ...NAME_FONT, bold: Boolean(severity) }),
    ...wrap(detail, { ...DETAIL_FONT, fill: colours.dim }),
  ];
}

export function measureRow(canvas: SvgCanvas, frame: RowFrame): number {
  const textHeights = [listNameLines(canvas, frame), frame.side ?? []].map(measureLines);
  return Math.max(ROW.minHeight, frame.plotHeight + 2 * ROW.padding, ...textHeights.map((height) => height + 2));
}

function drawLines(canvas: SvgCanvas, x: number, middle: number, lines: TextLine[]): void {
  let top = middle - measureLines(lines) / 2;
  for (const line of lines) {
    canvas.drawText(x, top + findLineHeight(line) / 2, line.text, line);
    top += findLineHeight(line);
  }
}

/** Draws all of a row but its plot, moves below it, and returns the top of the plot. */
export function drawRowFrame(canvas: SvgCanvas, axis: Span | null, frame: RowFrame): number {
  const { severity, markColour, plotHeight, side = [] } = frame;
  const [top, height] = [canvas.y, measureRow(canvas, frame)];
  const middle = top + height / 2;
  if (markColour) {
    canvas.addElement('rect', { y: top, width: WIDTH, height, fill: markColour, 'fill-opacity': ROW.markOpacity });
    canvas.addElement('rect', { y: top, width: ROW.markWidth, height, fill: markColour });
  }
  const gridLines = placeTicks(axis).map(({ x }) => `M${x} 0v${height}`);
  canvas.drawPath(PLOT.left, top, gridLines.join(''), { stroke: canvas.colours.grid, 'stroke-opacity': 0.6 });
  if (severity) drawLevelIcon(canvas, MARGIN, middle, severity);
  drawLines(canvas, NAME_LEFT, middle, listNameLines(canvas, frame));
  const sideLines = side.map((line): TextLine => ({ ...line, anchor: 'end', maxWidth: SIDE_WIDTH }));
  drawLines(canvas, RIGHT, middle, sideLines);
  canvas.y += height;
  drawDivider(canvas);
  return Math.round(middle - plotHeight / 2);
}
