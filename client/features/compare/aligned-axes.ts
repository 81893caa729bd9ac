// Gives the two sides of a comparison axes of one length, so that equal times have equal widths.
import { compact } from 'es-toolkit';
import type { Span } from '../../../shared/lib/time';
import { mapSides, type BySide, type Side } from './sides';

export interface AlignedAxes {
  /** Null for a side whose data has no times. */
  axes: BySide<Span | null>;
  /** The side in whose times the zoom and the pointer are given. */
  leading: Side;
}

export const shiftSpan = ({ from, to }: Span, by: number): Span => ({ from: from + by, to: to + by });

/** Both sides begin at the left edge, and the longer one ends at the right. A zoom moves both alike. */
export function alignAxes(spans: BySide<Span | null>, zoom: Span | null): AlignedAxes {
  const leading = spans.before || !spans.after ? 'before' : 'after';
  const start = spans[leading]?.from ?? 0;
  const duration = Math.max(0, ...compact([spans.before, spans.after]).map(({ from, to }) => to - from));
  const visible = zoom ?? { from: start, to: start + duration };
  return { leading, axes: mapSides((side) => spans[side] && shiftSpan(visible, spans[side].from - start)) };
}
