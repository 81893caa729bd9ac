// Each manager's writes per minute, as stacked areas. It is memoised because recharts is slow to draw.
import { range } from 'es-toolkit';
import { memo } from 'react';
import { Area, AreaChart, XAxis, YAxis } from 'recharts';
import type { Rates } from '../../shared/api/write-responses';
import { formatRate } from '../../shared/format/report-text';
import { MINUTE, type Span } from '../../shared/lib/time';
import { useColumnWidths } from './TimeFrame';

export const RATES_HEIGHT_PX = 176;
/** Where there is no side column, the axis is drawn inside the plot, with this width. */
const INNER_AXIS_WIDTH_PX = 70;
const MARGIN = { top: 8, right: 0, bottom: 0, left: 0 };
export const TICK_STYLE = {
  fill: 'var(--text)',
  stroke: 'var(--page)',
  strokeWidth: 3,
  paintOrder: 'stroke',
  fontSize: 11,
};
const AXIS_STYLE = { orientation: 'right', axisLine: false, tickLine: false, tickCount: 5, tick: TICK_STYLE } as const;
const AREA_STYLE = { stroke: 'none', fillOpacity: 0.9, isAnimationActive: false, activeDot: false };

/** The series that sums all the remaining managers is grey. */
export const chooseSeriesColour = ({ other }: Rates['series'][number], index: number): string =>
  other ? 'var(--other)' : `var(--series${index})`;

/** A rate counts only the part of its bucket that is covered. A bucket that nothing covers has no rate. */
export function toWritesPerMinute({ covered }: Rates, bucket: number, count = 0): number | null {
  const duration = covered[bucket];
  return duration ? (count * MINUTE) / duration : null;
}

const formatTick = (rate: number): string => (rate > 0 ? `${formatRate(rate)}/min` : '');

export const StackedRates = memo(function StackedRates({ rates, from, to }: Span & { rates: Rates }) {
  const { plot, side } = useColumnWidths();
  // There is one point more than there are buckets, so that the last step has a width.
  const allPoints = range(rates.covered.length + 1).map((index) => {
    const bucket = Math.min(index, rates.covered.length - 1);
    const perMinute = rates.series.map(({ counts }) => toWritesPerMinute(rates, bucket, counts[bucket]) ?? 0);
    return { at: rates.from + index * rates.bucket, perMinute };
  });
  const points = allPoints.filter(({ at }) => at >= from - rates.bucket && at <= to + rates.bucket);
  return (
    <AreaChart width={plot + side} height={RATES_HEIGHT_PX} data={points} margin={MARGIN} accessibilityLayer={false}>
      <XAxis dataKey="at" type="number" domain={[from, to]} allowDataOverflow hide />
      {rates.series.map((series, index) => {
        const getRate = (point: (typeof points)[number]) => point.perMinute[index];
        const fill = chooseSeriesColour(series, index);
        return <Area key={index} dataKey={getRate} stackId="all" type="stepAfter" fill={fill} {...AREA_STYLE} />;
      })}
      <YAxis mirror={side === 0} width={side || INNER_AXIS_WIDTH_PX} tickFormatter={formatTick} {...AXIS_STYLE} />
    </AreaChart>
  );
});
