// A part of a busy object's writes covers too little time to show a slow pattern. Such a pattern consists of writes
// that are rare in each part, so those of all parts are few enough to be scanned together.
import { isAccepted, type Write } from '../../../shared/domain/facts';
import { effectiveSubresource, findFieldChanges, findNoOpWrites } from '../../../shared/domain/writes/body-shapes';
import { writerKey } from '../../../shared/domain/writes/writers';
import { groupBy } from '../../../shared/lib/lists';
import { spanContains, type Span } from '../../../shared/lib/time';

/**
 * This many writes of every other sort are kept on each side of a rare write. They show what it changed, and that a
 * writer which seems to answer it writes all the time.
 */
const NEIGHBOURS_PER_SORT = 6;

export interface RareWrites {
  rare: Set<Write>;
  /** The rare writes and their neighbours, in order. */
  kept: Write[];
  /** Those of `kept` that follow an accepted write which is not kept. */
  afterGaps: Set<Write>;
}

/** Writes are of one sort if they have the same writer, request and outcome. */
function groupBySort(writes: readonly Write[]): Write[][] {
  const noOps = findNoOpWrites(writes);
  const sortKey = (write: Write): string =>
    `${writerKey(write)}\n${write.verb} ${write.subresource} ${write.code} ${noOps.has(write)}`;
  return [...groupBy(writes, sortKey).values()];
}

/** For each writer and field, the writes by which that writer changed that field. */
const groupByChange = (writes: readonly Write[]): Write[][] =>
  [...groupBy(writes, effectiveSubresource).values()].flatMap((own) =>
    [...groupBy(findFieldChanges(own), ({ write, field }) => field + writerKey(write)).values()].map((changes) =>
      changes.map(({ write }) => write),
    ),
  );

function findRare(writes: readonly Write[], groups: readonly Write[][], span: Span, minCommon: number): Set<Write> {
  const [hasEarlier, hasLater] = [writes.some(({ at }) => at < span.from), writes.some(({ at }) => at > span.to)];
  // Even in a large group, the write after a long pause may end a repetition that began outside these writes.
  const listAtPauses = (group: Write[]): Write[] => [
    ...(hasEarlier ? group.slice(0, 1) : []),
    ...(hasLater ? group.slice(-1) : []),
  ];
  const rare = groups.flatMap((group) => (group.length < minCommon ? group : listAtPauses(group)));
  return new Set(rare.filter(({ at }) => spanContains(span, at)));
}

function findNeighbours(writes: readonly Write[], sorts: readonly Write[][], rare: ReadonlySet<Write>): Set<Write> {
  let rareSoFar = 0;
  const rareUpTo = new Map<Write | undefined, number>(
    writes.map((write) => [write, (rareSoFar += Number(rare.has(write)))]),
  );
  const isNearRare = (_: Write, index: number, sort: readonly Write[]): boolean =>
    (rareUpTo.get(sort[index + NEIGHBOURS_PER_SORT]) ?? rare.size) >
    (rareUpTo.get(sort[index - NEIGHBOURS_PER_SORT]) ?? 0);
  return new Set(sorts.flatMap((sort) => sort.filter(isNearRare)));
}

/** A write in `span` is rare if fewer than `minCommon` of `writes` are of its sort, or make one of its changes. */
export function selectRareWrites(writes: readonly Write[], span: Span, minCommon: number): RareWrites {
  const sorts = groupBySort(writes);
  const rare = findRare(writes, [...sorts, ...groupByChange(writes)], span, minCommon);
  if (rare.size === 0) return { rare, kept: [], afterGaps: new Set() };
  const kept = findNeighbours(writes, sorts, rare);
  const afterGaps = [...groupBy(writes.filter(isAccepted), effectiveSubresource).values()].flatMap((own) =>
    own.filter((write, index) => {
      const previous = own[index - 1];
      return kept.has(write) && (previous ? !kept.has(previous) : write.at < span.from);
    }),
  );
  return { rare, kept: writes.filter((write) => kept.has(write)), afterGaps: new Set(afterGaps) };
}
