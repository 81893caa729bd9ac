import type { ReactNode } from 'react';
import { ROW_HEIGHT } from '../../shared/charts/condition-rows';
import { historyBars, placeBars, versionRows, type VersionRow } from '../../shared/charts/version-rows';
import { formatTime } from '../../shared/format/times';
import { formatCount, formatList } from '../../shared/format/words';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { spansOverlap, type Span } from '../../shared/lib/spans';
import { Go, LevelIcon } from '../components/parts';
import { Empty } from '../components/states';
import { useCluster } from '../lib/cluster';
import { operatorPath } from '../lib/view';
import { Plot, usePlotWidth } from './Plot';

const RELEASE = 'ClusterVersion';

function describeRow({ names, bars }: VersionRow, near: Span): ReactNode {
  const bar = bars.findLast(({ from, to }) => from === null || to === null || spansOverlap({ from, to }, near));
  return (
    <>
      <strong>{formatList(names, 40)}</strong>
      <div>{bar?.label ?? 'No version is known for this time.'}</div>
      {bar?.from && (
        <div className="dim">
          {names[0] === RELEASE ? 'From' : 'First seen'} {formatTime(bar.from)}
        </div>
      )}
    </>
  );
}

function Row({ names, bars }: VersionRow): ReactNode {
  const { cluster, view, axis } = useCluster();
  const width = usePlotWidth();
  const [name = ''] = names;
  const troubled = /missing|lagging/.test(bars.at(-1)?.tone ?? '');
  const label = (
    <>
      {troubled ? <LevelIcon level="warning" size={13} /> : <span className="level" />}
      <span>{names.length > 1 ? formatCount(names.length, 'operator') : name}</span>
    </>
  );
  return (
    <div className="lane" data-version={names.length === 1 ? name : undefined} style={{ height: ROW_HEIGHT }}>
      {names.length > 1 || name === RELEASE ? (
        <span className="name" data-troubled={name === RELEASE} title={names.join(', ')}>
          {label}
        </span>
      ) : (
        <Go className="name" data-troubled={troubled} href={view.href(operatorPath(cluster, name))}>
          {label}
        </Go>
      )}
      <div className="bars">
        {placeBars(bars, axis, width).map((bar, index) => (
          <span
            key={index}
            data-outside={bar.outside}
            style={{ left: bar.left, width: bar.width, background: `var(--${bar.tone})` }}
          >
            <span>{bar.label}</span>
          </span>
        ))}
      </div>
      <span className="side" title={bars.at(-1)?.label}>
        <span className={troubled ? 'strong' : 'dim'}>{bars.at(-1)?.label}</span>
      </span>
    </div>
  );
}

export function Versions(): ReactNode {
  const { overview, view } = useCluster();
  const filter = parseNameFilter(view.params.operators);
  const operators = overview.operators.filter(({ name }) => matchesNameFilter(filter, name));
  const rows = [{ names: [RELEASE], bars: historyBars(overview) }, ...versionRows({ ...overview, operators })].filter(
    ({ bars }) => bars.length > 0,
  );
  if (rows.length === 0)
    return (
      <Empty
        title={
          operators.length < overview.operators.length
            ? 'The filter hides all versions'
            : 'No source shows versions in this window'
        }
      />
    );
  return (
    <Plot
      describe={(near, y) =>
        rows
          .slice(Math.floor(y / ROW_HEIGHT))
          .slice(0, 1)
          .map((row) => <div key="row">{describeRow(row, near)}</div>)
      }
    >
      {rows.map((row) => (
        <Row key={row.names[0]} {...row} />
      ))}
    </Plot>
  );
}
