import { lastRun } from '../../shared/model';
import { because, reasonsOf, rule, runProof } from './rule';

export const clusterFailing = rule({
  kind: 'cluster-failing',
  explanation: 'No update is running, yet the cluster-version operator cannot bring the cluster to its version.',
  signal: 'conditions',
  limits: {},
  judge({ release, update }) {
    const run = lastRun(release, 'Failing');
    if (!release || update || run?.status !== 'True') return [];
    return [
      {
        object: release.object,
        from: run.from,
        to: run.to,
        reasons: reasonsOf([run]),
        summary: `The ClusterVersion is Failing${because(run)}.`,
        nextStep: 'Its message names what it cannot reconcile: oc adm upgrade',
        proofs: [runProof(release, 'Failing', run)],
      },
    ];
  },
});
