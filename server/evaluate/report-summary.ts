// The part of a cluster's report that is cached in the store, so that listing a thousand clusters is one query.
import { pick } from 'es-toolkit';
import type { ClusterSummary } from '../../shared/api/home-responses';
import type { Finding, Incident, Report } from '../../shared/domain/report';

const KEPT_KEYS = ['id', 'kind', 'severity', 'subject', 'object', 'operator', 'reasons', 'summary', 'needs'] as const;

export interface ReportSummary extends Pick<Report, 'range' | 'signals'> {
  /** The version that the cluster is at, or is updating to. */
  version: string | null;
  /** Warnings and critical findings only. Known issues are marked when it is read, since their list can change. */
  findings: Pick<Finding, (typeof KEPT_KEYS)[number] | 'known'>[];
  /** A summary that an older release wrote into a lake has none. */
  incidents?: Pick<Incident, 'title' | 'findings'>[];
}

/** A cluster as the home and fleet pages need it. `outdated` means that other rules or thresholds judged it. */
export type JudgedCluster = ClusterSummary & ReportSummary & { outdated: boolean };

export const summariseReport = ({ range, signals, findings, incidents, cluster }: Report): ReportSummary => ({
  range,
  signals,
  version: cluster.target ?? cluster.version,
  findings: findings
    .filter(({ severity }) => severity !== 'info')
    .map((finding) => ({ ...pick(finding, KEPT_KEYS), known: null })),
  incidents: incidents.map((incident) => pick(incident, ['title', 'findings'])),
});
