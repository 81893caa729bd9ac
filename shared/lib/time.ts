// Instants, durations and spans. All are microseconds, instants since 1970 in UTC, and they fit a double exactly.

export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const wallClock = (): number => Date.now() * MILLISECOND;

const RFC_3339 = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})? ?(?:Z|[+-]\d\d:?\d\d)$/i;
const CODE_OF_ZERO = 48;
/** A log has millions of times, mostly of one date. So parsing makes no substrings, and remembers the last date. */
let lastDate = 0;
let lastMidnight = NaN;

const readDigit = (text: string, index: number): number => text.charCodeAt(index) - CODE_OF_ZERO;
const readPair = (text: string, index: number): number => readDigit(text, index) * 10 + readDigit(text, index + 1);

/** Parses RFC 3339. Returns null for anything else, for Go's zero time, and for years too late to hold exactly. */
export function parseTime(text: unknown): number | null {
  if (typeof text !== 'string' || !RFC_3339.test(text)) return null;
  // The indexes below are those of `2025-03-04T10:00:00.123456Z`, whose `date` is the number 20250304.
  const date = readPair(text, 0) * 1e6 + readPair(text, 2) * 1e4 + readPair(text, 5) * 100 + readPair(text, 8);
  if (date !== lastDate) {
    const midnight = new Date(text.slice(0, 10));
    // `Date` turns 30 February into a day in March, which must be refused.
    lastMidnight = midnight.getUTCDate() === date % 100 ? midnight.getTime() * MILLISECOND : NaN;
    lastDate = date;
  }
  let at = lastMidnight + readPair(text, 11) * HOUR + readPair(text, 14) * MINUTE + readPair(text, 17) * SECOND;
  if (text[19] === '.') {
    for (let index = 20, unit = SECOND / 10; unit >= 1; index++, unit /= 10) {
      const digit = readDigit(text, index);
      if (digit < 0 || digit > 9) break;
      at += digit * unit;
    }
  }
  const endsInOffset = readDigit(text, text.length - 1) <= 9;
  if (endsInOffset) {
    const signIndex = text.length - (text.at(-3) === ':' ? '+hh:mm'.length : '+hhmm'.length);
    const offset = readPair(text, signIndex + 1) * HOUR + readPair(text, text.length - 2) * MINUTE;
    at += text[signIndex] === '-' ? offset : -offset;
  }
  return at > 0 && at < ALL_TIME.to ? at : null;
}

/** Formats a time with no, three or six decimals of the second, as it needs. */
export function toRfc3339(at: number): string {
  const fraction = `.${String(Math.round(at) % SECOND).padStart(6, '0')}`.replace(/\.0{6}$|000$/, '');
  const wholeSeconds = new Date(Math.floor(Math.round(at) / SECOND) * 1000);
  return `${wholeSeconds.toISOString().slice(0, 'YYYY-MM-DDThh:mm:ss'.length)}${fraction}Z`;
}

export const toRfc3339OrNull = (at: number | null | undefined): string | null => (at == null ? null : toRfc3339(at));

const UNITS: Record<string, number> = { ms: MILLISECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY, y: 365 * DAY };

/** Parses a duration as kubectl and Go print it: `47m`, `2d14h`, `1.5s`. */
export function parseDuration(text: string): number | null {
  if (!/^(?:\d{1,9}(?:\.\d{1,9})?(?:ms|[smhdy])){1,4}$/.test(text)) return null;
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return Math.round(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0));
}
/** A span of time that includes both of its ends, which are microseconds since 1970. */
export interface Span {
  from: number;
  to: number;
}

export const ALL_TIME: Span = { from: 0, to: Number.MAX_SAFE_INTEGER };

/** Sorts spans and joins those that overlap. A span is also joined across a gap before it of up to its `slack`. */
export function mergeSpans(spans: readonly (Span & { slack?: number })[]): Span[] {
  const merged: Span[] = [];
  for (const { from, to, slack = 0 } of spans.toSorted((a, b) => a.from - b.from || (b.slack ?? 0) - (a.slack ?? 0))) {
    const last = merged.at(-1);
    if (last && from <= last.to + slack) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

export const spansOverlap = (a: Span, b: Span): boolean => a.from <= b.to && a.to >= b.from;

export const spanContains = (span: Span, at: number): boolean => at >= span.from && at <= span.to;

export const clipSpans = (spans: readonly Span[], window: Span): Span[] =>
  spans
    .filter((span) => spansOverlap(span, window))
    .map((span) => ({ from: Math.max(span.from, window.from), to: Math.min(span.to, window.to) }));

/** Finds the parts of the window that no span covers. */
export function findGaps(spans: readonly Span[], window: Span): Span[] {
  const covered = mergeSpans(clipSpans(spans, window));
  const gapStarts = [window.from, ...covered.map(({ to }) => to)];
  const gaps = gapStarts.map((from, index) => ({ from, to: covered[index]?.from ?? window.to }));
  return gaps.filter(({ from, to }) => to > from);
}

/** Leaves out of the spans the time that `removed` covers. An instant at the edge of a removed span is kept. */
export function subtractSpans(spans: readonly Span[], removed: readonly Span[]): Span[] {
  const isInside = (at: number): boolean => removed.some(({ from, to }) => from < at && at < to);
  return spans.flatMap((span) => {
    const ends = [span.from, span.to].filter((at) => !isInside(at)).map((at) => ({ from: at, to: at }));
    const rest = findGaps(removed, span);
    return mergeSpans([...rest, ...ends]);
  });
}

/** The time that both lists cover. */
export const intersectSpans = (spans: readonly Span[], others: readonly Span[]): Span[] =>
  spans.flatMap((span) => clipSpans(others, span));

export const totalDuration = (spans: readonly Span[]): number =>
  spans.reduce((sum, { from, to }) => sum + to - from, 0);

/** Returns the span from the earliest to the latest of the times, or null if there are none. */
export function enclosingSpan(times: Iterable<number | null | undefined>): Span | null {
  const span = { from: Infinity, to: -Infinity };
  for (const at of times) {
    span.from = Math.min(span.from, at ?? Infinity);
    span.to = Math.max(span.to, at ?? -Infinity);
  }
  return span.from <= span.to ? span : null;
}

/** As YYYY-MM-DD. */
export const todayInUtc = (): string => toRfc3339(wallClock()).slice(0, 'YYYY-MM-DD'.length);
