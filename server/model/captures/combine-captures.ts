// Joins the facts of several captures into one set: a record that two files or captures share counts once, and a
// deleted object ends at its deletion.
import { partition } from 'es-toolkit';
import { isFromObject, type DeletionFact, type SnapshotFact, type StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { groupBy } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/time';
import { createChangeFilter } from './copied-changes';
import { findDistinctNotes } from './copied-notes';
import { isTimeless, type DatedCapture } from './date-captures';
import { transformEverySave } from './folded-objects';
import { markMissingCondition, preferFinerMetrics } from './metric-conditions';

export type ObjectFact = Captured<StatusFact> | Captured<SnapshotFact>;

export const isObjectFact = (fact: CapturedFact): fact is ObjectFact =>
  fact.kind === 'status' || fact.kind === 'snapshot';

/** The same status in two must-gathers is two observations. Any other fact is the same record wherever it is. */
const getRecordKey = (fact: CapturedFact): number | string =>
  fact.kind === 'status' && fact.saved ? `${fact.id} ${fact.saved.to}` : fact.id;

/** A paste that repeats the previous observation of its object adds nothing. After a different one, it counts again. */
function listNewTimelessFacts(captures: readonly DatedCapture[]): CapturedFact[] {
  const previousIds = new Map<string, Set<number>>();
  return captures.flatMap(({ facts }) =>
    [...groupBy(facts.filter(isObjectFact), ({ kind, object }) => `${kind} ${object}`)].flatMap(([key, own]) => {
      const fresh = own.filter((fact) => isTimeless(fact) && !previousIds.get(key)?.has(fact.id));
      previousIds.set(key, new Set(own.map(({ id }) => id)));
      return fresh;
    }),
  );
}

/** Copies are in the order of their captures. */
function dropCopies(facts: readonly CapturedFact[]): CapturedFact[] {
  const byKey = new Map<number | string, CapturedFact>();
  for (const fact of facts) {
    const key = getRecordKey(fact);
    const first = byKey.get(key);
    if (!first) byKey.set(key, fact);
    else if (fact.saved && fact.saved.to > (first.saved?.to ?? 0)) byKey.set(key, { ...first, saved: fact.saved });
  }
  return [...byKey.values()];
}

function dropRepeatedFacts(captures: readonly DatedCapture[]): readonly CapturedFact[] {
  if (captures.length === 1) return captures[0]?.facts ?? [];
  const [timeless, others] = partition(
    captures.flatMap(({ facts }) => facts),
    isTimeless,
  );
  return [...transformEverySave(others, dropCopies), ...(timeless.length > 0 ? listNewTimelessFacts(captures) : [])];
}

/** Without a `resourceVersion`, a time or the place in one file tells which came first. */
function precedes(fact: ObjectFact, deletion: Captured<DeletionFact>): boolean {
  const hasResourceVersion = fact.order > 0 && isFromObject(fact);
  if (hasResourceVersion && deletion.order > 0) return fact.order <= deletion.order;
  if (fact.at !== null && deletion.at !== null) return fact.at <= deletion.at;
  return fact.capture === deletion.capture && fact.path === deletion.path && fact.line <= deletion.line;
}

/** A saved watch has no times, so the deletion is put at the last time at which the object is known to have existed. */
function estimateDeletionTime(deletion: Captured<DeletionFact>, before: readonly ObjectFact[]): number | undefined {
  const seenAt = before.map(({ at, saved, capture }) => at ?? (capture === deletion.capture ? null : saved?.to));
  return deletion.at ?? enclosingSpan([deletion.latest, ...seenAt])?.to;
}

function markDeletions(facts: readonly CapturedFact[]): readonly CapturedFact[] {
  const deletions = facts.filter((fact) => fact.kind === 'deletion');
  const byObject = groupBy(facts.filter(isObjectFact), ({ object }) => object);
  const deletedAt = new Map<CapturedFact, number | undefined>();
  // An object can be created again, so each observation belongs to the first deletion that follows it.
  for (const deletion of deletions.toSorted((a, b) => a.order - b.order || a.line - b.line)) {
    const before =
      byObject.get(deletion.object)?.filter((fact) => !deletedAt.has(fact) && precedes(fact, deletion)) ?? [];
    const at = estimateDeletionTime(deletion, before);
    for (const fact of before) deletedAt.set(fact, at);
  }
  return facts.map((fact) => (deletedAt.has(fact) ? { ...fact, deletedAt: deletedAt.get(fact) } : fact));
}

/** Of equal facts, that of the capture that was added first is kept, so evidence keeps pointing at the same file. */
export function combineCaptures(captures: readonly DatedCapture[], assumptions: Set<string>): readonly CapturedFact[] {
  // Copies are sought while each capture still has all of its facts.
  const allFacts = captures.flatMap(({ facts }) => facts);
  const distinctNotes = findDistinctNotes(allFacts);
  const distinct = dropRepeatedFacts(captures)
    .filter(({ kind, id }) => kind !== 'note' || distinctNotes.has(id))
    .flatMap(createChangeFilter(allFacts, assumptions));
  const combined = preferFinerMetrics(distinct.map(markMissingCondition));
  return combined.some(({ kind }) => kind === 'deletion') ? transformEverySave(combined, markDeletions) : combined;
}
