// The lanes of nodes, pools, workloads and pods, or of the conditions of one of them, with their tooltip and legend.
import { upperFirst } from 'es-toolkit';
import type { ComponentProps } from 'react';
import type { SubjectTimeline } from '../../../shared/api/overview-responses';
import { ROW_HEIGHT, findWatchGaps, toDatedSpans } from '../../../shared/charts/condition-rows';
import {
  drawSubjectLane,
  findLatestState,
  findSubjectState,
  isFault,
  listStateIntervals,
} from '../../../shared/charts/subject-lanes';
import { formatTime } from '../../../shared/format/times';
import { enclosingSpan, spanContains, spansOverlap, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { ConditionLabel } from '../ConditionLabel';
import { IntervalDetails } from '../ConditionsTooltip';
import { LaneLabel } from '../LaneLabel';
import { LaneShapes } from '../LaneShapes';
import { assumedLegend, unknownStartLegend } from '../LegendMarks';
import { ChartLegend, Plot } from '../Plot';
import type { RenderOldTooltip } from '../PointerArea';
import { Swatch } from '../Swatch';
import { NO_DATA_FILL, useColumnWidths } from '../TimeFrame';
import classes from '../charts.module.css';

/** `note` stands beside the lane, instead of the subject's latest state. */
export type SubjectLane = { timeline: SubjectTimeline; label: ComponentProps<typeof LaneLabel>; note?: string };

function SubjectTooltip({ timeline, near, watchGaps }: { timeline: SubjectTimeline; near: Span; watchGaps: Span[] }) {
  const { object, subject, conditions } = timeline;
  const details = conditions.flatMap(({ type, runs }) => {
    const nearby = runs.filter((run) => run.assumed || toDatedSpans([run]).some((span) => spansOverlap(span, near)));
    // A fault is preferred, since it may be too short to point at exactly.
    const interval = nearby.find((run) => findSubjectState(object, type, run)) ?? nearby.at(-1);
    return interval ? [<IntervalDetails key={type} object={object} type={type} interval={interval} />] : [];
  });
  const isInWatchGap = watchGaps.some((gap) => spanContains(gap, (near.from + near.to) / 2));
  return (
    <>
      <strong className="message">{subject}</strong>
      {isInWatchGap ? <div>The watch did not see this time.</div> : details}
      {!isInWatchGap && details.length === 0 && <div>No input covers this time.</div>}
    </>
  );
}

/** Lists the latest faults and activities of a subject that has no time on the axis. */
function LatestStatuses({
  timeline: { object, conditions },
  lastSeen,
}: {
  timeline: SubjectTimeline;
  lastSeen?: number;
}) {
  const latest = conditions.flatMap(({ type, runs }) => runs.slice(-1).map((interval) => ({ type, ...interval })));
  const notable = latest.filter((interval) => findSubjectState(object, interval.type, interval));
  return (
    <div className="truncate">
      {notable.length === 0 && <span className="dimmed">No fault seen </span>}
      {notable.map(({ type, status, reason, message }) => (
        <span key={type} title={message} style={{ marginRight: 14 }}>
          <ConditionLabel object={object} type={type} status={status} reason={reason} bold={false} />
        </span>
      ))}
      {lastSeen !== undefined && <span className="dimmed">as of {formatTime(lastSeen)}</span>}
    </div>
  );
}

function Lane({ timeline, label, note, watchGaps }: SubjectLane & { watchGaps: Span[] }) {
  const { axis, selectedFinding } = useCluster();
  const width = useColumnWidths().plot;
  const latest = findLatestState(timeline);
  const pastFault = listStateIntervals(timeline).find(isFault);
  const text = note ?? (latest ? upperFirst(latest.label) : pastFault && `was ${pastFault.label}`);
  const lastSeen = enclosingSpan(timeline.conditions.flatMap(({ runs }) => runs.map(({ to }) => to)))?.to;
  const isAssumed = timeline.conditions.some(({ runs }) => runs.at(-1)?.assumed);
  // A file that is older than the others would leave the lane empty.
  const isInView = axis && lastSeen !== undefined && (isAssumed || lastSeen >= axis.from);
  const isSelected = Boolean(label.href) && selectedFinding?.object === timeline.object;
  return (
    <div
      className={classes.lane}
      data-subject={timeline.subject}
      data-selected={isSelected}
      style={{ height: ROW_HEIGHT }}
    >
      <LaneLabel {...label} />
      {isInView ? (
        <svg width={width} height={ROW_HEIGHT} role="img" aria-label={text ?? 'No fault seen'}>
          <LaneShapes shapes={drawSubjectLane(timeline, axis, width, watchGaps)} />
        </svg>
      ) : (
        <LatestStatuses timeline={timeline} lastSeen={lastSeen} />
      )}
      <span className={classes.sideNote} title={text}>
        <span className="truncate">{isFault(latest) ? <strong>{text}</strong> : text}</span>
      </span>
    </div>
  );
}

export function SubjectLanes({ lanes }: { lanes: SubjectLane[] }) {
  const { overview, axis } = useCluster();
  const watchGaps = findWatchGaps(overview);
  const intervals = lanes.flatMap(({ timeline }) => listStateIntervals(timeline));
  const renderTooltip: RenderOldTooltip = (near, y) => {
    const lane = lanes[Math.floor(y / ROW_HEIGHT)];
    return lane && <SubjectTooltip timeline={lane.timeline} near={near} watchGaps={watchGaps} />;
  };
  return (
    <>
      <Plot renderTooltip={renderTooltip}>
        {lanes.map((lane) => (
          <Lane key={`${lane.timeline.object} ${lane.label.text}`} {...lane} watchGaps={watchGaps} />
        ))}
      </Plot>
      {axis && (
        <ChartLegend>
          <Swatch fill="var(--Available)">Not ready or failing</Swatch>
          <Swatch fill="var(--Degraded)">Degraded</Swatch>
          <Swatch fill="var(--Progressing)">Updating, cordoned or paused</Swatch>
          <Swatch fill="var(--fine)">No fault seen</Swatch>
          <Swatch fill={NO_DATA_FILL}>No data</Swatch>
          {intervals.some(({ startUnknown, from }) => startUnknown && from !== null) && unknownStartLegend}
          {intervals.some(({ assumed }) => assumed) && assumedLegend}
        </ChartLegend>
      )}
    </>
  );
}
