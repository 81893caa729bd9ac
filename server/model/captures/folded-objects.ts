// Lets code that compares single facts see every save, without all saves being unfolded at once.
import { partition, sortBy } from 'es-toolkit';
import type { CapturedFact } from '../../../shared/domain/model';
import { foldSaves, hasFoldedSaves, unfoldOldestFirst } from '../../../shared/domain/repeated-saves';
import { groupBy } from '../../../shared/lib/lists';

type Transform = (facts: readonly CapturedFact[]) => readonly CapturedFact[];

const getObservedObject = (fact: CapturedFact): string | null =>
  fact.kind === 'status' || fact.kind === 'snapshot' || fact.kind === 'deletion' ? fact.object : null;

/**
 * Applies `transform` to the unfolded facts of each object that has folded saves, and to all other facts together.
 * It must keep the order of the facts, and may compare only those of one object.
 */
export function transformEverySave(facts: readonly CapturedFact[], transform: Transform): readonly CapturedFact[] {
  const foldedObjects = new Set(facts.filter(hasFoldedSaves).map(getObservedObject));
  if (foldedObjects.size === 0) return transform(facts);
  const [ofFolded, others] = partition(facts, (fact) => foldedObjects.has(getObservedObject(fact)));
  const transformed = [...groupBy(ofFolded, getObservedObject).values()].flatMap((own) => {
    const byState = groupBy(transform(unfoldOldestFirst(own)), ({ save }) => save?.series.state);
    return sortBy([...byState.values()].flatMap(foldSaves), ['capture', 'id']);
  });
  return [...transform(others), ...transformed];
}
