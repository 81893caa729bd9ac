// Divides a cluster's time into slices, and chooses those that can share their queries.
import { range, sumBy, uniq } from 'es-toolkit';
import { HOUR, spanContains, type Span } from '../../../shared/lib/time';

export const SLICE_DURATION = 6 * HOUR;
/** A slice is scanned with this much of each neighbour, so that a slow fight across its edge is seen whole. */
export const SLICE_MARGIN = HOUR;
export const HISTORY_NAME = 'history';
/** Slices share their queries while they have no more writes than this together. */
const MAX_SHARED_WRITES = 50_000;

export interface Slice {
  /** The name under which it is cached. */
  name: string;
  /** Retention reads this from the cached JSON, to drop the results of time that it has pruned. */
  span: Span;
  /** Grows with each change to the writes that its scan reads. Null if the store's scope has only some of them. */
  changes: number | null;
  /** How many writes its scan reads. Retention lowers `changes`, so that alone may come back to an earlier value. */
  writes: number;
}

export const withMargin = ({ from, to }: Span): Span => ({ from: from - SLICE_MARGIN, to: to + SLICE_MARGIN });

export const findSliceStart = (at: number): number => at - (at % SLICE_DURATION);

const listHours = ({ from, to }: Span): number[] => range(from, to, HOUR);

type HourCount = { ts: number; writes: number; changes: number };

const sumCounts = (counts: readonly HourCount[], isPartial: boolean): Pick<Slice, 'changes' | 'writes'> => ({
  changes: isPartial ? null : sumBy(counts, ({ changes }) => changes),
  writes: sumBy(counts, ({ writes }) => writes),
});

export class SlicePlan {
  private readonly byHour: Map<number, HourCount>;

  /** `hours` are oldest first. `partialHours` are those of which the store's scope has only some writes. */
  constructor(
    private readonly hours: readonly HourCount[],
    private readonly partialHours: ReadonlySet<number>,
  ) {
    this.byHour = new Map(hours.map((hour) => [hour.ts, hour]));
  }

  /** Each slice that has writes. */
  listSlices(): Slice[] {
    return uniq(this.listWrittenHours().map(findSliceStart)).map((from) => {
      const span = { from, to: from + SLICE_DURATION - 1 };
      const hours = listHours(withMargin(span));
      const isPartial = hours.some((hour) => this.partialHours.has(hour));
      const counts = hours.flatMap((hour) => this.byHour.get(hour) ?? []);
      return { name: `slice ${from}`, span, ...sumCounts(counts, isPartial) };
    });
  }

  /** The whole history, unless a slice sees all of it. */
  findHistory(isLive: boolean): Slice | null {
    const written = this.listWrittenHours();
    const [first = 0, last = 0] = [written[0], written.at(-1)];
    if (findSliceStart(first) === findSliceStart(last) || last - first <= SLICE_MARGIN) return null;
    // A live cluster's last hour is left to its slice, or else every batch would have all of the history read again.
    const span = { from: first, to: last + (isLive ? 0 : HOUR) - 1 };
    const isPartial = [...this.partialHours].some((hour) => spanContains(span, hour));
    const counts = this.hours.filter(({ ts }) => spanContains(span, ts));
    return { name: HISTORY_NAME, span, ...sumCounts(counts, isPartial) };
  }

  /** Groups successive slices. The writes between two of them count too, since the queries read those as well. */
  groupSlices<T extends Slice>(slices: readonly T[]): T[][] {
    const groups: T[][] = [];
    let [nextHour, writes] = [0, 0];
    for (const slice of slices) {
      const read = withMargin(slice.span);
      for (let hour; (hour = this.hours[nextHour]) && hour.ts <= read.to; nextHour++) writes += hour.writes;
      const last = groups.at(-1);
      if (last && writes <= MAX_SHARED_WRITES) last.push(slice);
      else {
        groups.push([slice]);
        writes = slice.writes;
      }
    }
    return groups;
  }

  private listWrittenHours(): number[] {
    return this.hours.filter(({ writes }) => writes > 0).map(({ ts }) => ts);
  }
}
