// Formats times and durations, which are microseconds, for people to read.
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, toRfc3339, type Span } from '../lib/time';
import { formatDecimal } from './words';

/** Formats a time as in `2025-03-04 10:00:01.250 UTC`. */
export function formatTime(at: number): string {
  const wholeMilliseconds = at - (at % MILLISECOND);
  return toRfc3339(wholeMilliseconds).replace('T', ' ').replace('Z', ' UTC');
}

/** Formats a span in whole seconds, as in `2025-03-04 10:00:01 – 10:20:00 UTC`. A shared date is shown once. */
export function formatSpan({ from, to }: Span): string {
  const start = formatTime(from - (from % SECOND));
  const end = formatTime(to - (to % SECOND));
  if (start === end) return end;
  const date = start.slice(0, 'YYYY-MM-DD'.length);
  return `${start.replace(' UTC', '')} – ${end.startsWith(date) ? end.slice(date.length + 1) : end}`;
}

/** A duration as a number and what follows that number, as in `2` and `h 5 min`. */
function splitDuration(duration: number): [amount: string, unit: string] {
  const inUnit = (unit: number): string => formatDecimal(duration / unit, duration < 10 * unit ? 1 : 0);
  function inTwoUnits(large: number, largeName: string, small: number, smallName: string): [string, string] {
    const smallCount = Math.round(duration / small);
    const remainder = smallCount % (large / small);
    return [
      `${Math.floor((smallCount * small) / large)}`,
      remainder ? `${largeName} ${remainder} ${smallName}` : largeName,
    ];
  }
  // A duration that would round to 1000 ms is shown in seconds.
  if (duration < SECOND - MILLISECOND / 2) return [inUnit(MILLISECOND), 'ms'];
  if (duration < 5 * MINUTE) return [inUnit(SECOND), 's'];
  if (duration < HOUR) return [`${Math.round(duration / MINUTE)}`, 'min'];
  return duration < 2 * DAY ? inTwoUnits(HOUR, 'h', MINUTE, 'min') : inTwoUnits(DAY, 'd', HOUR, 'h');
}

/** Formats a duration as in `221 ms`, `4.5 s`, `47 min` or `2 h 5 min`. */
export const formatDuration = (duration: number): string => splitDuration(duration).join(' ');

/** Formats two durations as in `21–32 ms` or `800 ms to 2 s`. */
export function formatDurationRange(shortest: number, longest: number): string {
  const [[shortAmount, shortUnit], [longAmount, longUnit]] = [splitDuration(shortest), splitDuration(longest)];
  if (shortUnit !== longUnit) return `${formatDuration(shortest)} to ${formatDuration(longest)}`;
  return shortAmount === longAmount ? formatDuration(longest) : `${shortAmount}–${formatDuration(longest)}`;
}
