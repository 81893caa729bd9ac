// Chooses the data that a window is judged from, so that what was collected after the window cannot change its findings.
import { partition, union, uniq } from 'es-toolkit';
import { isFromObject } from '../../../shared/domain/facts';
import { unfoldSaves } from '../../../shared/domain/repeated-saves';
import { groupBy } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/time';
import { isUndatedObject } from '../observations';
import { isObjectFact, type ObjectFact } from './combine-captures';
import type { DatedCapture } from './date-captures';
import { isOnlyContext } from './date-context';

export interface WindowSelection {
  /** The captures that had begun by the end of the window, without later copies of objects that they already show. */
  base: DatedCapture[];
  /**
   * Later observations that reach back into time that nothing else observed, as a `lastTransitionTime` does. They may
   * add findings about their own objects, and change none.
   */
  later: DatedCapture[];
}

/** A capture that nothing places in time belongs to every window. */
function findStart({ time, records, facts }: DatedCapture): number {
  return enclosingSpan([time, records?.from, ...facts.map(({ saved }) => saved?.to)])?.from ?? 0;
}

const getTime = ({ at, saved }: ObjectFact): number | null => at ?? saved?.to ?? null;

/** Names each part of its object, such as a condition, of which the fact shows the state at `end` or before. */
function listPartsKnownAt(fact: ObjectFact, end: number): string[] {
  const isEarly = (at: number | null | undefined): boolean => at != null && at <= end;
  if (fact.kind === 'snapshot')
    return isEarly(fact.latest) || fact.phases?.some(({ at }) => isEarly(at)) ? [`${fact.object} snapshot`] : [];
  const conditions = fact.conditions.filter(({ since, age }) => isEarly(since ?? (fact.at && age && fact.at - age)));
  const parts = [
    ...conditions.map(({ type }) => type),
    ...(fact.history?.some(({ from }) => isEarly(from)) ? ['history'] : []),
  ];
  return parts.map((part) => `${fact.object} ${part}`);
}

/** Splits each capture into what it keeps, and its objects that were saved after `end` though another has them earlier. */
function splitOffLaterCopies(captures: readonly DatedCapture[], end: number): DatedCapture[][] {
  const observations = captures.flatMap(({ facts }) => facts.filter(isObjectFact).filter(isFromObject));
  const byObject = groupBy(observations, ({ object }) => object);
  return captures.map((dated) => {
    const laterCopies = dated.facts.filter(isObjectFact).filter((fact) => {
      const savedAt = fact.via === 'object' ? (fact.saved?.to ?? 0) : 0;
      const isEarlier = (other: ObjectFact) => other.capture !== fact.capture && (getTime(other) ?? Infinity) < savedAt;
      return savedAt > end && byObject.get(fact.object)?.some(isEarlier);
    });
    if (laterCopies.length === 0) return [dated];
    const objects = new Set(laterCopies.map(({ object }) => object));
    const isLater = (fact: DatedCapture['facts'][number]) =>
      isObjectFact(fact) && isUndatedObject(fact) && objects.has(fact.object);
    const [later, kept] = partition(dated.facts, isLater);
    return [
      { ...dated, facts: kept },
      { ...dated, facts: later },
    ];
  });
}

/** Keeps of each capture the objects about which it shows something at `end` that no data before it does. */
function keepWhatReachesBack(base: readonly DatedCapture[], candidates: readonly DatedCapture[], end: number) {
  const seenThroughout = base
    .flatMap(({ facts }) => facts.filter(isObjectFact))
    .filter((fact) => isFromObject(fact) && (getTime(fact) ?? 0) >= end);
  const knownObjects = new Set(seenThroughout.map(({ object }) => object));
  const knownParts = new Set<string>();
  return candidates.flatMap((dated): DatedCapture | [] => {
    const observations = dated.facts.filter(isObjectFact).filter(({ object }) => !knownObjects.has(object));
    const informative = observations
      .map((fact) => ({
        object: fact.object,
        parts: uniq(unfoldSaves([fact]).flatMap((save) => listPartsKnownAt(save, end))),
      }))
      .filter(({ parts }) => parts.some((part) => !knownParts.has(part)));
    for (const { parts } of informative) for (const part of parts) knownParts.add(part);
    const objects = new Set(informative.map(({ object }) => object));
    return objects.size > 0 ? { ...dated, facts: observations.filter(({ object }) => objects.has(object)) } : [];
  });
}

/** Returns null if the window is judged from all of the data. `captures` are in the order in which they were added. */
export function selectForWindow(captures: readonly DatedCapture[], end: number): WindowSelection | null {
  if (captures.length < 2) return null;
  const begun = captures.filter((dated) => findStart(dated) <= end);
  // A window before all captures shows what the first one says about its past.
  const judged = captures.filter(({ facts }) => !isOnlyContext(facts));
  const included = judged.some((dated) => begun.includes(dated)) ? begun : union(begun, judged.slice(0, 1));
  const parts = splitOffLaterCopies(included, end);
  const candidates = [
    ...captures.filter((dated) => !included.includes(dated)),
    ...parts.flatMap((own) => own.slice(1)),
  ];
  if (candidates.length === 0) return null;
  const base = parts.flatMap((own) => own.slice(0, 1));
  // They are taken in the order in which they were added, so that one more never changes what the others showed.
  return {
    base,
    later: keepWhatReachesBack(
      base,
      candidates.toSorted((a, b) => a.capture.id - b.capture.id),
      end,
    ),
  };
}
