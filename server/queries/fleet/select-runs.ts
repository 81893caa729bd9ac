// Chooses CI runs by their labels and their time.
import { sortBy } from 'es-toolkit';
import { parseLabels, splitLabels } from '../../../shared/domain/cluster';
import { findRelease } from '../../../shared/domain/filter-values';
import { groupBy } from '../../../shared/lib/lists';
import { matchesGlob } from '../../../shared/lib/name-filter';
import { parseTime } from '../../../shared/lib/time';
import type { JudgedCluster } from '../../evaluate/report-summary';

export interface FleetQuery {
  /** These three are label selectors, such as `release=4.19,job=e2e-*`. The last two choose sets of runs to compare. */
  labels?: string;
  base?: string;
  sample?: string;
  /** Runs that end after this time are left out. */
  to?: number;
}

export type ComparedSets = { base: JudgedCluster[]; sample: JudgedCluster[] };

export interface ChosenRuns {
  /** Every run that ended in time, whatever its labels. */
  allRuns: JudgedCluster[];
  /** Those that match `labels`, oldest first. */
  runs: JudgedCluster[];
  /** Null unless the query has both a base and a sample. */
  sets: ComparedSets | null;
}

/** A run without times counts as the oldest. */
export const findRunEnd = ({ range }: JudgedCluster): number => parseTime(range.to) ?? 0;

/** Several values for one key are alternatives, and different keys must all match. */
export function selectRuns(runs: readonly JudgedCluster[], selector: string | undefined): JudgedCluster[] {
  const terms = splitLabels(selector).flatMap((pair) => Object.entries(parseLabels([pair])));
  const hasLabel = ({ labels }: JudgedCluster, [key, pattern]: [string, string]): boolean =>
    Object.hasOwn(labels, key) && matchesGlob(pattern, labels[key] ?? '');
  const termsByKey = [...groupBy(terms, ([key]) => key).values()];
  return runs.filter((run) => termsByKey.every((alternatives) => alternatives.some((term) => hasLabel(run, term))));
}

/** A run without a `release` label gets its major and minor version as one. */
function addReleaseLabel(run: JudgedCluster): JudgedCluster {
  const release = findRelease(run.version);
  return release ? { ...run, labels: { release, ...run.labels } } : run;
}

export function chooseRuns(
  clusters: readonly JudgedCluster[],
  { labels, base, sample, to = Infinity }: FleetQuery,
): ChosenRuns {
  const allRuns = clusters.filter((run) => findRunEnd(run) <= to).map(addReleaseLabel);
  const runs = sortBy(selectRuns(allRuns, labels), [({ range }) => range.to ?? '', 'name']);
  const sets = base && sample ? { base: selectRuns(runs, base), sample: selectRuns(runs, sample) } : null;
  return { allRuns, runs, sets };
}
