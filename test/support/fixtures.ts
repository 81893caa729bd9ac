// Small inputs in the forms that clusters and tools write. Times are seconds after `START`.
import { auditLog, clusterOperator, clusterVersion, serviceAccount } from '../../server/demo/simulation';
import { SECOND, parseTime, toRfc3339 } from '../../shared/lib/time';

export const START = parseTime('2025-03-04T10:00:00Z');
export const MIN = 60;
export const LONG_AGO = -30 * 24 * 3600;
export const at = (seconds) => START + Math.round(seconds * SECOND);
export const stamp = (seconds) => toRfc3339(at(seconds));
export const lines = (...values) =>
  `${values
    .flat()
    .map((value) => JSON.stringify(value))
    .join('\n')}\n`;

const dated = (conditions) =>
  Object.fromEntries(
    Object.entries(conditions).map(([type, [status, since, ...rest]]) => [type, [status, at(since), ...rest]]),
  );

/** Healthy since long ago, apart from the conditions given as `[status, since, reason, message]`. */
export function operator(name, conditions = {}, { version = '4.19.1', related = [], revision = 0 } = {}) {
  const object = clusterOperator(name, { version, since: at(LONG_AGO), conditions: dated(conditions), related });
  return { ...object, metadata: { name, resourceVersion: revision ? String(revision) : undefined } };
}

export const INSTALLED = ['4.19.1', LONG_AGO - 3600, LONG_AGO];

/** `history` is newest first, as `[version, from, to]`. */
export const release = (history = [INSTALLED], conditions = {}) =>
  clusterVersion(
    history.map(([version, from, to]) => [version, at(from), to === undefined ? undefined : at(to)]),
    dated(conditions),
  );

/** Saved objects have no clock; this one makes the data reach up to a time. */
export const savedAt = (seconds) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'newest', namespace: 'default', creationTimestamp: stamp(seconds) },
});

const other = (status) => (status === 'True' ? 'False' : 'True');

/** What `oc get co -w -o json` prints of a condition that leaves its good status at the first time, and toggles. */
export function toggling(name, type, times) {
  let status = type === 'Available' ? 'True' : 'False';
  return [
    operator(name, {}, { revision: 100 }),
    ...times.map((time, index) =>
      operator(name, { [type]: [(status = other(status)), time, 'Toggled'] }, { revision: 101 + index }),
    ),
  ];
}

export const event = (time, message, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Event',
  metadata: { name: `event-${time}`, namespace: 'ns' },
  involvedObject: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'ns', name: 'app' },
  reason: 'OperatorStatusChanged',
  message,
  firstTimestamp: stamp(time),
  lastTimestamp: stamp(time),
  count: 1,
  ...more,
});

export const changeEvent = (time, name, type, status, more = {}) =>
  event(
    time,
    `Status for clusteroperator/${name} changed: ${type} changed from ${other(status)} to ${status} ("why")`,
    more,
  );

export const OLM_NAMESPACE = 'openshift-operator-lifecycle-manager';

/** `phases` are `[time, phase, reason, message]`, oldest first. */
export function csv(name, phases, { labels = {}, spec = {} } = {}) {
  const conditions = phases.map(([time, phase, reason, message]) => ({
    lastTransitionTime: stamp(time),
    phase,
    reason,
    message,
  }));
  return {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name, namespace: OLM_NAMESPACE, labels },
    spec,
    status: { ...conditions.at(-1), conditions },
  };
}

export const conflictLine = (time, resource, name, namespace = 'ns') =>
  `time="${stamp(time)}" level=warning msg="sync failed" error="Operation cannot be fulfilled on ${resource} \\"${name}\\": the object has been modified; please apply your changes to the latest version and try again" namespace=${namespace}\n`;

export const [ann, bob] = [serviceAccount('left', 'ann'), serviceAccount('right', 'bob')];
export const APP = 'deployments.apps/ns/app';

/** Requests of `ann` to `APP`, unless they say otherwise. */
export const audit = (...requests) =>
  auditLog(requests.flat().map(({ time, ...request }) => ({ by: ann, object: APP, at: at(time), ...request })));

/** `count` times, from `from`, `step` apart. */
export const every = (step, count, from = 0) => Array.from({ length: count }, (_, index) => from + index * step);

/** `ann` writes at each time and `bob` answers. With `bodies`, they disagree over the replicas. */
export const fight = (times, { reply = 0.03, bodies = false, ...both } = {}) =>
  times.flatMap((time) => [
    { time, by: ann, body: bodies ? { spec: { replicas: 2 } } : undefined, ...both },
    { time: time + reply, by: bob, body: bodies ? { spec: { replicas: 3 } } : undefined, ...both },
  ]);

/** `severity subject` of each finding of a kind. */
export const found = (report, kind) =>
  report.findings.filter((finding) => finding.kind === kind).map(({ severity, subject }) => `${severity} ${subject}`);

export const findingOf = (report, kind) => report.findings.find((finding) => finding.kind === kind);
