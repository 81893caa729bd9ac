import { latestInterval } from '../../../shared/domain/model';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount } from '../../../shared/format/values';
import { cite } from '../common/citations';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';

export const versionMissing = defineRule({
  kind: 'version-missing',
  explanation:
    'The operator reports conditions but no version named "operator". An install or update waits for that version, however green the conditions are.',
  signal: 'versions',
  thresholds: {},
  judge({ operators, clusterVersion }) {
    const peerCount = operators.filter(({ versions }) => versions.at(-1)?.version).length;
    const target = clusterVersion?.versions.at(-1)?.version;
    // Data with no version at all may simply have left the versions out.
    if (peerCount === 0 && !target) return [];
    const peers = formatCount(peerCount, 'other operator does', 'other operators do');
    const contrast = peerCount > 0 ? peers : `the cluster is at ${target}`;
    const advice = 'Check status.versions, then why the operator does not set it';
    return operators.flatMap((operator): DraftFinding | [] => {
      const current = operator.versions.at(-1);
      if (!current || current.version !== null || operator.conditions.length === 0) return [];
      const status = (type: string): string | undefined => latestInterval(operator, type)?.status;
      const looksHealthy = status('Available') === 'True' && status('Degraded') === 'False';
      const operands = current.all.map(({ name, version }) => `${name}=${version}`).join(', ');
      const text = `clusteroperator/${operator.name} has no version named "operator"${operands && `; it has ${operands}`}`;
      return {
        object: operator.object,
        from: current.from,
        to: current.to,
        ongoing: true,
        title: `${nameObject(operator.object)} reports no version`,
        summary: `${operator.name} ${looksHealthy ? 'is Available and not Degraded, but ' : ''}reports no version, while ${contrast}.`,
        facts: [
          {
            label: 'Version',
            value: 'None reported',
            note:
              peerCount > 0 ? `${formatCount(peerCount, 'other operator has', 'other operators have')} one` : contrast,
          },
          looksHealthy && { label: 'Conditions', value: 'Available, not Degraded' },
        ],
        nextStep: { advice, command: ocGet(operator.object) },
        evidence: [cite(current, current.from, text)],
      };
    });
  },
});
