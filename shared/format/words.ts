// Formats numbers and lists for use in sentences.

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
  const parts = names.length > maxNames ? [...names.slice(0, maxNames), `${names.length - maxNames} more`] : names;
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} ${conjunction} ${parts.at(-1)}` : (parts[0] ?? '');
}
