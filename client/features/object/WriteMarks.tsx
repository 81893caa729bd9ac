// Draws one writer's writes: a dot for an accepted one, a ring for one that changed nothing, a cross for a refused one.
import { clamp, partition, uniq } from 'es-toolkit';
import { createTimeScale } from '../../../shared/charts/time-axis';
import { formatDuration } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import type { Span } from '../../../shared/lib/time';
import { useTimeline } from '../../charts/timeline/timeline-context';
import type { ObjectWrite, WriteBucket } from './object-writes';

/** The sizes are pixels. A plot has the delays at its top, then the line of dots, and the crosses below that. */
const PLOT = { height: 44, labelY: 12, dotY: 23, crossY: 36 };
const DOT_DIAMETER = 8;
const HOLE_DIAMETER = 4.5;
const CROSS_SIZE = 5;
/** The room for the label that gives a write's delay, and how far its middle stays from the plot's edges. */
const LABEL_WIDTH = 56;
const LABEL_MARGIN = 24;
const LEGEND_SIZE = 10;

/** From the left to the right end of a mark. Most marks are of one instant, and so have no length. */
type Extent = [left: number, right: number];

/** Equal marks are drawn once, so the size of a path is bounded by the width and not by the data. */
const drawDots = (extents: Extent[], y: number): string =>
  uniq(extents.map(([left, right]) => `M${Math.round(left)} ${y}H${Math.round(right)}`)).join('');

const drawCross = (x: number, y: number): string =>
  `M${Math.round(x) - CROSS_SIZE / 2} ${y - CROSS_SIZE / 2}l${CROSS_SIZE} ${CROSS_SIZE}m0 ${-CROSS_SIZE}l${-CROSS_SIZE} ${CROSS_SIZE}`;

export type MarkKind = 'accepted' | 'noOps' | 'refused';
/** Has the SVG path of each kind of mark. */
type MarkProps = Partial<Record<MarkKind, string>> & { colour: string };

const Marks = ({ colour, accepted, noOps, refused }: MarkProps) => (
  <g strokeLinecap="round" fill="none">
    <path d={noOps} stroke={colour} strokeWidth={DOT_DIAMETER} />
    <path d={noOps} stroke="var(--page)" strokeWidth={HOLE_DIAMETER} />
    <path d={accepted} stroke={colour} strokeWidth={DOT_DIAMETER} data-accepted />
    <path d={refused} stroke="var(--critical)" strokeWidth={1.5} />
  </g>
);

/** One mark, for a legend. */
export function WriteMark({ kind, colour }: { kind: MarkKind; colour: string }) {
  const middle = LEGEND_SIZE / 2;
  const path = kind === 'refused' ? drawCross(middle, middle) : drawDots([[middle, middle]], middle);
  return (
    <svg width={LEGEND_SIZE} height={LEGEND_SIZE} aria-hidden>
      <Marks colour={colour} {...{ [kind]: path }} />
    </svg>
  );
}

/** Picks the writes whose delay is shown. The plot is cut into label-wide slots, and no two neighbours get a label. */
function pickLabelledWrites(writes: ObjectWrite[], toX: (at: number) => number, width: number): ObjectWrite[] {
  const candidates = writes.filter(({ delay }) => delay !== undefined);
  const bySlot = groupBy(candidates, ({ at }) => Math.floor(toX(at) / LABEL_WIDTH));
  const isSparse = bySlot.size < width / LABEL_WIDTH / 2;
  const hasRoom = (slot: number): boolean => (isSparse ? !bySlot.has(slot + 1) : slot % 2 === 0);
  return [...bySlot].flatMap(([slot, slotWrites]) => (hasRoom(slot) ? slotWrites.slice(0, 1) : []));
}

/** Only the `listed` writes tell their delay. */
type Props = { buckets: WriteBucket[]; listed: ObjectWrite[]; axis: Span; colour: string };

export function WriteMarks({ buckets, listed, axis, colour }: Props) {
  const { width } = useTimeline();
  const toX = createTimeScale(axis, width);
  const toExtent = ({ from, to }: Span): Extent => [toX(from), toX(to)];
  const [noOps, accepted] = partition(
    buckets.filter(({ writes, refused }) => writes > refused),
    (bucket) => bucket.noOps + bucket.refused === bucket.writes,
  );
  const crosses = buckets.filter(({ refused }) => refused > 0).map(({ from }) => drawCross(toX(from), PLOT.crossY));
  return (
    <svg
      width={width}
      height={PLOT.height}
      overflow="visible"
      fill="var(--dim)"
      fontSize={11}
      textAnchor="middle"
      aria-hidden
    >
      <path d={`M0 ${PLOT.dotY}H${width}`} stroke="var(--grid)" />
      <Marks
        colour={colour}
        accepted={drawDots(accepted.map(toExtent), PLOT.dotY)}
        noOps={drawDots(noOps.map(toExtent), PLOT.dotY)}
        refused={uniq(crosses).join('')}
      />
      {pickLabelledWrites(listed, toX, width).map(({ at, delay = 0 }, index) => (
        <text key={index} x={clamp(toX(at), LABEL_MARGIN, width - LABEL_MARGIN)} y={PLOT.labelY}>
          +{formatDuration(delay)}
        </text>
      ))}
    </svg>
  );
}
