import { latestInterval } from '../../../shared/domain/model';
import { citeCondition, distinctReasons, quoteReasonAndMessage } from '../common/citations';
import { OC_ADM_UPGRADE } from '../common/oc-commands';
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
    const title = isInstalling ? 'The install is failing' : 'The ClusterVersion is Failing';
    return [
      {
        object: clusterVersion.object,
        from: failing.from,
        to: failing.to,
        reasons: distinctReasons([failing]),
        ongoing: true,
        condition: { ...failing, type: 'Failing' },
        title,
        summary: `${title}${quoteReasonAndMessage(failing)}.`,
        facts: [
          isInstalling ? { label: 'Install', value: 'Not completed' } : { label: 'Update', value: 'None is running' },
        ],
        nextStep: { advice: 'See the state of the whole cluster', command: OC_ADM_UPGRADE },
        evidence: [citeCondition(clusterVersion, 'Failing', failing)],
      },
    ];
  },
});
