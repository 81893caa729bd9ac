import { latestInterval } from '../../../shared/domain/model';
import { formatCount } from '../../../shared/format/words';
import { getCommand, rule, type Draft } from '../rule';

export const versionMissing = rule({
  kind: 'version-missing',
  explanation:
    'The operator reports conditions but no version named "operator". An install or update waits for that version, however green the conditions are.',
  signal: 'versions',
  limits: {},
  judge({ operators, clusterVersion: release }) {
    const peers = operators.filter(({ versions }) => versions.at(-1)?.version).length;
    const target = release?.versions.at(-1)?.version;
    if (peers === 0 && !target) return [];
    return operators.flatMap((operator): Draft[] => {
      const run = operator.versions.at(-1);
      if (!run || run.version !== null || operator.conditions.length === 0) return [];
      const green =
        latestInterval(operator, 'Available')?.status === 'True' &&
        latestInterval(operator, 'Degraded')?.status === 'False';
      const others =
        peers > 0
          ? `${formatCount(peers, 'other operator does', 'other operators do')}`
          : `the cluster is at ${target}`;
      const entries = run.all.map(({ name, version }) => `${name}=${version}`).join(', ');
      return [
        {
          object: operator.object,
          from: run.from,
          to: run.to,
          summary: `${operator.name} ${green ? 'is Available and not Degraded, but ' : ''}reports no version, while ${others}.`,
          nextStep: `Check status.versions, then why the operator does not set it: ${getCommand(operator.object)}`,
          proofs: [
            {
              at: run.from,
              path: run.path,
              line: run.line,
              text: `clusteroperator/${operator.name} has no version named "operator"${entries && `; it has ${entries}`}`,
            },
          ],
        },
      ];
    });
  },
});
