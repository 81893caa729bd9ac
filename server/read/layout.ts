// What the place of a file in a must-gather, an Insights archive or a CI run's artifacts says about it.
import { asObject, asString, type JsonObject } from '../../shared/lib/json-values';
import { parseTime, toRfc3339 } from '../../shared/lib/time';
import type { LineReader, ReadContext } from './read-context';

const IRRELEVANT = [
  // Bulky kinds that no rule reads. Secrets are not even opened.
  /(?:^|\/)namespaces\/[^/]+\/(?:core\/(?:secrets|configmaps|pods)(?:\.yaml$|\/)|image\.openshift\.io\/|pods\/[^/]+\/[^/]+\.yaml$)/,
  /(?:^|\/)cluster-scoped-resources\/(?:apiextensions\.k8s\.io|apiserver\.openshift\.io|machineconfiguration\.openshift\.io\/(?:machine|controller)configs)[/.]/,
  /\/(?:host_service_logs|api_priority_and_fairness|etcd_info|network_logs)\//,
  // Linux auditd and the journal, not the API server.
  /(?:^|\/)nodes\/[^/]+\/(?:audit|journal)(?:\.gz)?$/,
  /\.(?:html|xml|png|svg|pprof)$|(?:^|\/)(?:\.git\/|__MACOSX\/|prometheus[^/]{0,40}\.tar)/,
];

export const isIrrelevant = (path: string): boolean => IRRELEVANT.some((pattern) => pattern.test(path));

export const isPodLog = (path: string): boolean =>
  /(?:^|\/)pods\/.{1,800}\.log(?:\.gz)?(?:\.[\d-]+(?:\.gz)?)?$/.test(path) && !/audit[^/]*$/.test(path);

/** A must-gather's `timestamp` file: when gathering began, then when it ended. */
export const readCaptureTime: LineReader = (text, line, reading) => {
  if (!/(?:^|\/)timestamp$/.test(reading.path)) return false;
  const at = parseTime(/^\S+ \S+ [+-]\d{4}/.exec(text)?.[0]);
  if (at === null) return false;
  if (line === 1) {
    reading.emit(line, { kind: 'clock', basis: 'capture', at });
    reading.labels.captured = toRfc3339(at).replace(/\.\d+/, '');
  }
  return reading.record('must-gather');
};

/** Prow's `finished.json` and `prowjob.json`. */
export function readCiResult(value: JsonObject, _line: number, reading: ReadContext): boolean {
  const [spec, status] = [asObject(value.spec), asObject(value.status)];
  const finished =
    value.timestamp !== undefined && (typeof value.passed === 'boolean' || typeof value.result === 'string');
  if (!finished && value.kind !== 'ProwJob') return false;
  const labels = finished
    ? { result: asString(value.result).toLowerCase() || (value.passed ? 'success' : 'failure') }
    : { job: asString(spec.job), build: asString(status.build_id) };
  for (const [key, label] of Object.entries(labels)) if (label) reading.labels[key] = label;
  return reading.record('prow');
}
