// What all pages of one cluster share: its data, its header, and the evidence drawer.
import { NativeSelect } from '@mantine/core';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Overview } from '../../shared/api/responses';
import { formatClusterVersion, formatCoverage, formatRange } from '../../shared/format/report-text';
import { formatDuration } from '../../shared/format/times';
import { SECOND, wallClock } from '../../shared/lib/time';
import { useApi } from '../lib/api';
import { ClusterContext, LIVE_REFRESH_MS, useCluster } from '../lib/cluster';
import { offline } from '../lib/place';
import { clusterPath, useView } from '../lib/view';
import { EvidenceDrawer } from './Findings';
import { ManageButtons } from './Manage';
import { ShareButtons } from './Share';
import { Go, LabelBadges, LevelIcon } from './parts';
import { Loaded } from './states';

const LAST = ['15m', '1h', '6h', '24h', '7d'];
/** A webhook sends at least every 30 s. */
const STALE = 90 * SECOND;

function Provider({
  cluster,
  overview,
  children,
}: {
  cluster: string;
  overview: Overview;
  children: ReactNode;
}): ReactNode {
  return (
    <ClusterContext value={useMemo(() => ({ cluster, overview }), [cluster, overview])}>{children}</ClusterContext>
  );
}

export function ClusterData({ cluster, children }: { cluster: string; children: ReactNode }): ReactNode {
  const { window } = useView();
  const query = useApi(
    'overview',
    { cluster, ...window },
    { every: (overview) => Boolean(overview?.live) && !window.to && LIVE_REFRESH_MS },
  );
  return (
    <Loaded query={query}>
      {(overview) => (
        <Provider cluster={cluster} overview={overview}>
          {children}
        </Provider>
      )}
    </Loaded>
  );
}

export function Freshness(): ReactNode {
  const { overview, view } = useCluster();
  const [now, setNow] = useState(wallClock);
  useEffect(() => {
    const timer = setInterval(() => setNow(wallClock()), 1000);
    return () => clearInterval(timer);
  }, []);
  if (view.window.to) return <span className="chip">Frozen</span>;
  const age = overview.window && Math.max(SECOND, now - overview.window.to);
  const fresh = age !== null && age < STALE;
  return (
    <span className="chip" data-level={fresh ? 'clear' : 'warning'}>
      {age === null
        ? 'Live, no data yet'
        : `${fresh ? 'Live' : 'Stale'}, data from ${formatDuration(age - (age % SECOND))} ago`}
    </span>
  );
}

function WindowChoice(): ReactNode {
  const { overview, view } = useCluster();
  const { from, to, last } = view.window;
  const options = [
    ...(from || to ? [{ value: 'pinned', label: 'Pinned window' }] : []),
    { value: '', label: overview.live ? 'All data, live' : 'All data' },
    ...[...new Set([...LAST, last ?? '1h'])].map((value) => ({ value, label: `Last ${value}` })),
  ];
  return (
    <NativeSelect
      size="xs"
      aria-label="Window that is judged"
      data={options}
      value={from || to ? 'pinned' : (last ?? '')}
      onChange={({ target }) => view.set({ from: undefined, to: undefined, zoom: undefined, last: target.value })}
    />
  );
}

function Header(): ReactNode {
  const { cluster, overview, view } = useCluster();
  const [path] = useLocation();
  const { report } = overview;
  const tabs = [
    [clusterPath(cluster), 'Overview'],
    [`${clusterPath(cluster)}/writes`, 'Writes'],
  ] as const;
  return (
    <>
      <title>{`${report.cluster.name} · Flapscope`}</title>
      <div className="heading">
        <div className="row">
          <h1>{report.cluster.name}</h1>
          <span className="chip">{formatClusterVersion(report.cluster)}</span>
          {overview.live && <Freshness />}
          <LabelBadges labels={report.cluster.labels} />
        </div>

        <div className="row">
          <nav aria-label="Cluster" className="tabs">
            {tabs.map(([href, title]) => (
              <Go key={href} href={view.href(href)} aria-current={path === href ? 'page' : undefined}>
                {title}
              </Go>
            ))}
          </nav>
          {!offline && <WindowChoice />}
          <ManageButtons />
          <ShareButtons />
        </div>
        <p className="dim coverage">
          {formatRange(report.range)} · {formatCoverage(report)}
        </p>
      </div>
      {overview.collectors
        .filter(({ ok }) => !ok)
        .map(({ name, message }) => (
          <div key={name} className="banner small" data-level="warning">
            <LevelIcon level="warning" />
            <p>
              <strong>{name}:</strong> {message}
            </p>
          </div>
        ))}
    </>
  );
}

export const ClusterFrame = ({ cluster, children }: { cluster: string; children: ReactNode }): ReactNode => (
  <ClusterData cluster={cluster}>
    <Header />
    {children}
    <EvidenceDrawer />
  </ClusterData>
);
