// What the metrics say about the live clusters. It is taken in the judging thread.
import type { Evaluator, WindowReport } from '../evaluate/evaluator';
import { LIVE_WINDOW } from '../evaluate/tracking/track-incidents';

const MAX_CLUSTERS = 50;
const MAX_OPERATORS = 100;

const measureCluster = ({ report, analysis }: WindowReport) => ({
  cluster: analysis.cluster,
  lastObservation: analysis.model.range?.to,
  findings: report.findings.filter(({ known }) => !known).map(({ kind, severity }) => ({ kind, severity })),
  operators: report.operators.slice(0, MAX_OPERATORS).map(({ name, transitions }) => ({ name, transitions })),
});

export async function measureLiveClusters(evaluator: Evaluator) {
  const clusters = await evaluator.store.listClusters();
  const liveClusters = clusters.filter(({ live }) => live).slice(0, MAX_CLUSTERS);
  // Only the data's last hour is evaluated, so that an alert on a finding eventually resolves.
  const windowReports = await Promise.all(
    liveClusters.map(({ key }) => evaluator.evaluate(key, { last: LIVE_WINDOW })),
  );
  return { clusterCount: clusters.length, liveClusters: windowReports.map(measureCluster) };
}
