import { Counter, Gauge, Registry } from 'prom-client';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';
import type { Evaluator } from '../evaluate/evaluator';
import type { LiveQueue } from '../ingest/live-queue';

/** Only live clusters are labelled, and no label holds an object's or a user's name. */
const MOST = { clusters: 50, operators: 100 };
/** Findings are those of the data's last hour, so that an alert on them ends. */
const RECENT = 3600 * SECOND;

export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Counter({
    name: 'flapscope_http_requests_total',
    help: 'Requests by route and status.',
    labelNames: ['route', 'code'],
    registers: [this.registry],
  });
  private readonly gauges: Gauge[] = [];
  private readonly findings = this.gauge(
    'findings',
    'Findings in the last hour of a live cluster, other than known ones.',
    ['cluster', 'kind', 'severity'],
  );
  private readonly transitions = this.gauge(
    'transitions',
    'Condition transitions in the last hour of a live cluster.',
    ['cluster', 'operator', 'condition'],
  );
  private readonly up = this.gauge('collector_up', 'Whether a live source works.', ['cluster', 'collector']);
  private readonly heard = this.gauge('collector_last_success_timestamp_seconds', 'When a live source last worked.', [
    'cluster',
    'collector',
  ]);
  private readonly observed = this.gauge(
    'last_observation_timestamp_seconds',
    "The newest time in a live cluster's data.",
    ['cluster'],
  );
  private readonly backlog = this.gauge('ingest_backlog_bytes', 'Live data that is received and not yet stored.', []);
  private readonly clusters = this.gauge('clusters', 'Stored clusters.', []);

  async render(workspace: Evaluator, inbox: LiveQueue | null): Promise<string> {
    const all = await workspace.store.listClusters();
    const live = all.filter((cluster) => cluster.live).slice(0, MOST.clusters);
    const scenes = await Promise.all(live.map(({ key }) => workspace.evaluate(key, { last: RECENT })));
    for (const gauge of this.gauges) gauge.reset();
    this.clusters.set(all.length);
    this.backlog.set(inbox?.backlogBytes ?? 0);
    for (const { report, analysis } of scenes) {
      const cluster = report.cluster.name;
      if (analysis.model.range) this.observed.set({ cluster }, analysis.model.range.to / SECOND);
      for (const some of groupBy(
        report.findings.filter(({ known }) => !known),
        ({ kind, severity }) => kind + severity,
      ).values()) {
        this.findings.set({ cluster, kind: some[0]?.kind, severity: some[0]?.severity }, some.length);
      }
      for (const { name, transitions } of report.operators.slice(0, MOST.operators)) {
        for (const { type } of CORE_CONDITIONS)
          this.transitions.set({ cluster, operator: name, condition: type }, transitions[type] ?? 0);
      }
      for (const { name, ok, heardAt } of inbox?.collectorStatuses(analysis.cluster) ?? []) {
        this.up.set({ cluster, collector: name }, Number(ok));
        if (heardAt) this.heard.set({ cluster, collector: name }, heardAt / SECOND);
      }
    }
    return this.registry.metrics();
  }

  private gauge(name: string, help: string, labelNames: string[]): Gauge {
    const gauge = new Gauge({ name: `flapscope_${name}`, help, labelNames, registers: [this.registry] });
    this.gauges.push(gauge);
    return gauge;
  }
}
