import { latestInterval, type Operator } from '../../../shared/domain/model';
import { because, getCommand, reasonsOf, rule, runProof, saying, type Draft } from '../rule';

export const upgradeBlocked = rule({
  kind: 'upgrade-blocked',
  explanation:
    'Upgradeable=False stops the next minor update, though not a patch update. Failing=True on the ClusterVersion stops the one that is running.',
  signal: 'conditions',
  limits: {},
  judge({ operators, clusterVersion: release, update }) {
    const forbids = (operator: Operator): Draft[] => {
      const run = latestInterval(operator, 'Upgradeable');
      if (run?.status !== 'False') return [];
      // Operators forbid a second update while they are busy with one.
      const passing = update !== null && (run.from === null || update.from === null || run.from >= update.from);
      const who = operator === release ? 'The ClusterVersion' : operator.name;
      return [
        {
          object: operator.object,
          severity: passing ? 'info' : 'warning',
          from: run.from,
          to: run.to,
          reasons: reasonsOf([run]),
          summary: `${who} blocks the next minor update${passing ? ' while this one runs' : ''}: Upgradeable=False${because(run)}.`,
          nextStep: `The message says what to resolve: ${getCommand(operator.object)}`,
          proofs: [runProof(operator, 'Upgradeable', run)],
        },
      ];
    };
    const drafts = operators.flatMap(forbids);
    const failing = latestInterval(release, 'Failing');
    if (!release) return drafts;
    // The ClusterVersion's Upgradeable repeats what the operators say.
    if (!update || failing?.status !== 'True') return drafts.length > 0 ? drafts : forbids(release);
    const stopped: Draft = {
      object: release.object,
      from: failing.from,
      to: failing.to,
      reasons: reasonsOf([failing]),
      summary: `The update to ${update.target} is failing${saying(failing)}.`,
      nextStep: 'See what the update waits on: oc adm upgrade',
      proofs: [runProof(release, 'Failing', failing)],
    };
    return [stopped, ...drafts];
  },
});
