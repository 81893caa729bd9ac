// Format 1 stored a fact only for the first import that had it, so a second must-gather lacks every object that had not
// changed. This gives those objects back to it, where its inputs show that it had them.
import { isLive } from '../../../shared/domain/capture';
import type { StoredFact } from '../../../shared/domain/facts';
import { groupBy } from '../../../shared/lib/lists';
import type { CapturesAndInputs } from './format-1-captures';

const getFileName = ({ path }: { path: string }): string => path.slice(path.lastIndexOf('/') + 1);

/** Names the object of a fact that is a saved object, or else returns null. */
const getSavedObjectKey = (fact: StoredFact): string | null =>
  (fact.kind === 'status' || fact.kind === 'snapshot') && fact.via === 'object' && fact.at === null
    ? `${fact.kind} ${fact.object}`
    : null;

/** Returns copies of earlier facts, each with the batch of a later import that must have had it too. */
export function listSharedFacts(facts: readonly StoredFact[], { captures, inputs }: CapturesAndInputs): StoredFact[] {
  const factsByBatch = groupBy(
    facts.filter(({ live }) => !live),
    ({ storedIn }) => storedIn,
  );
  const inputsByCapture = groupBy(inputs, ({ capture }) => capture);
  const latest = new Map<string, { copies: StoredFact[]; inMustGather: boolean }>();
  return captures
    .filter((capture) => !isLive(capture))
    .flatMap(({ id, batch }) => {
      const [ownFacts, ownInputs] = [factsByBatch.get(batch ?? 0) ?? [], inputsByCapture.get(id) ?? []];
      const fileNames = new Set(ownInputs.map(getFileName));
      // The summary of a file with the same path and size was not stored again, so a must-gather may list no files at all.
      const hasTimestamp = ownFacts.some((fact) => fact.kind === 'clock' && fact.basis === 'capture');
      const isFullGather =
        hasTimestamp && !ownFacts.some((fact) => fact.kind === 'coverage' && fact.signal === 'writes');
      const own = groupBy(ownFacts, getSavedObjectKey);
      const shared = [...latest].flatMap(([key, { copies, inMustGather }]) =>
        own.has(key) ? [] : copies.filter((fact) => (inMustGather && isFullGather) || fileNames.has(getFileName(fact))),
      );
      for (const [key, copies] of own) if (key) latest.set(key, { copies, inMustGather: hasTimestamp });
      return shared.map((fact) => ({ ...fact, storedIn: batch ?? 0 }));
    });
}
