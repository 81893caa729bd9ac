export interface Span {
  from: number;
  to: number;
}

export const ALL_TIME: Span = { from: 0, to: Number.MAX_SAFE_INTEGER };

/** Joins spans that overlap or that lie within their own `slack` of each other. */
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

/** The parts of the window that no span covers. */
export function findGaps(spans: readonly Span[], window: Span): Span[] {
  const edges = [window.from, ...mergeSpans(clipSpans(spans, window)).flatMap(({ from, to }) => [from, to]), window.to];
  return edges.flatMap((from, index) => {
    const to = edges[index + 1] ?? from;
    return index % 2 === 0 && to > from ? [{ from, to }] : [];
  });
}

export const totalDuration = (spans: readonly Span[]): number =>
  spans.reduce((sum, { from, to }) => sum + to - from, 0);

/** From the earliest to the latest of the known instants. */
export function enclosingSpan(instants: Iterable<number | null | undefined>): Span | null {
  let [from, to] = [Infinity, -Infinity];
  for (const at of instants) if (at != null) [from, to] = [Math.min(from, at), Math.max(to, at)];
  return from <= to ? { from, to } : null;
}
