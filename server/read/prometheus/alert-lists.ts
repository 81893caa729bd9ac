// Reads the alerts that were firing at one time: Prometheus's answers to /api/v1/alerts and /api/v1/rules, and
// Alertmanager's to /api/v2/alerts and /api/v1/alerts.
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../shared/lib/json-values';
import { SECOND, parseTime } from '../../../shared/lib/time';
import type { ReadContext, Recognized } from '../read-context';
import { emitAlert, parseLabels } from './alert-labels';
import { reportNotices } from './answer-notices';

const FORMAT = 'alerts';

/** `rule` is the alerting rule that lists the alert, if the answer has rules. */
type ListedAlert = { alert: JsonObject; rule?: JsonObject };

const isAlert = (value: JsonObject): boolean =>
  'alertname' in asObject(value.labels) && ('activeAt' in value || 'startsAt' in value);

function findDescription({ annotations }: JsonObject): string {
  const { description, message, summary } = asObject(annotations);
  return asString(description) || asString(message) || asString(summary);
}

/** An alert is pending from `activeAt` for as long as its rule's `duration` says, and only then fires. */
function findPrometheusTiming(activeAt: number, rule: JsonObject | undefined) {
  const pendingSeconds = asNumber(rule?.duration);
  const until = parseTime(rule?.lastEvaluation) ?? undefined;
  if (pendingSeconds === undefined || until === undefined)
    return { at: activeAt, until, isStillFiring: true, includesPending: true } as const;
  const firingAt = Math.min(activeAt + Math.round(pendingSeconds * SECOND), until);
  return { at: Math.max(activeAt, firingAt), until, isStillFiring: true } as const;
}

/** While an alert fires, its `endsAt` is only the time at which it would expire if Prometheus stopped sending it. */
function findAlertmanagerTiming(startsAt: number, alert: JsonObject) {
  const [endsAt, updatedAt] = [parseTime(alert.endsAt), parseTime(alert.updatedAt)];
  const isResolved = endsAt !== null && (alert.status === 'resolved' || endsAt <= (updatedAt ?? 0));
  if (isResolved) return { at: startsAt, until: endsAt };
  return { at: startsAt, until: updatedAt ?? undefined, isStillFiring: true } as const;
}

function readAlert({ alert, rule }: ListedAlert, line: number, context: ReadContext): true {
  const labels = parseLabels(alert.labels);
  if (!labels.alertname) return context.skip(line, 'an alert has no "alertname" label');
  const isFromAlertmanager = 'startsAt' in alert;
  const startField = isFromAlertmanager ? 'startsAt' : 'activeAt';
  if (!isFromAlertmanager && !asString(alert.state))
    return context.skip(line, `the alert ${labels.alertname} has no "state", so it may be only pending`);
  if (!isFromAlertmanager && alert.state !== 'firing') return context.acceptRecords(FORMAT);
  const start = parseTime(alert[startField]);
  if (start === null) return context.skip(line, `the alert ${labels.alertname} has no valid "${startField}" time`);
  const timing = isFromAlertmanager ? findAlertmanagerTiming(start, alert) : findPrometheusTiming(start, rule);
  emitAlert({ labels, description: findDescription(alert), ...timing }, line, context);
  return context.acceptRecords(FORMAT);
}

/** Returns null if the value is no list of alerts. An answer of Prometheus may list none. */
function listAlerts(value: JsonObject): ListedAlert[] | null {
  const { groups, alerts } = value.status === 'success' ? asObject(value.data) : asObject(null);
  if (Array.isArray(groups)) {
    const rules = asObjects(groups).flatMap((group) => asObjects(group.rules));
    return rules.flatMap((rule) => asObjects(rule.alerts).map((alert) => ({ alert, rule })));
  }
  if (Array.isArray(alerts)) return asObjects(alerts).map((alert) => ({ alert }));
  // Alertmanager's v2 answer is a plain array, whose items come here one by one. Its groups and webhooks have `alerts`.
  const found = isAlert(value) ? [value] : asObjects(value.alerts ?? value.data);
  return found.some(isAlert) ? found.map((alert) => ({ alert })) : null;
}

export function readAlertList(value: JsonObject, line: number, context: ReadContext): Recognized {
  const listed = listAlerts(value);
  if (!listed) return false;
  reportNotices(value, line, context);
  for (const entry of listed) readAlert(entry, line, context);
  return context.acceptRecords(FORMAT, 0);
}
