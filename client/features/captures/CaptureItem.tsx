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
import { useTimeZone } from '../../lib/time-zone';
import { AppLink } from '../../ui/AppLink';
import { Tag } from '../../ui/Tag';
import { CaptureActions } from './CaptureActions';

const WHY_UNUSED = 'It is outside the window, or was added after this view was made.';

/** With `hasOnlyThisView`, the reader cannot open other clusters or change anything. */
type Props = { capture: CaptureSummary; hasOnlyThisView: boolean };

export function CaptureItem({ capture, hasOnlyThisView }: Props) {
  const { overview, url } = useCluster();
  const zone = useTimeZone();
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
    <li data-capture={id}>
      <Stack className="message" gap={4} fz="xs" lh="16px">
        <Group>
          <Text fz="sm" lh="20px">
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
          {formatCaptureTime(capture, zone)} <span className="dimmed">({TIME_BASIS_TEXT[timeBasis]})</span>
        </Text>
        {wasCorrectedSince && <Text>This view uses the time that it had before: {formatCaptureTime(used, zone)}.</Text>}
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
