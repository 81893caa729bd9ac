// How far the cluster's update has come, and what it waits for.
import { Group, Progress, SimpleGrid, Text } from '@mantine/core';
import { compact, upperFirst } from 'es-toolkit';
import { Fragment, useState } from 'react';
import { operatorKey, subjectName } from '../../../shared/domain/object-keys';
import type { UpdateProgress } from '../../../shared/domain/report';
import { formatNeverCompleted, formatPoolProgress } from '../../../shared/format/incident-text';
import { formatTime } from '../../../shared/format/times';
import { parseTime } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { subjectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Tag } from '../../ui/Tag';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Panel } from '../../ui/layout/Panel';

const STATE_LEVELS = { progressing: undefined, slow: 'warning', stalled: 'critical' } as const;
const MAX_INITIAL_SUBJECTS = 8;

type BarProps = { label: string; text: string; updated: number; total: number; degraded?: number };

/** The text says all that the bar shows. */
function ProgressBar({ label, text, updated, total, degraded = 0 }: BarProps) {
  const toPercent = (count: number): number => (100 * count) / (total || 1);
  return (
    <div data-progress={label}>
      <Group justify="space-between" gap="0 8px">
        <strong className="message">{label}</strong>
        <span className="dimmed">{text}</span>
      </Group>
      <Progress.Root mt={3} bg="var(--grid)" aria-hidden>
        <Progress.Section withAria={false} value={toPercent(updated)} color="var(--Progressing)" />
        <Progress.Section withAria={false} value={toPercent(degraded)} color="var(--Degraded)" />
      </Progress.Root>
    </div>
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
  const renderSubject = (subject: string, index: number) => {
    const object = objects.get(subject);
    return (
      <Fragment key={subject}>
        {index > 0 && ', '}
        {object ? <AppLink href={url.href(subjectPath(cluster, object))}>{subject}</AppLink> : subject}
      </Fragment>
    );
  };
  return (
    <Text className="message">
      It waits for {shown.map(renderSubject)}
      {shown.length < subjects.length && (
        <>
          {' and '}
          <LinkButton onClick={() => setIsUnfolded(true)}>{subjects.length - shown.length} more</LinkButton>
        </>
      )}
      .
    </Text>
  );
}

export function UpdatePanel({ update }: { update: UpdateProgress }) {
  const { from, to, state, operators, pools, waitingFor, neverCompleted } = update;
  const [started, completed] = [parseTime(update.started), parseTime(update.completed)];
  const hint = compact([from ? `${from} → ${to}` : `to ${to}`, started && `began ${formatTime(started)}`]).join(' · ');
  const operatorsText = `${operators.updated} of ${operators.total} updated`;
  return (
    <Panel title="Update" hint={hint} tools={<Tag level={STATE_LEVELS[state]}>{upperFirst(state)}</Tag>} padded>
      <SimpleGrid minColWidth={250} spacing="lg" verticalSpacing={8} mb={4}>
        {operators.total > 0 && <ProgressBar label="Operators" text={operatorsText} {...operators} />}
        {pools.map((pool) => (
          <ProgressBar
            key={pool.name}
            label={`Pool ${pool.name}`}
            text={formatPoolProgress(pool)}
            {...pool}
            updated={pool.notReached ? 0 : pool.updated}
          />
        ))}
      </SimpleGrid>
      {completed && <Text>The control plane completed it at {formatTime(completed)}, and pools still follow.</Text>}
      {waitingFor.length > 0 && <WaitingFor subjects={waitingFor} />}
      {neverCompleted.length > 0 && <Text c="var(--warning)">{formatNeverCompleted(update)}</Text>}
    </Panel>
  );
}
