// The timeline of the ClusterVersion's updates and of the version that each operator reports.
import { EmptyState, Text } from '@mantine/core';
import { ROW_HEIGHT } from '../../shared/charts/condition-rows';
import { buildHistoryBars, buildVersionRows, placeBars, type VersionRow } from '../../shared/charts/version-rows';
import { formatTime } from '../../shared/format/times';
import { formatCount, formatList } from '../../shared/format/values';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { spansOverlap, type Span } from '../../shared/lib/time';
import { useCluster } from '../lib/cluster-context';
import { operatorPath } from '../lib/page-paths';
import { LaneLabel } from './LaneLabel';
import { Plot } from './Plot';
import type { RenderOldTooltip } from './PointerArea';
import { useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

const MAX_TOOLTIP_NAMES = 40;

type Row = VersionRow & { isClusterVersion?: boolean };

function VersionTooltip({ row, near }: { row: Row; near: Span }) {
  const bar = row.bars.findLast(({ from, to }) => from === null || to === null || spansOverlap({ from, to }, near));
  return (
    <div>
      <strong>{formatList(row.names, MAX_TOOLTIP_NAMES)}</strong>
      <div>{bar?.label ?? 'No version is known for this time.'}</div>
      {bar?.from && <Text c="dimmed">{`${row.isClusterVersion ? 'From' : 'First seen'} ${formatTime(bar.from)}`}</Text>}
    </div>
  );
}

function VersionLane({ names, bars, isClusterVersion = false }: Row) {
  const { cluster, url, axis } = useCluster();
  const placedBars = placeBars(bars, axis, useColumnWidths().plot);
  // Operators that have always had the same version share one lane, which has no name of its own.
  const name = names.length === 1 ? names[0] : undefined;
  const latest = bars.at(-1);
  const hasProblem = latest?.tone === 'missing' || latest?.tone === 'lagging';
  return (
    <div className={classes.lane} data-version={name} style={{ height: ROW_HEIGHT }}>
      <LaneLabel
        text={name ?? formatCount(names.length, 'operator')}
        title={names.join(', ')}
        level={hasProblem ? 'warning' : undefined}
        bold={hasProblem || isClusterVersion}
        href={name && !isClusterVersion ? url.href(operatorPath(cluster, name)) : undefined}
      />
      <div style={{ position: 'relative', height: 16 }}>
        {placedBars.map(({ left, width, tone, label, labelOutside }, index) => (
          <span key={index} className={classes.versionBar} style={{ left, width, background: `var(--${tone})` }}>
            <span className={labelOutside ? classes.outsideLabel : undefined}>{label}</span>
          </span>
        ))}
      </div>
      <span className={classes.sideNote} title={latest?.label}>
        <span className="truncate" style={hasProblem ? { fontWeight: 600 } : { color: 'var(--dim)' }}>
          {latest?.label}
        </span>
      </span>
    </div>
  );
}

export function VersionsChart() {
  const { overview, url } = useCluster();
  const filter = parseNameFilter(url.params.operators);
  const operators = overview.operators.filter(({ name }) => matchesNameFilter(filter, name));
  const historyRow: Row = { names: ['ClusterVersion'], bars: buildHistoryBars(overview), isClusterVersion: true };
  const rows = [historyRow, ...buildVersionRows({ ...overview, operators })].filter(({ bars }) => bars.length > 0);
  const renderTooltip: RenderOldTooltip = (near, y) => {
    const row = rows[Math.floor(y / ROW_HEIGHT)];
    return row && <VersionTooltip row={row} near={near} />;
  };
  const isFiltered = operators.length < overview.operators.length;
  if (rows.length === 0)
    return (
      <EmptyState title={isFiltered ? 'The filter hides all versions' : 'No source shows versions in this window'} />
    );
  return (
    <Plot renderTooltip={renderTooltip}>
      {rows.map((row) => (
        <VersionLane key={row.names[0]} {...row} />
      ))}
    </Plot>
  );
}
