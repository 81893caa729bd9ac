// A stack of panels that gives all the charts within it the same columns, so that their time axes line up.
import { Stack } from '@mantine/core';
import { createContext, use, useLayoutEffect, useMemo, useRef, useState, type PropsWithChildren } from 'react';

/** The fill for time that no data covers. */
export const NO_DATA_FILL = 'url(#no-data)';
/** The padding and border of a panel, on both sides together. */
const PANEL_INSET_PX = 26;
const MIN_PLOT_WIDTH_PX = 50;

/** The widths in pixels of a lane's three columns: its label, its plot and the note at its side. */
const ColumnWidths = createContext({ label: 0, plot: 0, side: 0 });
export const useColumnWidths = () => use(ColumnWidths);

/** A phone or an embed has shorter labels and no side notes. */
function chooseTextWidths(frameWidth: number): { label: number; side: number } {
  if (frameWidth < 480) return { label: 120, side: 0 };
  return frameWidth < 820 ? { label: 190, side: 0 } : { label: 280, side: 136 };
}

export function TimeFrame({ children }: PropsWithChildren) {
  const frame = useRef<HTMLDivElement>(null);
  const [frameWidth, setFrameWidth] = useState(0);
  // Mantine's useElementSize would measure only after the first paint, and so delay the charts.
  useLayoutEffect(() => {
    const measure = (): void => setFrameWidth(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  const { label, side } = chooseTextWidths(frameWidth);
  const plot = Math.max(MIN_PLOT_WIDTH_PX, frameWidth - label - side - PANEL_INSET_PX);
  // A new object would redraw the slow charts on every zoom, before the quick ones could show.
  const widths = useMemo(() => ({ label, plot, side }), [label, plot, side]);
  const variables = { '--label-width': `${label}px`, '--plot-width': `${plot}px`, '--side-width': `${side}px` };
  return (
    <Stack ref={frame} data-time-frame miw={0} style={variables}>
      <svg width="0" height="0" style={{ position: 'absolute' }} aria-hidden>
        <pattern id="no-data" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width="6" height="6" fill="var(--page)" />
          <rect width="1.2" height="6" fill="var(--hatch)" />
        </pattern>
      </svg>
      {frameWidth > 0 && <ColumnWidths value={widths}>{children}</ColumnWidths>}
    </Stack>
  );
}
