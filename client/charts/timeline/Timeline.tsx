// A card whose sections and rows all share one time axis.
import { clamp } from 'es-toolkit';
import { useLayoutEffect, useRef, useState, type PropsWithChildren, type ReactNode } from 'react';
import { axisTicks, createTimeScale } from '../../../shared/charts/time-axis';
import { formatZoneName } from '../../../shared/format/times';
import type { Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import { PointerLayer, type PointerActions } from './PointerLayer';
import { isClearOf, placeFlags, type TimeFlag } from './time-flags';
import { TimelineContext, type HandlePointer } from './timeline-context';
import classes from './timeline.module.css';

/** The widths of the columns, in pixels. `lanes` holds the names of a row's lanes. */
const COLUMNS = { padding: 16, lanes: 84, side: 156, minName: 170, maxName: 260, minPlot: 50 };
const NAME_PROPORTION = 0.215;
const NARROW_BELOW_PX = 780;
/** A tick this close to the right edge has no room for its label. */
const TICK_MARGIN_PX = 12;
const TICK_LABEL_PX = 48;

function chooseColumns(cardWidth: number) {
  const { padding, lanes, minName, maxName, minPlot } = COLUMNS;
  const isNarrow = cardWidth < NARROW_BELOW_PX;
  const name = isNarrow ? 0 : clamp(Math.round(cardWidth * NAME_PROPORTION), minName, maxName);
  const side = isNarrow ? 0 : COLUMNS.side;
  return { isNarrow, name, lanes, side, plot: Math.max(minPlot, cardWidth - name - lanes - side - 2 * padding) };
}

/** Mantine's useElementSize would measure only after the first paint, and so delay the charts. */
function useMeasuredWidth() {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, width] as const;
}

interface Props extends PropsWithChildren<PointerActions> {
  axis: Span | null;
  /** They stand to the left and to the right of the axis. */
  tools?: ReactNode;
  sideTools?: ReactNode;
  flags?: TimeFlag[];
  /** They are drawn over all rows, in the coordinates of their plots. */
  markers?: ReactNode;
  /** Replaces the axis and its tools, where the rows have several axes. */
  header?: ReactNode;
}

export function Timeline({ axis, tools, sideTools, flags = [], markers, header, children, ...actions }: Props) {
  const [card, cardWidth] = useMeasuredWidth();
  const zone = useTimeZone();
  const handlePointer = useRef<HandlePointer>(null);
  const { isNarrow, name, lanes, side, plot: width } = chooseColumns(cardWidth);
  const ticks = axis
    ? axisTicks(axis, width, zone).map(({ at, label }) => ({ at, label, left: createTimeScale(axis, width)(at) }))
    : [];
  const placedFlags = axis ? placeFlags(flags, axis, width, isNarrow, zone) : [];
  const hasRoom = (left: number): boolean =>
    left < width - TICK_MARGIN_PX && placedFlags.every((flag) => isClearOf(flag, left, TICK_LABEL_PX));
  const variables = { '--name': `${name}px`, '--lanes': `${lanes}px`, '--side': `${side}px`, '--plot': `${width}px` };
  return (
    <div
      ref={card}
      className={classes.timeline}
      data-timeline
      tabIndex={-1}
      data-narrow={isNarrow}
      style={variables as object}
    >
      {cardWidth > 0 && (
        <TimelineContext value={{ axis, width, isNarrow, handlePointer }}>
          {header ?? (
            <div className={classes.axis}>
              {tools && <div className={classes.tools}>{tools}</div>}
              <div className={classes.ticks} aria-hidden>
                {ticks
                  .filter(({ left }) => hasRoom(left))
                  .map(({ at, label, left }) => (
                    <span key={at} style={{ left }}>
                      {label}
                    </span>
                  ))}
                {placedFlags.map(({ text, middle, isMain }) => (
                  <span key={text} className={classes.flag} data-main={isMain} style={{ left: middle }}>
                    {text}
                  </span>
                ))}
              </div>
              <div className={classes.zone}>
                {sideTools}
                {axis ? formatZoneName(axis.to, zone) : 'No times'}
              </div>
            </div>
          )}
          <div className={classes.body}>
            {children}
            {axis && (
              <div className={classes.overlay}>
                {ticks.map(({ left }, index) => (
                  <div key={index} className={classes.gridLine} style={{ left }} />
                ))}
                {placedFlags.map(({ text, x }) => (
                  <div key={text} className={classes.flagLine} style={{ left: x }} />
                ))}
                {markers}
                <PointerLayer axis={axis} {...actions} />
              </div>
            )}
          </div>
        </TimelineContext>
      )}
    </div>
  );
}
