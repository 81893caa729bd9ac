// The geometry of one row of write rates, for the pages and the pictures. Sizes are pixels, and each row has its own scale.
import { formatRate } from '../format/report-text';
import { MINUTE, clipSpans, findGaps, type Span } from '../lib/time';
import type { Bucket, RateCounts } from './rate-rows';
import { chooseTimeStep, createTimeScale } from './time-axis';

/** A bar and the gap after it take at least this much. */
const MIN_BAR_SPACING = 5.5;
const BAR_GAP = { proportion: 0.25, max: 2 };
const MIN_BAR_WIDTH = 1.5;
/** One write among thousands must still be seen. */
const MIN_PART_HEIGHT = 1.5;
/** The room above the highest bar, for the cross of a refusal or the label of an hour. */
const HEADROOM = { cross: 7, label: 13 };
const CROSS = { size: 4, gap: 2 };
const LABEL = { minBarWidth: 56, inset: 2, gap: 3 };

export type RowSize = { width: number; height: number };

export interface RateBar extends Span {
  writes: number;
  refused: number;
  repeated: number;
}

/** A round time whose bar is wide enough to be seen, and that is made of whole buckets. */
export const chooseBarDuration = (bucketDuration: number, axis: Span, width: number): number =>
  Math.ceil(chooseTimeStep(axis, width / MIN_BAR_SPACING) / bucketDuration) * bucketDuration;

/** One bar for each bucket or, with a `duration`, for all the buckets in each round time of that length. */
export function listRateBars(counts: RateCounts, buckets: readonly Bucket[], duration?: number): RateBar[] {
  const bars: RateBar[] = [];
  for (const [index, bucket] of buckets.entries()) {
    const from = duration ? bucket.from - (bucket.from % duration) : bucket.from;
    let bar = bars.at(-1);
    if (bar?.from !== from) {
      bar = { from, to: duration ? from + duration : bucket.to, writes: 0, refused: 0, repeated: 0 };
      bars.push(bar);
    }
    for (const part of ['writes', 'refused', 'repeated'] as const) bar[part] += counts[part][index] ?? 0;
  }
  return bars;
}

function placeBar({ from, to }: Span, axis: Span, width: number): { left: number; right: number } {
  const toX = createTimeScale(axis, width);
  const gap = Math.min(BAR_GAP.max, (toX(to) - toX(from)) * BAR_GAP.proportion);
  const left = Math.min(toX(from), width - MIN_BAR_WIDTH);
  return { left, right: Math.max(toX(to) - gap, left + MIN_BAR_WIDTH) };
}

const drawRectangle = (left: number, right: number, top: number, bottom: number): string =>
  `M${left.toFixed(1)} ${top.toFixed(1)}H${right.toFixed(1)}V${bottom.toFixed(1)}H${left.toFixed(1)}z`;

function drawCross(centre: number, bottom: number): string {
  const { size } = CROSS;
  return `M${(centre - size / 2).toFixed(1)} ${bottom.toFixed(1)}l${size} -${size}m-${size} 0l${size} ${size}`;
}

/**
 * Returns SVG paths to fill for the three parts of the bars, from the bottom up, and one to stroke for a cross above
 * each bar with a refusal. `scale` is the count of the highest bar.
 */
export function drawRateBars(bars: readonly RateBar[], axis: Span, { width, height }: RowSize) {
  const scale = Math.max(0, ...bars.map(({ writes }) => writes));
  const paths = { repeated: '', plain: '', refused: '', crosses: '' };
  for (const bar of bars) {
    const { left, right } = placeBar(bar, axis, width);
    const counts = { ...bar, plain: bar.writes - bar.repeated - bar.refused };
    let bottom = height;
    for (const part of ['repeated', 'plain', 'refused'] as const) {
      if (counts[part] <= 0) continue;
      const top = bottom - Math.max(MIN_PART_HEIGHT, (counts[part] / scale) * (height - HEADROOM.cross));
      paths[part] += drawRectangle(left, right, top, bottom);
      bottom = top;
    }
    if (bar.refused > 0) paths.crosses += drawCross((left + right) / 2, bottom - CROSS.gap);
  }
  return { ...paths, scale };
}

export const toRatePerMinute = ({ from, to, writes }: Span & { writes: number }): number =>
  (writes * MINUTE) / (to - from);

/** An hour that is not whole has fewer writes, so these bars show rates. The highest has a path of its own. */
export function drawHourBars(bars: readonly RateBar[], axis: Span, { width, height }: RowSize) {
  const written = bars.filter(({ writes }) => writes > 0);
  const scale = Math.max(0, ...written.map(toRatePerMinute));
  const paths = { plain: '', peak: '' };
  const labels: { x: number; y: number; text: string; isPeak: boolean }[] = [];
  for (const bar of written) {
    const { left, right } = placeBar(bar, axis, width);
    const rate = toRatePerMinute(bar);
    const isPeak = rate === scale;
    const top = height - Math.max(MIN_PART_HEIGHT, (rate / scale) * (height - HEADROOM.label));
    paths[isPeak ? 'peak' : 'plain'] += drawRectangle(left, right, top, height);
    if (right - left >= LABEL.minBarWidth)
      labels.push({ x: left + LABEL.inset, y: top - LABEL.gap, text: `${formatRate(rate)}/min`, isPeak });
  }
  return { ...paths, labels, scale };
}

/** Returns two paths to stroke at `y`: a solid one for the time that a source covers, and a dotted one for the rest. */
export function drawBaseline(covered: readonly Span[], axis: Span, width: number, y: number) {
  const toX = createTimeScale(axis, width);
  const drawLines = (spans: Span[]): string =>
    spans.map(({ from, to }) => `M${toX(from).toFixed(1)} ${y}H${toX(to).toFixed(1)}`).join('');
  return { solid: drawLines(clipSpans(covered, axis)), dotted: drawLines(findGaps(covered, axis)) };
}
