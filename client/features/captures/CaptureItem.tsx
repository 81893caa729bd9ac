import { Group, Stack, Text } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import { Fragment } from 'react';
import type { CaptureSummary } from '../../../shared/domain/report';
import {
  TIME_BASIS_TEXT,
  formatCaptureCoverage,
  formatCaptureProblems,
  formatCaptureTime,
} from '../../../shared/format/capture-text';
import { useMayChangeData } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Tag } from '../../ui/Tag';
import classes from '../../ui/layout/layout.module.css';
import { CaptureActions } from './CaptureActions';

const WHY_UNUSED = 'It is outside the window, or was added after this view was made.';

/** With `hasOnlyThisView`, the reader cannot open other clusters or change anything. */
type Props = { capture: CaptureSummary; hasOnlyThisView: boolean };

export function CaptureItem({ capture, hasOnlyThisView }: Props) {
  const { overview, url } = useCluster();
  const canEdit = useMayChangeData({ needs: 'admin' }) && !hasOnlyThisView;
  const { id, name, live, time, timeBasis, replacedBy, otherClusters } = capture;
  const used = overview.report.captures.find((candidate) => candidate.id === id);
  const isReplaced = replacedBy !== null;
  const wasCorrectedSince = url.window.revision && used && timeBasis !== 'records' && used.time !== time;
  const problems = formatCaptureProblems(capture);
  const renderCluster = (other: string, index: number) => (
    <Fragment key={other}>
      {index > 0 && ', '}
      {hasOnlyThisView ? other : <AppLink href={clusterPath(other)}>{other}</AppLink>}
    </Fragment>
  );
  return (
    <li className={classes.listSection} data-capture={id}>
      <Stack className="message" gap={3} px="sm" pb={6} fz="xs">
        <Group>
          <Text fz="sm">
            <span className="dimmed">{id}.</span> <strong>{name}</strong>
          </Text>
          {live && <Tag>Live</Tag>}
          {!used && !isReplaced && (
            <span title={WHY_UNUSED}>
              <Tag>Not used in this view</Tag>
            </span>
          )}
        </Group>
        <Text>
          {formatCaptureTime(capture)} <span className="dimmed">({TIME_BASIS_TEXT[timeBasis]})</span>
        </Text>
        {wasCorrectedSince && <Text>This view uses the time that it had before: {formatCaptureTime(used)}.</Text>}
        <Text c="dimmed">{upperFirst(formatCaptureCoverage(capture))}.</Text>
        {problems && <Text c={isReplaced ? 'dimmed' : 'var(--warning)'}>{problems}</Text>}
        {otherClusters.length > 0 && (
          <Text>Files that came with it had another cluster ID, and are in {otherClusters.map(renderCluster)}.</Text>
        )}
        {canEdit && <CaptureActions capture={capture} />}
      </Stack>
    </li>
  );
}
