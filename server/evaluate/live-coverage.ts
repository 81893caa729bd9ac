// Each batch of a live audit log has a coverage fact of its own, and a busy webhook sends fifty batches a second.
import { partition } from 'es-toolkit';
import { isLive, type Capture } from '../../shared/domain/capture';
import type { CoverageFact } from '../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import { mergeSpans } from '../../shared/lib/time';

/** Leaves one fact for each unbroken span of a live audit log, as retention does in the store. The model stays the same. */
export function mergeLiveCoverage(facts: readonly CapturedFact[], captures: readonly Capture[]): CapturedFact[] {
  const liveIds = new Set(captures.filter(isLive).map(({ id }) => id));
  const [coverage, others] = partition(
    facts,
    (fact): fact is Captured<CoverageFact> =>
      fact.kind === 'coverage' && fact.signal === 'writes' && liveIds.has(fact.capture),
  );
  const byLog = groupBy(coverage, ({ capture, slack, path }) => `${capture} ${slack} ${path}`);
  const merged = [...byLog.values()].flatMap((parts) => {
    const byStart = new Map(parts.map((part) => [part.from, part]));
    return mergeSpans(parts).map(({ from, to }) => ({ ...(byStart.get(from) as Captured<CoverageFact>), at: to, to }));
  });
  return [...others, ...merged];
}
