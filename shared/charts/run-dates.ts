// The dates for charts that give each CI run the same width, oldest first. A run has the day in UTC on which it ended.
import { compact, range, uniq } from 'es-toolkit';
import { formatDay, formatDayWithYear } from '../format/rate-text';

/** In pixels. This leaves room for the longest label. */
const MIN_TICK_SPACING = 84;

type DatedRun = { at: string | null };

/** `first` and `last` are the dates at the ends of a trend, and `points` those of each of its points. */
export type TrendDates = { first: string; last: string; points: string[] };

const listDates = (runs: readonly DatedRun[]): string[] => compact(runs.map(({ at }) => at));

/** The year is given only if the runs have several. */
function createDayFormat(runs: readonly DatedRun[]): (at: string | null | undefined) => string {
  const years = new Set(listDates(runs).map((at) => at.slice(0, 'YYYY'.length)));
  const format = years.size > 1 ? formatDayWithYear : formatDay;
  return (at) => (at ? format(at) : 'no date');
}

/** Each point of a trend stands for an equal part of the runs. */
export function listTrendDates(runs: readonly DatedRun[], pointCount: number): TrendDates {
  const formatDate = createDayFormat(runs);
  const points = divideForTrend(runs, pointCount).map((group) =>
    uniq([group[0], group.at(-1)].map((run) => formatDate(run?.at))).join(' – '),
  );
  return { first: formatDate(runs[0]?.at), last: formatDate(runs.at(-1)?.at), points };
}

/** Marks the first run of each day, as far as there is room. */
export function listDayTicks(runs: readonly DatedRun[], columnWidth: number): { x: number; label: string }[] {
  const formatDate = createDayFormat(runs);
  const labels = runs.map(({ at }) => formatDate(at));
  const ticks: { x: number; label: string }[] = [];
  for (const [column, label] of labels.entries()) {
    const x = column * columnWidth;
    if (label !== labels[column - 1] && x - (ticks.at(-1)?.x ?? -Infinity) >= MIN_TICK_SPACING)
      ticks.push({ x, label });
  }
  return ticks;
}

/** Divides the runs into consecutive groups of nearly equal size, one for each point of a trend. */
export function divideForTrend<Run>(runs: readonly Run[], pointCount: number): Run[][] {
  const findStart = (point: number): number => Math.floor((point * runs.length) / pointCount);
  return range(pointCount).map((point) => runs.slice(findStart(point), findStart(point + 1)));
}
