// The chart of hourly writes by user, from APIRequestCounts. It is apart from an audit log's, so the two are never added.
import { Box } from '@mantine/core';
import { pick, sumBy } from 'es-toolkit';
import type { CountedWrites } from '../../shared/api/counted-responses';
import { WRITE_FILTER_PARAMS } from '../../shared/api/routes';
import { drawCountedBars, isHourShown, toRatePerMinute } from '../../shared/charts/counted-bars';
import { drawBars, formatZoom } from '../../shared/charts/time-axis';
import { COUNTED_WRITES_CAVEAT, explainNoCounts, listShortNames } from '../../shared/format/counted-text';
import { formatRate } from '../../shared/format/report-text';
import { formatSpan } from '../../shared/format/times';
import { formatCount, formatNumber } from '../../shared/format/values';
import { ALL_TIME, SECOND, findGaps, spanContains, type Span } from '../../shared/lib/time';
import { useApi } from '../lib/api-client';
import { useCluster } from '../lib/cluster-context';
import { offlineData } from '../lib/environment';
import { writesPath } from '../lib/page-paths';
import { AppLink } from '../ui/AppLink';
import { LinkButton } from '../ui/buttons/LinkButton';
import { ChartLegend, Plot } from './Plot';
import { RATES_HEIGHT_PX, TICK_STYLE, chooseSeriesColour } from './StackedRates';
import { SeriesTotal } from './Swatch';
import { NO_DATA_FILL, useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

/** A time that no data reaches, and that a URL can still hold. */
const OPEN_END = ALL_TIME.to - SECOND;
const PEAK_LABEL = { offset: 8, baseline: 4 };

/** Asks for the counted hours of the window that touch the visible time. An exported file has those of its whole window. */
export function useCountedWrites() {
  const { cluster, url, axis, overview, polling } = useCluster();
  // Without a zoom the end is left open, so that a live cluster's query stays the same while its data grows.
  const visible = axis && (overview.live && !url.params.zoom ? { ...axis, to: OPEN_END } : axis);
  const zoom = visible && !offlineData ? formatZoom(visible) : undefined;
  const params = { cluster, ...url.window, zoom, ...pick(url.params, WRITE_FILTER_PARAMS) };
  return useApi('countedWrites', params, polling);
}

export const formatHours = ({ from, to }: Span): string =>
  formatSpan({ from: from - (from % SECOND), to: to - (to % SECOND) });

function HourTooltip({ counted, near }: { counted: CountedWrites; near: Span }) {
  const index = counted.hours.findIndex((hour) => spanContains(hour, (near.from + near.to) / 2));
  const hour = counted.hours[index];
  if (!hour) return <div>No counts are shown for this time.</div>;
  const names = listShortNames(counted.series);
  const entries = counted.series
    .map((series, place) => ({
      name: names[place],
      count: series.counts[index] ?? 0,
      fill: chooseSeriesColour(series, place),
    }))
    .filter(({ count }) => count > 0);
  const total = sumBy(entries, ({ count }) => count);
  return (
    <div>
      <strong>{`At least ${formatCount(total, 'write')}, or ${formatRate(toRatePerMinute(total, hour))} a minute`}</strong>
      <div className="dimmed">{formatHours(hour)}</div>
      {entries.map(({ name, count, fill }) => (
        <SeriesTotal key={fill} fill={fill} total={formatNumber(count)} name={name} />
      ))}
    </div>
  );
}

function UserTotals({ counted, axis }: { counted: CountedWrites; axis: Span }) {
  const { cluster, url } = useCluster();
  const names = listShortNames(counted.series);
  return counted.series.map((series, index) => {
    const { name, other, counts } = series;
    const total = sumBy(counted.hours, (hour, place) => (isHourShown(hour, axis) ? (counts[place] ?? 0) : 0));
    const href = url.href(writesPath(cluster), { user: name, by: 'resource' });
    const label = { className: 'truncate', title: name, children: names[index] };
    const shownName =
      other || offlineData ? <span {...label} /> : <AppLink {...label} style={{ color: 'inherit' }} href={href} />;
    return (
      <div key={index} data-user={name}>
        <SeriesTotal fill={chooseSeriesColour(series, index)} total={`≥ ${formatNumber(total)}`} name={shownName} />
      </div>
    );
  });
}

function CountedPlot({ counted, axis }: { counted: CountedWrites; axis: Span }) {
  const { plot: width, side } = useColumnWidths();
  const { paths, peak, peakY } = drawCountedBars(counted, axis, width, RATES_HEIGHT_PX);
  const peakPlace =
    side > 0 ? { x: width + PEAK_LABEL.offset } : ({ x: width - PEAK_LABEL.offset, textAnchor: 'end' } as const);
  return (
    <Plot renderTooltip={(near) => <HourTooltip counted={counted} near={near} />}>
      <div className={classes.lane} style={{ height: RATES_HEIGHT_PX }}>
        <Box pr={14}>
          <UserTotals counted={counted} axis={axis} />
        </Box>
        <svg width={width} height={RATES_HEIGHT_PX} style={{ overflow: 'visible' }} aria-hidden>
          <path d={drawBars(findGaps(counted.hours, axis), axis, width, 0, RATES_HEIGHT_PX, 0)} fill={NO_DATA_FILL} />
          {counted.series.map((series, index) => (
            <path key={index} d={paths[index]} fill={chooseSeriesColour(series, index)} fillOpacity={0.9} />
          ))}
          <text {...peakPlace} y={peakY + PEAK_LABEL.baseline} style={TICK_STYLE}>
            {peak > 0 && `≥ ${formatRate(peak)}/min`}
          </text>
        </svg>
      </div>
    </Plot>
  );
}

export function CountedWritesChart({ counted }: { counted: CountedWrites }) {
  const { axis, url } = useCluster();
  const { available, series, hours } = counted;
  if (!available || !axis) return null;
  const shown = hours.filter((hour) => isHourShown(hour, axis));
  const hasMore = available.from < (shown[0]?.from ?? Infinity) || available.to > (shown.at(-1)?.to ?? 0);
  return (
    <div data-counted-writes>
      {series.length > 0 && <CountedPlot counted={counted} axis={axis} />}
      <ChartLegend pt={series.length > 0 ? 0 : 'xs'}>
        {series.length > 0 ? COUNTED_WRITES_CAVEAT : explainNoCounts(counted)}
        {hasMore && (
          <LinkButton fz="inherit" onClick={() => url.push({ zoom: formatZoom(available) })}>
            Show all counted hours
          </LinkButton>
        )}
      </ChartLegend>
    </div>
  );
}
