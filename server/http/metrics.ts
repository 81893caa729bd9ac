// The server's Prometheus metrics. To bound the number of series, only live clusters get labels, no label holds the
// name of a user, and only a limited number of findings name their object.
import { mapValues, sortBy } from 'es-toolkit';
import { Counter, Gauge, Registry } from 'prom-client';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { trackedIncidentPath, type TrackedIncident } from '../../shared/domain/tracked-incident';
import { SECOND } from '../../shared/lib/time';
import type { Services } from './handler-types';

const FINDING_LABELS = ['cluster', 'kind', 'severity'];
const CONDITION_LABELS = ['cluster', 'operator', 'condition'];
const COLLECTOR_LABELS = ['cluster', 'collector'];
/** A cluster's further ongoing findings are counted in series without an object. */
const MAX_NAMED_FINDINGS = 100;

/** The gauges by name, without the prefix `flapscope_`. */
const GAUGES = {
  findings: { help: 'Findings in the last hour of a live cluster, other than known ones.', labelNames: FINDING_LABELS },
  ongoing_findings: {
    help: 'Warnings and critical findings of a live cluster that have not been seen to end, other than known ones.',
    labelNames: [...FINDING_LABELS, 'object', 'incident', 'link'],
  },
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

/** Returns the labels of each open finding. Only a public URL makes a link that the reader of an alert can open. */
function labelOngoingFindings(cluster: string, incidents: readonly TrackedIncident[], publicUrl?: string) {
  const findings = incidents.flatMap(({ id: incident, openFindings }) =>
    openFindings.filter(({ isKnown }) => !isKnown).map((finding) => ({ ...finding, incident })),
  );
  const worstFirst = sortBy(findings, [({ severity }) => severity !== 'critical']);
  return worstFirst.map(({ kind, severity, subject, incident }, index) => {
    if (index >= MAX_NAMED_FINDINGS) return { cluster, kind, severity };
    const link = publicUrl && { link: publicUrl + trackedIncidentPath(cluster, incident) };
    return { cluster, kind, severity, object: subject, incident, ...link };
  });
}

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

  async render({ judging, writable, schedule, publicUrl }: Services): Promise<string> {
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
      for (const labels of labelOngoingFindings(cluster, schedule?.listIncidents(record) ?? [], publicUrl))
        gauges.ongoing_findings.inc(labels);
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
