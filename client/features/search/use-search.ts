// Runs a search: in the list of clusters, and in the open cluster or else in a few of the worst.
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { compact, isEqual } from 'es-toolkit';
import { useRoute } from 'wouter';
import { formatCount, formatList } from '../../../shared/format/values';
import { UserError } from '../../../shared/lib/errors';
import { callApi, useApi, type ApiParams } from '../../lib/api-client';
import { encodeUrlParams, useUrlState, type PageParams } from '../../lib/url-state';
import { compareClusters } from '../home/cluster-list';
import { groupClusters, groupResults, offerFleetSearch, type ClusterResults, type ResultGroup } from './result-groups';

const TYPING_PAUSE_MS = 150;
/** To search a cluster, the server must load all of its facts. */
const MAX_SEARCHED_CLUSTERS = 3;
const HTTP_FORBIDDEN = 403;

export interface Search {
  /** Only those that have results, and the way to the search across runs. */
  groups: ResultGroup[];
  /** Says what is searched. */
  scope: string;
  /** A sentence for each request that failed. */
  failures: string[];
  /** An answer is still to come, and the groups may be those of an earlier text. */
  isPending: boolean;
  /** No answer that is still to come can change the first result. */
  isFirstFinal: boolean;
  retry: () => void;
}

interface Answers {
  query: string;
  results: ClusterResults[];
  failures: string[];
}

const isForbidden = (error: Error | null): boolean => error instanceof UserError && error.status === HTTP_FORBIDDEN;

/** A cluster that cannot be searched does not hide the results of the others. */
async function searchClusters(clusters: string[], params: ApiParams<'search'>, signal: AbortSignal): Promise<Answers> {
  const failures: string[] = [];
  const searchOne = async (cluster: string): Promise<ClusterResults | null> => {
    try {
      return { cluster, ...(await callApi('search', { ...params, cluster }, { signal })) };
    } catch (error) {
      failures.push(`${cluster} could not be searched. ${error instanceof Error ? error.message : ''}`);
      return null;
    }
  };
  return { query: params.q ?? '', results: compact(await Promise.all(clusters.map(searchOne))), failures };
}

function describeScopeOutside(searched: string[], clusterCount: number): string {
  if (clusterCount === 0) return 'There are no clusters to search.';
  if (searched.length === clusterCount) return 'Searches all clusters, and their operators, objects and messages.';
  return `Searches the names, labels and first incidents of ${formatCount(clusterCount, 'cluster')}. Operators, objects and messages are searched only in the ${searched.length} worst: ${formatList(searched)}. Open another cluster to search it.`;
}

function describeScopeInside(cluster: string, hasWindow: boolean, isOnlyCluster: boolean): string {
  const own = `Searches the operators, objects and messages of ${cluster}${hasWindow ? ' in this window' : ''}`;
  return isOnlyCluster ? `${own}. This link opens no other cluster.` : `${own}, and the list of clusters.`;
}

/** Unless `isEnabled` is set, it sends no request and finds nothing. */
export function useSearch(text: string, isEnabled: boolean): Search {
  const query = isEnabled ? text.trim() : '';
  const url = useUrlState();
  const openCluster = useRoute<{ cluster: string }>('/clusters/:cluster/*?')[1]?.cluster;
  const [isFleetPage] = useRoute('/fleet/*?');
  const list = useApi('clusters', {}, { enabled: isEnabled });
  const clusters = (isEnabled && list.data) || [];
  const worst = clusters.toSorted(compareClusters).slice(0, MAX_SEARCHED_CLUSTERS);
  const searched = openCluster ? [openCluster] : worst.map(({ name }) => name);
  const window = openCluster ? url.window : {};
  const [q] = useDebouncedValue(query, TYPING_PAUSE_MS);
  const isAsked = query !== '' && q !== '' && searched.length > 0;
  const scopeKey = { searched, window, grant: url.params.grant };
  const answers = useQuery<Answers>({
    queryKey: ['search', scopeKey, q],
    queryFn: ({ signal }) => searchClusters(searched, { ...window, q }, signal),
    enabled: isAsked,
    // The last results stay while more is typed, so that the list does not flicker.
    placeholderData: (last, lastQuery) => (isAsked && isEqual(lastQuery?.queryKey[1], scopeKey) ? last : undefined),
  });

  const shown = isAsked ? answers.data : undefined;
  const isAnswered = searched.length === 0 || (shown?.query === query && !answers.isFetching);
  const href = openCluster ? url.href : (path: string, params: PageParams = {}) => path + encodeUrlParams(params);
  const inClusters = shown ? groupResults(shown.results, shown.query, href, !openCluster) : [];
  const ofClusters = groupClusters(clusters, query);
  const found = (openCluster ? [...inClusters, ofClusters] : [ofClusters, ...inClusters]).filter(({ total }) => total);
  // On a cluster's page, `to` is the end of its window and no filter of runs.
  const ofFleet = query && clusters.length > 1 ? [offerFleetSearch(query, isFleetPage ? url.params : {})] : [];
  const groups = isFleetPage ? [...ofFleet, ...found] : [...found, ...ofFleet];
  const isFirstKnown = openCluster
    ? isAnswered && found.length > 0
    : found[0] === ofClusters || (isFleetPage && ofFleet.length > 0);

  const isGrantOnly = Boolean(openCluster && url.params.grant) && isForbidden(list.error);
  const listFailure = list.error && !isGrantOnly && `The list of clusters could not be loaded. ${list.error.message}`;
  const isPending = query !== '' && (list.isPending || !isAnswered);
  const hasWindow = isGrantOnly || compact([window.from, window.to, window.last]).length > 0;
  const scopeOutside = list.data ? describeScopeOutside(searched, clusters.length) : '';
  return {
    groups,
    scope: openCluster ? describeScopeInside(openCluster, hasWindow, isGrantOnly) : scopeOutside,
    failures: compact([...(shown?.failures ?? []), listFailure]),
    isPending,
    isFirstFinal: !isPending || isFirstKnown,
    retry() {
      if (list.error) void list.refetch();
      if (isAsked) void answers.refetch();
    },
  };
}
