// The panel of findings that are shown outside an incident's card.
import { Box, Text } from '@mantine/core';
import { partition } from 'es-toolkit';
import type { BriefFinding } from '../../../shared/domain/report';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { Panel } from '../../ui/layout/Panel';
import { FindingList } from './FindingList';

export const NO_WARNING = 'No warning in this window.';

/** `withoutWarning` is what it says if none of the findings is a warning or critical. `opensFirst` shows the first one's facts. */
type Props = { title?: string; findings: BriefFinding[]; withoutWarning?: string; opensFirst?: boolean };

export function FindingsPanel({ title = 'Findings', findings, withoutWarning, opensFirst }: Props) {
  const { selectedFinding } = useCluster();
  const [informational, warnings] = partition(findings, ({ severity }) => severity === 'info');
  return (
    <Panel title={title}>
      <Box py={4}>
        <FindingList findings={warnings} opensFirst={opensFirst} />
        {warnings.length === 0 && withoutWarning && (
          <Text className="message" c="dimmed" px="md" py={6}>
            {withoutWarning}
          </Text>
        )}
        {informational.length > 0 && (
          <details open={selectedFinding?.severity === 'info' || undefined}>
            <Text component="summary" c="dimmed" fz="sm" px="md" py={6}>
              {formatCount(informational.length, 'finding')} for information
            </Text>
            <FindingList findings={informational} />
          </details>
        )}
      </Box>
    </Panel>
  );
}
