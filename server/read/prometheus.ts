// Answers of Prometheus's query and query_range calls about the cluster-version operator's metrics.
import type { StatusFact } from '../../shared/facts';
import { groupBy, median, steps, unique } from '../../shared/lists';
import { CLUSTER_VERSION, operatorKey } from '../../shared/objects';
import { clip } from '../../shared/text';
import { ALL_TIME, SECOND, mergeSpans } from '../../shared/time';
import type { Reading } from './reading';
import { list, num, obj, objects, str, type Json } from './values';

interface Sample {
  at: number;
  value: number;
  labels: Json;
}

/** How often the cluster-version operator is scraped. */
const SCRAPE = 30 * SECOND;

function samplesOf(series: Json): Sample[] {
  // Every stretch repeats its labels.
  const labels = Object.fromEntries(
    Object.entries(obj(series.metric)).map(([key, text]) => [key, clip(str(text), 1000)]),
  );
  return (series.value ? [series.value] : list(series.values)).flatMap((pair) => {
    const [seconds = 0, value] = list(pair).map(num);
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

const metricOf = (labels: Json): string =>
  str(labels.__name__) || (labels.condition ? 'cluster_operator_conditions' : '');

export function readPrometheus(value: Json, line: number, reading: Reading): boolean {
  if (value.status === 'error' && value.errorType)
    return reading.skip(line, `Prometheus answered with an error: ${str(value.error)}`);
  const data = obj(value.data ?? value);
  if (data.resultType !== 'matrix' && data.resultType !== 'vector') return false;
  const all = objects(data.result).map(samplesOf);
  const of = (metric: string): Sample[][] => all.filter(([first]) => first && metricOf(first.labels) === metric);
  const [conditions, up] = [of('cluster_operator_conditions'), of('cluster_operator_up')];
  if (all.length > 0 && conditions.length + up.length + of('cluster_version').length === 0)
    return reading.skip(
      line,
      'no series is named cluster_operator_conditions, cluster_operator_up or cluster_version. Query one of them as it is',
    );
  const times = unique([...conditions, ...up].flat().map(({ at }) => at)).toSorted((a, b) => a - b);
  const step = median(steps(times)) || SCRAPE;
  const precision = Math.max(step, SCRAPE);
  const emit = ({ at, until, labels }: Sample & { until: number }, more: Partial<StatusFact>): void => {
    const object = !labels.name || labels.name === 'version' ? CLUSTER_VERSION : operatorKey(str(labels.name));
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
    ...groupBy(series, ([first]) => `${str(first?.labels.name)} ${str(first?.labels.condition)}`).values(),
  ];

  for (const series of byName(conditions.length > 0 ? conditions : up)) {
    for (const stretch of stretches(series, step, (sample) => `${sample.value} ${str(sample.labels.reason)}`)) {
      const [type, reason] = [str(stretch.labels.condition) || 'Available', str(stretch.labels.reason)];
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
    for (const stretch of stretches(series, step, (sample) => str(sample.labels.version))) {
      const version = str(stretch.labels.version);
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
