// A cluster's health over its time, as one row of marks that are taller for worse states.
import type { ClusterSummary, HealthStrip as Strip } from '../../../shared/api/home-responses';
import { SLOT_LETTERS, type SlotState } from '../../../shared/domain/cluster-health';
import { formatSpan, formatZoneName, splitTime, type TimeZone } from '../../../shared/format/times';
import { HOUR, MINUTE, SECOND, type Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import { HeightLegend, STATE_MARKS, type StateMark } from '../../ui/HeightLegend';
import classes from './home.module.css';

const DOTS = 'radial-gradient(circle, var(--dim) 0.9px, transparent 1.1px) 0 0 / 6px 2px';
/** In the order of the legend. */
const MARKS: Record<SlotState, StateMark> = {
  fine: STATE_MARKS.fine,
  progressing: { name: 'Progressing', fill: 'var(--progressing-edge)', height: 6 },
  known: STATE_MARKS.known,
  warning: STATE_MARKS.warning,
  critical: STATE_MARKS.critical,
  unseen: { name: 'Not seen', fill: DOTS, height: 2 },
};
const STATES = Object.keys(MARKS) as SlotState[];

/** Adjacent slots of one state. */
interface Segment extends Span {
  state: SlotState;
  slotCount: number;
}

function listSegments({ from, to, slots }: Strip): Segment[] {
  const toTime = (index: number): number => Math.round(from + ((to - from) * index) / slots.length);
  return [...slots.matchAll(/(.)\1*/g)].map(({ 0: letters, 1: letter, index }) => ({
    state: STATES.find((state) => SLOT_LETTERS[state] === letter) ?? 'unseen',
    slotCount: letters.length,
    from: toTime(index),
    to: toTime(index + letters.length),
  }));
}

/** The end repeats the date only if that is another. */
function formatEnds({ from, to }: Span, zone: TimeZone): [start: string, end: string] {
  const [start, end] = [splitTime(from, zone, MINUTE), splitTime(to, zone, MINUTE)];
  const endDate = end.date === start.date ? '' : `${end.date.replace(start.date.slice(0, 'YYYY-'.length), '')} `;
  return [`${start.date} ${start.clock}`, `${endDate}${end.clock} ${formatZoneName(to, zone)}`];
}

export function HealthStrip({ cluster: { strip, range } }: { cluster: ClusterSummary }) {
  const zone = useTimeZone();
  if (!strip)
    return (
      <div className={classes.strip}>
        <div className={classes.marks}>
          <span style={{ flex: 1, background: MARKS.unseen.fill, height: MARKS.unseen.height }} />
        </div>
        <div className={classes.ends}>
          {range.to ? 'Not stored; run flapscope lake refresh' : 'No times in the data'}
        </div>
      </div>
    );
  const unit = strip.to - strip.from < HOUR ? SECOND : MINUTE;
  const segments = listSegments(strip);
  const describe = (segment: Segment): string =>
    `${MARKS[segment.state].name} within ${formatSpan(segment, zone, unit)}`;
  const [start, end] = formatEnds(strip, zone);
  return (
    <div className={classes.strip}>
      <div role="img" aria-label={`Health over time. ${segments.map(describe).join('. ')}.`} className={classes.marks}>
        {segments.map((segment) => {
          const { fill, height } = MARKS[segment.state];
          return (
            <div key={segment.from} title={describe(segment)} style={{ flex: segment.slotCount }}>
              <span data-state={segment.state} style={{ background: fill, height }} />
            </div>
          );
        })}
      </div>
      <div className={classes.ends}>
        <span>{start}</span>
        <span>{end}</span>
      </div>
    </div>
  );
}

export const HealthStripLegend = () => <HeightLegend marks={Object.values(MARKS)} />;
