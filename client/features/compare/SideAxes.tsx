// The time axes of both sides, one above the other. They have the same scale, and each has its own times.
import { upperFirst } from 'es-toolkit';
import { axisTicks, createTimeScale } from '../../../shared/charts/time-axis';
import { formatTimeWithoutZone, formatZoneName } from '../../../shared/format/times';
import { SECOND, type Span } from '../../../shared/lib/time';
import { useTimeline } from '../../charts/timeline/timeline-context';
import { useTimeZone } from '../../lib/time-zone';
import classes from './compare.module.css';
import { SIDES, type BySide, type Side } from './sides';

/** A tick this close to the right edge has no room for its label. */
const TICK_MARGIN_PX = 12;

function SideAxis({ side, axis }: { side: Side; axis: Span | null }) {
  const { width, isNarrow } = useTimeline();
  const zone = useTimeZone();
  const ticks = axis
    ? axisTicks(axis, width, zone).map(({ at, label }) => ({ at, label, left: createTimeScale(axis, width)(at) }))
    : [];
  return (
    <div data-side-axis={side}>
      {axis && !isNarrow && <span>From {formatTimeWithoutZone(axis.from, zone, SECOND)}</span>}
      <strong>{upperFirst(side)}</strong>
      <div className={classes.ticks}>
        {!axis && 'The data has no times'}
        {ticks
          .filter(({ left }) => left < width - TICK_MARGIN_PX)
          .map(({ at, label, left }) => (
            <span key={at} style={{ left }} aria-hidden>
              {label}
            </span>
          ))}
      </div>
      {axis && !isNarrow && <span className={classes.zone}>{formatZoneName(axis.to, zone)}</span>}
    </div>
  );
}

export const SideAxes = ({ axes }: { axes: BySide<Span | null> }) => (
  <div className={classes.axes}>
    {SIDES.map((side) => (
      <SideAxis key={side} side={side} axis={axes[side]} />
    ))}
  </div>
);
