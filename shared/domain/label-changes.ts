// The difference between two sets of labels. It is applied label by label, so that it undoes no other change.
import type { Labels } from './report';

/** The new value of each label that changed, or null for one that was removed. */
export type LabelChanges = Record<string, string | null>;

export function findLabelChanges(before: Labels, after: Labels): LabelChanges {
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  const changed = Object.entries(after).filter(([key, value]) => before[key] !== value);
  return Object.fromEntries([...removed.map((key) => [key, null] as const), ...changed]);
}

export function applyLabelChanges(labels: Labels, changes: LabelChanges): Labels {
  const entries = Object.entries({ ...labels, ...changes });
  return Object.fromEntries(entries.flatMap(([key, value]) => (value === null ? [] : [[key, value]])));
}
