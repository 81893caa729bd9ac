// What the chart and the table of an object's writes say about each write.
import type { ObjectView } from '../../../shared/api/view-responses';
import { writerKey } from '../../../shared/domain/writes/writers';

/** `delay` is the time since the previous write, if that came from another writer. */
export type ObjectWrite = ObjectView['writes'][number] & { delay?: number };

export const addTimeSinceOtherWriter = (writes: ObjectView['writes']): ObjectWrite[] =>
  writes.map((write, index) => {
    const previous = writes[index - 1];
    return previous && writerKey(previous) !== writerKey(write) ? { ...write, delay: write.at - previous.at } : write;
  });

export const isRefused = ({ code }: ObjectWrite): boolean => code >= 300;

export function describeOutcome(write: ObjectWrite): string {
  if (write.noOp) return 'no change';
  return isRefused(write) ? `refused with ${write.code}` : 'accepted';
}
