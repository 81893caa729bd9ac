// Chooses the run without a finding that is the best to compare with a run that has it.
import { minBy } from 'es-toolkit';
import { countLabelValues } from '../../../shared/domain/filter-values';
import { groupBy } from '../../../shared/lib/lists';
import type { JudgedCluster } from '../../evaluate/report-summary';
import { findRunEnd } from './select-runs';

/** The function returns the name of the clean run with the most equal labels, and among those the nearest in time. */
export function createCleanRunFinder(cleanRuns: readonly JudgedCluster[]): (run: JudgedCluster) => string | null {
  // A label that no two runs share, such as a build number, says nothing about how alike they are.
  const keys = countLabelValues(cleanRuns)
    .filter(({ values, isOffered }) => isOffered || values.some(({ count }) => count > 1))
    .map(({ key }) => key);
  const candidates = cleanRuns.map((run) => ({ name: run.name, labels: run.labels, end: findRunEnd(run) }));
  const mostAlikeByLabels = new Map<string, typeof candidates>();

  function listMostAlike({ labels }: JudgedCluster): typeof candidates {
    const cacheKey = JSON.stringify(keys.map((key) => labels[key]));
    const cached = mostAlikeByLabels.get(cacheKey);
    if (cached) return cached;
    const byEqualLabels = groupBy(
      candidates,
      (other) => keys.filter((key) => other.labels[key] === labels[key]).length,
    );
    const mostAlike = byEqualLabels.get(Math.max(...byEqualLabels.keys())) ?? [];
    mostAlikeByLabels.set(cacheKey, mostAlike);
    return mostAlike;
  }

  return (run) => {
    const end = findRunEnd(run);
    return minBy(listMostAlike(run), (candidate) => Math.abs(candidate.end - end))?.name ?? null;
  };
}
