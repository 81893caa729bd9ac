// The server's Prometheus metrics. To bound the number of series, only live clusters get labels, and no label holds
// the name of an object or a user.
import { mapValues } from 'es-toolkit';
import { Counter, Gauge, Registry } from 'prom-client';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { SECOND } from '../../shared/lib/time';
import type { Services } from './handler-types';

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

  async render({ judging, writable }: Services): Promise<string> {
    const { gauges } = this;
    const { clusterCount, liveClusters } = await judging.call('measureLiveClusters');
    for (const gauge of Object.values(gauges)) gauge.reset();
    gauges.clusters.set(clusterCount);
    gauges.store_damaged.set(writable?.store.db.damage ? 1 : 0);
    gauges.ingest_backlog_bytes.set(writable?.liveQueue.backlogBytes ?? 0);
    for (const { cluster: record, lastObservation, findings, operators } of liveClusters) {
      const cluster = record.name;
      if (lastObservation !== undefined)
        gauges.last_observation_timestamp_seconds.set({ cluster }, lastObservation / SECOND);
      for (const { kind, severity } of findings) gauges.findings.inc({ cluster, kind, severity });
      for (const { name, transitions } of operators) {
        for (const { type } of CORE_CONDITIONS)
          gauges.transitions.set({ cluster, operator: name, condition: type }, transitions[type] ?? 0);
      }
      for (const { name, ok, heardAt, unwatched = [] } of writable?.liveQueue.collectorStatuses(record) ?? []) {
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
