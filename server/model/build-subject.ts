// Builds an object's conditions over time from its status facts, for an operator as for a node or a pod.
import { partition } from 'es-toolkit';
import { isFromObject, type StatusFact, type SubjectDetails } from '../../shared/domain/facts';
import type { Captured, Subject } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { unfoldIfInterrupted } from '../../shared/domain/repeated-saves';
import { compareText, groupBy } from '../../shared/lib/lists';
import { buildTimeline } from './condition-timeline';
import type { StatusCoverage } from './coverage';
import { sortByFact } from './observations';

export type StatusFacts = readonly Captured<StatusFact>[];

/**
 * Sorts facts oldest first, trusting the object itself over other sources. Other facts are kept only if they are older
 * or newer than all facts from the object. A saved object counts as the newest fact of its own capture.
 */
export function sortPreferringObjects(facts: StatusFacts): StatusFacts {
  const sort = (unsorted: StatusFacts) => sortByFact(unsorted, (fact) => fact);
  const objects = sort(facts.filter(isFromObject));
  const others = sort(facts.filter((fact) => !isFromObject(fact)));
  const firstTime = objects[0]?.at ?? Infinity;
  const last = objects.at(-1);
  const [later, rest] = partition(others, ({ at, assumedAt, capture }) => {
    const lastTime = last?.at ?? (capture === last?.capture ? undefined : last?.saved?.to);
    return (at ?? assumedAt ?? 0) > (lastTime ?? Infinity);
  });
  return [...rest.filter(({ at }) => (at ?? 0) < firstTime), ...objects, ...later];
}

export const sortByTime = (facts: StatusFacts): Captured<StatusFact>[] =>
  facts.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0) || a.order - b.order || a.capture - b.capture);

/** `facts` are oldest first. A table shows less than an object does, so it must not erase what an object showed. */
export const mergeDetails = (facts: readonly StatusFact[]): SubjectDetails =>
  facts.reduce<SubjectDetails>((merged, { details }) => Object.assign(merged, details), {});

export function buildSubject(object: string, folded: StatusFacts, coverage: StatusCoverage): Subject {
  const facts = unfoldIfInterrupted(folded);
  const observed = facts.flatMap((fact) => fact.conditions.map((condition) => ({ fact, condition })));
  const conditions = [...groupBy(observed, ({ condition }) => condition.type)]
    .map(([type, sameType]) => ({ type, intervals: buildTimeline(sameType, coverage) }))
    .toSorted((a, b) => compareText(a.type, b.type));
  const datedFacts = folded
    .map((fact) => (fact.saved ? { ...fact, at: fact.saved.to } : fact))
    .filter(({ at }) => at !== null);
  const oldestFirst = sortPreferringObjects(facts);
  const { path = '', line = 1, deletedAt, saved } = oldestFirst.at(-1) ?? {};
  return {
    name: parseObjectKey(object).name,
    object,
    conditions,
    details: mergeDetails([...facts, ...oldestFirst]),
    observations: sortByTime(datedFacts),
    watched: coverage.watched,
    deletedAt,
    hasFullStatus: facts.some(
      (fact) => isFromObject(fact) || (fact.via !== 'log' && fact.conditions.some(({ since }) => since)),
    ),
    hasEstimatedEnd: saved?.from === 0,
    path,
    line,
  };
}
