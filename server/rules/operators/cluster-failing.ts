import { latestInterval } from '../../../shared/domain/model';
import { reasonsOf, rule, runProof, saying } from '../rule';

export const clusterFailing = rule({
  kind: 'cluster-failing',
  explanation: 'No update is running, yet the cluster-version operator cannot bring the cluster to its version.',
  signal: 'conditions',
  limits: {},
  judge({ clusterVersion: release, update }) {
    const run = latestInterval(release, 'Failing');
    if (!release || update || run?.status !== 'True') return [];
    const installing = release.history.length > 0 && !release.history.some(({ completed }) => completed);
    return [
      {
        object: release.object,
        from: run.from,
        to: run.to,
        reasons: reasonsOf([run]),
        summary: `${installing ? 'The install is failing' : 'The ClusterVersion is Failing'}${saying(run)}.`,
        nextStep: 'Its message names what it cannot reconcile: oc adm upgrade',
        proofs: [runProof(release, 'Failing', run)],
      },
    ];
  },
});
