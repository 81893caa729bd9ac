import type { ReactNode } from 'react';
import type { ObjectView } from '../../shared/api/responses';
import { barsPath, createTimeScale } from '../../shared/charts/time-axis';
import { distinctWriterNames, writerKey } from '../../shared/domain/writers';
import { formatDuration, formatTime } from '../../shared/format/times';
import { formatCount } from '../../shared/format/words';
import { groupBy, lowerMedian } from '../../shared/lib/lists';
import { spanContains, type Span } from '../../shared/lib/spans';
import { useCluster } from '../lib/cluster';
import { Plot, Swatch, usePlotWidth } from './Plot';

export type ShownWrite = ObjectView['writes'][number];

const LANE = 52;
const MOST_LANES = 8;
/** Room for a reply's delay beside its tick. */
const LABEL = 56;

/** How long after another writer's write each write came. */
export function repliesIn(writes: readonly ShownWrite[]): Map<ShownWrite, number> {
  return new Map(
    writes.flatMap((write, index) => {
      const previous = writes[index - 1];
      return previous && writerKey(previous) !== writerKey(write) ? [[write, write.at - previous.at] as const] : [];
    }),
  );
}

export const outcomeOf = ({ code, noOp }: ShownWrite): string =>
  noOp ? 'no change' : code >= 300 ? `refused with ${code}` : 'accepted';

/** A lane per writer and a tick per write. Refused and idle writes are shorter, so they differ without colour. */
export function Duel({ writes, axis }: { writes: ShownWrite[]; axis: Span }): ReactNode {
  const { selected } = useCluster();
  const width = usePlotWidth();
  const x = createTimeScale(axis, width);
  const replies = repliesIn(writes);
  const all = [...groupBy(writes, writerKey).values()];
  const busiest = new Set(all.toSorted((a, b) => b.length - a.length).slice(0, MOST_LANES));
  const lanes = all.filter((lane) => busiest.has(lane));
  const names = distinctWriterNames(lanes.flatMap((lane) => lane.slice(0, 1)));
  const ticks = (some: ShownWrite[], y: number, height: number): string =>
    barsPath(
      some.map(({ at }) => ({ from: at, to: at })),
      axis,
      width,
      y,
      height,
    );
  const describe = (near: Span): ReactNode =>
    writes
      .filter(({ at }) => spanContains(near, at))
      .slice(0, 6)
      .map((write, index) => (
        <div key={index}>
          <strong>{write.manager || write.user}</strong> {write.verb} {write.subresource}, {outcomeOf(write)}
          <div className="dim">
            {formatTime(write.at)}
            {replies.has(write) && `, ${formatDuration(replies.get(write) ?? 0)} after the other writer`}
          </div>
        </div>
      ));
  return (
    <>
      <Plot describe={describe}>
        {lanes.map((lane, index) => {
          const delays = lane.flatMap((write) => replies.get(write) ?? []);
          const labelled = [
            ...groupBy(
              lane.filter((write) => replies.has(write) && spanContains(axis, write.at)),
              ({ at }) => Math.floor(x(at) / LABEL),
            ),
          ]
            .filter(([slot], order, slots) =>
              slots.length < width / LABEL / 2 ? slots[order + 1]?.[0] !== slot + 1 : slot % 2 === 0,
            )
            .flatMap(([, some]) => some.slice(0, 1));
          return (
            <div
              key={index}
              className="lane duel"
              data-writer={names[index]}
              data-chosen={selected?.actors.includes(lane[0]?.user ?? '')}
              style={{ height: LANE }}
            >
              <div className="writer" title={lane[0]?.user}>
                <strong>{names[index]}</strong>
                <span className="dim">{lane[0]?.user}</span>
              </div>
              <svg width={width} height={LANE} aria-hidden>
                <path
                  d={ticks(
                    lane.filter(({ code, noOp }) => code < 300 && !noOp),
                    16,
                    24,
                  )}
                  fill={`var(--series${index})`}
                />
                <path
                  d={ticks(
                    lane.filter(({ noOp }) => noOp),
                    28,
                    12,
                  )}
                  fill="var(--other)"
                />
                <path
                  d={ticks(
                    lane.filter(({ code }) => code >= 300),
                    42,
                    7,
                  )}
                  fill="var(--Available)"
                />
                {labelled.map((write, order) => (
                  <text key={order} x={Math.min(Math.max(x(write.at), 24), width - 24)} y={12} textAnchor="middle">
                    +{formatDuration(replies.get(write) ?? 0)}
                  </text>
                ))}
              </svg>
              <span className="side column">
                <span>{formatCount(lane.length, 'write')}</span>
                {delays.length > 0 && <span className="dim">median +{formatDuration(lowerMedian(delays))}</span>}
              </span>
            </div>
          );
        })}
      </Plot>
      <div className="legend">
        <span>Tall tick: accepted</span>
        <Swatch fill="var(--other)">Short: changed nothing</Swatch>
        <Swatch fill="var(--Available)">Below: refused</Swatch>
        <span>+ time since another writer's write</span>
        {all.length > lanes.length && (
          <span>{formatCount(all.length - lanes.length, 'quieter writer')} only in the table</span>
        )}
      </div>
    </>
  );
}
