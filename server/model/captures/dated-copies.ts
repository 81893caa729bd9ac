// Finds the dated records that several files share. Each record of one file stands for at most one of another, so what
// one file lists twice within a second still counts twice.
import { groupBy } from '../../../shared/lib/lists';
import { MILLISECOND, MINUTE, SECOND } from '../../../shared/lib/time';

export interface Comparison<T> {
  getTime: (record: T) => number;
  /** Only records with the same wording can be copies of each other. */
  getWording: (record: T) => string;
  /** How far apart two files may date one record. */
  getTolerance: (a: T, b: T) => number;
  /** Whether a copy is still worth keeping beside its original. */
  addsTo?: (copy: T, original: T) => boolean;
}

/** The container runtime stamps a log line this soon after the time that the program printed in it. */
export const MAX_LOG_DELAY = 50 * MILLISECOND;
/** A table of events gives ages in whole minutes, and the `date` that they count from was printed some time before. */
export const MAX_AGE_ERROR = 2 * MINUTE;

export const hasFraction = (at: number): boolean => at % SECOND !== 0;

/** One format may cut a time to whole seconds. Otherwise the two differ by no more than `maxDelay`. */
export const getFormatTolerance = (a: number, b: number, maxDelay: number): number =>
  hasFraction(a) === hasFraction(b) ? maxDelay : SECOND - 1 + maxDelay;

/** Maps each record to an original of its own that is near in time. Both lists are oldest first. */
function pairByTime<T>(records: readonly T[], originals: readonly T[], { getTime, getTolerance }: Comparison<T>) {
  const pairs = new Map<T, T>();
  let next = 0;
  for (const record of records) {
    const getDelay = (original: T): number => getTime(record) - getTime(original);
    let original = originals[next];
    while (original && getDelay(original) > getTolerance(record, original)) original = originals[++next];
    if (!original || -getDelay(original) > getTolerance(record, original)) continue;
    pairs.set(record, original);
    next += 1;
  }
  return pairs;
}

/** Equal times are paired first, so that a record is not taken for the copy of its neighbour. */
function listNewRecords<T>(records: readonly T[], originals: readonly T[], comparison: Comparison<T>): T[] {
  const exact = pairByTime(records, originals, { ...comparison, getTolerance: () => 0 });
  const taken = new Set(exact.values());
  const near = pairByTime(
    records.filter((record) => !exact.has(record)),
    originals.filter((original) => !taken.has(original)),
    comparison,
  );
  return records.filter((record) => {
    const original = exact.get(record) ?? near.get(record);
    return !original || comparison.addsTo?.(record, original);
  });
}

/** Returns every record of the first file, and of each other file those that no file before it has. */
export function dropDatedCopies<T>(files: readonly (readonly T[])[], comparison: Comparison<T>): T[] {
  const byTime = (a: T, b: T): number => comparison.getTime(a) - comparison.getTime(b);
  const distinct = new Map<string, T[]>();
  for (const [wording, own] of files.flatMap((file) => [...groupBy(file.toSorted(byTime), comparison.getWording)])) {
    const originals = distinct.get(wording);
    distinct.set(wording, originals?.concat(listNewRecords(own, originals, comparison)).toSorted(byTime) ?? own);
  }
  return [...distinct.values()].flat();
}
