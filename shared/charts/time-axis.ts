// The geometry of time axes, for the pages and for the pictures that are made without a browser. Sizes are pixels.
import type { BriefOverview } from '../api/overview-responses';
import { findZoneOffset, splitTime, type TimeZone } from '../format/times';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, parseTime, toRfc3339, type Span } from '../lib/time';

/** This leaves room for the longest tick label. */
const MIN_TICK_SPACING = 80;
const MIN_TICKS = 3;
/** The shortest time that the axis can be zoomed to. */
export const MIN_ZOOM = 10 * MILLISECOND;

/** Maps a time to its x position. Times outside the axis are moved to its ends. */
export type TimeScale = (at: number) => number;

export function createTimeScale({ from, to }: Span, width: number): TimeScale {
  return (at) => ((Math.min(Math.max(at, from), to) - from) / (to - from || 1)) * width;
}

/** Widens a span on both sides by a proportion of its length. */
export function padSpan({ from, to }: Span, proportion: number, minPadding = SECOND): Span {
  const padding = Math.round(Math.max((to - from) * proportion, minPadding));
  return { from: from - padding, to: to + padding };
}

/** Shifts the axis by a proportion of its length, or scales it about its middle, and keeps it within the bounds. */
export function moveAxis({ from, to }: Span, bounds: Span, { shift = 0, scale = 1 }): Span {
  const length = Math.round(Math.max(MIN_ZOOM, Math.min((to - from) * scale, bounds.to - bounds.from)));
  const wantedStart = Math.round((from + to - length) / 2 + shift * length);
  const start = Math.max(bounds.from, Math.min(wantedStart, bounds.to - length));
  return { from: start, to: start + length };
}

/** Formats the `zoom` URL parameter. */
export const formatZoom = ({ from, to }: Span): string => `${toRfc3339(from)}~${toRfc3339(to)}`;

export function parseZoom(text = ''): Span | null {
  const [from = null, to = null] = text.split('~').map(parseTime);
  return from !== null && to !== null && from < to ? { from, to } : null;
}

/** The axis is the zoom if there is one, else the time in which something happened. Null if there are no times. */
export function chooseAxis({ focus }: BriefOverview, zoom: string | undefined): Span | null {
  return parseZoom(zoom) ?? (focus && (focus.to > focus.from ? focus : padSpan(focus, 0, MINUTE)));
}

/** The oldest entry of the update history is the install, if it is dated. Until its end, bad conditions are normal. */
export function findInstallEnd({ history }: BriefOverview): number | null {
  const oldest = history.at(-1);
  return oldest?.completed && oldest.from !== null ? oldest.to : null;
}

const ROUND_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((count) => count * MILLISECOND),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365, 3650].map((count) => count * DAY),
];
const CENTURY = 36_500 * DAY;

/** Chooses the smallest round step that cuts the span into at most `maxParts` parts. */
export const chooseTimeStep = ({ from, to }: Span, maxParts: number): number =>
  ROUND_STEPS.find((step) => (to - from) / step <= maxParts) ?? CENTURY;

/** A label shows only as much of the time as the step needs. Midnight is labelled with its month and day. */
function formatTick(at: number, step: number, zone: TimeZone): string {
  const { date, clock } = splitTime(at, zone, step >= MINUTE ? MINUTE : MILLISECOND);
  if (step >= DAY) return date;
  if (clock === '00:00') return date.slice('YYYY-'.length);
  return step < SECOND && at % SECOND === 0 ? `${clock}.000` : clock;
}

/** The ticks are evenly spaced, and fall on round times of the zone. */
export function axisTicks(axis: Span, width: number, zone: TimeZone = 'utc'): { at: number; label: string }[] {
  const step = chooseTimeStep(axis, Math.max(MIN_TICKS, width / MIN_TICK_SPACING));
  const offset = findZoneOffset(axis.to, zone);
  const first = Math.ceil((axis.from + offset) / step) * step - offset;
  const count = Math.max(0, Math.floor((axis.to - first) / step) + 1);
  const times = Array.from({ length: count }, (_, index) => first + index * step);
  return times.map((at) => ({ at, label: formatTick(at, step, zone) }));
}
