// Orders, filters and counts the clusters of the home page.
import { compact, partition } from 'es-toolkit';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { HEALTH_LEVELS, type HealthLevel } from '../../../shared/domain/cluster-health';
import { findRelease } from '../../../shared/domain/filter-values';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter, type NameFilter, type NameSet } from '../../../shared/lib/name-filter';
import { listLabelPairs } from '../../lib/label-text';
import type { PageParams } from '../../lib/url-state';
import type { Level } from '../../ui/LevelIcon';

/** A cluster whose data has no times is sorted as if it were the newest. */
const END_OF_TIME = '9999';
const NO_NAMES: NameSet = { globs: [], names: [] };

export const HEALTH_STYLES: Record<HealthLevel, { name: string; level: Level }> = {
  critical: { name: 'Critical', level: 'critical' },
  warning: { name: 'Warning', level: 'warning' },
  unknown: { name: 'Too little data', level: 'no-signal' },
  clear: { name: 'Nothing found', level: 'clear' },
};
export const SOURCE_NAMES: Record<ClusterSummary['source'], string> = { live: 'Live', files: 'Imported', ci: 'CI run' };

/** The change that removes every filter from the URL. */
export const NO_FILTERS: PageParams = {
  clusters: undefined,
  health: undefined,
  source: undefined,
  release: undefined,
  label: undefined,
};

const isFailingNow = ({ incident }: ClusterSummary): boolean => Boolean(incident?.ongoing && !incident.standing);

/** The worst come first. Among equals: what is still failing, live clusters, real before made-up data, and newer data. */
export const compareClusters = (a: ClusterSummary, b: ClusterSummary): number =>
  HEALTH_LEVELS.indexOf(a.health) - HEALTH_LEVELS.indexOf(b.health) ||
  Number(isFailingNow(b)) - Number(isFailingNow(a)) ||
  Number(b.live) - Number(a.live) ||
  Number('demo' in a.labels) - Number('demo' in b.labels) ||
  compareText(b.range.to ?? END_OF_TIME, a.range.to ?? END_OF_TIME) ||
  compareText(a.name, b.name);

export const separateCiRuns = (all: readonly ClusterSummary[]): [clusters: ClusterSummary[], runs: ClusterSummary[]] =>
  partition(all, ({ source }) => source !== 'ci');

export const describeRelease = ({ version }: ClusterSummary): string => findRelease(version) ?? 'unknown';

/** A term may also be found in the incident's title, but only a name or a label excludes a cluster. */
function matchesText({ include, exclude }: NameFilter, { name, labels, incident }: ClusterSummary): boolean {
  const ownTexts = [name, [name, ...listLabelPairs(labels)].join(' ')];
  const isIncluded = (text: string): boolean => matchesNameFilter({ include, exclude: NO_NAMES }, text);
  const isAllowed = (text: string): boolean => matchesNameFilter({ include: NO_NAMES, exclude }, text);
  return compact([...ownTexts, incident?.title]).some(isIncluded) && ownTexts.every(isAllowed);
}

export function filterClusters(clusters: readonly ClusterSummary[], params: PageParams): ClusterSummary[] {
  const { health, source, release, label } = params;
  const textFilter = parseNameFilter(params.clusters);
  return clusters.filter(
    (cluster) =>
      (!health || cluster.health === health) &&
      (!source || cluster.source === source) &&
      (!release || describeRelease(cluster) === release) &&
      (!label || listLabelPairs(cluster.labels).includes(label)) &&
      (!params.clusters || matchesText(textFilter, cluster)),
  );
}

export const countWithHealth = (clusters: readonly ClusterSummary[], level: HealthLevel): number =>
  clusters.filter(({ health }) => health === level).length;

/** Says how a group of clusters is, as in "4 of 8 clusters need attention". */
function describeGroup(group: readonly ClusterSummary[], noun: string): string {
  const troubled = countWithHealth(group, 'critical') + countWithHealth(group, 'warning');
  const unknown = countWithHealth(group, 'unknown');
  const all = formatCount(group.length, noun);
  const formatPart = (count: number): string => (count === group.length ? all : `${formatNumber(count)} of ${all}`);
  if (troubled > 0) return `${formatPart(troubled)} ${troubled === 1 ? 'needs' : 'need'} attention`;
  if (unknown > 0) return `${formatPart(unknown)} ${unknown === 1 ? 'has' : 'have'} too little data`;
  return `Nothing wrong was found in ${all}`;
}

/** The heading is about the clusters, and about the CI runs only if there is nothing else. */
export function describeClusters(all: readonly ClusterSummary[]): { heading: string; description: string } {
  const [clusters, runs] = separateCiRuns(all);
  const [leading, noun] = clusters.length > 0 ? [clusters, 'cluster'] : [runs, 'CI run'];
  const formatIfAny = (count: number, text: string) => count > 0 && `${formatNumber(count)} ${text}`;
  const stalled = leading.filter(({ update }) => update?.state === 'stalled').length;
  const details = [
    formatIfAny(countWithHealth(leading, 'critical'), 'critical'),
    stalled > 0 && formatCount(stalled, 'stalled update'),
    formatIfAny(countWithHealth(leading, 'unknown'), 'with too little data'),
    clusters.length > 0 && runs.length > 0 && describeGroup(runs, 'CI run'),
  ];
  return { heading: describeGroup(leading, noun), description: compact(details).join(' · ') };
}
