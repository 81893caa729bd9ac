// Divides the runs that show a finding by their labels and by its reasons.
import { partition, sortBy, sumBy, uniq } from 'es-toolkit';
import type { FleetFindingView, ReasonCount } from '../../../shared/api/fleet-finding-responses';
import { countLabelValues } from '../../../shared/domain/filter-values';
import { listReasonsToCover } from '../../../shared/domain/known-issue-matching';
import { groupBy } from '../../../shared/lib/lists';
import type { JudgedCluster, SummarisedFinding } from '../../evaluate/report-summary';
import { measureShare, rankByHits, type Witnesses } from '../fleet-findings';
import { SIGNIFICANCE_LEVEL, fisherExactGreater } from '../statistics';

const groupByLabel = (runs: readonly JudgedCluster[], key: string): Map<string | null, JudgedCluster[]> =>
  groupBy(runs, ({ labels }) => (Object.hasOwn(labels, key) ? (labels[key] ?? null) : null));

export function breakDownByLabel(
  runs: readonly JudgedCluster[],
  baseRuns: readonly JudgedCluster[] | null,
  witnesses: Witnesses,
): Pick<FleetFindingView, 'byLabel' | 'omittedLabels'> {
  const counted = runs.filter((run) => witnesses.couldShow.has(run));
  const total = measureShare(counted, witnesses);
  const [offered, omitted] = partition(countLabelValues(counted), ({ isOffered }) => isOffered);
  const labels = offered
    .map(({ key }) => ({ key, groups: groupByLabel(counted, key) }))
    // A label tells nothing if all runs have one value, or if each run has its own.
    .filter(({ groups }) => groups.size > 1 && groups.size < counted.length);
  // Every value is tested, so one would often stand out by chance without this correction (Bonferroni).
  const maxP = SIGNIFICANCE_LEVEL / sumBy(labels, ({ groups }) => groups.size);
  const tested = labels.map(({ key, groups }) => {
    const baseGroups = groupByLabel(baseRuns ?? [], key);
    const values = [...groups].map(([value, group]) => {
      const share = measureShare(group, witnesses);
      const base = measureShare(baseGroups.get(value) ?? [], witnesses);
      const p = fisherExactGreater(share.hits, share.runs, total.hits - share.hits, total.runs - share.runs);
      return { value, share, base: base.runs > 0 ? base : null, p };
    });
    return { key, values, lowestP: Math.min(...values.map(({ p }) => p)) };
  });
  return {
    byLabel: sortBy(tested, ['lowestP', 'key']).map(({ key, values }) => ({
      key,
      values: sortBy(values, [
        ({ share }) => rankByHits(share),
        ({ share }) => -share.low,
        ({ share }) => -share.runs,
        ({ value }) => value ?? '',
      ]).map(({ p, ...value }) => ({ ...value, standsOut: p < maxP })),
    })),
    omittedLabels: omitted.map(({ key }) => key),
  };
}

/** `findingsByRun` has the newest run first. */
export function breakDownByReason(findingsByRun: readonly (readonly SummarisedFinding[])[]): ReasonCount[] {
  const entries = findingsByRun.flatMap((findings) => {
    const reasons = uniq(findings.flatMap(listReasonsToCover));
    return reasons.map((reason) => ({
      reason,
      isSole: reasons.length === 1,
      message: findings.find(({ quote }) => quote?.reason === reason)?.quote?.message,
    }));
  });
  const counts = [...groupBy(entries, ({ reason }) => reason)].map(([reason, group]) => ({
    reason,
    runs: group.length,
    soleRuns: group.filter(({ isSole }) => isSole).length,
    message: group.find(({ message }) => message)?.message ?? null,
  }));
  return sortBy(counts, [({ runs }) => -runs, 'reason']);
}
