import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WriteGroups } from '../../shared/api/responses';
import { GROUPINGS, SORT_KEYS, type Grouping } from '../../shared/api/routes';
import { parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import { formatDuration } from '../../shared/format/times';
import { formatNumber } from '../../shared/format/words';
import { compareText } from '../../shared/lib/lists';
import { MILLISECOND } from '../../shared/lib/time';
import { TimeFrame } from '../charts/Plot';
import { HeartbeatSwitch, WriteRates, useWriteQuery } from '../charts/WriteRates';
import { TimeBar } from '../components/TimeBar';
import { CsvButton, DataTable, Go, Panel, UrlInput, type Column } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { useApi } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { offline } from '../lib/place';
import { objectPath } from '../lib/view';

type Row = WriteGroups['rows'][number];
type Sort = (typeof SORT_KEYS)[number];

const TITLES: Record<Sort, string> = {
  key: '',
  writes: 'Writes',
  conflicts: '409s',
  noOps: 'No-ops, at least',
  latency: 'Mean latency',
  slowest: 'Slowest',
};

function Groups({ groups, by, sort }: { groups: WriteGroups; by: Grouping; sort: Sort }): ReactNode {
  const { cluster, view } = useCluster();
  // The server has sorted them, but an exported file holds one order only.
  const rows = groups.rows.toSorted((a, b) =>
    sort === 'key' ? compareText(a.key, b.key) : (b[sort] ?? -1) - (a[sort] ?? -1),
  );
  const most = Math.max(...rows.map(({ writes }) => writes));
  const name = ({ key }: Row): ReactNode => {
    if (by === 'object')
      return parseObjectKey(key).name ? (
        <Go href={view.href(objectPath(cluster, key))}>{subjectName(key)}</Go>
      ) : (
        `${subjectName(key)} (no name)`
      );
    if (by === 'namespace' && key === '-') return '(cluster-wide)';
    return offline ? (
      key
    ) : (
      <button type="button" className="link" onClick={() => view.set({ [by]: key, by: 'object' })}>
        {key || '(none)'}
      </button>
    );
  };
  const value = (row: Row, column: Exclude<Sort, 'key'>): ReactNode => {
    const number = row[column];
    if (column === 'writes')
      return (
        <span className="meter">
          {formatNumber(row.writes)}
          <span>
            <span style={{ width: `${(100 * row.writes) / most}%` }} />
          </span>
        </span>
      );
    return number ? (
      column === 'latency' || column === 'slowest' ? (
        formatDuration(number)
      ) : (
        formatNumber(number)
      )
    ) : (
      <span className="dim">{number ?? '–'}</span>
    );
  };
  const columns = SORT_KEYS.map((column): Column<Row> => ({
    title: (
      <button type="button" className="sort capital" onClick={() => view.set({ sort: column })}>
        {TITLES[column] || by}
        {sort === column && (column === 'key' ? ' ↑' : ' ↓')}
      </button>
    ),
    sorted: sort === column ? (column === 'key' ? 'ascending' : 'descending') : undefined,
    numeric: column !== 'key',
    cell: (row) => (column === 'key' ? <span className="message">{name(row)}</span> : value(row, column)),
  }));
  return rows.length > 0 ? (
    <DataTable label="Writes" rows={rows} columns={columns} />
  ) : (
    <Empty title="No audited write matches" />
  );
}

export function WritesPage(): ReactNode {
  const { view, polling } = useCluster();
  const by = GROUPINGS.find((each) => each === view.params.by) ?? 'manager';
  const sort = SORT_KEYS.find((each) => each === view.params.sort) ?? 'writes';
  const query = useApi('writes', { ...useWriteQuery(), by, sort }, polling);
  const inMilliseconds = (duration: number | null): number | null => duration && duration / MILLISECOND;
  const csv = (): (string | number | null)[][] => [
    [by, 'writes', 'conflicts', 'no-ops', 'mean latency ms', 'slowest ms'],
    ...(query.data?.rows ?? []).map((row) => [
      row.key,
      row.writes,
      row.conflicts,
      row.noOps,
      inMilliseconds(row.latency),
      inMilliseconds(row.slowest),
    ]),
  ];
  return (
    <TimeFrame>
      {!offline && (
        <div className="row">
          {GROUPINGS.map((key) => (
            <UrlInput key={key} name={key} label={`Filter by ${key}`} placeholder={key} flex={1} miw={140} />
          ))}
          <span className="dim small">* matches anything, ! leaves out</span>
        </div>
      )}
      <TimeBar />
      <Panel title="Write rates" hint="per manager" tools={<HeartbeatSwitch />}>
        <WriteRates />
      </Panel>
      <Panel
        title="Writes"
        hint={
          offline
            ? 'in the whole exported window'
            : query.data?.more && `the first ${query.data.rows.length} groups; filter to see others`
        }
        tools={
          <>
            <SegmentedControl
              size="xs"
              aria-label="Group by"
              data={[...GROUPINGS]}
              value={by}
              onChange={(value) => view.set({ by: value })}
            />
            <CsvButton name="writes" rows={csv} />
          </>
        }
      >
        <Loaded query={query}>{(groups) => <Groups groups={groups} by={by} sort={sort} />}</Loaded>
      </Panel>
    </TimeFrame>
  );
}
