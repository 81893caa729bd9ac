import { Switch } from '@mantine/core';
import { sum } from 'es-toolkit';
import { memo, useDeferredValue, type ReactNode } from 'react';
import { Area, AreaChart, XAxis, YAxis } from 'recharts';
import type { Rates } from '../../shared/api/responses';
import { GROUPINGS, type UrlParams } from '../../shared/api/routes';
import { barsPath } from '../../shared/charts/time-axis';
import { formatRate } from '../../shared/format/report-text';
import { formatDuration } from '../../shared/format/times';
import { formatCount, formatNumber } from '../../shared/format/words';
import { clipSpans, findGaps, spansOverlap, type Span } from '../../shared/lib/spans';
import { MINUTE, toRfc3339 } from '../../shared/lib/time';
import { Go } from '../components/parts';
import { Empty, Loaded } from '../components/states';
import { useApi } from '../lib/api';
import { useCluster } from '../lib/cluster';
import { offline } from '../lib/place';
import { clusterPath } from '../lib/view';
import { GAP, Plot, Swatch, usePlotWidth, useSideWidth } from './Plot';

const HEIGHT = 176;

const colourOf = ({ other }: Rates['series'][number], index: number): string =>
  other ? 'var(--other)' : `var(--series${index})`;

/** The filters and the time on the axis, as the server takes them. */
export function useWriteQuery(): UrlParams {
  const { cluster, view, axis, overview } = useCluster();
  const span = axis && overview.window && (clipSpans([axis], overview.window)[0] ?? axis);
  // With no zoom, an open end lets a live cluster's query stay the same while its data grows.
  const to = span && view.params.zoom ? toRfc3339(span.to) : view.window.to;
  const filters = Object.fromEntries(GROUPINGS.map((key) => [key, view.params[key]]));
  return {
    cluster,
    from: span ? toRfc3339(span.from) : undefined,
    to,
    ...filters,
    heartbeats: view.params.heartbeats === 'true' ? 'true' : undefined,
  };
}

export function HeartbeatSwitch(): ReactNode {
  const { view } = useCluster();
  return (
    <Switch
      size="xs"
      label="Heartbeats"
      title="Leases, node status, events and reviews"
      checked={view.params.heartbeats === 'true'}
      onChange={({ target }) => view.set({ heartbeats: target.checked ? 'true' : undefined })}
    />
  );
}

const Areas = memo(function Areas({ rates, from, to, width }: Span & { rates: Rates; width: number }): ReactNode {
  const perMinute = MINUTE / rates.bucket;
  const side = useSideWidth();
  // One point more than there are buckets, so that the last step has a width.
  const points = [...rates.conflicts, 0]
    .map((_, index) => ({
      at: rates.from + index * rates.bucket,
      rates: rates.series.map(({ counts }) => (counts[index] ?? counts.at(-1) ?? 0) * perMinute),
    }))
    .filter(({ at }) => at >= from - rates.bucket && at <= to + rates.bucket);
  return (
    <AreaChart
      width={width + side}
      height={HEIGHT}
      data={points}
      margin={{ top: 8, right: 0, bottom: 0, left: 0 }}
      accessibilityLayer={false}
    >
      <XAxis dataKey="at" type="number" domain={[from, to]} allowDataOverflow hide />
      {rates.series.map((series, index) => (
        <Area
          key={index}
          dataKey={(point: (typeof points)[number]) => point.rates[index]}
          stackId="all"
          type="stepAfter"
          stroke="none"
          fill={colourOf(series, index)}
          fillOpacity={0.9}
          isAnimationActive={false}
          activeDot={false}
        />
      ))}
      <YAxis
        orientation="right"
        mirror={side === 0}
        width={side || 70}
        axisLine={false}
        tickLine={false}
        tickCount={5}
        tick={{ fill: 'var(--text)', stroke: 'var(--page)', strokeWidth: 3, paintOrder: 'stroke', fontSize: 11 }}
        tickFormatter={(rate: number) => (rate > 0 ? `${formatRate(rate)}/min` : '')}
      />
    </AreaChart>
  );
});

function describeBucket({ series, conflicts, from, bucket }: Rates, near: Span): ReactNode {
  const index = Math.floor(((near.from + near.to) / 2 - from) / bucket);
  const total = sum(series.map(({ counts }) => counts[index] ?? 0));
  return (
    <>
      <strong>
        {formatCount(total, 'write')} in {formatDuration(bucket)}
        {conflicts[index] ? `, ${conflicts[index]} refused with 409` : ''}
      </strong>
      {series.map(
        (each, order) =>
          Boolean(each.counts[index]) && (
            <div key={order} className="row apart">
              <Swatch fill={colourOf(each, order)}>{each.name}</Swatch>
              {each.counts[index]}
            </div>
          ),
      )}
    </>
  );
}

function Chart({ rates, axis }: { rates: Rates; axis: Span }): ReactNode {
  const { cluster, overview, view } = useCluster();
  const width = usePlotWidth();
  // The timelines answer a zoom first; the slower chart follows.
  const [from, to] = [useDeferredValue(axis.from), useDeferredValue(axis.to)];
  const refused = rates.conflicts.flatMap((conflicts, index) =>
    conflicts > 0 ? [{ from: rates.from + index * rates.bucket, to: rates.from + (index + 1) * rates.bucket }] : [],
  );
  // An exported file has the buckets of its whole window, whatever the zoom.
  const totalOf = (counts: number[]): number =>
    sum(
      counts.filter(
        (_, index) =>
          !offline ||
          spansOverlap(
            { from: rates.from + index * rates.bucket, to: rates.from + (index + 1) * rates.bucket - 1 },
            axis,
          ),
      ),
    );
  const covered = rates.lowerBound ? overview.coverage.watch : overview.coverage.writes;
  return (
    <>
      <Plot describe={(near) => describeBucket(rates, near)}>
        <div className="lane rates" style={{ height: HEIGHT }}>
          <div className="series">
            {rates.series.map((series, index) => (
              <div key={index} data-manager={series.name}>
                <Swatch fill={colourOf(series, index)}>
                  {series.other || offline ? (
                    <span>{series.name}</span>
                  ) : (
                    <Go
                      href={view.href(`${clusterPath(cluster)}/writes`, { manager: series.name, by: 'object' })}
                      title={series.name}
                    >
                      {series.name}
                    </Go>
                  )}
                </Swatch>
                <span className="dim">
                  {rates.lowerBound && '≥ '}
                  {formatNumber(totalOf(series.counts))}
                </span>
              </div>
            ))}
          </div>
          <div aria-hidden>
            <svg width={width} height={HEIGHT} className="under">
              <path d={barsPath(findGaps(covered, axis), axis, width, 0, HEIGHT, 0)} fill={GAP} />
            </svg>
            <Areas rates={rates} from={from} to={to} width={width} />
          </div>
        </div>
        {!rates.lowerBound && (
          <div className="lane" style={{ height: 20 }}>
            <div className="series">
              <div>
                <Swatch fill="var(--Available)">Refused with 409</Swatch>
                <span className="dim">{formatNumber(totalOf(rates.conflicts))}</span>
              </div>
            </div>
            <svg width={width} height={20} aria-hidden>
              <path d={barsPath(refused, axis, width, 6, 8)} fill="var(--Available)" />
            </svg>
          </div>
        )}
      </Plot>
      {rates.lowerBound && (
        <div className="legend">
          A lower bound, from the changes seen in managedFields. An audit log would show every write.
        </div>
      )}
    </>
  );
}

export function WriteRates(): ReactNode {
  const { axis, overview, polling } = useCluster();
  const query = useApi('rates', useWriteQuery(), polling);
  const none =
    overview.coverage.writes.length === 0 ? (
      <Empty title="No audit log in this window" command="oc adm must-gather -- /usr/bin/gather_audit_logs">
        Add one to see write rates, fights and hot loops:
      </Empty>
    ) : (
      <Empty title="No writes to show here">
        The zoom, the filters or the heartbeat switch hide all {formatCount(overview.report.writes, 'write')}.
      </Empty>
    );
  return (
    <Loaded query={query}>
      {(rates) => (axis && rates.series.length > 0 ? <Chart rates={rates} axis={axis} /> : none)}
    </Loaded>
  );
}
