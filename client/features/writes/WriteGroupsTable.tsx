import { upperFirst } from 'es-toolkit';
import type { WriteGroups } from '../../../shared/api/responses';
import type { Grouping, SortKey } from '../../../shared/api/routes';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { formatDuration } from '../../../shared/format/times';
import { formatNumber } from '../../../shared/format/words';
import { compareText } from '../../../shared/lib/lists';
import { offlineData } from '../../lib/environment';
import { useUrlState } from '../../lib/url-state';
import { DataTable, type Column } from '../../ui/DataTable';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { ObjectLink } from '../object/ObjectLink';

export type WriteGroup = WriteGroups['rows'][number];
type Props = { groups: WriteGroup[]; by: Grouping; sort: SortKey };

const BAR_WIDTH_PX = 110;
const ARROWS = { ascending: '↑', descending: '↓' };

/** A group's name. It links to the object's page, or else to the objects that the group wrote. */
function GroupName({ name, by }: { name: string; by: Grouping }) {
  const url = useUrlState();
  if (by === 'object' && !parseObjectKey(name).name) return `${subjectName(name)} (no name)`;
  if (by === 'object') return <ObjectLink objectKey={name} />;
  if (by === 'namespace' && name === '-') return '(cluster-wide)';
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

/** The writes counted by manager, user, resource, namespace or object. A click on a heading sorts by its column. */
export function WriteGroupsTable({ groups, by, sort }: Props) {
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
