// Handles the pointer over a chart: the crosshair, the tooltip, and dragging to zoom.
import { clamp } from 'es-toolkit';
import { useState, type CSSProperties, type PointerEvent, type ReactNode } from 'react';
import { MIN_ZOOM, formatZoom } from '../../shared/charts/time-axis';
import { formatTime } from '../../shared/format/times';
import { MILLISECOND, toRfc3339, type Span } from '../../shared/lib/time';
import { useCluster } from '../lib/cluster-context';
import { isEmbedded } from '../lib/environment';
import { useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

/** Renders a tooltip's content. `near` is the time within a few pixels of the pointer; `y` is from the chart's top. */
export type RenderOldTooltip = (near: Span, y: number) => ReactNode;

/** `x` and `y` are within the chart; the others are within the browser's window. */
type Position = { x: number; y: number; clientX: number; clientY: number };

/** A shorter drag is a click, and the tooltip describes what is within this distance. */
const TOLERANCE_PX = 4;
const TOOLTIP_OFFSET_PX = 14;

/** Moves the crosshairs of all the page's charts, or hides them. It bypasses React so that those need not render. */
function moveCrosshairs(x: number | null): void {
  for (const { style } of document.querySelectorAll<HTMLElement>('[data-crosshair]'))
    Object.assign(style, { opacity: x === null ? 0 : 0.6, translate: `${x ?? 0}px` });
}

/** Puts the tooltip on the side of the pointer that has more room. */
function placeTooltip({ clientX, clientY }: Position): CSSProperties {
  const fromRight = document.documentElement.clientWidth - clientX;
  return {
    ...(clientX > innerWidth / 2 ? { right: fromRight } : { left: clientX }),
    ...(clientY > innerHeight / 2 ? { bottom: innerHeight - clientY } : { top: clientY }),
    margin: TOOLTIP_OFFSET_PX,
  };
}

/** This is the only component that renders again as the pointer moves. */
export function PointerArea({ axis, renderTooltip }: { axis: Span; renderTooltip: RenderOldTooltip }) {
  const { url } = useCluster();
  const width = useColumnWidths().plot;
  const [pointer, setPointer] = useState<Position | null>(null);
  const [dragStartX, setDragStartX] = useState<number | null>(null);
  const toTime = (x: number): number =>
    Math.round((axis.from + (x / width) * (axis.to - axis.from)) / MILLISECOND) * MILLISECOND;
  const trackPointer = ({ type, currentTarget, clientX, clientY }: PointerEvent): number => {
    const bounds = currentTarget.getBoundingClientRect();
    const x = clamp(clientX - bounds.left, 0, width);
    const hasLeft = type === 'pointerleave';
    moveCrosshairs(hasLeft ? null : x);
    setPointer(hasLeft ? null : { x, y: clientY - bounds.top, clientX, clientY });
    return x;
  };
  const startDrag = (event: PointerEvent): void => {
    if (event.button !== 0 || isEmbedded) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDragStartX(trackPointer(event));
  };
  const endDrag = (event: PointerEvent): void => {
    const x = trackPointer(event);
    setDragStartX(null);
    if (dragStartX === null) return;
    const from = toTime(Math.min(dragStartX, x));
    const to = Math.max(toTime(Math.max(dragStartX, x)), from + MIN_ZOOM);
    if (Math.abs(x - dragStartX) >= TOLERANCE_PX) url.push({ zoom: formatZoom({ from, to }) });
    // A click moves the note that is being written.
    else if (url.params.at) url.replace({ at: toRfc3339(from) });
  };
  const isDragging = dragStartX !== null;
  const dragBand = pointer &&
    isDragging && { left: Math.min(dragStartX, pointer.x), width: Math.abs(pointer.x - dragStartX) };
  return (
    <div
      className={classes.pointerArea}
      data-plot
      onPointerMove={trackPointer}
      onPointerLeave={trackPointer}
      onPointerDown={startDrag}
      onPointerUp={endDrag}
      onPointerCancel={() => setDragStartX(null)}
    >
      <div className={classes.line} data-crosshair style={{ opacity: 0 }} />
      {dragBand && <div className={classes.dragBand} style={dragBand} />}
      {pointer && !isDragging && (
        <div className={classes.tooltip} role="tooltip" style={placeTooltip(pointer)}>
          <div className="dimmed">{formatTime(toTime(pointer.x))}</div>
          {renderTooltip({ from: toTime(pointer.x - TOLERANCE_PX), to: toTime(pointer.x + TOLERANCE_PX) }, pointer.y)}
        </div>
      )}
    </div>
  );
}
