// What a page's label filters need to know: the labels to suggest, and which of the chosen ones no run has.
import { uniq } from 'es-toolkit';
import type { Fleet, UnmatchedLabels } from '../../../shared/api/fleet-responses';
import { splitLabels } from '../../../shared/domain/cluster';
import { countLabelValues } from '../../../shared/domain/filter-values';
import type { JudgedCluster } from '../../evaluate/report-summary';
import { selectRuns, type ChosenRuns, type FleetQuery } from './select-runs';

/** A term that matches nothing is named even if an alternative to it does, since it is probably misspelt. */
function findUnmatched(
  parameter: UnmatchedLabels['parameter'],
  query: FleetQuery,
  candidates: readonly JudgedCluster[],
): UnmatchedLabels[] {
  if (candidates.length === 0) return [];
  const terms = uniq(splitLabels(query[parameter]));
  const unmatched = terms.filter((term) => selectRuns(candidates, term).length === 0);
  if (unmatched.length > 0) return [{ parameter, terms: unmatched, onlyTogether: false }];
  return selectRuns(candidates, query[parameter]).length === 0 ? [{ parameter, terms, onlyTogether: true }] : [];
}

export function describeLabels(
  { allRuns, runs }: ChosenRuns,
  query: FleetQuery,
): Pick<Fleet, 'labels' | 'labelCounts' | 'unmatchedLabels'> {
  const offered = countLabelValues(allRuns).filter(({ isOffered }) => isOffered);
  return {
    labels: Object.fromEntries(offered.map(({ key, values }) => [key, values.map(({ value }) => value)])),
    labelCounts: Object.fromEntries(offered.map(({ key, values }) => [key, values.map(({ count }) => count)])),
    unmatchedLabels: [
      ...findUnmatched('labels', query, allRuns),
      ...findUnmatched('base', query, runs),
      ...findUnmatched('sample', query, runs),
    ],
  };
}
