// The drawer that explains the selected finding's rule and lists the records that support it.
import { Box, Drawer, Stack, Text } from '@mantine/core';
import type { Finding } from '../../../shared/domain/report';
import { formatThresholds } from '../../../shared/format/report-text';
import { parseTime } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { Timestamp } from '../../ui/Timestamp';
import { DIVIDER } from '../../ui/layout/Panel';

export const CONFIDENCE_MEANINGS = {
  proven: 'The data shows it',
  likely: 'A pattern in the data suggests it',
  suspected: 'There are signs, too few to be sure',
};
export const PLAIN_LIST = { listStyle: 'none', margin: 0, padding: 0 };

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
      <ol style={PLAIN_LIST}>
        {finding.evidence.map(({ at, text, auditId, path, line }, index) => (
          <Box component="li" key={index} className="message" py={8} fz="sm" style={{ borderTop: DIVIDER }}>
            <strong>
              <Timestamp at={parseTime(at)} />
              {at && ' UTC'}
            </strong>
            <div>{text}</div>
            <code className="dimmed">{`${path}:${line}${auditId ? ` · audit ID ${auditId}` : ''}`}</code>
          </Box>
        ))}
      </ol>
    </Stack>
  );
}

export function EvidenceDrawer() {
  const { url, selectedFinding: finding } = useCluster();
  const isOpen = Boolean(finding && url.params.evidence);
  const close = (): void => url.push({ evidence: undefined });
  return (
    <Drawer opened={isOpen} onClose={close} position="right" size={720} title={`Evidence for ${finding?.kind ?? ''}`}>
      {finding && <FindingEvidence finding={finding} />}
    </Drawer>
  );
}
