// Reads the answers of Prometheus's query and query_range calls about the cluster-version operator's metrics and ALERTS.
import { uniq } from 'es-toolkit';
import type { Condition, ConditionStatus, UpdateHistoryEntry } from '../../../shared/domain/facts';
import { asArray, asNumber, asObject, asObjects, asString, type JsonObject } from '../../../shared/lib/json-values';
import { differences, groupBy, lowerMedian } from '../../../shared/lib/lists';
import { ALL_TIME, SECOND, mergeSpans } from '../../../shared/lib/time';
import type { StatusContent } from '../kube/status-conditions';
import type { ReadContext, Recognized } from '../read-context';
import { emitAlert, parseLabels, toOperatorOrVersionKey, type MetricLabels } from './alert-labels';
import { reportNotices } from './answer-notices';

/** How often the cluster-version operator is scraped. */
const SCRAPE_INTERVAL = 30 * SECOND;
/** Samples one step apart are continuous, and a single missing sample is a gap. */
const MAX_STEPS_APART = 1.5;
const STATUS_BY_VALUE: Record<number, ConditionStatus> = { 0: 'False', 1: 'True' };
const UP_IS_AVAILABLE =
  'cluster_operator_up is read as Available. It is 0 for Unknown as well as for False, and in early 4.x releases for Degraded too.';
const NO_KNOWN_METRIC =
  'no series is named cluster_operator_conditions, cluster_operator_up, cluster_version or ALERTS. Query one of them as it is';

type Sample = { at: number; value: number; labels: MetricLabels };
type Series = { labels: MetricLabels; samples: Sample[] };
/** A sample whose state held up to `until`. */
type SampleInterval = Sample & { until: number };

function parseSeries(result: JsonObject): Series {
  const labels = parseLabels(result.metric);
  const samples = (result.value ? [result.value] : asArray(result.values)).flatMap((pair) => {
    const [seconds = 0, value] = asArray(pair).map(asNumber);
    const at = Math.round(seconds * SECOND);
    return at > 0 && at < ALL_TIME.to && value !== undefined ? [{ at, value, labels }] : [];
  });
  return { labels, samples };
}

/** For each operator and condition, finds the intervals in which `getState` is constant and no sample is missing. */
function findIntervals(allSeries: Series[], step: number, getState: (sample: Sample) => string): SampleInterval[] {
  // A label that changes, such as the reason, starts a new series, so these are joined first.
  const groups = groupBy(allSeries, ({ labels }) => `${labels.name ?? ''} ${labels.condition ?? ''}`);
  return [...groups.values()].flatMap((group) => {
    // Where a stale series lingers beside its successor, the newer one wins.
    const oldestFirst = group.map(({ samples }) => samples).toSorted((a, b) => (a[0]?.at ?? 0) - (b[0]?.at ?? 0));
    const samplesByTime = new Map(oldestFirst.flat().map((sample) => [sample.at, sample]));
    const intervals: SampleInterval[] = [];
    for (const sample of [...samplesByTime.values()].toSorted((a, b) => a.at - b.at)) {
      const last = intervals.at(-1);
      if (last && getState(last) === getState(sample) && sample.at - last.until < 2 * step) last.until = sample.at;
      else intervals.push({ ...sample, until: sample.at });
    }
    return intervals;
  });
}

/** A query that aggregates drops the metric's name, but a label may still give it away. */
function getMetricName({ labels }: Series): string {
  if (labels.__name__) return labels.__name__;
  if (labels.alertname) return 'ALERTS';
  return labels.condition ? 'cluster_operator_conditions' : '';
}

/** Each rule is evaluated at its own times, so only the samples within a series show how far apart they should be. */
function findStepWithinSeries(allSeries: readonly Series[]): number {
  return lowerMedian(allSeries.flatMap(({ samples }) => differences(samples.map(({ at }) => at)))) || SCRAPE_INTERVAL;
}

/** `step` is null for the answer to an instant query, which lists the alerts that were still firing. */
function readAlertSeries({ labels, samples }: Series, step: number | null, line: number, context: ReadContext): void {
  if (!labels.alertname || !labels.alertstate)
    return void context.skip(line, 'a series of alerts lacks the label alertname or alertstate. Query ALERTS as it is');
  if (labels.alertstate !== 'firing') return;
  const slack = MAX_STEPS_APART * (step ?? 0);
  const isStillFiring = step === null || undefined;
  for (const { from, to } of mergeSpans(samples.map(({ at }) => ({ from: at, to: at, slack }))))
    emitAlert({ labels, at: from, until: to, isStillFiring }, line, context);
}

function toCondition({ value, labels: { condition, reason = '' } }: Sample): Condition {
  return { type: condition || 'Available', status: STATUS_BY_VALUE[value] ?? 'Unknown', reason, message: '' };
}

/** cluster_operator_up is 1 for Available=True, and 0 for anything else. */
function toAvailable(sample: Sample): Condition {
  const condition = toCondition(sample);
  return condition.status === 'False' ? { ...condition, mayBeUnknown: true } : condition;
}

/** The value of cluster_version is a time in seconds, or 0 if that is not known. */
function parseVersionTime({ value, at }: Sample): number {
  const time = Math.round(value * SECOND);
  return time > 0 && time < at ? time : at;
}

/** `updating` is an interval of cluster_version{type="updating"}, and `next` has the next sample of every type. */
function toHistory(updating: SampleInterval, next: readonly Sample[]): UpdateHistoryEntry[] {
  const { version = '', from_version: origin } = updating.labels;
  // The series is there for as long as the newest entry of the history is not completed.
  const endedAt = next.some(({ labels }) => labels.type === 'updating') ? undefined : next[0]?.at;
  const completion = next.find(({ labels }) => labels.type === 'completed' && labels.version === version);
  const to = completion ? parseVersionTime(completion) : (endedAt ?? null);
  const update = { version, completed: to !== null, from: parseVersionTime(updating), to };
  // Only during the install has no version been completed.
  return origin ? [update, { version: origin, completed: true, from: null, to: null }] : [update];
}

/** Takes the series of cluster_version. */
function findUpdates(allSeries: Series[]): { interval: SampleInterval; history: UpdateHistoryEntry[] }[] {
  const oldestFirst = allSeries.flatMap(({ samples }) => samples).toSorted((a, b) => a.at - b.at);
  const scrapes = [...groupBy(oldestFirst, ({ at }) => at)];
  const nextByTime = new Map(scrapes.map(([at], index) => [at, scrapes[index + 1]?.[1]]));
  const updating = allSeries.filter(({ labels }) => labels.type === 'updating' && labels.version);
  // An update goes on where samples are missing.
  return findIntervals(updating, Infinity, ({ labels }) => labels.version ?? '').map((interval) => ({
    interval,
    history: toHistory(interval, nextByTime.get(interval.until) ?? []),
  }));
}

export function readPrometheus(answer: JsonObject, line: number, context: ReadContext): Recognized {
  if (answer.status === 'error' && answer.errorType)
    return context.skip(line, `Prometheus answered with an error: ${asString(answer.error)}`);
  const data = asObject(answer.data ?? answer);
  if (data.resultType !== 'matrix' && data.resultType !== 'vector') return false;
  reportNotices(answer, line, context);
  const allSeries = asObjects(data.result).map(parseSeries);
  const select = (name: string) => allSeries.filter((series) => series.samples[0] && getMetricName(series) === name);
  const conditionSeries = select('cluster_operator_conditions');
  const upSeries = select('cluster_operator_up');
  const clusterVersionSeries = select('cluster_version');
  const operatorSeries = [...conditionSeries, ...upSeries];
  const alertSeries = select('ALERTS');
  if (allSeries[0] && !operatorSeries[0] && !clusterVersionSeries[0] && !alertSeries[0])
    return context.skip(line, NO_KNOWN_METRIC);
  const alertStep = alertSeries[0] && data.resultType === 'matrix' ? findStepWithinSeries(allSeries) : null;
  for (const series of alertSeries) readAlertSeries(series, alertStep, line, context);

  const times = uniq(operatorSeries.flatMap(({ samples }) => samples.map(({ at }) => at))).toSorted((a, b) => a - b);
  const step = lowerMedian(differences(times)) || SCRAPE_INTERVAL;
  const precision = Math.max(step, SCRAPE_INTERVAL);
  const emitStatus = ({ at, until, labels }: SampleInterval, status: StatusContent) => {
    const object = toOperatorOrVersionKey(labels.name);
    context.emit(line, { kind: 'status', object, via: 'metric', at, until, precision, order: 0, ...status });
  };

  const getStatus = ({ value, labels }: Sample): string => `${value} ${labels.reason ?? ''}`;
  for (const interval of findIntervals(conditionSeries, step, getStatus))
    emitStatus(interval, { conditions: [toCondition(interval)] });
  if (upSeries[0] && !conditionSeries.some(({ labels }) => labels.condition === 'Available')) {
    for (const interval of findIntervals(upSeries, step, getStatus))
      emitStatus(interval, { conditions: [toAvailable(interval)] });
    context.assume(UP_IS_AVAILABLE);
  }

  // A query that summed the version label away shows no versions, which does not mean that they are missing.
  const hasVersions = upSeries.some(({ labels }) => labels.version);
  const operatorVersions = upSeries.filter(({ labels }) => hasVersions && labels.name !== 'version');
  const versionSeries = [
    ...operatorVersions,
    ...clusterVersionSeries.filter(({ labels }) => labels.type === 'current'),
  ];
  for (const interval of findIntervals(versionSeries, step, ({ labels }) => labels.version ?? '')) {
    const { version } = interval.labels;
    emitStatus(interval, { conditions: [], versions: version ? [{ name: 'operator', version }] : [] });
  }

  for (const { interval, history } of findUpdates(clusterVersionSeries))
    emitStatus(interval, { conditions: [], history });

  const slack = MAX_STEPS_APART * step;
  const spans = mergeSpans(times.map((at) => ({ from: at, to: at, slack })));
  for (const span of spans) context.emitCoverage(line, 'conditions', span, slack);
  const caveat = 'shorter changes may be missing, and times may be that much late';
  if (times.length > 0) context.assume(`Prometheus samples lie ${step / SECOND} s apart: ${caveat}.`);
  return context.acceptRecords('prometheus', allSeries.length);
}
