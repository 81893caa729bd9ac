// The geometry of the chart of a rate by day, for the page and the picture alike. All positions are in pixels.
import { maxBy, range } from 'es-toolkit';
import type { DailyRate, DayCount, RateShift } from '../api/fleet-responses';
import { formatDay, formatDayWithYear } from '../format/rate-text';
import { DAY, MILLISECOND, toRfc3339 } from '../lib/time';
import { estimateTextWidth } from './text-width';

/** The axis ends at the first of these percentages that holds every day, and has a line at each multiple of `step`. */
const SCALES = [
  { top: 3, step: 1 },
  { top: 6, step: 2 },
  { top: 15, step: 5 },
  { top: 30, step: 10 },
  { top: 60, step: 20 },
];
const FULL_SCALE = { top: 100, step: 25 };
const MIN_DATE_SPACING = { withoutYear: 64, withYear: 88 };
/** A date is left out if it would reach further than `overhang` beyond the plot. */
const DATE = { letterWidth: 6.5, overhang: 12 };
/** In narrower columns a line from day to day is only noise, so the line gives the rate of each period. */
const MIN_JOINED_COLUMN_WIDTH = 7;

export type PlotArea = { left: number; right: number; top: number; bottom: number };
export type DayPoint = DayCount & { x: number; y: number };
/** A shift lies at the left edge of its day, and its period lasts until the next shift. */
export type ShiftMark = { shift: RateShift; x: number; periodEnd: number };

export interface DailyRateLayout {
  columnWidth: number;
  /** The days are too many to be joined by a line. */
  isDense: boolean;
  gridLines: { y: number; label: string }[];
  dates: { x: number; label: string }[];
  points: DayPoint[];
  basePoints: DayPoint[];
  /** SVG paths. They break at each day without a run. */
  path: string;
  basePath: string;
  shifts: ShiftMark[];
}

const toDayNumber = (day: string): number => (Date.parse(day) * MILLISECOND) / DAY;

/** Joins the points of successive days, each at the height that `findY` gives it. */
function joinDays(points: readonly DayPoint[], findY: (point: DayPoint) => number): string {
  const steps = points.map((point, index) => {
    const previous = points[index - 1];
    const position = `${point.x.toFixed(1)} ${findY(point).toFixed(1)}`;
    const isJoined = previous && toDayNumber(point.day) - toDayNumber(previous.day) === 1;
    // A line of no length makes a day without neighbours visible, as a dot.
    return isJoined ? `L${position}` : `M${position}h0`;
  });
  return steps.join('');
}

/** The share of runs from the shift before this day to the shift after it. */
function createPeriodShare({ days, shifts }: DailyRate): (day: string) => number {
  const findPeriod = (day: string): number => shifts.filter((shift) => shift.day <= day).length;
  const periods = range(shifts.length + 1).map(() => ({ hits: 0, runs: 0 }));
  for (const { day, hits, runs } of days) {
    const period = periods[findPeriod(day)];
    if (period) Object.assign(period, { hits: period.hits + hits, runs: period.runs + runs });
  }
  return (day) => {
    const period = periods[findPeriod(day)];
    return period ? period.hits / period.runs : 0;
  };
}

/** At least one of the two rates must have a day. */
export function layOutDailyRate(rate: DailyRate, base: DailyRate | null, area: PlotArea): DailyRateLayout {
  const allDays = [...rate.days, ...(base?.days ?? [])];
  const dayNumbers = allDays.map(({ day }) => toDayNumber(day));
  const firstDay = Math.min(...dayNumbers);
  const dayCount = Math.max(...dayNumbers) - firstDay + 1;
  const columnWidth = (area.right - area.left) / dayCount;
  const isDense = columnWidth < MIN_JOINED_COLUMN_WIDTH;
  const findLeftEdge = (day: string): number => area.left + (toDayNumber(day) - firstDay) * columnWidth;

  const highest = maxBy(allDays, ({ hits, runs }) => hits / runs);
  const scale = SCALES.find(({ top }) => highest && 100 * highest.hits <= top * highest.runs) ?? FULL_SCALE;
  const toY = (share: number): number => area.bottom - ((area.bottom - area.top) * 100 * share) / scale.top;
  const toPoint = (count: DayCount): DayPoint => ({
    ...count,
    x: findLeftEdge(count.day) + columnWidth / 2,
    y: toY(count.hits / count.runs),
  });
  function drawLine(series: DailyRate): string {
    const findPeriodShare = createPeriodShare(series);
    return joinDays(series.days.map(toPoint), ({ day, y }) => (isDense ? toY(findPeriodShare(day)) : y));
  }

  const hasSeveralYears = new Set(allDays.map(({ day }) => day.slice(0, 'YYYY'.length))).size > 1;
  const dateSpacing = MIN_DATE_SPACING[hasSeveralYears ? 'withYear' : 'withoutYear'];
  const dates = range(0, dayCount, Math.ceil(dateSpacing / columnWidth)).map((index) => ({
    x: area.left + (index + 0.5) * columnWidth,
    label: (hasSeveralYears ? formatDayWithYear : formatDay)(toRfc3339((firstDay + index) * DAY)),
  }));
  return {
    columnWidth,
    isDense,
    gridLines: range(0, scale.top + 1, scale.step).map((percent) => ({ y: toY(percent / 100), label: `${percent}%` })),
    dates: dates.filter(
      ({ x, label }) => x + estimateTextWidth(label, DATE.letterWidth) / 2 <= area.right + DATE.overhang,
    ),
    points: rate.days.map(toPoint),
    basePoints: base?.days.map(toPoint) ?? [],
    path: drawLine(rate),
    basePath: base ? drawLine(base) : '',
    shifts: rate.shifts.map((shift, index) => {
      const next = rate.shifts[index + 1];
      return { shift, x: findLeftEdge(shift.day), periodEnd: next ? findLeftEdge(next.day) : area.right };
    }),
  };
}
