// The part of a cluster's report that is cached in the store, so that listing a thousand clusters is one query.
import { pick, sumBy } from 'es-toolkit';
import type { ClusterSummary, HealthStrip } from '../../shared/api/home-responses';
import type { Finding, Incident, Report, UpdateProgress } from '../../shared/domain/report';
import { truncate } from '../../shared/format/values';
import { measureDuration } from './finding-occurrences';
import { buildStripBackground, findTroubledSlots, type SlotRange } from './health-strip';
import type { Judgement } from './window/judgement';

const KEPT_KEYS = ['id', 'kind', 'severity', 'subject', 'object', 'operator', 'reasons', 'summary', 'needs'] as const;
const TIMING_KEYS = ['ongoing', 'standing', 'from', 'to'] as const;

/** The summaries of thousands of clusters are held in memory, and one message can be megabytes long. */
const MAX_MESSAGE_LENGTH = 300;

export interface SummarisedFinding
  extends Pick<Finding, (typeof KEPT_KEYS)[number] | 'known'>, Partial<Pick<Finding, 'from' | 'ongoing' | 'during'>> {
  slots?: SlotRange[];
  duration?: number;
  /** What the condition at fault says. */
  quote?: { reason: string; message: string };
}

/** A summary that an older release wrote into a lake may lack each optional field. */
export interface ReportSummary extends Pick<Report, 'range' | 'signals'> {
  /** The version that the cluster is at, or is updating to. */
  version: string | null;
  /** Warnings and critical findings only. Known issues are marked when it is read, since their list can change. */
  findings: SummarisedFinding[];
  incidents?: (Pick<Incident, 'title' | 'findings'> & { timing?: Pick<Incident, (typeof TIMING_KEYS)[number]> })[];
  /** The health strip, onto which each finding's `slots` are drawn. */
  stripBackground?: HealthStrip | null;
  update?: ClusterSummary['update'];
}

/** A cluster as the home and fleet pages need it. `outdated` means that other rules or thresholds judged it. */
export type JudgedCluster = ReportSummary &
  Pick<ClusterSummary, 'name' | 'labels' | 'live' | 'verdict'> & { outdated: boolean };

function summariseUpdate({ from, to, state, completed, operators, pools }: UpdateProgress): ClusterSummary['update'] {
  if (!completed) return { from, to, state, ...operators, counted: 'operator' };
  const updated = sumBy(pools, (pool) => (pool.notReached ? 0 : pool.updated));
  return { from, to, state, updated, total: sumBy(pools, ({ total }) => total), counted: 'node' };
}

function summariseFinding({ model }: Judgement, finding: Finding, strip: HealthStrip | null): SummarisedFinding {
  const { condition } = finding;
  return {
    ...pick(finding, [...KEPT_KEYS, 'from', 'ongoing', 'during']),
    known: null,
    slots: strip ? findTroubledSlots(model, finding, strip) : [],
    duration: measureDuration(model, finding),
    quote: condition && { reason: condition.reason, message: truncate(condition.message, MAX_MESSAGE_LENGTH) },
  };
}

export function summariseReport(judgement: Judgement): ReportSummary {
  const { range, signals, findings, incidents, cluster, update } = judgement.report;
  const stripBackground = buildStripBackground(judgement);
  return {
    range,
    signals,
    version: cluster.target ?? cluster.version,
    findings: findings
      .filter(({ severity }) => severity !== 'info')
      .map((finding) => summariseFinding(judgement, finding, stripBackground)),
    incidents: incidents.map((incident) => ({
      ...pick(incident, ['title', 'findings']),
      timing: pick(incident, TIMING_KEYS),
    })),
    stripBackground,
    update: update && summariseUpdate(update),
  };
}
