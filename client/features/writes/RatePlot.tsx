// The bars of one row of write rates, above a line that is dotted where no source covers the time.
import type { PropsWithChildren } from 'react';
import { drawBaseline, drawHourBars, type RateBar, type drawRateBars } from '../../../shared/charts/rate-bars';
import { formatNumber } from '../../../shared/format/values';
import type { Span } from '../../../shared/lib/time';
import { useTimeline } from '../../charts/timeline/timeline-context';
import classes from './writes.module.css';

export const BARS_HEIGHT_PX = 32;
/** The line lies just under the bars. */
const BASELINE_Y = BARS_HEIGHT_PX + 0.5;
const PLOT_HEIGHT_PX = BARS_HEIGHT_PX + 1;
/** The count of the highest bar stands left of the plot, level with that bar's top. */
const SCALE_LABEL = { x: -8, y: 11, textAnchor: 'end' } as const;

type PlotProps = PropsWithChildren<{ axis: Span; covered: readonly Span[] }>;

export function RatePlot({ axis, covered, children }: PlotProps) {
  const { width } = useTimeline();
  const { solid, dotted } = drawBaseline(covered, axis, width, BASELINE_Y);
  return (
    <svg className={classes.plot} width={width} height={PLOT_HEIGHT_PX} aria-hidden>
      <path className={classes.covered} d={solid} />
      {dotted && <path className={classes.notCovered} d={dotted} data-not-covered />}
      {children}
    </svg>
  );
}

export const CountBars = ({ paths }: { paths: ReturnType<typeof drawRateBars> }) => (
  <>
    <text {...SCALE_LABEL} data-scale>
      {formatNumber(paths.scale)}
    </text>
    <path className={classes.plain} d={paths.plain} />
    {paths.repeated && <path className={classes.repeated} d={paths.repeated} data-repeated />}
    {paths.refused && <path className={classes.refused} d={paths.refused} />}
    {paths.crosses && <path className={classes.cross} d={paths.crosses} />}
  </>
);

export function HourBars({ bars, axis }: { bars: RateBar[]; axis: Span }) {
  const { plain, peak, labels } = drawHourBars(bars, axis, { width: useTimeline().width, height: BARS_HEIGHT_PX });
  return (
    <>
      <path className={classes.plain} d={plain} fillOpacity={0.55} />
      <path className={classes.plain} d={peak} />
      {labels.map(({ x, y, text, isPeak }) => (
        <text key={x} x={x} y={y} data-peak={isPeak}>
          {text}
        </text>
      ))}
    </>
  );
}
