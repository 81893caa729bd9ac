// The home page: one row for each cluster, made from its stored summary alone.
import { pick } from 'es-toolkit';
import type { ClusterSummary, HealthStrip } from '../../shared/api/home-responses';
import { SLOT_LETTERS, STALE_AFTER, type HealthLevel } from '../../shared/domain/cluster-health';
import { createAttentionCheck } from '../../shared/domain/report-helpers';
import type { Signals } from '../../shared/domain/report';
import { formatCount } from '../../shared/format/values';
import { parseTime, wallClock } from '../../shared/lib/time';
import { fillSlots } from '../evaluate/health-strip';
import type { JudgedCluster } from '../evaluate/report-summary';
import { listSeenOperators, unsureEntry } from '../evaluate/signals';

/** Prow's files add these labels. */
const CI_LABELS = ['job', 'build', 'result'];
/** An OpenShift cluster has some twenty to thirty-five ClusterOperators, so data with fewer than this is an excerpt. */
const MIN_OPERATORS = 10;

/** CI intervals name only the operators that changed, and would have shown a change of any other. */
const hasCiIntervals = ({ unnamedOperatorSeconds = 0 }: Signals): boolean => unnamedOperatorSeconds > 0;

function findSource({ live, labels, signals }: JudgedCluster): ClusterSummary['source'] {
  if (live) return 'live';
  return hasCiIntervals(signals) || CI_LABELS.some((key) => Object.hasOwn(labels, key)) ? 'ci' : 'files';
}

function countKnownOperators(signals: Signals): number {
  const operators = signals.operators.filter((subject) => !signals.unsure.includes(unsureEntry(subject, 'Available')));
  return listSeenOperators({ ...signals, operators }).length;
}

function describeMissingData({ signals }: JudgedCluster, isStale: boolean): string | null {
  if (isStale) return 'No recent data has come from its live sources.';
  if (signals.damaged?.length) return 'A file is cut off or damaged.';
  if (hasCiIntervals(signals)) return null;
  const count = countKnownOperators(signals);
  if (count >= MIN_OPERATORS) return null;
  return `The data shows the status of ${count === 0 ? 'no operator' : `only ${formatCount(count, 'operator')}`}.`;
}

function rateHealth({ verdict: { level } }: JudgedCluster, isDataMissing: boolean): HealthLevel {
  return level === 'no-signal' || (level === 'clear' && isDataMissing) ? 'unknown' : level;
}

function describeFirstIncident({ incidents = [], findings }: JudgedCluster): ClusterSummary['incident'] {
  const [first, ...others] = incidents.filter(createAttentionCheck(findings));
  return first?.timing ? { title: first.title, ...first.timing, others: others.length } : null;
}

/** Worse findings are drawn later, so that each slot ends up with its worst. */
function drawStrip({ stripBackground, findings }: JudgedCluster): HealthStrip | null {
  if (!stripBackground) return null;
  const letters = stripBackground.slots.split('');
  for (const state of ['known', 'warning', 'critical'] as const) {
    const drawn = findings.filter(({ known, severity }) => (known ? 'known' : severity) === state);
    for (const { slots = [] } of drawn) fillSlots(letters, slots, SLOT_LETTERS[state]);
  }
  return { ...stripBackground, slots: letters.join('') };
}

export function describeCluster(cluster: JudgedCluster, now = wallClock()): ClusterSummary {
  const stale = cluster.live && now - (parseTime(cluster.range.to) ?? 0) >= STALE_AFTER;
  const missing = describeMissingData(cluster, stale);
  return {
    ...pick(cluster, ['name', 'labels', 'live', 'version', 'range', 'verdict']),
    source: findSource(cluster),
    stale,
    health: rateHealth(cluster, missing !== null),
    missing,
    incident: describeFirstIncident(cluster),
    strip: drawStrip(cluster),
    update: cluster.update ?? null,
  };
}
