// The timeline of what else was happening: reboots, firing alerts, disruption and failed tests.
import { Text } from '@mantine/core';
import { compact, partition } from 'es-toolkit';
import { useMemo, useState } from 'react';
import { ROW_HEIGHT } from '../../../shared/charts/condition-rows';
import { buildContextRows, type ContextRow } from '../../../shared/charts/context-rows';
import { drawLaneBars } from '../../../shared/charts/subject-lanes';
import { subjectName } from '../../../shared/domain/object-keys';
import { formatSpan } from '../../../shared/format/times';
import { formatCount, truncate } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { spansOverlap, type Span } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { FoldNotice } from '../../ui/FoldNotice';
import { SourceRef } from '../../ui/SourceRef';
import { LaneLabel } from '../LaneLabel';
import { Plot } from '../Plot';
import type { RenderOldTooltip } from '../PointerArea';
import { useColumnWidths } from '../TimeFrame';
import classes from '../charts.module.css';

const MAX_INITIAL_ROWS_PER_TOPIC = 6;
const MAX_TOOLTIP_EVENTS = 4;
const MAX_DETAIL_CHARS = 400;

/** What stands before a lane's name, what its lanes are counted as, and their colour. None of them is a finding's. */
const TOPICS = {
  reboot: { prefix: 'reboot of', noun: 'rebooted node', colour: 'var(--series0)' },
  alert: { prefix: 'alert', noun: 'alert', colour: 'var(--series2)' },
  disruption: { prefix: 'disruption of', noun: 'disrupted backend', colour: 'var(--series4)' },
  test: { prefix: 'failed test', noun: 'failed test', colour: 'var(--series7)' },
};

const formatName = ({ topic, name }: ContextRow): string => `${TOPICS[topic].prefix} ${name}`;

function ContextTooltip({ row, near }: { row: ContextRow; near: Span }) {
  const nearby = row.events.filter((event) => spansOverlap(event, near));
  return (
    <>
      <strong className="message">{formatName(row)}</strong>
      {nearby.length === 0 && <div>No input shows it at this time.</div>}
      {nearby.slice(0, MAX_TOOLTIP_EVENTS).map((event, index) => (
        <div key={index} className="message">
          <div className="dimmed">
            {compact([formatSpan(event), event.severity, event.object && subjectName(event.object)]).join(' · ')}
          </div>
          {truncate(event.detail, MAX_DETAIL_CHARS)}
          <SourceRef source={event} />
        </div>
      ))}
      {nearby.length > MAX_TOOLTIP_EVENTS && <div>and {nearby.length - MAX_TOOLTIP_EVENTS} more</div>}
    </>
  );
}

function ContextLane({ row, axis }: { row: ContextRow; axis: Span }) {
  const width = useColumnWidths().plot;
  const { topic, name, severity, events } = row;
  return (
    <div className={classes.lane} data-context={name} style={{ height: ROW_HEIGHT }}>
      <LaneLabel text={formatName(row)} title={formatName(row)} bold={false} keepsEnd={topic === 'reboot'} />
      <svg width={width} height={ROW_HEIGHT} role="img" aria-label={formatCount(events.length, 'time')}>
        <path d={drawLaneBars(events, axis, width)} fill={TOPICS[topic].colour} />
      </svg>
      <span className={classes.sideNote}>
        <span className="truncate">{severity}</span>
        {events.length > 1 && <span className="dimmed">{events.length}×</span>}
      </span>
    </div>
  );
}

export function ContextChart({ axis }: { axis: Span }) {
  const { overview } = useCluster();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const allRows = useMemo(() => buildContextRows(overview), [overview]);
  const [inView, outside] = partition(allRows, ({ events }) => events.some((event) => spansOverlap(event, axis)));
  const byTopic = [...groupBy(inView, ({ topic }) => topic)];
  const rows = isUnfolded ? inView : byTopic.flatMap(([, own]) => own.slice(0, MAX_INITIAL_ROWS_PER_TOPIC));
  const folded = byTopic
    .filter(([, own]) => own.length > MAX_INITIAL_ROWS_PER_TOPIC)
    .map(([topic, own]) => formatCount(own.length - MAX_INITIAL_ROWS_PER_TOPIC, TOPICS[topic].noun));
  const outsideCounts = [...groupBy(outside, ({ topic }) => topic)].map(([topic, own]) =>
    formatCount(own.length, TOPICS[topic].noun),
  );
  const renderTooltip: RenderOldTooltip = (near, y) => {
    const row = rows[Math.floor(y / ROW_HEIGHT)];
    return row && <ContextTooltip row={row} near={near} />;
  };
  return (
    <>
      {rows.length > 0 && (
        <Plot renderTooltip={renderTooltip}>
          {rows.map((row) => (
            <ContextLane key={formatName(row)} row={row} axis={axis} />
          ))}
        </Plot>
      )}
      <FoldNotice folded={folded} isUnfolded={isUnfolded} onToggle={() => setIsUnfolded(!isUnfolded)} />
      {outside.length > 0 && (
        <Text c="dimmed" fz="xs" px="sm" py={6}>
          Outside the time that is shown: {outsideCounts.join(', ')}.
        </Text>
      )}
    </>
  );
}
