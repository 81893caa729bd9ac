export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The lower median, so that it is always a value that occurred. NaN of nothing. */
export const lowerMedian = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[(numbers.length - 1) >> 1] ?? NaN;

/** The differences between neighbours. */
export const differences = (numbers: readonly number[]): number[] =>
  numbers.slice(1).map((n, i) => n - (numbers[i] ?? n));

/** Code-point order: the same on every machine, unlike `localeCompare`. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
