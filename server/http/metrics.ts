// The server's Prometheus metrics. To bound the number of series, only live clusters get labels, and no label holds
// the name of an object or a user.
import { mapValues } from 'es-toolkit';
import { Counter, Gauge, Registry } from 'prom-client';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { HOUR, SECOND } from '../../shared/lib/time';
import type { Services } from './handler-types';

const MAX_CLUSTERS = 50;
const MAX_OPERATORS = 100;
const FINDING_LABELS = ['cluster', 'kind', 'severity'];
const CONDITION_LABELS = ['cluster', 'operator', 'condition'];
const COLLECTOR_LABELS = ['cluster', 'collector'];

/** The gauges by name, without the prefix `flapscope_`. */
const GAUGES = {
  findings: { help: 'Findings in the last hour of a live cluster, other than known ones.', labelNames: FINDING_LABELS },
  transitions: { help: 'Condition transitions in the last hour of a live cluster.', labelNames: CONDITION_LABELS },
  collector_up: { help: 'Whether a live source works.', labelNames: COLLECTOR_LABELS },
  collector_last_success_timestamp_seconds: { help: 'When a live source last worked.', labelNames: COLLECTOR_LABELS },
  unwatched: {
    help: 'A resource that the cluster lacks or refuses to the watch.',
    labelNames: ['cluster', 'resource'],
  },
  last_observation_timestamp_seconds: { help: "The newest time in a live cluster's data.", labelNames: ['cluster'] },
  ingest_backlog_bytes: { help: 'Live data that is received and not yet stored.' },
  clusters: { help: 'Stored clusters.' },
  store_damaged: { help: 'Whether a part of the store cannot be read.' },
};

export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Counter({
    name: 'flapscope_http_requests_total',
    help: 'Requests by route and status.',
    labelNames: ['route', 'code'],
    registers: [this.registry],
  });
  private readonly gauges = mapValues(GAUGES, (options, name) => {
    return new Gauge({ ...options, name: `flapscope_${name}`, registers: [this.registry] });
  });

  async render({ evaluator, writable }: Services): Promise<string> {
    const { gauges } = this;
    const clusters = await evaluator.store.listClusters();
    const liveClusters = clusters.filter(({ live }) => live).slice(0, MAX_CLUSTERS);
    // Only the data's last hour is evaluated, so that an alert on a finding eventually resolves.
    const windowReports = await Promise.all(liveClusters.map(({ key }) => evaluator.evaluate(key, { last: HOUR })));
    for (const gauge of Object.values(gauges)) gauge.reset();
    gauges.clusters.set(clusters.length);
    gauges.store_damaged.set(writable?.store.db.damage ? 1 : 0);
    gauges.ingest_backlog_bytes.set(writable?.liveQueue.backlogBytes ?? 0);
    for (const { report, analysis } of windowReports) {
      const cluster = report.cluster.name;
      const { range } = analysis.model;
      if (range) gauges.last_observation_timestamp_seconds.set({ cluster }, range.to / SECOND);
      for (const { kind, severity, known } of report.findings)
        if (!known) gauges.findings.inc({ cluster, kind, severity });
      for (const { name, transitions } of report.operators.slice(0, MAX_OPERATORS)) {
        for (const { type } of CORE_CONDITIONS)
          gauges.transitions.set({ cluster, operator: name, condition: type }, transitions[type] ?? 0);
      }
      for (const { name, ok, heardAt, unwatched = [] } of writable?.liveQueue.collectorStatuses(analysis.cluster) ??
        []) {
        const labels = { cluster, collector: name };
        for (const resource of unwatched) gauges.unwatched.set({ cluster, resource }, 1);
        // A collector that has nothing to watch is neither up nor down.
        if (heardAt || !ok) gauges.collector_up.set(labels, Number(ok));
        if (heardAt) gauges.collector_last_success_timestamp_seconds.set(labels, heardAt / SECOND);
      }
    }
    return this.registry.metrics();
  }
}
