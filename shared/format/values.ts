// Formats numbers, lists and durations for people to read. Durations are microseconds.
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND } from '../lib/time';

/** Separates the thousands of a whole number. `toLocaleString` is avoided because its first call takes 25 ms. */
export const formatNumber = (value: number): string => String(value).replace(/\B(?=(?:\d{3})+$)/g, ',');

/** Rounds a number and leaves out trailing zeros. */
export const formatDecimal = (value: number, maxDecimals: number): string => String(Number(value.toFixed(maxDecimals)));

export const formatCount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

export const truncate = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;

/** Formats names as `a, b and c`, or as `a, b, c and 4 more`. */
export function formatList(names: readonly string[], maxNames = 3, conjunction = 'and'): string {
  const parts =
    names.length > maxNames ? [...names.slice(0, maxNames), `${formatNumber(names.length - maxNames)} more`] : names;
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} ${conjunction} ${parts.at(-1)}` : (parts[0] ?? '');
}

/** A duration as a number and what follows that number, as in `2` and `h 5 min`. */
function splitDuration(duration: number): [amount: string, unit: string] {
  const inUnit = (unit: number): string => formatDecimal(duration / unit, duration < 10 * unit ? 1 : 0);
  function inTwoUnits(large: number, largeName: string, small: number, smallName: string): [string, string] {
    const smallCount = Math.round(duration / small);
    const remainder = smallCount % (large / small);
    const largeCount = Math.floor((smallCount * small) / large);
    return [String(largeCount), remainder ? `${largeName} ${remainder} ${smallName}` : largeName];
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
