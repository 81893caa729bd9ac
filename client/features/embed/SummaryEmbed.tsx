// The verdict, which is the first incident or the one that the URL names, with links to the others.
import { Stack, Text } from '@mantine/core';
import { INCIDENT_GONE } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { InputNotices } from '../cluster/InputNotices';
import { Verdict } from '../incidents/Verdict';

export function SummaryEmbed() {
  const { overview, url, selectedIncident } = useCluster();
  return (
    <Stack gap="xs">
      {url.params.incident && !selectedIncident && <Text c="dimmed">{INCIDENT_GONE}</Text>}
      <InputNotices report={overview.report} />
      <Verdict />
    </Stack>
  );
}
