// Tells a change that happened twice within one second from one that an input lists twice, as when a run's files are
// joined. The monitor sorts its intervals by time, so real repeats have no interval of another time between them.
import type { MonitorInterval } from './interval-tags';

/** Records that share a line, as in compact JSON, are ordered by adding this much to its number for each. */
const ORDER_WITHIN_LINE = 2 ** -20;

export class RepeatedIntervals {
  private time: number | undefined;
  /** How often each interval has come since the time last changed, and the most that it ever came in such a row. */
  private readonly counts = new Map<string, number>();
  private readonly highestCounts = new Map<string, number>();
  private readonly lastOrders = new Map<string, number>();

  /** Must be called for every interval, whatever it is about. */
  moveTo(time: number): void {
    if (time === this.time) return;
    this.time = time;
    this.counts.clear();
    this.lastOrders.clear();
  }

  isListedAgain({ text, from, to, isState }: MonitorInterval): boolean {
    const key = `${from} ${to} ${isState} ${text}`;
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    if (count <= (this.highestCounts.get(key) ?? 0)) return true;
    this.highestCounts.set(key, count);
    return false;
  }

  /** Returns the orders of a change and of the end of its span, which follow the earlier ones of its `sequence`. */
  takeOrders(sequence: string, line: number): { order: number; endOrder: number } {
    const order = Math.max(line, (this.lastOrders.get(sequence) ?? 0) + ORDER_WITHIN_LINE);
    const endOrder = order === line ? line + 0.5 : order + ORDER_WITHIN_LINE;
    this.lastOrders.set(sequence, endOrder);
    return { order, endOrder };
  }
}
