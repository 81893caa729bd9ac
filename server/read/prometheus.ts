// Answers of Prometheus's query and query_range calls about the cluster-version operator's metrics.
import { uniq } from 'es-toolkit';
import type { StatusFact } from '../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../shared/domain/object-keys';
import { truncate } from '../../shared/format/words';
import { asArray, asNumber, asObject, asObjects, asString, type JsonObject } from '../../shared/lib/json-values';
import { differences, groupBy, lowerMedian } from '../../shared/lib/lists';
import { ALL_TIME, mergeSpans } from '../../shared/lib/spans';
import { SECOND } from '../../shared/lib/time';
import type { ReadContext } from './read-context';

interface Sample {
  at: number;
  value: number;
  labels: JsonObject;
}

/** How often the cluster-version operator is scraped. */
const SCRAPE = 30 * SECOND;

function samplesOf(series: JsonObject): Sample[] {
  // Every stretch repeats its labels.
  const labels = Object.fromEntries(
    Object.entries(asObject(series.metric)).map(([key, text]) => [key, truncate(asString(text), 1000)]),
  );
  return (series.value ? [series.value] : asArray(series.values)).flatMap((pair) => {
    const [seconds = 0, value] = asArray(pair).map(asNumber);
    const at = Math.round(seconds * SECOND);
    return at > 0 && at < ALL_TIME.to && value !== undefined ? [{ at, value, labels }] : [];
  });
}

/** Joins the series that a changing label split, then gives the stretches in which `describe` stays the same. */
function stretches(
  series: Sample[][],
  step: number,
  describe: (sample: Sample) => string,
): (Sample & { until: number })[] {
  // Where a stale series lingers beside its successor, the newer one wins.
  const ordered = series.toSorted((a, b) => (a[0]?.at ?? 0) - (b[0]?.at ?? 0)).flat();
  const found: (Sample & { until: number })[] = [];
  for (const sample of [...new Map(ordered.map((one) => [one.at, one])).values()].toSorted((a, b) => a.at - b.at)) {
    const last = found.at(-1);
    if (last && describe(last) === describe(sample) && sample.at - last.until < 2 * step) last.until = sample.at;
    else found.push({ ...sample, until: sample.at });
  }
  return found;
}

const metricOf = (labels: JsonObject): string =>
  asString(labels.__name__) || (labels.condition ? 'cluster_operator_conditions' : '');

export function readPrometheus(value: JsonObject, line: number, reading: ReadContext): boolean {
  if (value.status === 'error' && value.errorType)
    return reading.skip(line, `Prometheus answered with an error: ${asString(value.error)}`);
  const data = asObject(value.data ?? value);
  if (data.resultType !== 'matrix' && data.resultType !== 'vector') return false;
  const all = asObjects(data.result).map(samplesOf);
  const of = (metric: string): Sample[][] => all.filter(([first]) => first && metricOf(first.labels) === metric);
  const [conditions, up] = [of('cluster_operator_conditions'), of('cluster_operator_up')];
  if (all.length > 0 && conditions.length + up.length + of('cluster_version').length === 0)
    return reading.skip(
      line,
      'no series is named cluster_operator_conditions, cluster_operator_up or cluster_version. Query one of them as it is',
    );
  const times = uniq([...conditions, ...up].flat().map(({ at }) => at)).toSorted((a, b) => a - b);
  const step = lowerMedian(differences(times)) || SCRAPE;
  const precision = Math.max(step, SCRAPE);
  const emit = ({ at, until, labels }: Sample & { until: number }, more: Partial<StatusFact>): void => {
    const object = !labels.name || labels.name === 'version' ? CLUSTER_VERSION_KEY : operatorKey(asString(labels.name));
    reading.emit(line, {
      kind: 'status',
      object,
      via: 'metric',
      at,
      until,
      precision,
      order: 0,
      conditions: [],
      ...more,
    });
  };
  const byName = (series: Sample[][]): Sample[][][] => [
    ...groupBy(series, ([first]) => `${asString(first?.labels.name)} ${asString(first?.labels.condition)}`).values(),
  ];

  for (const series of byName(conditions.length > 0 ? conditions : up)) {
    for (const stretch of stretches(series, step, (sample) => `${sample.value} ${asString(sample.labels.reason)}`)) {
      const [type, reason] = [asString(stretch.labels.condition) || 'Available', asString(stretch.labels.reason)];
      emit(stretch, {
        conditions: [
          {
            type,
            status: stretch.value === 1 ? 'True' : stretch.value === 0 ? 'False' : 'Unknown',
            reason,
            message: '',
          },
        ],
      });
    }
  }
  if (conditions.length === 0 && up.length > 0) {
    reading.assume('cluster_operator_up is read as Available. Early 4.x releases also set it to 0 for Degraded.');
  }
  // A query that summed the version label away shows no versions; it does not show that they are missing.
  const versioned = up.some(([first]) => first?.labels.version)
    ? up.filter(([first]) => first?.labels.name !== 'version')
    : [];
  const target = of('cluster_version').filter(([first]) => first?.labels.type === 'current');
  for (const series of byName([...versioned, ...target])) {
    for (const stretch of stretches(series, step, (sample) => asString(sample.labels.version))) {
      const version = asString(stretch.labels.version);
      emit(stretch, { versions: version ? [{ name: 'operator', version }] : [] });
    }
  }
  for (const span of mergeSpans(times.map((at) => ({ from: at, to: at, slack: 1.5 * step })))) {
    reading.emit(line, { kind: 'coverage', signal: 'conditions', at: span.to, ...span, slack: 1.5 * step });
  }
  if (times.length > 0)
    reading.assume(
      `Prometheus samples lie ${step / SECOND} s apart: shorter changes may be missing, and times may be that much late.`,
    );
  return reading.record('prometheus', all.length);
}
