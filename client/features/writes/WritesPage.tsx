import { Group, SegmentedControl, Text } from '@mantine/core';
import { GROUPINGS, type Grouping } from '../../../shared/api/routes';
import { MILLISECOND } from '../../../shared/lib/time';
import { TimeFrame } from '../../charts/TimeFrame';
import { useWriteParams } from '../../charts/WriteRatesChart';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { QueryResult } from '../../ui/QueryResult';
import { UrlInput } from '../../ui/UrlInput';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';
import { TimeBar } from '../cluster/TimeBar';
import { WriteGroupsTable, type WriteGroup } from './WriteGroupsTable';
import { WriteRatesPanel } from './WriteRatesPanel';

const CSV_COLUMNS: CsvColumns<WriteGroup> = {
  writes: ({ writes }) => writes,
  conflicts: ({ conflicts }) => conflicts,
  'no-ops': ({ noOps }) => noOps,
  'mean latency ms': ({ latency }) => latency && latency / MILLISECOND,
  'slowest ms': ({ slowest }) => slowest && slowest / MILLISECOND,
};

/** The page of all writes to a cluster's API server: filters, their rates over time, and their counts by group. */
export function WritesPage() {
  const { url, polling } = useCluster();
  const { by = 'manager', sort = 'writes' } = url.params;
  const query = useApi('writes', { ...useWriteParams(), by, sort }, polling);
  const groups = query.data?.rows ?? [];
  const truncationHint = query.data?.more && `the first ${groups.length} groups; filter to see others`;
  const setGrouping = (grouping: Grouping): void => url.push({ by: grouping });
  const tools = (
    <>
      <SegmentedControl size="xs" aria-label="Group by" data={[...GROUPINGS]} value={by} onChange={setGrouping} />
      <CsvButton name="writes" rows={groups} columns={{ [by]: ({ key }) => key, ...CSV_COLUMNS }} />
    </>
  );
  return (
    <TimeFrame>
      {!offlineData && (
        <Group>
          {GROUPINGS.map((name) => (
            <UrlInput key={name} param={name} label={`Filter by ${name}`} placeholder={name} flex={1} miw={140} />
          ))}
          <Text c="dimmed" fz="xs">
            * matches anything, ! leaves out
          </Text>
        </Group>
      )}
      <TimeBar />
      <WriteRatesPanel title="Write rates" />
      <Panel title="Writes" hint={offlineData ? 'in the whole exported window' : truncationHint} tools={tools}>
        <QueryResult query={query}>{() => <WriteGroupsTable groups={groups} by={by} sort={sort} />}</QueryResult>
      </Panel>
    </TimeFrame>
  );
}
