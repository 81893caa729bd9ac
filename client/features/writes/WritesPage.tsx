// The page of all writes to a cluster's API server: filters, their rates over time, and their counts by group.
import { Group, SegmentedControl, Text } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import { GROUPINGS, type Grouping, type SortKey } from '../../../shared/api/routes';
import type { WriteGroups } from '../../../shared/api/write-responses';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { formatDuration, formatNumber } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { MILLISECOND } from '../../../shared/lib/time';
import { TimeFrame } from '../../charts/TimeFrame';
import { useWriteParams } from '../../charts/WriteRatesChart';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { useUrlState } from '../../lib/url-state';
import { DataTable, type Column } from '../../ui/DataTable';
import { QueryResult } from '../../ui/QueryResult';
import { UrlParamInput } from '../../ui/UrlParamInput';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Panel } from '../../ui/layout/Panel';
import { TimeBar } from '../cluster/TimeBar';
import { ObjectLink } from '../object/ObjectLink';
import { CountedWritesPanel } from './CountedWritesPanel';
import { WriteRatesPanel } from './WriteRatesPanel';

type WriteGroup = WriteGroups['rows'][number];
type Props = { groups: WriteGroup[]; by: Grouping; sort: SortKey };

const BAR_WIDTH_PX = 110;
const ARROWS = { ascending: '↑', descending: '↓' };

/** A group's name. It links to the object's page, or else to the objects that the group wrote. */
function GroupName({ name, by }: { name: string; by: Grouping }) {
  const url = useUrlState();
  if (by === 'object' && !parseObjectKey(name).name) return `${subjectName(name)} (no name)`;
  if (by === 'object') return <ObjectLink objectKey={name} />;
  if (by === 'namespace' && name === '-') return '(cluster-wide)';
  if (by === 'code' && name === '0') return '(not logged)';
  if (offlineData) return name;
  return <LinkButton onClick={() => url.push({ [by]: name, by: 'object' })}>{name || '(none)'}</LinkButton>;
}

const CountWithBar = ({ count, maxCount }: { count: number; maxCount: number }) => (
  <span style={{ display: 'inline-flex', alignItems: 'center', gap: 8 }}>
    {formatNumber(count)}
    <svg width={BAR_WIDTH_PX} height={8} aria-hidden>
      <rect width={Math.max(1, (BAR_WIDTH_PX * count) / maxCount)} height={8} rx={2} fill="var(--series0)" />
    </svg>
  </span>
);

const dimIfEmpty = (value: number | null, format: (value: number) => string) =>
  value ? format(value) : <span className="dimmed">{value ?? '–'}</span>;

/** The writes counted by one of `GROUPINGS`. A click on a heading sorts by its column. */
function WriteGroupsTable({ groups, by, sort }: Props) {
  const url = useUrlState();
  // The server has sorted them already, but an exported file holds only one order.
  const compareGroups = (a: WriteGroup, b: WriteGroup): number =>
    sort === 'key' ? compareText(a.key, b.key) : (b[sort] ?? -1) - (a[sort] ?? -1);
  const maxWrites = Math.max(...groups.map(({ writes }) => writes));
  const order = sort === 'key' ? 'ascending' : 'descending';
  const sortable = (key: SortKey, title: string, cell: Column<WriteGroup>['cell']): Column<WriteGroup> => ({
    heading: (
      <LinkButton c="inherit" onClick={() => url.push({ sort: key })}>
        {key === sort ? `${title} ${ARROWS[order]}` : title}
      </LinkButton>
    ),
    sorted: key === sort ? order : undefined,
    numeric: key !== 'key',
    cell,
  });
  const columns: Record<SortKey, Column<WriteGroup>> = {
    key: sortable('key', upperFirst(by), ({ key }) => (
      <span className="message">
        <GroupName name={key} by={by} />
      </span>
    )),
    writes: sortable('writes', 'Writes', ({ writes }) => <CountWithBar count={writes} maxCount={maxWrites} />),
    conflicts: sortable('conflicts', '409s', ({ conflicts }) => dimIfEmpty(conflicts, formatNumber)),
    noOps: sortable('noOps', 'No-ops, at least', ({ noOps }) => dimIfEmpty(noOps, formatNumber)),
    latency: sortable('latency', 'Mean latency', ({ latency }) => dimIfEmpty(latency, formatDuration)),
    slowest: sortable('slowest', 'Slowest', ({ slowest }) => dimIfEmpty(slowest, formatDuration)),
  };
  const rows = groups.toSorted(compareGroups);
  return <DataTable label="Writes" rows={rows} columns={columns} emptyTitle="No audited write matches" />;
}

const CSV_COLUMNS: CsvColumns<WriteGroup> = {
  writes: ({ writes }) => writes,
  conflicts: ({ conflicts }) => conflicts,
  'no-ops': ({ noOps }) => noOps,
  'mean latency ms': ({ latency }) => latency && latency / MILLISECOND,
  'slowest ms': ({ slowest }) => slowest && slowest / MILLISECOND,
};

export function WritesPage() {
  const { url, polling } = useCluster();
  const { by = 'manager', sort = 'writes' } = url.params;
  const query = useApi('writes', { ...useWriteParams(), by, sort }, polling);
  const groups = query.data?.rows ?? [];
  const truncationHint = query.data?.more && `the first ${groups.length} groups; filter to see others`;
  const setGrouping = (grouping: Grouping): void => url.push({ by: grouping });
  const tools = (
    <>
      <SegmentedControl
        size="xs"
        style={{ flexWrap: 'wrap' }}
        aria-label="Group by"
        data={[...GROUPINGS]}
        value={by}
        onChange={setGrouping}
      />
      <CsvButton name="writes" rows={groups} columns={{ [by]: ({ key }) => key, ...CSV_COLUMNS }} />
    </>
  );
  return (
    <TimeFrame>
      {!offlineData && (
        <Group>
          {GROUPINGS.map((name) => (
            <UrlParamInput key={name} param={name} label={`Filter by ${name}`} placeholder={name} flex={1} miw={110} />
          ))}
          <Text c="dimmed" fz="xs">
            * matches anything, ! leaves out
          </Text>
        </Group>
      )}
      <TimeBar />
      <WriteRatesPanel title="Write rates" />
      <CountedWritesPanel />
      <Panel title="Writes" hint={offlineData ? 'in the whole exported window' : truncationHint} tools={tools}>
        <QueryResult query={query}>{() => <WriteGroupsTable groups={groups} by={by} sort={sort} />}</QueryResult>
      </Panel>
    </TimeFrame>
  );
}
