// The chart of writes over time by manager, with a lane for the writes that were refused with 409 Conflict.
import { Box, EmptyState } from '@mantine/core';
import { pick, sum, sumBy } from 'es-toolkit';
import { useDeferredValue } from 'react';
import type { CountedWrites } from '../../shared/api/counted-responses';
import { WRITE_FILTER_PARAMS } from '../../shared/api/routes';
import type { Rates } from '../../shared/api/write-responses';
import { drawBars } from '../../shared/charts/time-axis';
import { formatRate } from '../../shared/format/report-text';
import { formatCount, formatDuration, formatNumber } from '../../shared/format/values';
import { clipSpans, findGaps, toRfc3339, type Span } from '../../shared/lib/time';
import { useApi, type ApiParams } from '../lib/api-client';
import { useCluster } from '../lib/cluster-context';
import { offlineData } from '../lib/environment';
import { writesPath } from '../lib/page-paths';
import { AppLink } from '../ui/AppLink';
import { QueryResult } from '../ui/QueryResult';
import { ShellCommand } from '../ui/ShellCommand';
import { CountedWritesChart, useCountedWrites } from './CountedWritesChart';
import { ChartLegend, Plot } from './Plot';
import { RATES_HEIGHT_PX, StackedRates, chooseSeriesColour, toWritesPerMinute } from './StackedRates';
import { SeriesTotal } from './Swatch';
import { NO_DATA_FILL, useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

const CONFLICT_LANE = { height: 20, barTop: 6, barHeight: 8 };

/** The cluster, its revision, the visible time and the write filters, as the API's routes for writes take them. */
export function useWriteParams(): ApiParams<'rates'> {
  const { cluster, url, axis, overview } = useCluster();
  const span = axis && overview.window && (clipSpans([axis], overview.window)[0] ?? axis);
  // Without a zoom the end is left open, so that a live cluster's query stays the same while its data grows.
  const to = span && url.params.zoom ? toRfc3339(span.to) : url.window.to;
  return {
    cluster,
    from: span ? toRfc3339(span.from) : undefined,
    to,
    ...pick(url.params, ['revision', ...WRITE_FILTER_PARAMS]),
  };
}

function BucketTooltip({ rates, near }: { rates: Rates; near: Span }) {
  const bucket = Math.floor(((near.from + near.to) / 2 - rates.from) / rates.bucket);
  const entries = rates.series
    .map((series, index) => ({ ...series, count: series.counts[bucket] ?? 0, fill: chooseSeriesColour(series, index) }))
    .filter(({ count }) => count > 0);
  const total = sumBy(entries, ({ count }) => count);
  const conflicts = rates.conflicts[bucket];
  const rate = toWritesPerMinute(rates, bucket, total);
  const covered = formatDuration(rates.covered[bucket] ?? 0);
  const [prefix, source] = rates.lowerBound ? ['At least ', ''] : ['', ' of audit log'];
  if (rate === null && total === 0) return <div>No audit log covers this time.</div>;
  return (
    <div>
      <strong>
        {prefix + formatCount(total, 'write')}
        {rate !== null && ` in ${covered}${source}`}
        {conflicts ? `, ${conflicts} refused with 409` : ''}
      </strong>
      <div className="dimmed">
        {rate === null
          ? 'No audit log covers this time, so there is no rate.'
          : `${prefix}${formatRate(rate)} a minute`}
      </div>
      {entries.map(({ name, count, fill }) => (
        <SeriesTotal key={fill} fill={fill} total={count} name={name} />
      ))}
    </div>
  );
}

function RatesPlot({ rates, axis }: { rates: Rates; axis: Span }) {
  const { cluster, overview, url } = useCluster();
  const width = useColumnWidths().plot;
  // After a zoom, the other charts are drawn first and this slower one follows.
  const from = useDeferredValue(axis.from);
  const to = useDeferredValue(axis.to);
  const bucketStart = (index: number): number => rates.from + index * rates.bucket;
  const bucketSpan = (index: number): Span => ({ from: bucketStart(index), to: bucketStart(index + 1) });
  const conflictSpans = rates.conflicts.flatMap((count, index) => (count > 0 ? [bucketSpan(index)] : []));
  // The server sends only the visible buckets, but an exported file has those of its whole window.
  const isVisible = (bucket: Span): boolean => !offlineData || (bucket.from <= axis.to && bucket.to > axis.from);
  const formatTotal = (counts: number[]): string =>
    formatNumber(sum(counts.filter((_, index) => isVisible(bucketSpan(index)))));
  const gaps = findGaps(rates.lowerBound ? overview.coverage.watch : overview.coverage.writes, axis);
  const managers = rates.series.map((series, index) => {
    const { name } = series;
    const href = url.href(writesPath(cluster), { manager: name, by: 'object' });
    const link = (
      <AppLink className="truncate" style={{ color: 'inherit' }} href={href} title={name}>
        {name}
      </AppLink>
    );
    const hasPage = !series.other && !offlineData;
    const total = (rates.lowerBound ? '≥ ' : '') + formatTotal(series.counts);
    return (
      <div key={index} data-manager={name}>
        <SeriesTotal fill={chooseSeriesColour(series, index)} total={total} name={hasPage ? link : name} />
      </div>
    );
  });
  return (
    <>
      <Plot renderTooltip={(near) => <BucketTooltip rates={rates} near={near} />}>
        <div className={classes.lane} style={{ height: RATES_HEIGHT_PX }}>
          <Box pr={14}>{managers}</Box>
          <div style={{ alignSelf: 'end' }} aria-hidden>
            <svg width={width} height={RATES_HEIGHT_PX} style={{ position: 'absolute' }}>
              <path d={drawBars(gaps, axis, width, 0, RATES_HEIGHT_PX, 0)} fill={NO_DATA_FILL} />
            </svg>
            <StackedRates rates={rates} from={from} to={to} />
          </div>
        </div>
        {!rates.lowerBound && (
          <div className={classes.lane} style={{ height: CONFLICT_LANE.height }}>
            <Box pr={14}>
              <SeriesTotal fill="var(--Available)" total={formatTotal(rates.conflicts)} name="Refused with 409" />
            </Box>
            <svg width={width} height={CONFLICT_LANE.height} aria-hidden>
              <path
                d={drawBars(conflictSpans, axis, width, CONFLICT_LANE.barTop, CONFLICT_LANE.barHeight)}
                fill="var(--Available)"
              />
            </svg>
          </div>
        )}
      </Plot>
      {rates.lowerBound && (
        <ChartLegend>
          A lower bound, from the changes seen in managedFields. An audit log would show every write.
        </ChartLegend>
      )}
    </>
  );
}

export function WriteRatesChart() {
  const { axis, overview, polling } = useCluster();
  const query = useApi('rates', useWriteParams(), polling);
  const countedQuery = useCountedWrites();
  const renderRates = (rates: Rates, hasCounts: boolean) => {
    if (axis && rates.series.length > 0) return <RatesPlot rates={rates} axis={axis} />;
    const why = `The zoom, the filters or the heartbeat switch hide all ${formatCount(overview.report.writes, 'write')}.`;
    if (overview.coverage.writes.length > 0) return <EmptyState title="No writes to show here" description={why} />;
    if (hasCounts) return null;
    return (
      <EmptyState title="No audit log in this window" description="Add one to see write rates, fights and hot loops:">
        <ShellCommand>oc adm must-gather -- /usr/bin/gather_audit_logs</ShellCommand>
      </EmptyState>
    );
  };
  const renderCharts = (counted: CountedWrites) => (
    <>
      <QueryResult query={query}>{(rates) => renderRates(rates, counted.available !== null)}</QueryResult>
      <CountedWritesChart counted={counted} />
    </>
  );
  return <QueryResult query={countedQuery}>{renderCharts}</QueryResult>;
}
