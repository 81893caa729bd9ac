// Turns what a search found into the groups of its list, with the address that each result opens.
import { compact, sortBy, sumBy, upperFirst, zip } from 'es-toolkit';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import type { Matches, MessageMatch, SearchResults } from '../../../shared/api/search-responses';
import { formatZoom, padSpan } from '../../../shared/charts/time-axis';
import { parseObjectKey, subjectName } from '../../../shared/domain/object-keys';
import { TextSearch, createObjectSearch } from '../../../shared/lib/text-search';
import { MINUTE, clipSpans, type Span } from '../../../shared/lib/time';
import { listLabelPairs } from '../../lib/label-text';
import { clusterPath, fleetSearchPath, objectPath, operatorPath } from '../../lib/page-paths';
import type { PageParams } from '../../lib/url-state';
import type { Level } from '../../ui/LevelIcon';
import { HEALTH_STYLES, compareClusters } from '../home/cluster-list';

/** The rest of the clusters that match are only counted. */
const MAX_CLUSTERS = 50;
/** A message's page shows this proportion of its length before and after it, or at least the minimum. */
const ZOOM_PADDING = 0.1;
const MIN_ZOOM_PADDING = 2 * MINUTE;

export interface SearchResult {
  href: string;
  name: string;
  /** Follows the name, as an object's kind and namespace do. */
  detail?: string;
  /** A line of its own: a cluster's first incident, or the part of a message that matches. */
  text?: string;
  /** The text is the cluster's own, and not Flapscope's. */
  isQuote?: boolean;
  level?: Level;
  time?: Pick<MessageMatch, 'from' | 'precision' | 'isRepeated'>;
  /** Set if the page is not that of a cluster, so that results come from several. */
  cluster?: string;
}

export interface ResultGroup extends Matches<SearchResult> {
  title: 'Clusters' | 'Operators' | 'Objects' | 'Messages' | 'Fleet';
  /** What its results were found with, and so what to mark in them. */
  search: TextSearch;
}

export interface ClusterResults extends SearchResults {
  cluster: string;
}

type BuildHref = (path: string, params?: PageParams) => string;

/** A lake's summary from an older release has no incident, but its verdict begins with that title. */
const describeTrouble = ({ incident, verdict: { level, statement, headline } }: ClusterSummary): string =>
  incident?.title ?? (level === 'critical' || level === 'warning' ? (statement ?? headline) : '');

export function groupClusters(clusters: readonly ClusterSummary[], query: string): ResultGroup {
  const search = new TextSearch(query);
  const found = clusters.filter((cluster) =>
    search.matchesAll(cluster.name, describeTrouble(cluster), ...listLabelPairs(cluster.labels)),
  );
  const best = sortBy(found.toSorted(compareClusters), [({ name }) => search.rankName(name)]).slice(0, MAX_CLUSTERS);
  const matches = best.map((cluster) => ({
    href: clusterPath(cluster.name),
    name: cluster.name,
    detail: listLabelPairs(cluster.labels)
      .filter((pair) => search.matchesAny(pair))
      .join(' · '),
    text: describeTrouble(cluster),
    level: HEALTH_STYLES[cluster.health].level,
  }));
  return { title: 'Clusters', search, matches, total: found.length, isLowerBound: false };
}

/** Leads to the search across runs. It is not itself a match, so it is not counted. */
export function offerFleetSearch(query: string, filters: PageParams): ResultGroup {
  const offer = { href: fleetSearchPath(query, filters), name: `Search the messages of all runs for “${query}”` };
  return { title: 'Fleet', search: new TextSearch(''), matches: [offer], total: 0, isLowerBound: false };
}

const SOURCE_NAMES: Record<MessageMatch['source'], string> = {
  finding: 'Finding',
  condition: '',
  'earlier-condition': 'Earlier message of',
  phase: 'Phase',
  event: 'Event',
  log: 'Log line',
  'previous-log': 'Previous log',
  context: '',
};

function zoomToMessage({ from, to }: MessageMatch, window: Span | null): string | undefined {
  if (from === null || !window) return undefined;
  // A status may have begun long before the window, and must not be padded by a part of that time.
  const [shown] = clipSpans([{ from, to: to ?? from }], window);
  const [zoom] = shown ? clipSpans([padSpan(shown, ZOOM_PADDING, MIN_ZOOM_PADDING)], window) : [];
  return zoom && zoom.to > zoom.from ? formatZoom(zoom) : undefined;
}

function describeMessage(message: MessageMatch, { cluster, window }: ClusterResults, href: BuildHref): SearchResult {
  const { source, label, text, object, operator, finding } = message;
  const objectPage = object ? objectPath(cluster, object) : clusterPath(cluster);
  const evidence = finding && source === 'log' ? 'open' : undefined;
  const params = { zoom: zoomToMessage(message, window), finding, evidence } as const;
  return {
    href: href(operator ? operatorPath(cluster, operator) : objectPage, params),
    name: operator ?? (object ? subjectName(object) : ''),
    detail: upperFirst(compact([SOURCE_NAMES[source], label]).join(' ')),
    text,
    isQuote: source !== 'finding',
    time: message,
  };
}

function describeObject(object: string, cluster: string, href: BuildHref): SearchResult {
  const { resource, namespace, name } = parseObjectKey(object);
  return { href: href(objectPath(cluster, object)), name, detail: compact([resource, namespace]).join(' · ') };
}

/** The best match of each cluster comes first, then the second best of each, and so on. */
export function groupResults(all: readonly ClusterResults[], query: string, href: BuildHref, namesClusters: boolean) {
  function merge<Match>(
    select: (results: ClusterResults) => Matches<Match>,
    describe: (match: Match, results: ClusterResults) => SearchResult,
  ): Matches<SearchResult> {
    const lists = all.map((results) =>
      select(results).matches.map((match) => ({
        ...describe(match, results),
        cluster: namesClusters ? results.cluster : undefined,
      })),
    );
    return {
      matches: compact(zip(...lists).flat()),
      total: sumBy(all, (results) => select(results).total),
      isLowerBound: all.some((results) => select(results).isLowerBound),
    };
  }
  const operators = merge(
    (results) => results.operators,
    ({ name }, { cluster }) => ({ href: href(operatorPath(cluster, name)), name }),
  );
  const objects = merge(
    (results) => results.objects,
    ({ object }, { cluster }) => describeObject(object, cluster, href),
  );
  const messages = merge(
    (results) => results.messages,
    (message, results) => describeMessage(message, results, href),
  );
  const search = createObjectSearch(query);
  return [
    { title: 'Operators', search, ...operators },
    { title: 'Objects', search, ...objects },
    { title: 'Messages', search: new TextSearch(query), ...messages },
  ] satisfies ResultGroup[];
}
