import { useMemo, type ReactNode } from 'react';
import type { OperatorTimeline } from '../../shared/api/responses';
import {
  ROW_HEIGHT,
  datedSpans,
  findWatchGaps,
  laneShapes,
  operatorRows,
  timelineIntervals,
  type OperatorRow,
} from '../../shared/charts/condition-rows';
import { barsPath } from '../../shared/charts/time-axis';
import { parseRange } from '../../shared/domain/findings';
import { CORE_CONDITIONS, intervalDuration, type ConditionInterval } from '../../shared/domain/model';
import { operatorKey } from '../../shared/domain/object-keys';
import { formatDuration, formatTime } from '../../shared/format/times';
import { formatCount, truncate } from '../../shared/format/words';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { spanContains, spansOverlap, type Span } from '../../shared/lib/spans';
import { SECOND } from '../../shared/lib/time';
import { Go, LevelIcon } from '../components/parts';
import { Empty } from '../components/states';
import { useCluster } from '../lib/cluster';
import { operatorPath } from '../lib/view';
import { GAP, Plot, Swatch, usePlotWidth } from './Plot';

const STATE_NAMES = { Available: 'Unavailable', Progressing: 'Progressing', Degraded: 'Degraded' };
/** The operator page draws one row this many times as tall. */
const LARGE = 5;

export const fillOf = (type: string, status: string): string =>
  `var(--${status === 'Unknown' ? 'unknown' : (CORE_CONDITIONS.find((lane) => lane.type === type && lane.badStatus === status)?.type ?? (CORE_CONDITIONS.some((lane) => lane.type === type) ? 'good' : 'other'))})`;

function RunText({ type, run }: { type: string; run: ConditionInterval }): ReactNode {
  const duration = intervalDuration(run);
  const notable = fillOf(type, run.status) !== 'var(--good)';
  return (
    <div>
      <Swatch fill={fillOf(type, run.status)}>
        <strong>
          {type}={run.status}
        </strong>{' '}
        {run.reason}
      </Swatch>
      {notable && run.from !== null && (
        <div className="dim">
          {formatTime(run.from)} to {formatTime(run.to ?? run.from)}
          {duration ? `, ${formatDuration(duration)}` : ''}
          {run.precision > SECOND && ` (times are good to ${formatDuration(run.precision)})`}
        </div>
      )}
      {notable && <div className="message">{truncate(run.message, 1500)}</div>}
    </div>
  );
}

function describeRow({ operator, alarms }: OperatorRow, near: Span, blind: Span[]): ReactNode {
  const middle = (near.from + near.to) / 2;
  const runs = CORE_CONDITIONS.flatMap(({ type, badStatus: bad }) => {
    const close = timelineIntervals(operator, type).filter(
      ({ from, to }) => from !== null && to !== null && spansOverlap({ from, to }, near),
    );
    // A blip is narrower than the pointer, and it is what the pointer is after.
    const run = close.find(({ status }) => status === bad) ?? close.findLast(({ from }) => (from ?? 0) <= middle);
    return run ? [<RunText key={type} type={type} run={run} />] : [];
  });
  return (
    <>
      <strong>{operator.name}</strong>
      {blind.some((gap) => spanContains(gap, middle)) ? (
        <div>The watch did not see this time.</div>
      ) : runs.length > 0 ? (
        runs
      ) : (
        <div>No input covers this time.</div>
      )}
      {alarms
        .filter(({ object }) => object !== operatorKey(operator.name))
        .map(({ id, kind, subject }) => (
          <div key={id}>
            {kind} on {subject}
          </div>
        ))}
    </>
  );
}

/** Without a clock there is only an order. */
function Undated({ operator }: { operator: OperatorTimeline }): ReactNode {
  return (
    <div className="undated">
      {CORE_CONDITIONS.map(({ type }) => {
        const runs = timelineIntervals(operator, type);
        const last = runs.at(-1);
        return (
          <span
            key={type}
            title={last?.message}
            className={last && fillOf(type, last.status) !== 'var(--good)' ? 'strong' : 'dim'}
          >
            {last ? (
              <Swatch fill={fillOf(type, last.status)}>
                {type}={last.status}
                {runs.length > 1 && `, ${formatCount(runs.length - 1, 'change')}`}
              </Swatch>
            ) : (
              `${type} not shown`
            )}
          </span>
        );
      })}
    </div>
  );
}

function Row({
  row: { operator, alarms, transitions },
  blind,
  scale,
}: {
  row: OperatorRow;
  blind: Span[];
  scale: number;
}): ReactNode {
  const { cluster, view, axis, selected } = useCluster();
  const width = usePlotWidth();
  const dated = axis && CORE_CONDITIONS.some(({ type }) => datedSpans(timelineIntervals(operator, type)).length > 0);
  const state = [CORE_CONDITIONS[0], CORE_CONDITIONS[2], CORE_CONDITIONS[1]].find(
    ({ type, badStatus: bad }) => timelineIntervals(operator, type).at(-1)?.status === bad,
  );
  const elsewhere = alarms.filter(({ object }) => object !== operatorKey(operator.name));
  const now = state
    ? STATE_NAMES[state.type]
    : (alarms.find(({ kind }) => kind !== 'unavailable' && kind !== 'degraded')?.kind ??
      (alarms[0] && `was ${alarms[0].kind}`));
  const height = ROW_HEIGHT * scale;
  return (
    <div
      className="lane"
      data-operator={operator.name}
      data-chosen={selected?.operator === operator.name && scale === 1}
      style={{ height }}
    >
      {scale === 1 ? (
        <Go
          className="name"
          href={view.href(operatorPath(cluster, operator.name))}
          data-troubled={alarms.length > 0}
          title={operator.name}
        >
          {alarms[0] ? <LevelIcon level={alarms[0].severity} size={13} /> : <span className="level" />}
          <span>{operator.name}</span>
        </Go>
      ) : (
        <div className="lanenames">
          {CORE_CONDITIONS.map(({ type }) => (
            <span key={type}>{type}</span>
          ))}
        </div>
      )}
      {dated ? (
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={`${formatCount(transitions, 'transition')}${now ? `; ${now}` : ''}`}
        >
          {laneShapes(operator, axis, width, blind, scale).map(
            ({ fill, path }) =>
              path && <path key={fill} data-fill={fill} d={path} fill={fill === 'gap' ? GAP : `var(--${fill})`} />,
          )}
          <path
            d={barsPath(
              elsewhere.flatMap((finding) => parseRange(finding) ?? []),
              axis,
              width,
              height - 2.5,
              2,
            )}
            fill="var(--fight)"
          />
        </svg>
      ) : (
        <Undated operator={operator} />
      )}
      <span className="side">
        <span className={state?.type === 'Progressing' ? undefined : 'strong'}>{now}</span>
        {transitions > 0 && (
          <span className="dim" title={formatCount(transitions, 'transition')}>
            {transitions}×
          </span>
        )}
      </span>
    </div>
  );
}

/** Every operator, or with `only` one of them, large. */
export function Conditions({ only }: { only?: string }): ReactNode {
  const { overview, view, axis } = useCluster();
  const all = useMemo(() => operatorRows(overview), [overview]);
  const filter = parseNameFilter(view.params.operators);
  const rows = all.filter(({ operator: { name } }) => (only ? name === only : matchesNameFilter(filter, name)));
  const blind = findWatchGaps(overview);
  const scale = only && axis ? LARGE : 1;
  if (all.length === 0)
    return (
      <Empty title="No operator conditions in this window" command="oc get clusteroperators,clusterversion -o json">
        Add them to see outages and flapping:
      </Empty>
    );
  if (rows.length === 0) return <Empty title="No operator matches">The filter hides all {all.length}.</Empty>;
  return (
    <>
      <Plot
        describe={(near, y) =>
          rows
            .slice(Math.floor(y / (ROW_HEIGHT * scale)))
            .slice(0, 1)
            .map((row) => (
              <div key="row" className="stack tight">
                {describeRow(row, near, blind)}
              </div>
            ))
        }
      >
        {rows.map((row) => (
          <Row key={row.operator.name} row={row} blind={blind} scale={scale} />
        ))}
      </Plot>
      {axis && (
        <div className="legend">
          {CORE_CONDITIONS.map(({ type }, index) => (
            <Swatch key={type} fill={`var(--${type})`}>
              {STATE_NAMES[type]} ({['top lane', 'middle', 'bottom'][index]})
            </Swatch>
          ))}
          <Swatch fill="var(--unknown)">Unknown</Swatch>
          <Swatch fill="var(--fine)">Fine</Swatch>
          <Swatch fill={GAP}>No data</Swatch>
          {rows.some(({ alarms, operator }) => alarms.some(({ object }) => object !== operatorKey(operator.name))) && (
            <Swatch fill="var(--fight)">Finding on its objects (underline)</Swatch>
          )}
          {rows.length < all.length && !only && <span>{all.length - rows.length} hidden by the filter</span>}
        </div>
      )}
    </>
  );
}
