// Draws the findings of a fleet of CI runs as SVG.
import type { Fleet } from '../../../shared/api/fleet-responses';
import { listTrendDates, type TrendDates } from '../../../shared/charts/run-dates';
import { describeUnmatchedLabels } from '../../../shared/format/fleet-text';
import { formatProportion, formatRange } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { RIGHT, SvgCanvas, findLineHeight } from './svg-canvas';
import { drawDivider } from './timeline-frame';

const MAX_FINDINGS = 25;
/** In pixels. */
const ROW = { padding: 6, labelWidth: 410, proportionWidth: 270 };
const TREND = { left: 445, width: 150, height: 16, dateSize: 10, dotWidth: 4 };

/** `labels` selects the runs; `base` and `sample` select two groups of them to compare. */
type FleetQuery = { labels?: string; base?: string; sample?: string; theme?: string };

/** Draws from `canvas.y` down, and returns where it ends. The line breaks where no run could have shown the finding. */
function drawTrend(canvas: SvgCanvas, trend: readonly (number | null)[], { first, last }: TrendDates): number {
  const highest = Math.max(...trend.map((proportion) => proportion ?? 0)) || 1;
  const step = TREND.width / Math.max(1, trend.length - 1);
  const points = trend.map((proportion, index) =>
    proportion === null
      ? null
      : `${(index * step).toFixed(1)} ${(TREND.height * (1 - proportion / highest)).toFixed(1)}`,
  );
  const line = points.map((point, index) => (point ? `${points[index - 1] ? 'L' : 'M'}${point}` : '')).join('');
  const dots = points.map((point) => (point ? `M${point}h0` : '')).join('');
  const stroke = { stroke: canvas.colours.dim, 'stroke-linecap': 'round' };
  canvas.drawPath(TREND.left, canvas.y, line, { ...stroke, 'stroke-width': 1.5 });
  canvas.drawPath(TREND.left, canvas.y, dots, { ...stroke, 'stroke-width': TREND.dotWidth });
  const style = { ...canvas.captionStyle, size: TREND.dateSize };
  const datesY = canvas.y + TREND.height + TREND.dateSize;
  canvas.drawText(TREND.left, datesY, first, style);
  canvas.drawText(TREND.left + TREND.width, datesY, last, { ...style, anchor: 'end' });
  return datesY + TREND.dateSize / 2;
}

export function renderFleetSvg(fleet: Fleet, { labels, base, sample, theme }: FleetQuery): string {
  const { runs, findings, unmatchedLabels } = fleet;
  const canvas = new SvgCanvas(theme);
  const title = ['Fleet', labels, base && sample && `${base} → ${sample}`].filter(Boolean).join(' · ');
  const range = formatRange({ from: runs.find(({ at }) => at)?.at ?? null, to: runs.at(-1)?.at ?? null });
  const note = 'shares are of the runs that could have shown the finding';
  canvas.drawHeading(title, [
    `${formatCount(runs.length, 'run')} · ${range} · ${note}`,
    ...unmatchedLabels.map(describeUnmatchedLabels),
  ]);
  canvas.y += ROW.padding;
  if (findings.length === 0) canvas.drawParagraph('No run has a finding.');
  const dates = listTrendDates(runs, findings[0]?.trend.length ?? 0);
  for (const { kind, subject, share, trend, change, ended } of findings.slice(0, MAX_FINDINGS)) {
    drawDivider(canvas);
    const y = canvas.y + ROW.padding + findLineHeight({}) / 2;
    canvas.drawText(RIGHT, y, formatProportion(share), { anchor: 'end', maxWidth: ROW.proportionWidth });
    canvas.y += ROW.padding;
    const trendBottom = drawTrend(canvas, trend, dates);
    canvas.drawParagraph(`${kind}${ended ? ' for a while' : ''} · ${subject}`, {
      bold: true,
      maxWidth: ROW.labelWidth,
    });
    canvas.y = Math.max(canvas.y, trendBottom);
    if (change) {
      const proportions = `${formatProportion(change.base, false)} → ${formatProportion(change.sample, false)}`;
      canvas.drawParagraph(`${proportions}. ${change.text}`, canvas.captionStyle);
    }
    canvas.y += ROW.padding;
  }
  const omitted = findings.length - MAX_FINDINGS;
  if (omitted > 0) canvas.drawParagraph(`and ${formatCount(omitted, 'more finding')}`, canvas.captionStyle);
  return canvas.toSvg('Fleet');
}
