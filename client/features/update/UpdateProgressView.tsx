// How far the cluster's update has come, and what it waits for.
import { Group, Text } from '@mantine/core';
import { compact, range } from 'es-toolkit';
import { Fragment, useState } from 'react';
import { operatorKey, parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import type { UpdateProgress } from '../../../shared/domain/report';
import { findNoun, formatNeverCompleted } from '../../../shared/format/incident-text';
import { formatTime, formatTimeNear } from '../../../shared/format/times';
import { formatDuration } from '../../../shared/format/values';
import { parseTime } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { subjectPath } from '../../lib/page-paths';
import { useTimeZone } from '../../lib/time-zone';
import { AppLink } from '../../ui/AppLink';
import { Tag } from '../../ui/Tag';
import { LinkButton } from '../../ui/buttons/LinkButton';
import classes from './update.module.css';

const STATE_LEVELS = { progressing: undefined, slow: 'warning', stalled: 'critical' } as const;
const MAX_INITIAL_SUBJECTS = 4;
/** With more operators or nodes than this, a segment for each would be too thin to see. */
const MAX_SEGMENTS = 36;

type BarProps = { label: string; note?: string; updated: number; total: number; degraded?: number };

/** The text says all that the bar shows. */
function ProgressBar({ label, note, updated, total, degraded = 0 }: BarProps) {
  const parts = Object.entries({ updated, degraded, waiting: total - updated - degraded }).filter(
    ([, count]) => count > 0,
  );
  const segments = parts.flatMap(([part, count]) =>
    total > MAX_SEGMENTS ? { part, count } : range(count).map(() => ({ part, count: 1 })),
  );
  return (
    <div data-progress={label}>
      <div className={classes.caption}>
        <span className="truncate" title={label}>
          {label}
        </span>
        <strong>{`${updated} of ${total}`}</strong>
      </div>
      <div className={classes.segments} aria-hidden>
        {segments.map(({ part, count }, index) => (
          <span key={index} data-part={part} style={{ flex: count }} />
        ))}
      </div>
      {note && <div className="dimmed">{note}</div>}
    </div>
  );
}

function PoolBar({
  pool: { name, updated, total, degraded, paused, notReached },
}: {
  pool: UpdateProgress['pools'][number];
}) {
  const note = compact([
    notReached && 'not reached yet',
    degraded > 0 && `${degraded} degraded`,
    paused && 'paused',
  ]).join(', ');
  return (
    <ProgressBar
      label={`Pool ${name}`}
      note={note}
      updated={notReached ? 0 : updated}
      total={total}
      degraded={degraded}
    />
  );
}

function WaitingFor({ subjects }: { subjects: string[] }) {
  const { cluster, overview, url } = useCluster();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const operators = overview.operators.map(({ name }) => operatorKey(name));
  const objects = new Map([
    ...operators.map((object) => [subjectName(object), object] as const),
    ...overview.subjects.map(({ subject, object }) => [subject, object] as const),
  ]);
  const shown = isUnfolded ? subjects : subjects.slice(0, MAX_INITIAL_SUBJECTS);
  const nameWaiting = (object: string): string =>
    compact([!operators.includes(object) && findNoun(object), parseObjectKey(object).name]).join(' ');
  const renderSubject = (subject: string, index: number) => {
    const object = objects.get(subject);
    return (
      <Fragment key={subject}>
        {index > 0 && ', '}
        {object ? <AppLink href={url.href(subjectPath(cluster, object))}>{nameWaiting(object)}</AppLink> : subject}
      </Fragment>
    );
  };
  return (
    <>
      It waits for {shown.map(renderSubject)}
      {subjects.length > MAX_INITIAL_SUBJECTS && (
        <>
          {isUnfolded ? ' ' : ' and '}
          <LinkButton aria-expanded={isUnfolded} onClick={() => setIsUnfolded(!isUnfolded)}>
            {isUnfolded ? '(show fewer)' : `${subjects.length - shown.length} more`}
          </LinkButton>
        </>
      )}
      .
    </>
  );
}

export function UpdateProgressView({ update }: { update: UpdateProgress }) {
  const dataEnd = useCluster().overview.window?.to;
  const zone = useTimeZone();
  const { from, to, state, operators, pools, waitingFor, neverCompleted } = update;
  const [started, completed] = [parseTime(update.started), parseTime(update.completed)];
  return (
    <section className={classes.update} aria-label="Update">
      <Group gap="2px 10px">
        <Tag level={STATE_LEVELS[state]}>Update {state}</Tag>
        <Text className="message" fz="sm" flex="1 1 auto">
          {from ? `${from} → ` : 'to '}
          <strong>{to}</strong>
        </Text>
        {started !== null && dataEnd !== undefined && (
          <span title={`It began at ${formatTime(started, zone)}`}>
            <strong>{formatDuration(dataEnd - started)}</strong> so far
          </span>
        )}
      </Group>
      <div className={classes.bars}>
        {operators.total > 0 && <ProgressBar label="Operators" {...operators} />}
        {pools.map((pool) => (
          <PoolBar key={pool.name} pool={pool} />
        ))}
      </div>
      {(completed || waitingFor.length > 0) && (
        <Text className="message">
          {completed &&
            `The control plane completed it at ${formatTimeNear(completed, dataEnd ?? completed, zone)}, and pools still follow. `}
          {waitingFor.length > 0 && <WaitingFor subjects={waitingFor} />}
        </Text>
      )}
      {neverCompleted.length > 0 && <Text c="var(--warning)">{formatNeverCompleted(update)}</Text>}
    </section>
  );
}
