// What the rows of a timeline know about it: its axis, the width of its plots, and who handles the pointer.
import { createContext, use, type PointerEvent, type ReactNode, type RefObject } from 'react';
import type { Span } from '../../../shared/lib/time';

/** Renders a tooltip's content. `near` is the time within a few pixels of the pointer. */
export type RenderTooltip = (near: Span) => ReactNode;
export type HandlePointer = (event: PointerEvent, renderTooltip?: RenderTooltip) => void;

export interface TimelineLayout {
  /** Null if the data has no times. */
  axis: Span | null;
  /** The width of each row's plot, in pixels. */
  width: number;
  /** On a phone or in a small embed, each row's name stands above its plot. */
  isNarrow: boolean;
  handlePointer: RefObject<HandlePointer | null>;
}

export const TimelineContext = createContext<TimelineLayout | undefined>(undefined);

export function useTimeline(): TimelineLayout {
  const layout = use(TimelineContext);
  if (!layout) throw new Error('useTimeline is for the rows of a Timeline');
  return layout;
}
