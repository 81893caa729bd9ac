// Adds the updates that the metric cluster_version shows to the ClusterVersion's history. Each answer of Prometheus
// shows only those of its own time.
import { sortBy } from 'es-toolkit';
import { isFromObject, type StatusFact, type UpdateHistoryEntry } from '../../shared/domain/facts';
import { enclosingSpan } from '../../shared/lib/time';
import type { StatusFacts } from './build-subject';

const getLastSeen = ({ at, until }: StatusFact): number => until ?? at ?? 0;

/** A fact of the metric has one update, and then the last version that was completed before it, if there is one. */
function addUpdate(oldestFirst: UpdateHistoryEntry[], { history: [update, origin] = [] }: StatusFact): void {
  const newest = oldestFirst.at(-1);
  if (!update) return;
  if (update.version === newest?.version) {
    if (!newest.completed) Object.assign(newest, { ...update, from: newest.from });
    return;
  }
  if (newest) {
    if ((update.from ?? 0) <= (newest.from ?? 0)) return;
    newest.completed ||= origin?.version === newest.version;
    newest.to ??= update.from;
  }
  if (origin && origin.version !== oldestFirst.findLast(({ completed }) => completed)?.version)
    oldestFirst.push({ ...origin });
  oldestFirst.push({ ...update });
}

const isIdle = ({ conditions }: StatusFact): boolean =>
  conditions.some(({ type, status }) => type === 'Progressing' && status === 'False');

/** `history` is what the other sources show, and `facts` are all those of the ClusterVersion. */
export function addMetricUpdates(history: UpdateHistoryEntry[], facts: StatusFacts = []): UpdateHistoryEntry[] {
  const fromMetrics = sortBy(
    facts.filter((fact) => fact.via === 'metric' && fact.history),
    [getLastSeen, (fact) => fact.history?.[0]?.completed],
  );
  const lastSeen = enclosingSpan(fromMetrics.map(getLastSeen))?.to;
  // A pasted history has no times, and is taken to be the newest data.
  if (lastSeen === undefined || history[0]?.from === null) return history;
  const oldestFirst = structuredClone(history).toReversed();
  for (const fact of fromMetrics) addUpdate(oldestFirst, fact);
  const newest = oldestFirst.at(-1);
  const later = facts.filter((fact) => !isFromObject(fact) && (fact.at ?? 0) > Math.max(lastSeen, newest?.from ?? 0));
  // Another version without its update means that a part of the history is missing.
  if (!newest || later.some(({ versions }) => versions?.some(({ version }) => version !== newest.version)))
    return history;
  const idleFrom = enclosingSpan(later.filter(isIdle).map(({ at }) => at))?.from;
  if (!newest.completed && idleFrom !== undefined) Object.assign(newest, { completed: true, to: idleFrom });
  return oldestFirst.toReversed();
}
