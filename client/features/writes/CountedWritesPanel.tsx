// The table of the writes that APIRequestCounts show, by user or by resource.
import { SegmentedControl } from '@mantine/core';
import { compact, sumBy, upperFirst } from 'es-toolkit';
import type { CountedWrites } from '../../../shared/api/counted-responses';
import { explainNoCounts, formatUser } from '../../../shared/format/counted-text';
import { formatSpan } from '../../../shared/format/times';
import { formatNumber } from '../../../shared/format/values';
import { enclosingSpan } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { CsvButton, type CsvColumns } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';
import { WriteAccount } from './WriteAccount';
import { useCountedWrites, useNarrowedHref } from './write-queries';
import classes from './writes.module.css';

type Group = CountedWrites['resources'][number];
type CountedGrouping = 'user' | 'resource';

const COUNTED_GROUPINGS: CountedGrouping[] = ['user', 'resource'];
const INITIAL_ROWS = 20;

const formatName = (name: string, by: CountedGrouping): string => (by === 'user' ? formatUser(name) : name);

export function CountedWritesPanel() {
  const { overview, url } = useCluster();
  const zone = useTimeZone();
  const toHref = useNarrowedHref();
  const counted = useCountedWrites()?.data;
  if (!counted?.available) return null;
  const [by, other]: [CountedGrouping, CountedGrouping] =
    url.params.by === 'resource' ? ['resource', 'user'] : ['user', 'resource'];
  const rows: Group[] = by === 'user' ? counted.users : counted.resources;
  const span = enclosingSpan(counted.hours.flatMap(({ from, to }) => [from, to]));
  const renderName = ({ name }: Group) => {
    const href = toHref(by, name, other);
    return (
      <span className={classes.groupName} title={name}>
        {href ? <AppLink href={href}>{formatName(name, by)}</AppLink> : formatName(name, by)}
      </span>
    );
  };
  const columns: Columns<Group> = {
    [upperFirst(by)]: renderName,
    'Writes, at least': { numeric: true, cell: ({ writes }) => <strong data-total>{formatNumber(writes)}</strong> },
    [`Busiest ${other}`]: ({ busiest, busiestWrites }) => (
      <span className="message">
        {formatName(busiest, other)} <span className="dimmed">({formatNumber(busiestWrites)})</span>
      </span>
    ),
  };
  const csvColumns: CsvColumns<Group> = {
    [by]: ({ name }) => name,
    'writes at least': ({ writes }) => writes,
    [`busiest ${other}`]: ({ busiest }) => busiest,
    [`writes of busiest ${other}`]: ({ busiestWrites }) => busiestWrites,
  };
  const setGrouping = (grouping: CountedGrouping): void => url.push({ by: grouping });
  const tools = (
    <>
      <SegmentedControl
        size="xs"
        aria-label="Group counts by"
        data={COUNTED_GROUPINGS}
        value={by}
        onChange={setGrouping}
      />
      <CsvButton name="counted-writes" rows={rows} columns={csvColumns} />
    </>
  );
  const hint = compact(['from APIRequestCounts, hourly and incomplete', span && formatSpan(span, zone)]).join(' · ');
  return (
    <Panel title="Counted writes" hint={hint} tools={tools}>
      <DataTable
        label="Counted writes"
        rows={rows}
        columns={columns}
        initialRows={INITIAL_ROWS}
        emptyTitle={explainNoCounts(counted)}
        footer={
          <WriteAccount
            noun="counted write"
            inTable={sumBy(rows, ({ writes }) => writes)}
            hiddenHeartbeats={counted.hiddenHeartbeats}
            filteredOut={counted.filteredOut}
            inWindow={overview.report.countedWrites}
          />
        }
      />
    </Panel>
  );
}
