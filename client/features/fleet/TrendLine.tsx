// A finding's trend in the fleet's table, with the dates of its ends under it and those of each point as a tooltip.
import { Suspense, lazy, useDeferredValue, type ComponentType } from 'react';
import type { TrendDates } from '../../../shared/charts/run-dates';
import { formatPercent } from '../../../shared/format/report-text';
import { isEmbedded } from '../../lib/environment';
import type { TrendChartProps } from './TrendChart';
import classes from './fleet.module.css';

const TREND_SIZE = { width: isEmbedded ? 96 : 160, height: 26 };

const TrendNotLoaded = () => <small className="dimmed">Not loaded</small>;
/** recharts would be a quarter of the first load, and only the trends use it. */
const TrendChart = lazy<ComponentType<TrendChartProps>>(() =>
  import('./TrendChart').then(
    (module) => ({ default: module.TrendChart }),
    () => ({ default: TrendNotLoaded }),
  ),
);

export function TrendLine({ proportions, dates }: { proportions: (number | null)[]; dates: TrendDates }) {
  // The table is shown first, because a chart in each row takes longer to draw than all the rest of the page.
  const isTableShown = useDeferredValue(true, false);
  const points = proportions.map(
    (proportion, index) => `${dates.points[index]}: ${proportion === null ? 'not shown' : formatPercent(proportion)}`,
  );
  return (
    <div style={{ width: TREND_SIZE.width }} title={points.join('\n')}>
      <div role="img" style={TREND_SIZE} aria-label={`Oldest runs first: ${points.join(', ')}`}>
        <Suspense>{isTableShown && <TrendChart {...TREND_SIZE} proportions={proportions} />}</Suspense>
      </div>
      <div className={classes.trendDates} aria-hidden>
        <span>{dates.first}</span> <span>{dates.last}</span>
      </div>
    </div>
  );
}
