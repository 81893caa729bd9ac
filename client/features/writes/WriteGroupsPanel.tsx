// The table of the writes in the visible time, counted by one of `GROUPINGS`.
import { SegmentedControl } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';
import { compact, sumBy, upperFirst } from 'es-toolkit';
import { GROUPINGS, type Grouping, type SortKey } from '../../../shared/api/routes';
import type { WriteGroups } from '../../../shared/api/write-responses';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { formatSpan } from '../../../shared/format/times';
import { formatDuration, formatNumber } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { MILLISECOND } from '../../../shared/lib/time';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { useTimeZone } from '../../lib/time-zone';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Column, type Columns } from '../../ui/DataTable';
import { QueryResult } from '../../ui/QueryResult';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Panel } from '../../ui/layout/Panel';
import { ObjectLink } from '../object/ObjectLink';
import { WriteAccount } from './WriteAccount';
import { listActiveFilters, useNarrowedHref, useWriteParams } from './write-queries';
import { explainNoWrites, formatGroupValue } from '../../../shared/format/write-text';
import classes from './writes.module.css';

type WriteGroup = WriteGroups['rows'][number];

const BAR = { width: 110, height: 8 };
const ARROWS = { ascending: '↑', descending: '↓' };

/** A group's name leads to the objects that it wrote. An object's leads to its page, and the icon to its writers. */
function GroupName({ name, by }: { name: string; by: Grouping }) {
  const href = useNarrowedHref()(by, name, by === 'object' ? 'manager' : 'object');
  if (by !== 'object') {
    const text = formatGroupValue(by, name);
    return href ? <AppLink href={href}>{text}</AppLink> : text;
  }
  const label = `Show only the writes to ${subjectName(name)}`;
  return (
    <>
      {parseObjectKey(name).name ? <ObjectLink objectKey={name} /> : `${subjectName(name)} (no name)`}
      {href && (
        <AppLink className={classes.narrow} href={href} title={label} aria-label={label}>
          <IconFilter size={14} aria-hidden />
        </AppLink>
      )}
    </>
  );
}

const CountWithBar = ({ count, maxCount }: { count: number; maxCount: number }) => (
  <span className={classes.count}>
    <strong data-total>{formatNumber(count)}</strong>
    <svg {...BAR} aria-hidden>
      <rect className={classes.plain} width={Math.max(1, (BAR.width * count) / maxCount)} height={BAR.height} rx={2} />
    </svg>
  </span>
);

const dimIfEmpty = (value: number | null, format: (value: number) => string, className?: string) =>
  value ? <span className={className}>{format(value)}</span> : <span className="dimmed">{value ?? '–'}</span>;

/** A click on a heading sorts by its column. */
function WriteGroupsTable({ groups, by, sort }: { groups: WriteGroups; by: Grouping; sort: SortKey }) {
  const { overview, url } = useCluster();
  const { lowerBound, total, hiddenHeartbeats, filteredOut } = groups;
  // The server has sorted them already, but an exported file holds only one order.
  const rows = groups.rows.toSorted((a, b) =>
    sort === 'key' ? compareText(a.key, b.key) : (b[sort] ?? -1) - (a[sort] ?? -1),
  );
  const maxWrites = Math.max(...rows.map(({ writes }) => writes));
  const order = sort === 'key' ? 'ascending' : 'descending';
  function sortable(key: SortKey, title: string, cell: Column<WriteGroup>['cell']): Columns<WriteGroup> {
    const heading = (
      <LinkButton c="inherit" onClick={() => url.push({ sort: key })}>
        {key === sort ? `${title} ${ARROWS[order]}` : title}
      </LinkButton>
    );
    return {
      [title]: { heading, sorted: key === sort ? order : undefined, numeric: key !== 'key' || undefined, cell },
    };
  }
  const columns = {
    ...sortable('key', upperFirst(by), ({ key }) => (
      <span className={classes.groupName}>
        <GroupName name={key} by={by} />
      </span>
    )),
    ...sortable('writes', lowerBound ? 'Writes, at least' : 'Writes', ({ writes }) => (
      <CountWithBar count={writes} maxCount={maxWrites} />
    )),
    ...(!lowerBound && {
      ...sortable('refused', 'Refused', ({ refused }) => dimIfEmpty(refused, formatNumber, 'critical')),
      ...sortable('conflicts', '409s', ({ conflicts }) => dimIfEmpty(conflicts, formatNumber)),
      ...sortable('noOps', 'No-ops, at least', ({ noOps }) => dimIfEmpty(noOps, formatNumber)),
      ...sortable('latency', 'Mean latency', ({ latency }) => dimIfEmpty(latency, formatDuration)),
      ...sortable('slowest', 'Slowest', ({ slowest }) => dimIfEmpty(slowest, formatDuration)),
    }),
  };
  const inTable = sumBy(rows, ({ writes }) => writes);
  const isUngrouped = total > 0 && rows.length === 0;
  const emptyTitle = isUngrouped
    ? `Writes that are inferred from snapshots cannot be grouped by ${by}.`
    : explainNoWrites(groups, listActiveFilters(url.params).length > 0);
  // While the table follows a live cluster, the report's total may be a moment older or newer.
  const isFollowingLive = overview.live && !url.params.zoom;
  const inWindow = lowerBound || isFollowingLive ? undefined : overview.report.writes;
  const footer = !isUngrouped && (
    <WriteAccount
      {...{ inTable, hiddenHeartbeats, filteredOut, inWindow }}
      noun={lowerBound ? 'inferred write' : 'write'}
      inOtherGroups={total - inTable}
    />
  );
  return <DataTable label="Writes" rows={rows} columns={columns} emptyTitle={emptyTitle} footer={footer} />;
}

const CSV_COLUMNS: CsvColumns<WriteGroup> = {
  writes: ({ writes }) => writes,
  conflicts: ({ conflicts }) => conflicts,
  'no-ops': ({ noOps }) => noOps,
  'mean latency ms': ({ latency }) => latency && latency / MILLISECOND,
  'slowest ms': ({ slowest }) => slowest && slowest / MILLISECOND,
  refused: ({ refused }) => refused,
};
const INFERRED_CSV_COLUMNS: CsvColumns<WriteGroup> = { 'writes at least': ({ writes }) => writes };

export function WriteGroupsPanel() {
  const { overview, axis, url, polling } = useCluster();
  const zone = useTimeZone();
  const { by = 'manager', sort = 'writes' } = url.params;
  const query = useApi('writes', { ...useWriteParams(), by, sort }, polling);
  const { rows = [], lowerBound, total = 0, hiddenHeartbeats = 0, filteredOut = 0 } = query.data ?? {};
  // Where hourly counts are the only source, their table is the only one.
  const { writes, countedWrites } = overview.report;
  if (writes === 0 && countedWrites > 0 && total + hiddenHeartbeats + filteredOut === 0 && !query.error) return null;
  const csvColumns = lowerBound ? INFERRED_CSV_COLUMNS : CSV_COLUMNS;
  const tools = (
    <>
      <SegmentedControl
        size="xs"
        className={classes.groupings}
        aria-label="Group by"
        data={[...GROUPINGS]}
        value={by}
        onChange={(grouping: Grouping) => url.push({ by: grouping })}
      />
      <CsvButton name="writes" rows={rows} columns={{ [by]: ({ key }) => key, ...csvColumns }} />
    </>
  );
  const hint = compact([
    lowerBound && total > 0 && 'inferred from snapshots',
    offlineData ? 'in the whole exported window' : axis && formatSpan(axis, zone),
  ]);
  return (
    <Panel title="Writes" hint={hint.join(' · ')} tools={tools}>
      <QueryResult query={query}>{(groups) => <WriteGroupsTable groups={groups} by={by} sort={sort} />}</QueryResult>
    </Panel>
  );
}
