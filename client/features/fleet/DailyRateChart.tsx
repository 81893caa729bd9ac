// The share of CI runs that show something on each day, with the days on which it rose or stopped.
import { EmptyState } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { clamp, minBy } from 'es-toolkit';
import { useMemo, useState, type KeyboardEvent, type MouseEvent } from 'react';
import type { DailyRate } from '../../../shared/api/fleet-responses';
import { layOutDailyRate, type DailyRateLayout, type DayPoint } from '../../../shared/charts/daily-rate-layout';
import {
  DENSE_CHART_NOTE,
  describeShiftEvidence,
  formatDayWithYear,
  formatShareOfRuns,
  formatShift,
} from '../../../shared/format/rate-text';
import { formatCount } from '../../../shared/format/values';
import classes from './daily-rate.module.css';

/** In pixels. Under the plot are a row of dates and a row of counts. */
const PLOT = { left: 44, rightMargin: 12, top: 10, bottom: 190, datesY: 207, countsY: 232, height: 240 };
const SHIFT_LABEL = { width: 156, gap: 10, lineHeight: 18 };
const MIN_WIDTH = 200;
const COUNT_CHARACTER_WIDTH = 7.5;
const KEY_STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export interface DailyRateChartProps {
  rate: DailyRate;
  /** What the legend calls `rate`. */
  name?: string;
  /** A second rate to compare with, drawn as a dashed line. */
  base?: { name: string; rate: DailyRate } | null;
  selectedDay?: string;
  /** Makes the days selectable. It is given undefined when the selected day is chosen again. */
  onSelectDay?: (day: string | undefined) => void;
}

function DayCounts({ layout: { points, columnWidth }, width }: { layout: DailyRateLayout; width: number }) {
  const fits = points.every(({ hits, runs }) => `${hits}/${runs}`.length * COUNT_CHARACTER_WIDTH <= columnWidth);
  if (!fits) return null;
  const lineY = (PLOT.datesY + PLOT.countsY) / 2 - 4;
  return (
    <>
      <line className={classes.grid} x2={width} y1={lineY} y2={lineY} />
      <text y={PLOT.countsY}>Runs</text>
      {points.map(({ day, hits, runs, x }) => (
        <text key={day} x={x} y={PLOT.countsY} textAnchor="middle">
          <tspan className={hits > 0 ? classes.hits : undefined}>{hits}</tspan>/{runs}
        </text>
      ))}
    </>
  );
}

/** A label stands on the side of its line where the rate is low, if that period has room for it. */
function ShiftLabels({ shifts }: Pick<DailyRateLayout, 'shifts'>) {
  return shifts.map(({ shift, x, periodEnd }, index) => {
    const isOnLeft = shift.direction === 'rose';
    const room = isOnLeft ? x - (shifts[index - 1]?.x ?? PLOT.left) : periodEnd - x;
    // A fall and the rise after it label the same period, so the second goes one line lower.
    const line = isOnLeft && index > 0 ? 2 : 1;
    if (room < SHIFT_LABEL.width) return null;
    return (
      <text
        key={shift.day}
        className={classes.shiftLabel}
        x={x + (isOnLeft ? -SHIFT_LABEL.gap : SHIFT_LABEL.gap)}
        y={PLOT.top + line * SHIFT_LABEL.lineHeight}
        textAnchor={isOnLeft ? 'end' : 'start'}
      >
        {formatShift(shift)}
      </text>
    );
  });
}

function Plot({ layout, width, marked }: { layout: DailyRateLayout; width: number; marked: DayPoint[] }) {
  const { columnWidth, isDense, gridLines, dates, points, shifts } = layout;
  const column = { y: PLOT.top, height: PLOT.bottom - PLOT.top };
  const markWidth = Math.max(columnWidth, 2);
  return (
    <svg width={width} height={PLOT.height} aria-hidden>
      {shifts.map(({ shift, x, periodEnd }) => (
        <g key={shift.day} data-direction={shift.direction}>
          <rect className={classes.period} x={x} width={periodEnd - x} {...column} />
          <line className={classes.shiftLine} x1={x} x2={x} y1={PLOT.top} y2={PLOT.bottom} />
        </g>
      ))}
      {marked.map(({ x }, index) => (
        <rect key={index} className={classes.marked} x={x - markWidth / 2} width={markWidth} {...column} />
      ))}
      {gridLines.map(({ y, label }) => (
        <g key={label}>
          <line className={classes.grid} x1={PLOT.left} x2={width - PLOT.rightMargin} y1={y} y2={y} />
          <text x={PLOT.left - 10} y={y + 4} textAnchor="end">
            {label}
          </text>
        </g>
      ))}
      {dates.map(({ x, label }) => (
        <text key={x} x={x} y={PLOT.datesY} textAnchor="middle">
          {label}
        </text>
      ))}
      <path className={classes.baseLine} d={layout.basePath} />
      {layout.basePoints.map(({ day, x, y }) => (
        <circle key={day} className={classes.baseDot} cx={x} cy={y} r={isDense ? 1 : 2} />
      ))}
      <path className={classes.line} d={layout.path} />
      {points.map(({ day, x, y }) => (
        <circle key={day} className={isDense ? classes.smallDot : classes.dot} cx={x} cy={y} r={isDense ? 1.5 : 3.5} />
      ))}
      <ShiftLabels shifts={shifts} />
      <DayCounts layout={layout} width={width} />
    </svg>
  );
}

export function DailyRateChart({ rate, name = 'All runs', base, selectedDay, onSelectDay }: DailyRateChartProps) {
  const { ref, width: measuredWidth } = useElementSize<HTMLDivElement>();
  const [pointedDay, setPointedDay] = useState<string>();
  const width = Math.max(measuredWidth, MIN_WIDTH);
  const baseRate = base?.rate ?? null;
  const layout = useMemo(() => {
    if (rate.days.length === 0 && !baseRate?.days.length) return null;
    return layOutDailyRate(rate, baseRate, { ...PLOT, right: width - PLOT.rightMargin });
  }, [rate, baseRate, width]);
  if (!layout) return <EmptyState title="No run with a date could have shown it" />;

  const points = layout.points.length > 0 ? layout.points : layout.basePoints;
  const pointed = points.find(({ day }) => day === pointedDay);
  const current = pointed ?? points.find(({ day }) => day === selectedDay);
  function describeDay({ day }: DayPoint): string {
    const [own, other] = [rate, baseRate].map((series) => series?.days.find((count) => count.day === day));
    return [formatDayWithYear(day), own && formatShareOfRuns(own), other && `base ${formatShareOfRuns(other)}`]
      .filter(Boolean)
      .join(' · ');
  }
  const findNearestDay = ({ clientX, currentTarget }: MouseEvent): string | undefined =>
    minBy(points, ({ x }) => Math.abs(x - (clientX - currentTarget.getBoundingClientRect().left)))?.day;
  const toggleDay = (day: string | undefined): void => onSelectDay?.(day === selectedDay ? undefined : day);
  const currentIndex = current ? points.indexOf(current) : points.length - 1;
  function handleKey(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (step === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (step === undefined) toggleDay(points[currentIndex]?.day);
    else setPointedDay(points[clamp(currentIndex + step, 0, points.length - 1)]?.day);
  }
  const spoken = points[currentIndex];
  return (
    <div className={classes.chart}>
      <div className={classes.header}>
        <strong>{current && describeDay(current)}</strong>
        <span className={classes.legend}>{name}</span>
        {base && (
          <span className={classes.legend} data-base>
            {base.name}
          </span>
        )}
      </div>
      <div
        ref={ref}
        className={classes.plot}
        data-selectable={onSelectDay && true}
        role="slider"
        tabIndex={0}
        aria-label="Share of runs, by day"
        aria-valuemin={0}
        aria-valuemax={points.length - 1}
        aria-valuenow={currentIndex}
        aria-valuetext={spoken && describeDay(spoken)}
        onMouseMove={(event) => setPointedDay(findNearestDay(event))}
        onMouseLeave={() => setPointedDay(undefined)}
        onBlur={() => setPointedDay(undefined)}
        onClick={(event) => toggleDay(findNearestDay(event))}
        onKeyDown={handleKey}
      >
        <Plot
          layout={layout}
          width={width}
          marked={points.filter(({ day }) => [pointedDay, selectedDay].includes(day))}
        />
      </div>
      <div className={classes.notes}>
        {rate.shifts.map((shift) => (
          <div key={shift.day} className={classes.shift} data-direction={shift.direction}>
            <strong>{formatShift(shift)}</strong>, {describeShiftEvidence(shift)}
          </div>
        ))}
        {layout.isDense && <div>{DENSE_CHART_NOTE}</div>}
        {rate.undatedRuns > 0 && <div>Not drawn: {formatCount(rate.undatedRuns, 'run')} without a date.</div>}
      </div>
    </div>
  );
}
