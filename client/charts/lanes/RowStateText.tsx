import { Fragment } from 'react';
import { TONE_TEXTS } from '../../../shared/charts/palette';
import type { RowState } from '../../../shared/charts/row-state';
import { formatTimeNear } from '../../../shared/format/times';
import { useTimeZone } from '../../lib/time-zone';
import { useTimeline } from '../timeline/timeline-context';
import classes from './lanes.module.css';

/** The state that a row's object was in at the end of the axis. */
export function RowStateText({ state: { text, tone, details, lastSeen } }: { state: RowState }) {
  const { axis } = useTimeline();
  const zone = useTimeZone();
  const notes =
    lastSeen !== undefined && axis ? [...details, `last seen ${formatTimeNear(lastSeen, axis.to, zone)}`] : details;
  return (
    <div className={classes.state} data-state>
      <strong style={{ color: `var(--${TONE_TEXTS[tone]})` }}>{text}</strong>
      <small>
        {notes.map((note, index) => (
          <Fragment key={note}>
            {index > 0 && ' · '}
            <span>{note}</span>
          </Fragment>
        ))}
      </small>
    </div>
  );
}

/** The heading of those states, which says as of when they are. */
export function StateHeading() {
  const { axis } = useTimeline();
  const zone = useTimeZone();
  return axis ? `At ${formatTimeNear(axis.to, axis.to, zone)}` : 'Latest';
}
