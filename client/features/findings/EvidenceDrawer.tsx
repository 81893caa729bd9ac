// The drawer that explains the selected finding's rule and lists the records that support it.
import { Box, Drawer, Stack, Text } from '@mantine/core';
import type { MouseEvent } from 'react';
import type { Finding } from '../../../shared/domain/report';
import { formatThresholds } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { EvidenceList } from './EvidenceList';
import { WithDetails } from './WithDetails';

export const CONFIDENCE_MEANINGS = {
  proven: 'The data shows it',
  likely: 'A pattern in the data suggests it',
  suspected: 'There are signs, too few to be sure',
};

function FindingEvidence({ finding }: { finding: Finding }) {
  const thresholds = formatThresholds(finding);
  // The content can take the focus, so that the keyboard can scroll it.
  return (
    <Stack tabIndex={0}>
      <Text>{finding.summary}</Text>
      <Text c="dimmed">
        {finding.rule.explanation} {thresholds && `Thresholds: ${thresholds}.`} Confidence: {finding.confidence} (
        {CONFIDENCE_MEANINGS[finding.confidence].toLowerCase()}).
      </Text>
      <Text c="dimmed">
        These records are stored, so they stay when the file is gone. Of a long series, the first and a sample of the
        rest are listed.
      </Text>
      <Box fz="sm">
        <EvidenceList evidence={finding.evidence} />
      </Box>
    </Stack>
  );
}

export function EvidenceDrawer() {
  const { url, selectedFinding: finding } = useCluster();
  const isOpen = Boolean(finding && url.params.evidence);
  const close = (): void => url.push({ evidence: undefined });
  // The second half of a double click on the button that opens the drawer lands beside it.
  const closeOnSingleClick = ({ detail }: MouseEvent): void => (detail > 1 ? undefined : close());
  return (
    <Drawer
      opened={isOpen}
      onClose={close}
      closeOnClickOutside={false}
      overlayProps={{ onClick: closeOnSingleClick }}
      position="right"
      size={720}
      title={`Evidence for ${finding?.kind ?? ''}`}
    >
      {finding && <WithDetails finding={finding}>{(whole) => <FindingEvidence finding={whole.finding} />}</WithDetails>}
    </Drawer>
  );
}
