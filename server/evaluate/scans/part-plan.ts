// Divides a busy object's writes into parts. A span is halved until it has few enough writes, so the borders depend
// neither on the order in which the writes arrived nor on those in other spans.
import { countBelow } from '../../../shared/lib/lists';
import { SECOND, type Span } from '../../../shared/lib/time';

export interface PartSizes {
  /** An object with more writes than this in a slice is busy. A part has at most this many, or is one interval. */
  maxWrites: number;
  /** A part is scanned with at least this many writes on each side. */
  marginWrites: number;
  /** Writes are counted in intervals of this length, and parts consist of whole intervals. */
  interval: number;
  /** With fewer writes like it in its part and margins, a write is rare. */
  minCommonWrites: number;
  /** At most about this many rare writes and their neighbours are scanned at once. */
  maxRareWrites: number;
}

export const PART_SIZES: PartSizes = {
  maxWrites: 3000,
  marginWrites: 300,
  interval: 4 * SECOND,
  minCommonWrites: 20,
  maxRareWrites: 20_000,
};

export interface IntervalCount {
  from: number;
  writes: number;
}

export interface PlannedPart {
  span: Span;
  /** The span with its margins. */
  read: Span;
}

/** `counts` are those of the intervals in `whole` that have writes, oldest first. The parts cover all of them. */
export function planParts(counts: readonly IntervalCount[], whole: Span, sizes: PartSizes): PlannedPart[] {
  const { maxWrites, marginWrites, interval } = sizes;
  const starts = counts.map(({ from }) => from);
  let total = 0;
  const writesBefore = [0, ...counts.map(({ writes }) => (total += writes))];
  const countWrites = (start: number, end: number): number => (writesBefore[end] ?? 0) - (writesBefore[start] ?? 0);
  /** The intervals of `span` are those of `counts` from `start` up to `end`, which is not included. */
  function divide(span: Span, start: number, end: number): PlannedPart[] {
    if (start === end) return [];
    if (end - start > 1 && countWrites(start, end) > maxWrites) {
      const middle = span.from + Math.floor((span.to + 1 - span.from) / interval / 2) * interval;
      const border = countBelow(starts, middle);
      return [...divide({ ...span, to: middle - 1 }, start, border), ...divide({ ...span, from: middle }, border, end)];
    }
    let [readStart, readEnd] = [start, end];
    while (readStart > 0 && countWrites(readStart, start) < marginWrites) readStart -= 1;
    while (readEnd < counts.length && countWrites(end, readEnd) < marginWrites) readEnd += 1;
    const [first, last] = [counts[readStart], counts[readEnd - 1]];
    return first && last ? [{ span, read: { from: first.from, to: last.from + interval - 1 } }] : [];
  }
  return divide(whole, 0, counts.length);
}
