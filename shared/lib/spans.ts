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
