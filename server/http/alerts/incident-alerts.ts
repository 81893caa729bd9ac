// Derives a cluster's alerts from its tracked incidents.
import { compact } from 'es-toolkit';
import { STALE_AFTER } from '../../../shared/domain/cluster-health';
import type { TrackedIncident } from '../../../shared/domain/tracked-incident';
import { formatTime } from '../../../shared/format/times';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND } from '../../../shared/lib/time';

/** OpenShift's default configuration lets a critical alert inhibit every warning of the same name, related or not. */
const ALERT_NAMES = { warning: 'FlapscopeIncident', critical: 'FlapscopeCriticalIncident' };

type AlertLabels = Record<'alertname' | 'cluster' | 'incident' | 'object', string> &
  Pick<TrackedIncident, 'severity'> & { operator?: string };

/** It is stored, so fields may only be added. */
export interface Alert {
  /** They are the alert's identity in Alertmanager, so they never change. */
  labels: AlertLabels;
  summary: string;
  description: string;
  startsAt: number;
  /** Null until there is a reason to resolve it. */
  endsAt: number | null;
  /** No Alertmanager has taken it yet. It would tell nobody of an alert that it only ever gets as resolved. */
  mustFire: boolean;
  /** For one that had ended before it was taken: until when it is sent as firing all the same. */
  firesUntil?: number;
  /** When an Alertmanager first took it as resolved. */
  resolvedAt?: number;
}

const formatSecond = (at: number): string => formatTime(at, 'utc', SECOND);

function describe({ start, from, lastSeen, closedAt, openFindings }: TrackedIncident, now: number): string {
  const isUnobserved = openFindings.every((open) => now - open.lastSeen > open.needs.seconds * SECOND + STALE_AFTER);
  return compact([
    `It began at ${formatSecond(from)}.`,
    closedAt !== null && `It has ended, and was last seen at ${formatSecond(lastSeen)}.`,
    closedAt === null && isUnobserved && `No data since ${formatSecond(lastSeen)} shows whether it has ended.`,
    `Start at ${start}.`,
  ]).join(' ');
}

/** Resolves an alert for another reason than the end of its incident. */
export const withdrawAlert = (alert: Alert, reason: string, now: number): Alert => ({
  ...alert,
  description: reason,
  endsAt: alert.endsAt ?? now,
  mustFire: false,
  firesUntil: undefined,
});

function hasNewlyKnownFinding(previous: TrackedIncident | undefined, { openFindings }: TrackedIncident): boolean {
  const knownIds = new Set(openFindings.filter(({ isKnown }) => isKnown).map(({ id }) => id));
  return previous?.openFindings.some(({ id, isKnown }) => !isKnown && knownIds.has(id)) ?? false;
}

/** Returns the alerts of one incident. `previous` is the incident as it was when they were last updated. */
function updateOwnAlerts(
  own: Alert[],
  previous: TrackedIncident | undefined,
  incident: TrackedIncident,
  cluster: string,
  now: number,
) {
  const { id, severity, closedAt, mergedInto } = incident;
  const firing = own.find(({ endsAt }) => endsAt === null);
  const resolved = own.filter((alert) => alert !== firing);
  const withdrawFiring = (reason: string): Alert[] =>
    compact([...resolved, firing && withdrawAlert(firing, reason, now)]);
  if (mergedInto) return withdrawFiring(`It has turned out to be a part of the incident ${mergedInto}.`);
  if (incident.isKnown) {
    const description = 'All that is left of it is a known issue.';
    if (!firing || hasNewlyKnownFinding(previous, incident)) return withdrawFiring(description);
    // The fault that it was about has ended and is not known, so it still fires if no Alertmanager has taken it.
    return [...resolved, { ...firing, description, endsAt: now }];
  }

  const endsAt = closedAt === null ? null : incident.lastSeen;
  const state = { summary: incident.title, description: describe(incident, now), endsAt };
  // A critical alert stays so until its incident ends, since a warning in its place would notify people again.
  const isEscalated = firing?.labels.severity === 'warning' && severity === 'critical' && closedAt === null;
  if (firing && !isEscalated) return [...resolved, { ...firing, ...state }];
  const hasBegun = previous?.from !== incident.from;
  if (closedAt !== null && !hasBegun) return own;

  const others = withdrawFiring('It has become critical, and goes on as a critical alert.');
  // The earlier alert of an incident that returns is replaced, so that its resolution is not sent after the return.
  const earlier = others.find(({ labels }) => labels.severity === severity);
  const labels = earlier?.labels ?? {
    alertname: ALERT_NAMES[severity],
    cluster,
    incident: id,
    object: incident.start,
    operator: incident.operator ?? undefined,
    severity,
  };
  const startsAt = earlier?.mustFire ? earlier.startsAt : incident.from;
  return [...others.filter((alert) => alert !== earlier), { labels, ...state, startsAt, mustFire: true }];
}

/** `before` are the incidents that the alerts were last updated for. */
export function updateAlerts(
  alerts: readonly Alert[],
  cluster: string,
  { before, after }: Record<'before' | 'after', readonly TrackedIncident[]>,
  now: number,
): Alert[] {
  const byIncident = groupBy(alerts, ({ labels }) => labels.incident);
  const previousById = new Map(before.map((incident) => [incident.id, incident]));
  for (const incident of after) {
    const { id } = incident;
    byIncident.set(id, updateOwnAlerts(byIncident.get(id) ?? [], previousById.get(id), incident, cluster, now));
  }
  return [...byIncident.values()].flat();
}
