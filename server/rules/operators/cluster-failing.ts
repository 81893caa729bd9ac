import { latestInterval } from '../../../shared/domain/model';
import { citeCondition, distinctReasons, quoteReasonAndMessage } from '../common/citations';
import { defineRule } from '../rule';

export const clusterFailing = defineRule({
  kind: 'cluster-failing',
  explanation: 'No update is running, yet the cluster-version operator cannot bring the cluster to its version.',
  signal: 'conditions',
  thresholds: {},
  conditionType: { clusterVersion: 'Failing' },
  judge({ clusterVersion, update }) {
    const failing = latestInterval(clusterVersion, 'Failing');
    if (!clusterVersion || update || failing?.status !== 'True') return [];
    const { history } = clusterVersion;
    const isInstalling = history.length > 0 && !history.some(({ completed }) => completed);
    return [
      {
        object: clusterVersion.object,
        from: failing.from,
        to: failing.to,
        reasons: distinctReasons([failing]),
        summary: `${isInstalling ? 'The install is failing' : 'The ClusterVersion is Failing'}${quoteReasonAndMessage(failing)}.`,
        nextStep: { advice: 'Its message names what it cannot reconcile', command: 'oc adm upgrade' },
        evidence: [citeCondition(clusterVersion, 'Failing', failing)],
      },
    ];
  },
});
