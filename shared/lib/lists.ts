// List helpers that es-toolkit lacks, or has with other behaviour.

/** A call with many more arguments than this overflows the stack. */
const MAX_ARGUMENTS = 10_000;

/** Returns a Map, which keeps the keys in order of first appearance and is safe for a key such as `__proto__`. */
export function groupBy<T, K>(items: Iterable<T>, getKey: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The number at `position` in sorted order. Hoare's selection finds it without sorting the rest. */
function selectNth(numbers: readonly number[], position: number): number {
  const values = new Float64Array(numbers);
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[position] as number;
    let [left, right] = [low, high];
    while (left <= right) {
      while ((values[left] as number) < pivot) left += 1;
      while ((values[right] as number) > pivot) right -= 1;
      if (left > right) break;
      const swapped = values[left] as number;
      values[left++] = values[right] as number;
      values[right--] = swapped;
    }
    if (right < position) low = left;
    if (left > position) high = right;
  }
  return values[position] ?? NaN;
}

/** Of two middle values it takes the lower, so the result is always in the list. It is NaN for an empty list. */
export const lowerMedian = (numbers: readonly number[]): number =>
  selectNth(numbers, Math.floor((numbers.length - 1) / 2));

/** Like `median` of es-toolkit, but quick on long lists. */
export function median(numbers: readonly number[]): number {
  const lower = lowerMedian(numbers);
  return numbers.length % 2 === 1 ? lower : (lower + selectNth(numbers, numbers.length / 2)) / 2;
}

/** Joins lists, like `flat`, which takes many times as long over long ones. */
export function concatenate<T>(lists: readonly (readonly T[])[]): T[] {
  let joined: T[] = [];
  for (let start = 0; start < lists.length; start += MAX_ARGUMENTS)
    joined = joined.concat(...lists.slice(start, start + MAX_ARGUMENTS));
  return joined;
}

export function isAscending(numbers: readonly number[]): boolean {
  for (let index = 1; index < numbers.length; index++)
    if ((numbers[index] as number) < (numbers[index - 1] as number)) return false;
  return true;
}

/**
 * Counts by binary search how many of the ascending numbers are below `limit`. It must never be given other lists: V8
 * would then store each number of a list as an object, which makes a long list many times as slow to read and to collect.
 */
export function countBelow(numbers: readonly number[], limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((numbers[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the differences between neighbours: `[1, 4, 9]` gives `[3, 5]`. */
export function differences(numbers: readonly number[]): number[] {
  const result = numbers.slice(1);
  for (let index = 0; index < result.length; index++)
    result[index] = (result[index] as number) - (numbers[index] as number);
  return result;
}

/** Compares by character code, which gives the same order on every machine, unlike `localeCompare`. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Groups the items that `pairs` connect, directly or through others. Groups and their items keep the order of `items`. */
export function findConnectedGroups<T>(items: readonly T[], pairs: Iterable<readonly [T, T]>): T[][] {
  const groups = new Map(items.map((item) => [item, [item]]));
  for (const pair of pairs) {
    const [smaller = [], larger = []] = pair
      .map((item) => groups.get(item) ?? [])
      .toSorted((a, b) => a.length - b.length);
    if (smaller === larger) continue;
    for (const item of smaller) {
      larger.push(item);
      groups.set(item, larger);
    }
  }
  return [...groupBy(items, (item) => groups.get(item)).values()];
}
