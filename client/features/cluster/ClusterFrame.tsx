// What all pages of one cluster have in common: its data, its header and the evidence drawer.
import { useMemo, type PropsWithChildren, type ReactNode } from 'react';
import { useApi } from '../../lib/api-client';
import { ClusterContext, buildClusterContext, chooseRefreshMs, useCluster } from '../../lib/cluster-context';
import { useUrlState } from '../../lib/url-state';
import { Banner } from '../../ui/Banner';
import { QueryResult } from '../../ui/QueryResult';
import { LinkNotices } from '../captures/LinkNotices';
import { EvidenceDrawer } from '../findings/EvidenceDrawer';
import { LastImportBanner } from '../import/LastImportBanner';
import { GrantNotice } from '../share/GrantNotice';
import { ClusterHeader } from './ClusterHeader';

/** Loads a cluster's overview for the URL's window, and then renders its children, which can call `useCluster`. */
export function ClusterProvider({ cluster, children }: PropsWithChildren<{ cluster: string }>) {
  const url = useUrlState();
  const query = useApi(
    'briefOverview',
    { cluster, ...url.window },
    { refreshMs: (data) => chooseRefreshMs(data, url) },
  );
  const { zoom, finding, incident } = url.params;
  const context = useMemo(
    () => query.data && buildClusterContext(cluster, query.data, { zoom, finding, incident }),
    [cluster, query.data, zoom, finding, incident],
  );
  return <QueryResult query={query}>{() => <ClusterContext value={context}>{children}</ClusterContext>}</QueryResult>;
}

/** A collector that has failed is reported above the page, and what a working one has to say below it. */
const CollectorNotices = ({ areWorking }: { areWorking: boolean }) =>
  useCluster()
    .overview.collectors.filter(({ ok, message }) => message && ok === areWorking)
    .map(({ name, ok, message }) => (
      <Banner key={name} level={ok ? 'info' : 'warning'}>
        <strong>{name}:</strong> {message}
      </Banner>
    ));

export const ClusterFrame = ({ cluster, page }: { cluster: string; page: ReactNode }) => (
  <ClusterProvider cluster={cluster}>
    <ClusterHeader />
    <CollectorNotices areWorking={false} />
    <LastImportBanner />
    <GrantNotice />
    <LinkNotices />
    {page}
    <CollectorNotices areWorking />
    <EvidenceDrawer />
  </ClusterProvider>
);
