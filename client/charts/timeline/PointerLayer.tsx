// Handles the pointer over a timeline's plots: the crosshair, the tooltip, and dragging to zoom.
import { useWindowEvent } from '@mantine/hooks';
import { clamp } from 'es-toolkit';
import { useImperativeHandle, useRef, useState, type CSSProperties } from 'react';
import { createPortal } from 'react-dom';
import { MIN_ZOOM } from '../../../shared/charts/time-axis';
import { formatTime } from '../../../shared/format/times';
import { MILLISECOND, MINUTE, SECOND, type Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import { useTimeline, type HandlePointer, type RenderTooltip } from './timeline-context';
import classes from './timeline.module.css';

/** Without `onZoom` a drag does nothing. With `onPick` a click chooses a time, and otherwise it pins the tooltip. */
export type PointerActions = { onZoom?: (span: Span) => void; onPick?: (at: number) => void };

/** `x` is within the plot, and the other two are within the browser's window. */
type Position = { x: number; clientX: number; clientY: number; renderTooltip?: RenderTooltip; isPinned?: boolean };

/** A shorter drag is a click, and the tooltip describes what is within this distance. */
const TOLERANCE_PX = 4;
const TOOLTIP_OFFSET_PX = 14;

/** Puts the tooltip on the side of the pointer that has more room. On a phone it takes the whole width. */
function placeTooltip({ clientX, clientY }: Position, isNarrow: boolean): CSSProperties {
  const fromRight = document.documentElement.clientWidth - clientX;
  const sideways = clientX > innerWidth / 2 ? { right: fromRight } : { left: clientX };
  return {
    ...(isNarrow ? { insetInline: 0, width: 'auto', maxWidth: 'none' } : sideways),
    ...(clientY > innerHeight / 2 ? { bottom: innerHeight - clientY } : { top: clientY }),
    margin: TOOLTIP_OFFSET_PX,
  };
}

/** This is the only component that renders again as the pointer moves. */
export function PointerLayer({ axis, onZoom, onPick }: PointerActions & { axis: Span }) {
  const { width, isNarrow, handlePointer } = useTimeline();
  const zone = useTimeZone();
  const tooltip = useRef<HTMLDivElement>(null);
  const [pointer, setPointer] = useState<Position | null>(null);
  const [dragStartX, setDragStartX] = useState<number | null>(null);
  const timePerPixel = (axis.to - axis.from) / width;
  const toTime = (x: number): number => Math.round((axis.from + x * timePerPixel) / MILLISECOND) * MILLISECOND;

  function endDrag(startX: number, end: Position): void {
    const from = toTime(Math.min(startX, end.x));
    const to = Math.max(toTime(Math.max(startX, end.x)), from + MIN_ZOOM);
    const isClick = Math.abs(end.x - startX) < TOLERANCE_PX;
    setPointer(isClick ? { ...end, isPinned: !onPick && !pointer?.isPinned } : null);
    if (isClick) onPick?.(from);
    else onZoom?.({ from, to });
  }
  const handle: HandlePointer = ({ type, button, pointerId, currentTarget, clientX, clientY }, renderTooltip) => {
    const x = clamp(clientX - currentTarget.getBoundingClientRect().left, 0, width);
    const position = { x, clientX, clientY, renderTooltip };
    if (type === 'pointerdown' && button === 0) {
      currentTarget.setPointerCapture(pointerId);
      setDragStartX(x);
    }
    if (type === 'pointerup' || type === 'pointercancel') setDragStartX(null);
    const hasLeft = type === 'pointerleave' || type === 'pointercancel';
    const isDragging = dragStartX !== null && Math.abs(x - dragStartX) >= TOLERANCE_PX;
    if (type === 'pointerup' && dragStartX !== null) endDrag(dragStartX, position);
    else if (isDragging || !pointer?.isPinned) setPointer(hasLeft ? null : position);
  };
  useImperativeHandle(handlePointer, () => handle);

  // A pinned tooltip has a place in the window, so it is closed when its row moves away or something else is used.
  const closeUnlessUsed = ({ target }: Event): void => {
    const isOnPlot = target instanceof Element && target.closest('[data-plot]');
    if (pointer?.isPinned && !isOnPlot && !tooltip.current?.contains(target as Node)) setPointer(null);
  };
  useWindowEvent('pointerdown', closeUnlessUsed);
  useWindowEvent('scroll', closeUnlessUsed);
  useWindowEvent('keydown', ({ key }) => key === 'Escape' && setPointer(null));

  if (!pointer) return null;
  if (onZoom && dragStartX !== null && !pointer.isPinned) {
    const band = { left: Math.min(dragStartX, pointer.x), width: Math.abs(pointer.x - dragStartX) };
    return <div className={classes.dragBand} style={band} />;
  }
  const near = { from: toTime(pointer.x - TOLERANCE_PX), to: toTime(pointer.x + TOLERANCE_PX) };
  // The time is given no more exactly than a pixel can tell it.
  const unit = [MINUTE, SECOND].find((candidate) => timePerPixel >= candidate / TOLERANCE_PX) ?? MILLISECOND;
  const time = toTime(pointer.x);
  return (
    <>
      <div className={classes.line} data-crosshair style={{ left: pointer.x }} />
      {createPortal(
        <div
          ref={tooltip}
          className={classes.tooltip}
          role="tooltip"
          data-pinned={pointer.isPinned}
          style={placeTooltip(pointer, isNarrow)}
        >
          <div className="dimmed">{formatTime(time - (time % unit), zone)}</div>
          {pointer.renderTooltip?.(near)}
          {!pointer.isPinned && !onPick && <small>Click to pin{onZoom && ' · drag to zoom'}</small>}
        </div>,
        document.querySelector('main') ?? document.body,
      )}
    </>
  );
}
