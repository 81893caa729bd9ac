// A loop that saves objects each minute gives the same facts again and again, at other times and lines. Such saves are
// held folded: the first and the last are facts, and those between them are only numbers in a `SaveSeries`. No save is
// lost. Code that needs more than the first and the last unfolds them, for one object at a time.
import { isFromObject, type Condition, type Dated, type SourceKind, type SourceLocation } from './facts';

/** The saves that show one object in one state. Each list has an entry for each save, oldest first. */
export interface SaveSeries {
  /** A hash of all that the saves have in common. It is the same in each capture that shows the state. */
  state: number;
  ids: number[];
  times: number[];
  orders: number[];
  paths: string[];
  lines: number[];
  /** Only the rows of a table with a SINCE column have these. */
  ages?: number[];
}

/** The saves of a series from the index `from` up to, but not including, `to`. */
interface SaveRange {
  series: SaveSeries;
  from: number;
  to: number;
  /** The ID of their capture. Without it, they are in the capture of the fact that holds them. */
  capture?: number;
}

export interface Foldable {
  /** Which save this fact is, if it is one of a series. */
  save?: { series: SaveSeries; index: number };
  /** The later saves that are folded into this fact. The last save of all is always a fact of its own. */
  foldedSaves?: SaveRange[];
}

type FoldableFact = Dated & SourceLocation & Foldable & { id: number; order?: number; capture?: number };

/** Makes the fact of one save from any fact with the same state. */
function restoreSave<F extends FoldableFact>(sameState: F, { series, capture }: SaveRange, index: number): F {
  const { ids, times, orders, paths, lines, ages } = series;
  const fact: F & { conditions?: Condition[] } = { ...sameState };
  fact.id = ids[index] ?? 0;
  fact.at = times[index] ?? null;
  fact.order = orders[index];
  fact.path = paths[index] ?? '';
  fact.line = lines[index] ?? 0;
  fact.save = { series, index };
  fact.foldedSaves = undefined;
  if (capture !== undefined) fact.capture = capture;
  if (ages)
    fact.conditions = fact.conditions?.map((own) => (own.age === undefined ? own : { ...own, age: ages[index] }));
  return fact;
}

/** Returns the first save of the range, with all but the last folded into it, and the last. */
export function listEndsOfRange<F extends FoldableFact>(sameState: F, range: SaveRange): F[] {
  const { from, to } = range;
  if (to <= from) return [];
  const first = restoreSave(sameState, range, from);
  if (to - from > 2) first.foldedSaves = [{ ...range, from: from + 1, to: to - 1 }];
  return to - from === 1 ? [first] : [first, restoreSave(sameState, range, to - 1)];
}

const compareSaves = (a: FoldableFact, b: FoldableFact): number =>
  (a.at ?? 0) - (b.at ?? 0) || (a.order ?? 0) - (b.order ?? 0) || (a.capture ?? 0) - (b.capture ?? 0) || a.id - b.id;

/** Lists the saves that are folded into the fact, oldest first. `isWanted` chooses among them by their location. */
export function listFoldedSaves<F extends FoldableFact>(
  fact: F,
  isWanted?: (path: string, line: number) => boolean,
): F[] {
  const saves: F[] = [];
  for (const range of fact.foldedSaves ?? []) {
    const { paths, lines } = range.series;
    for (let index = range.from; index < range.to; index++)
      if (!isWanted || isWanted(paths[index] ?? '', lines[index] ?? 0)) saves.push(restoreSave(fact, range, index));
  }
  return saves.toSorted(compareSaves);
}

export const hasFoldedSaves = ({ foldedSaves }: Foldable): boolean => foldedSaves !== undefined;

const dropFoldedSaves = <F extends FoldableFact>(fact: F): F => ({ ...fact, foldedSaves: undefined });

/** Lists every save. Those that were folded into a fact follow it. */
export const unfoldSaves = <F extends FoldableFact>(facts: readonly F[]): F[] =>
  facts.flatMap((fact) => (hasFoldedSaves(fact) ? [dropFoldedSaves(fact)].concat(listFoldedSaves(fact)) : fact));

/** Lists every save, and puts them in order of time if any was folded. */
export const unfoldOldestFirst = <F extends FoldableFact>(facts: readonly F[]): readonly F[] =>
  facts.some(hasFoldedSaves) ? unfoldSaves(facts).toSorted(compareSaves) : facts;

/** Makes facts of the last save up to `time` and of the first after it, so that no fact holds saves from both sides. */
export function splitSavesAt<F extends FoldableFact>(facts: readonly F[], time: number): F[] {
  return facts.flatMap((fact) => {
    if (!fact.foldedSaves || (fact.at ?? 0) > time) return fact;
    const ends = fact.foldedSaves.flatMap((range) => {
      const firstAfter = range.series.times.findLastIndex((at) => at <= time) + 1;
      const before = { ...range, to: Math.min(range.to, firstAfter) };
      const after = { ...range, from: Math.max(range.from, firstAfter) };
      return [...listEndsOfRange(fact, before), ...listEndsOfRange(fact, after)];
    });
    return [dropFoldedSaves(fact), ...ends.toSorted(compareSaves)];
  });
}

type DeletableFact = FoldableFact & { deletedAt?: number };

const isRepeatedBy = (fact: DeletableFact, next: DeletableFact): boolean =>
  fact.save !== undefined &&
  fact.save.series.state === next.save?.series.state &&
  fact.deletedAt === next.deletedAt &&
  (fact.at ?? 0) <= (next.at ?? 0);

function addToRanges(ranges: SaveRange[], { save, capture }: FoldableFact): void {
  if (!save) return;
  const { series, index } = save;
  const range = ranges.findLast((candidate) => candidate.series === series);
  if (range?.to === index) range.to += 1;
  else ranges.push({ series, from: index, to: index + 1, capture });
}

/** Takes unfolded facts, and folds each that has the same state as the one before it and the one after it. */
export function foldSaves<F extends DeletableFact>(facts: readonly F[]): F[] {
  const kept: F[] = [];
  for (const [index, fact] of facts.entries()) {
    const [previous, next, holder] = [facts[index - 1], facts[index + 1], kept.at(-1)];
    if (holder && previous && next && isRepeatedBy(previous, fact) && isRepeatedBy(fact, next)) {
      const foldedSaves = holder.foldedSaves ?? [];
      if (!holder.foldedSaves) kept[kept.length - 1] = { ...holder, foldedSaves };
      addToRanges(foldedSaves, fact);
    } else kept.push(fact);
  }
  return kept;
}

/** The times of the saves that are folded into the fact, oldest first. */
export const listFoldedTimes = ({ foldedSaves = [] }: Foldable): number[] =>
  foldedSaves.flatMap(({ series, from, to }) => series.times.slice(from, to)).toSorted((a, b) => a - b);

/**
 * Takes facts of one object and kind. Says whether nothing else can come between the first and the last of the saves
 * that are folded together, in order of time or of `resourceVersion`. The saves between them then change no status.
 */
export function areFoldsUninterrupted(facts: readonly (DeletableFact & { via: SourceKind })[]): boolean {
  const sorted = facts.toSorted(compareSaves);
  return sorted.every((fact, index) => {
    const next = sorted[index + 1];
    if (!fact.foldedSaves) return fact.at !== null;
    if (!next || !isRepeatedBy(fact, next) || (listFoldedTimes(fact).at(-1) ?? 0) >= (next.at ?? 0)) return false;
    const orders = fact.foldedSaves.flatMap(({ series, from, to }) => series.orders.slice(from, to));
    return !isFromObject(fact) || (next.order === fact.order && orders.every((order) => order === fact.order));
  });
}

/** Puts one object's facts in order of time if any has folded saves, and unfolds those if something comes between them. */
export function unfoldIfInterrupted<F extends DeletableFact & { via: SourceKind }>(facts: readonly F[]): readonly F[] {
  return facts.some(hasFoldedSaves) && areFoldsUninterrupted(facts)
    ? facts.toSorted(compareSaves)
    : unfoldOldestFirst(facts);
}
