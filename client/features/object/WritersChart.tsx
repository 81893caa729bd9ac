// The chart of one object's writes, with a lane for each writer and a tick for each write.
import { Stack } from '@mantine/core';
import { clamp } from 'es-toolkit';
import { createTimeScale, drawBars } from '../../../shared/charts/time-axis';
import { distinctWriterNames, writerKey } from '../../../shared/domain/writes/writers';
import { formatTime } from '../../../shared/format/times';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { groupBy, lowerMedian } from '../../../shared/lib/lists';
import { spanContains, type Span } from '../../../shared/lib/time';
import { ChartLegend, Plot } from '../../charts/Plot';
import { Swatch } from '../../charts/Swatch';
import { useColumnWidths } from '../../charts/TimeFrame';
import classes from '../../charts/charts.module.css';
import { useCluster } from '../../lib/cluster-context';
import { describeOutcome, isRefused, type ObjectWrite } from './object-writes';

const LANE_HEIGHT_PX = 52;
const MAX_LANES = 8;
const MAX_TOOLTIP_WRITES = 6;
/** The room for the label that gives a write's delay, and how far its middle stays from the plot's edges. */
const LABEL_WIDTH_PX = 56;
const LABEL_MARGIN_PX = 24;

/** Picks the writes whose delay is shown. The plot is cut into label-wide slots, and no two neighbours get a label. */
function pickLabelledWrites(writes: ObjectWrite[], axis: Span, width: number): ObjectWrite[] {
  const toX = createTimeScale(axis, width);
  const candidates = writes.filter(({ at, delay }) => delay !== undefined && spanContains(axis, at));
  const bySlot = groupBy(candidates, ({ at }) => Math.floor(toX(at) / LABEL_WIDTH_PX));
  const isSparse = bySlot.size < width / LABEL_WIDTH_PX / 2;
  const hasRoom = (slot: number): boolean => (isSparse ? !bySlot.has(slot + 1) : slot % 2 === 0);
  return [...bySlot].flatMap(([slot, slotWrites]) => (hasRoom(slot) ? slotWrites.slice(0, 1) : []));
}

type LaneProps = { name?: string; colour: string; writes: ObjectWrite[]; axis: Span };

function WriterLane({ name, colour, writes, axis }: LaneProps) {
  const user = writes[0]?.user ?? '';
  const isSelected = useCluster().selectedFinding?.actors.includes(user);
  const width = useColumnWidths().plot;
  const toX = createTimeScale(axis, width);
  const delays = writes.flatMap(({ delay }) => delay ?? []);
  const drawTicks = (matches: (write: ObjectWrite) => boolean, top: number, height: number): string => {
    const instants = writes.filter(matches).map(({ at }) => ({ from: at, to: at }));
    return drawBars(instants, axis, width, top, height);
  };
  return (
    <div className={classes.writerLane} data-writer={name} data-selected={isSelected}>
      <Stack gap={0} pl={6} pr="sm" title={user}>
        <strong className="truncate">{name}</strong>
        <span className="truncate dimmed">{user}</span>
      </Stack>
      {/* The three kinds of tick have different heights, so that colour is not the only signal. */}
      <svg width={width} height={LANE_HEIGHT_PX} fill="var(--dim)" fontSize={10.5} textAnchor="middle" aria-hidden>
        <path d={drawTicks((write) => !isRefused(write) && !write.noOp, 16, 24)} fill={colour} />
        <path d={drawTicks((write) => write.noOp, 28, 12)} fill="var(--other)" />
        <path d={drawTicks(isRefused, 42, 7)} fill="var(--Available)" />
        {pickLabelledWrites(writes, axis, width).map(({ at, delay = 0 }, index) => (
          <text key={index} x={clamp(toX(at), LABEL_MARGIN_PX, width - LABEL_MARGIN_PX)} y={12}>
            +{formatDuration(delay)}
          </text>
        ))}
      </svg>
      <span className={classes.sideNote} style={{ flexDirection: 'column' }}>
        <span className="truncate">{formatCount(writes.length, 'write')}</span>
        {delays.length > 0 && <span className="truncate dimmed">median +{formatDuration(lowerMedian(delays))}</span>}
      </span>
    </div>
  );
}

const renderWrite = (write: ObjectWrite, index: number) => (
  <div key={index}>
    <strong>{write.manager || write.user}</strong> {write.verb} {write.subresource}, {describeOutcome(write)}
    <div className="dimmed">
      {formatTime(write.at)}
      {write.delay !== undefined && `, ${formatDuration(write.delay)} after the other writer`}
    </div>
  </div>
);

export function WritersChart({ writes, axis }: { writes: ObjectWrite[]; axis: Span }) {
  const writesByWriter = [...groupBy(writes, writerKey).values()];
  const busiest = writesByWriter.toSorted((a, b) => b.length - a.length).slice(0, MAX_LANES);
  // The lanes stay in the order of their first writes.
  const lanes = writesByWriter.filter((lane) => busiest.includes(lane));
  const hiddenCount = writesByWriter.length - lanes.length;
  const names = distinctWriterNames(lanes.flatMap((lane) => lane.slice(0, 1)));
  const findWrites = (near: Span) => writes.filter(({ at }) => spanContains(near, at)).slice(0, MAX_TOOLTIP_WRITES);
  return (
    <>
      <Plot renderTooltip={(near) => findWrites(near).map(renderWrite)}>
        {lanes.map((lane, index) => (
          <WriterLane key={index} name={names[index]} colour={`var(--series${index})`} writes={lane} axis={axis} />
        ))}
      </Plot>
      <ChartLegend>
        <span>Tall tick: accepted</span>
        <Swatch fill="var(--other)">Short: changed nothing</Swatch>
        <Swatch fill="var(--Available)">Below: refused</Swatch>
        <span>+ time since another writer's write</span>
        {hiddenCount > 0 && <span>{formatCount(hiddenCount, 'quieter writer')} only in the table</span>}
      </ChartLegend>
    </>
  );
}
