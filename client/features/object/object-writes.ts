// What the chart and the table of an object's writes say about each write and each writer.
import { sumBy } from 'es-toolkit';
import type { ObjectView } from '../../../shared/api/view-responses';
import { distinctWriterNames, writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { formatCount } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { spanContains, spansOverlap, type Span } from '../../../shared/lib/time';

export type ObjectWrite = ObjectView['writes'][number];
type CountedBucket = NonNullable<ObjectView['writers'][number]['buckets']>[number];
/** `noOps` counts those of its writes that are listed and changed nothing. */
export type WriteBucket = CountedBucket & { noOps: number };

export const isRefused = ({ code }: ObjectWrite): boolean => code >= 300;

export function describeOutcome(write: ObjectWrite): string {
  if (write.noOp) return 'no change';
  return isRefused(write) ? `refused with ${write.code}` : 'accepted';
}

/** One writer's writes in the visible time. */
export interface VisibleWriter extends Writer {
  name: string;
  /** These count every write. A listed write is a bucket of its own, unless the server left some out. */
  buckets: WriteBucket[];
  listed: ObjectWrite[];
}

const toBucket = (write: ObjectWrite): WriteBucket => ({
  from: write.at,
  to: write.at,
  writes: 1,
  refused: Number(isRefused(write)),
  noOps: Number(write.noOp),
});

function addNoOps(buckets: CountedBucket[], listed: ObjectWrite[]): WriteBucket[] {
  const noOps = listed.filter(({ noOp }) => noOp);
  return buckets.map((bucket) => ({ ...bucket, noOps: noOps.filter(({ at }) => spanContains(bucket, at)).length }));
}

export function listVisibleWriters({ writers, writes }: ObjectView, axis: Span): VisibleWriter[] {
  const names = distinctWriterNames(writers);
  const listedByWriter = groupBy(
    writes.filter(({ at }) => spanContains(axis, at)),
    writerKey,
  );
  return writers.map(({ user, manager, buckets }, index) => {
    const listed = listedByWriter.get(writerKey({ user, manager })) ?? [];
    const visibleBuckets = buckets?.filter((bucket) => spansOverlap(bucket, axis));
    return {
      user,
      manager,
      name: names[index] ?? '',
      buckets: visibleBuckets ? addNoOps(visibleBuckets, listed) : listed.map(toBucket),
      listed,
    };
  });
}

export const countWrites = (counts: readonly { writes: number }[]): number => sumBy(counts, ({ writes }) => writes);

/** An exported file has the buckets of the whole window, and the edge of a zoom may cut through one. */
export function formatWriteCount(buckets: readonly WriteBucket[], axis: Span): string {
  const isExact = buckets.every(({ from, to }) => from >= axis.from && to <= axis.to);
  return `${isExact ? '' : 'up to '}${formatCount(countWrites(buckets), 'write')}`;
}
