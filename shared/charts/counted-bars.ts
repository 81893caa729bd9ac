// The geometry of the hourly bars of counted writes, stacked by user, for the pictures.
import { sumBy } from 'es-toolkit';
import type { CountedWrites } from '../api/counted-responses';
import { totalDuration, type Span } from '../lib/time';
import { toRatePerMinute } from './rate-bars';
import { createTimeScale, drawBars } from './time-axis';

/** A space between the bars shows that each is one hour. Narrow bars do without. */
const BAR_GAP_PX = 2;
const MIN_WIDTH_FOR_GAP_PX = 8;
const HEADROOM_PX = 8;

const isHourShown = (hour: Span, axis: Span): boolean => hour.from < axis.to && hour.to > axis.from;

/** Returns one SVG path for each series, and the rate at the top of the highest bar, which is at `peakY`. */
export function drawCountedBars({ hours, series }: CountedWrites, axis: Span, width: number, height: number) {
  const toX = createTimeScale(axis, width);
  const gap = (BAR_GAP_PX * totalDuration([axis])) / width;
  const bars = hours.flatMap((hour, index) => {
    if (!isHourShown(hour, axis)) return [];
    const hasGap = toX(hour.to) - toX(hour.from) >= MIN_WIDTH_FOR_GAP_PX;
    const rates = series.map(({ counts }) => toRatePerMinute({ ...hour, writes: counts[index] ?? 0 }));
    return { span: hasGap ? { ...hour, to: hour.to - gap } : hour, rates };
  });
  const peak = Math.max(0, ...bars.map(({ rates }) => sumBy(rates, (rate) => rate)));
  const toHeight = (rate: number): number => (rate / (peak || 1)) * (height - HEADROOM_PX);
  const paths = series.map((_, index) =>
    bars
      .map(({ span, rates }) => {
        const top = height - sumBy(rates.slice(0, index + 1), toHeight);
        return rates[index] ? drawBars([span], axis, width, top, toHeight(rates[index]), 1) : '';
      })
      .join(''),
  );
  return { paths, peak, peakY: HEADROOM_PX };
}
