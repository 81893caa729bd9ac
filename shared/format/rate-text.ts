// Words for the share of CI runs that show something, day by day.
import type { DailyRate, DayCount, RateShift } from '../api/fleet-responses';
import { formatPercent } from './report-text';
import { formatCount } from './values';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const SMALLEST_PRINTED_P = 0.001;
const SHIFT_VERBS = { rose: 'The rate rose', fell: 'The rate fell', stopped: 'It stopped' };

export const DENSE_CHART_NOTE = 'Each dot is a day. The line is the rate between the days on which it changed.';

/** Formats the date of `2025-09-07` or `2025-09-07T10:00:00Z` as `7 Sep`. */
export function formatDay(date: string): string {
  const [, month = '', day = ''] = date.split(/[-T]/);
  return `${Number(day)} ${MONTHS[Number(month) - 1]}`;
}

export const formatDayWithYear = (date: string): string => `${formatDay(date)} ${date.slice(0, 'YYYY'.length)}`;

export const formatPValue = (p: number): string =>
  p < SMALLEST_PRINTED_P ? `p < ${SMALLEST_PRINTED_P}` : `p = ${p.toFixed(3)}`;

export const formatShift = ({ direction, day }: RateShift): string => `${SHIFT_VERBS[direction]} on ${formatDay(day)}`;

export const formatShareOfRuns = ({ hits, runs }: Pick<DayCount, 'hits' | 'runs'>): string =>
  `${hits} of ${formatCount(runs, 'run')} (${formatPercent(hits / runs)})`;

/** Follows `formatShift` and a comma. */
export function describeShiftEvidence({ before, after, p, version }: RateShift): string {
  const firstRun = version ? ` The first run of ${version} ended that day.` : '';
  return `from ${formatShareOfRuns(before)} to ${formatShareOfRuns(after)}, ${formatPValue(p)}.${firstRun}`;
}

/** Says whether enough runs have been clean since the last one that showed it. Null if none showed it. */
export function describeSinceLastSeen({ sinceLastSeen }: DailyRate): string | null {
  if (!sinceLastSeen) return null;
  const { cleanRuns, neededRuns, stopped, onlyAffectedJobs } = sinceLastSeen;
  const ofJobs = onlyAffectedJobs ? ' of the jobs that showed it' : '';
  if (cleanRuns === 0)
    return onlyAffectedJobs ? `No later run${ofJobs} could have shown it.` : 'The latest run that could show it did.';
  const clean = `${formatCount(cleanRuns, 'later run')}${ofJobs} could have shown it and did not.`;
  if (neededRuns === null) return `${clean} It was seen too rarely to tell whether it has stopped.`;
  if (stopped) return `${clean} At its earlier rate, ${neededRuns} would have been enough to say that it stopped.`;
  if (cleanRuns >= neededRuns)
    return `${clean} They all ended on the same day, so it is too early to say that it stopped.`;
  return `${clean} At its rate, it takes ${neededRuns} to say that it stopped.`;
}
