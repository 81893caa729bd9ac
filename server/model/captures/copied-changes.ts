// Finds the changes of a condition that several files report. Their facts differ, since each has its own line number
// and each format its own time.
import { partition, sortBy, uniqBy } from 'es-toolkit';
import type { CapturedFact } from '../../../shared/domain/model';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND, enclosingSpan } from '../../../shared/lib/time';
import { isDiff } from '../logged-diffs';
import type { Observation } from '../observations';
import { MAX_AGE_ERROR, MAX_LOG_DELAY, dropDatedCopies, getFormatTolerance, hasFraction } from './dated-copies';

/** A condition that its source reports as changed. */
type Change = Observation;
/** Maps each copy to its original. */
type Pairs = Map<Change, Change>;

const ASSUMED_COPIES =
  'Some events have no time, and another input has the same changes in the same words. They are taken to be the same events, and count once.';

/** Rows that have only ages are placed before the time 0. */
const getTime = ({ fact }: Change): number => fact.at ?? -(fact.ago ?? 0);
/** An Event object is ordered by its `resourceVersion`, and any other record of an event by its line. */
const isEventObject = ({ fact }: Change): boolean => fact.via === 'event' && fact.order !== fact.line;
const isCoarse = ({ fact }: Change): boolean => fact.precision > SECOND || fact.ago !== undefined;
const describeChange = ({ condition }: Change): string => `${condition.status} ${condition.message}`;
const sortOldestFirst = (changes: readonly Change[]): Change[] => sortBy(changes, [getTime, ({ fact }) => fact.order]);
const groupBySource = (changes: readonly Change[]): Change[][] => [
  ...groupBy(changes, ({ fact }) => fact.via).values(),
];

/** Event objects have exact times and are put in order without their files, so all of them are one list. */
function groupByFile(changes: readonly Change[]): Change[][] {
  const getFile = ({ fact }: Change): string => `${fact.capture} ${fact.yearless} ${fact.path}`;
  return [...groupBy(sortOldestFirst(changes), (change) => isEventObject(change) || getFile(change)).values()];
}

function getTolerance(a: Change, b: Change): number {
  if ([a, b].some((change) => isCoarse(change) || isEventObject(change))) return MAX_AGE_ERROR;
  return getFormatTolerance(getTime(a), getTime(b), a.fact.via === 'log' ? MAX_LOG_DELAY : 0);
}

/** Takes the changes of one kind of source. Those of the fullest file stay, since only a file orders one second. */
function listDistinctInSource(changes: readonly Change[]): Change[] {
  const files = sortBy(groupByFile(changes), [
    (file) => !file.some(isEventObject),
    (file) => file.some(isCoarse),
    (file) => -file.length,
    (file) => !file.map(getTime).some(hasFraction),
    ([first]) => first?.fact.capture,
    ([first]) => first?.fact.path,
  ]);
  // The monitor's formats word one message differently.
  const isFromMonitor = changes.some(({ fact }) => fact.via === 'monitor' || fact.via === 'span');
  return dropDatedCopies(files, {
    getTime,
    getTolerance,
    getWording: isFromMonitor ? ({ condition }) => condition.status : describeChange,
    addsTo: (copy, original) => (copy.fact.until ?? 0) > (original.fact.until ?? Infinity) + SECOND,
  });
}

/** Kinds of source are not compared with each other here, since `mergeSources` aligns them. */
const listDistinctDated = (changes: readonly Change[]): Change[] =>
  groupBySource(changes).flatMap(listDistinctInSource);

/** Pairs the last change of each wording with the last original of that wording, and so on towards the first. */
function pairByWording(changes: readonly Change[], originals: readonly Change[]): Pairs {
  const unpaired = groupBy(originals, describeChange);
  const pairs: Pairs = new Map();
  for (const change of changes.toReversed()) {
    const original = unpaired.get(describeChange(change))?.pop();
    if (original) pairs.set(change, original);
  }
  return pairs;
}

/** Whether the ages of the copies lie as far apart as the times of their originals. */
function haveSameSpacing(pairs: Pairs): boolean {
  const withAges = [...pairs].filter(([{ fact }]) => fact.ago !== undefined);
  const printed = enclosingSpan(withAges.map(([copy, original]) => getTime(original) - getTime(copy)));
  return !printed || printed.to - printed.from <= MAX_AGE_ERROR;
}

/** A list that was collected at another time may tell of a new fault in the same words, so more than those must fit. */
function pairWithOtherCaptures(changes: readonly Change[], originals: readonly Change[]): Pairs | undefined {
  const isAssumedNewer = changes.some(({ fact }) => fact.assumedAt !== undefined);
  const candidates = [pairByWording(changes, originals), pairByWording(changes.toReversed(), originals.toReversed())];
  // A list that was printed later has the newest of the known changes too.
  const hasNewest = (pairs: Pairs): boolean => [...pairs.values()].some((original) => original === originals.at(-1));
  return candidates.find((pairs) => haveSameSpacing(pairs) && (!isAssumedNewer || hasNewest(pairs)));
}

/**
 * Without a time, what remains of a list is placed beside the other data and not within it. So where copies follow a new
 * change, the last of them stays if it ends that change's status, which would otherwise seem to last.
 */
function dropUndatedCopies(file: readonly Change[], isCopy: (change: Change) => boolean): Change[] {
  const kept: Change[] = [];
  for (const [index, change] of file.entries()) {
    const [previous, next] = [kept.at(-1), file[index + 1]];
    const isLastCopy = !next || !isCopy(next);
    const endsStatus = previous?.fact.at === null && previous.condition.status !== change.condition.status;
    if (!isCopy(change) || (isLastCopy && endsStatus)) kept.push(change);
  }
  return kept;
}

/** Takes changes that have no time of their own, such as the rows of `oc get events`, and returns the new ones. */
function listDistinctUndated(changes: readonly Change[], datedSources: readonly Change[][]): Change[] {
  let distinct: Change[] = [];
  const files = sortBy(groupByFile(changes), [
    ([first]) => first?.fact.capture,
    (file) => -file.length,
    ([first]) => first?.fact.path,
  ]);
  for (const file of files) {
    // Where a time was given to a table, that time decides whether another capture has its rows.
    const timeless = file.filter(({ fact }) => fact.at === null);
    const allPairs = [...datedSources, distinct].flatMap((known) => {
      const [together, apart] = partition(sortOldestFirst(known), ({ fact }) => fact.capture === file[0]?.fact.capture);
      return [pairByWording(file, together), pairWithOtherCaptures(timeless, apart)];
    });
    distinct = distinct.concat(dropUndatedCopies(file, (change) => allPairs.some((pairs) => pairs?.has(change))));
  }
  return distinct;
}

/** `diffs` are the logged diffs that show the same condition. The first with each `lastTransitionTime` shows a change. */
function listDistinct(changes: readonly Change[], diffs: readonly Observation[] = []): Change[] {
  const [undated, dated] = partition(changes, ({ fact }) => fact.at === null || fact.ago !== undefined);
  const distinct = listDistinctDated(dated);
  const shownByDiffs = uniqBy(sortOldestFirst(diffs), ({ condition }) => `${condition.status} ${condition.since}`);
  const datedSources = [...groupBySource(distinct), shownByDiffs];
  const [timeless, withGivenTime] = partition(
    listDistinctUndated(undated, datedSources),
    ({ fact }) => fact.at === null,
  );
  return [...timeless, ...(withGivenTime.length > 0 ? listDistinctDated([...distinct, ...withGivenTime]) : distinct)];
}

/** The reader works out the states of nodes and pods from a whole file, and gives them no line numbers to differ in. */
function listChanges(fact: CapturedFact): Change[] {
  if (fact.kind !== 'status' || findSubjectKind(fact.object)) return [];
  return fact.conditions.filter(({ change }) => change).map((condition) => ({ fact, condition }));
}

const listDatedDiffs = (fact: CapturedFact): Observation[] =>
  fact.kind === 'status' && fact.at !== null
    ? fact.conditions.map((condition) => ({ fact, condition })).filter(isDiff)
    : [];

const groupByCondition = (observations: readonly Observation[]) =>
  groupBy(observations, ({ fact, condition }) => `${fact.object} ${condition.type}`);

/** Returns a function that takes the copies out of a fact. Facts with one ID stay or go together. */
export function createChangeFilter(allFacts: readonly CapturedFact[], assumptions: Set<string>) {
  const diffs = groupByCondition(allFacts.flatMap(listDatedDiffs));
  const byCondition = [...groupByCondition(allFacts.flatMap(listChanges))];
  const identify = ({ fact, condition }: Change): string => `${fact.id} ${condition.type}`;
  const distinct = new Set(byCondition.flatMap(([key, own]) => listDistinct(own, diffs.get(key))).map(identify));
  return (fact: CapturedFact): CapturedFact | [] => {
    const copies = listChanges(fact).filter((change) => !distinct.has(identify(change)));
    if (fact.kind !== 'status' || copies.length === 0) return fact;
    if (fact.at === null) assumptions.add(ASSUMED_COPIES);
    const conditions = fact.conditions.filter((condition) => !copies.some((copy) => copy.condition === condition));
    return conditions.length > 0 || fact.versions ? { ...fact, conditions } : [];
  };
}
