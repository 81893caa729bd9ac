import { useMemo, type PropsWithChildren, type ReactNode } from 'react';
import { useApi } from '../../lib/api-client';
import { ClusterContext, chooseRefreshMs } from '../../lib/cluster-context';
import { useUrlState } from '../../lib/url-state';
import { QueryResult } from '../../ui/QueryResult';

/** Loads a cluster's overview for the URL's window, and then renders its children, which can call `useCluster`. */
export function ClusterProvider({ cluster, children }: PropsWithChildren<{ cluster: string }>): ReactNode {
  const url = useUrlState();
  const query = useApi('overview', { cluster, ...url.window }, { refreshMs: (data) => chooseRefreshMs(data, url) });
  const context = useMemo(() => query.data && { cluster, overview: query.data }, [cluster, query.data]);
  return <QueryResult query={query}>{() => <ClusterContext value={context}>{children}</ClusterContext>}</QueryResult>;
}
