// Dates and orders status facts, many of which have no time, or only a time in whole seconds.
import { isFromObject, type Condition, type ConditionStatus, type StatusFact } from '../../shared/domain/facts';
import type { Captured } from '../../shared/domain/model';
import { compareText, groupBy } from '../../shared/lib/lists';

/** One condition of an object, and the fact that shows it. */
export interface Observation {
  fact: Captured<StatusFact>;
  condition: Condition;
}

/** Whether the fact is from an object in a file that does not say when it was saved. */
export const isUndatedObject = ({ via, at }: Pick<StatusFact, 'via' | 'at'>): boolean =>
  via === 'object' && at === null;

/** A fact that has no time of its own is no older than its newest `lastTransitionTime`, or else is as old as its file. */
export function estimateTime({ at, conditions, saved }: Captured<StatusFact>): number | null {
  if (at !== null || !conditions.some(({ since }) => since)) return at ?? saved?.to ?? null;
  return Math.max(...conditions.map(({ since = 0 }) => since));
}

/** An object in a must-gather was observed no earlier than the gathering began. */
export const findEarliestTime = (fact: Captured<StatusFact>): number =>
  Math.max(estimateTime(fact) ?? 0, fact.saved?.from ?? 0);

/** Sorts oldest first. If all facts have a `resourceVersion`, it decides, since an object's times are whole seconds. */
export function sortByFact<T>(items: readonly T[], getFact: (item: T) => Captured<StatusFact>): T[] {
  const haveResourceVersions = items.map(getFact).every((fact) => isFromObject(fact) && fact.order > 0);
  return items.toSorted((left, right) => {
    const a = getFact(left);
    const b = getFact(right);
    const byTime = findEarliestTime(a) - findEarliestTime(b);
    if (haveResourceVersions)
      return a.order - b.order || byTime || (a.saved?.to ?? 0) - (b.saved?.to ?? 0) || compareText(a.via, b.via);
    if (a.at !== null || b.at !== null) return byTime || a.order - b.order;
    const byCapture = (a.saved && b.saved ? a.saved.to - b.saved.to : 0) || a.capture - b.capture;
    return byTime || byCapture || (b.ago ?? 0) - (a.ago ?? 0) || compareText(a.path, b.path) || a.order - b.order;
  });
}

/** The same event may have been saved twice with different counts. Only its last copy is kept. */
function dropRepeatedChanges(observations: readonly Observation[]): Observation[] {
  const byChange = groupBy(observations, ({ condition }) => `${condition.change?.before} ${condition.status}`);
  return [...byChange.values()]
    .flatMap((sameChange) => [...groupBy(sameChange, ({ condition }) => condition.message).values()])
    .flatMap((copies) => copies.slice(-1));
}

/** Finds the index of the change that starts from `status`, or -1. */
function findNextChange(changes: readonly Observation[], status: ConditionStatus | undefined): number {
  if (status) return changes.findIndex(({ condition }) => condition.change?.before === status);
  // With no status to go by, the first change is the one that starts from a status that no change leads to.
  const reached = changes.map(({ condition }) => condition.status);
  return changes.findIndex(({ condition: { change } }) => !change?.before || !reached.includes(change.before));
}

/**
 * Sorts one condition's observations oldest first. Changes within one second are ordered by the status that each
 * starts from: if the condition was True, "True to False" comes before "False to True".
 */
export function sortObservations(observations: readonly Observation[]): Observation[] {
  const namesEarlierStatus = ({ condition }: Observation): boolean => Boolean(condition.change?.before);
  const byTime = sortByFact(observations, ({ fact }) => fact);
  if (!byTime.some(namesEarlierStatus)) return byTime;
  const sorted: Observation[] = [];
  for (const simultaneous of groupBy(byTime, ({ fact }) => fact.at).values()) {
    if (!simultaneous.some(namesEarlierStatus)) {
      for (const observation of simultaneous) sorted.push(observation);
      continue;
    }
    const remaining = dropRepeatedChanges(simultaneous);
    while (remaining.length > 0) {
      const index = findNextChange(remaining, sorted.at(-1)?.condition.status);
      sorted.push(...remaining.splice(Math.max(0, index), 1));
    }
  }
  return sorted;
}
