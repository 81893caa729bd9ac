// Draws the icon and the pill of a severity or a verdict. Every length is in pixels.
import type { Severity, Verdict } from '../../../shared/domain/report';
import type { SvgCanvas } from './svg-canvas';
import { FONT_SIZES, measureText } from './text-layout';

export type Level = Severity | Verdict['level'];

export const ICON_SIZE = 12;
export const PILL = { height: 20, padding: 9, gap: 6, tintOpacity: 0.12 };

const CIRCLE = 'M0 6a6 6 0 0 0 12 0a6 6 0 0 0-12 0z';
/** Each level has its own shape, so that colour is never the only signal. `sign` is stroked on top of `shape`. */
const ICONS = {
  critical: { colour: 'critical', shape: 'M3.5 0h5L12 3.5v5L8.5 12h-5L0 8.5v-5z', sign: 'M6 2.5v4.3M6 8v1.5' },
  warning: { colour: 'warning', shape: 'M6 0l6.5 11.5h-13z', sign: 'M6 4v3.6M6 8.7v1.4' },
  info: { colour: 'dim', shape: CIRCLE, sign: 'M6 2.5V4M6 5.2v4.3' },
  clear: { colour: 'clear', shape: CIRCLE, sign: 'M3.2 6.2l2 2l3.6-4' },
  'no-signal': { colour: 'dim', shape: CIRCLE, sign: 'M3 6h6' },
} as const;

export const findLevelColour = ({ colours }: SvgCanvas, level: Level): string => colours[ICONS[level].colour];

/** `x` is the icon's left edge, and `y` its middle. */
export function drawLevelIcon(canvas: SvgCanvas, x: number, y: number, level: Level): void {
  const { shape, sign } = ICONS[level];
  const top = y - ICON_SIZE / 2;
  canvas.drawPath(x, top, shape, {
    fill: level === 'warning' ? canvas.colours.caution : findLevelColour(canvas, level),
  });
  canvas.drawPath(x, top, sign, { stroke: canvas.colours.page, 'stroke-width': 1.5 });
}

/** Draws a short status, tinted if it has a level and otherwise outlined. Returns where the next thing may begin. */
export function drawPill(canvas: SvgCanvas, x: number, y: number, text: string, level?: Level): number {
  const { height, padding, gap, tintOpacity } = PILL;
  const style = { size: FONT_SIZES.small, bold: true, fill: level && findLevelColour(canvas, level) };
  const indent = padding + (level ? ICON_SIZE + gap : 0);
  const width = Math.ceil(indent + measureText(text, style) + padding);
  const paint = level
    ? { fill: style.fill, 'fill-opacity': tintOpacity }
    : { fill: 'none', stroke: canvas.colours.outline };
  canvas.addElement('rect', { x, y: y - height / 2, width, height, rx: height / 2, ...paint });
  if (level) drawLevelIcon(canvas, x + padding, y, level);
  canvas.drawText(x + indent, y, text, style);
  return x + width + gap;
}
