// Geometry and colours of the timelines, for the pages and for the pictures that are made without a browser.
import type { Overview } from '../api/responses';
import { spansOverlap, type Span } from '../lib/spans';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, parseTime, toRfc3339 } from '../lib/time';

/** A blip is never drawn narrower than this, at any zoom. */
const THINNEST = 3;

export type TimeScale = (at: number) => number;

export const createTimeScale =
  ({ from, to }: Span, width: number): TimeScale =>
  (at) =>
    ((Math.min(Math.max(at, from), to) - from) / (to - from || 1)) * width;

export function padSpan({ from, to }: Span, share: number, least = SECOND): Span {
  const pad = Math.round(Math.max((to - from) * share, least));
  return { from: from - pad, to: to + pad };
}

export const formatZoom = ({ from, to }: Span): string => `${toRfc3339(from)}~${toRfc3339(to)}`;

export function parseZoom(text = ''): Span | null {
  const [from = null, to = null] = text.split('~').map(parseTime);
  return from !== null && to !== null && from < to ? { from, to } : null;
}

/** The time axis: the zoom if there is one, else where something happened. Null if the data has no times. */
export function chooseAxis({ focus }: Overview, zoom: string | undefined): Span | null {
  return parseZoom(zoom) ?? (focus && (focus.to > focus.from ? focus : padSpan(focus, 0, MINUTE)));
}

const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((n) => n * MILLISECOND),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365, 3650].map((n) => n * DAY),
];

/** The smallest round step that cuts the span into at most `most` parts. */
export const chooseTimeStep = ({ from, to }: Span, most: number): number =>
  STEPS.find((step) => (to - from) / step <= most) ?? 36_500 * DAY;

export function axisTicks(axis: Span, width: number): { at: number; label: string }[] {
  const step = chooseTimeStep(axis, Math.max(2, width / 95));
  const first = Math.ceil(axis.from / step) * step;
  return Array.from({ length: Math.max(0, Math.floor((axis.to - first) / step) + 1) }, (_, index) => {
    const at = first + index * step;
    const iso = new Date(at / MILLISECOND).toISOString();
    const time = iso.slice(11, step < SECOND ? 23 : step < MINUTE ? 19 : 16);
    return { at, label: step >= DAY ? iso.slice(0, 10) : at % DAY === 0 && step >= MINUTE ? iso.slice(5, 10) : time };
  });
}

/** One path for many spans. Bars that touch are joined, so its size is bounded by the width, not by the data. */
export function barsPath(
  spans: readonly Span[],
  axis: Span,
  width: number,
  y: number,
  height: number,
  thinnest = THINNEST,
): string {
  const x = createTimeScale(axis, width);
  const bars: [left: number, right: number][] = [];
  for (const span of spans) {
    if (!spansOverlap(span, axis)) continue;
    const left = Math.min(x(span.from), width - thinnest);
    const right = Math.max(x(span.to), left + thinnest);
    const last = bars.at(-1);
    if (last && left >= last[0] && left <= last[1]) last[1] = Math.max(last[1], right);
    else bars.push([left, right]);
  }
  return bars
    .map(([left, right]) => `M${left.toFixed(1)} ${y}H${right.toFixed(1)}v${height}H${left.toFixed(1)}z`)
    .join('');
}
