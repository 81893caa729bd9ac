import { compact } from 'es-toolkit';
import { latestInterval, type Operator } from '../../../shared/domain/model';
import { nameObject } from '../../../shared/format/incident-text';
import { citeCondition, distinctReasons, quoteReason, quoteReasonAndMessage } from '../common/citations';
import { OC_ADM_UPGRADE, ocGet } from '../common/oc-commands';
import { addContradictions } from '../common/quoted-findings';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';

/** The ClusterVersion's reason when something besides the operators blocks an update too. */
const SEVERAL_REASONS = 'MultipleReasons';

function judgeUpgradeable({ update, clusterVersion }: RuleContext, operator: Operator): DraftFinding | null {
  const upgradeable = latestInterval(operator, 'Upgradeable');
  if (upgradeable?.status !== 'False') return null;
  const { from, to } = upgradeable;
  // Operators forbid a second update while they are busy with one, and that ends by itself.
  const beganInUpdate = update !== null && (from === null || update.from === null || from >= update.from);
  const name = operator === clusterVersion ? 'The ClusterVersion' : operator.name;
  return {
    object: operator.object,
    severity: beganInUpdate ? 'info' : 'warning',
    from,
    to,
    reasons: distinctReasons([upgradeable]),
    ongoing: true,
    condition: { ...upgradeable, type: 'Upgradeable' },
    title: `${nameObject(operator.object)} blocks the next minor update`,
    summary: `${name} blocks the next minor update${beganInUpdate ? ' while this one runs' : ''}: Upgradeable=False${quoteReason(upgradeable)}.`,
    facts: [
      { label: 'Blocks', value: 'The next minor update', note: beganInUpdate ? 'while this one runs' : undefined },
    ],
    nextStep: { advice: 'Resolve that before the next minor update, and check again', command: ocGet(operator.object) },
    evidence: [citeCondition(operator, 'Upgradeable', upgradeable)],
  };
}

function judgeRunningUpdate({ update, clusterVersion }: RuleContext): DraftFinding | null {
  const failing = latestInterval(clusterVersion, 'Failing');
  if (!clusterVersion || !update || failing?.status !== 'True') return null;
  return {
    object: clusterVersion.object,
    from: failing.from,
    to: failing.to,
    reasons: distinctReasons([failing]),
    ongoing: true,
    condition: { ...failing, type: 'Failing' },
    title: `The update to ${update.target} is failing`,
    summary: `The update to ${update.target} is failing${quoteReasonAndMessage(failing)}.`,
    facts: [{ label: 'Update', value: `To ${update.target}`, note: 'failing' }],
    nextStep: { advice: 'See what the update waits on', command: OC_ADM_UPGRADE },
    evidence: [citeCondition(clusterVersion, 'Failing', failing)],
  };
}

/**
 * The ClusterVersion's Upgradeable repeats what the operators say. Where it is their only source, it may still say
 * more: that the block is older than the update, or that it has other reasons too.
 */
function repeatsOperators({ operators }: RuleContext, ofCluster: DraftFinding, ofOperators: DraftFinding[]): boolean {
  const conditions = operators.map((operator) => latestInterval(operator, 'Upgradeable'));
  if (conditions.some((condition) => condition?.status === 'False' && !condition.quote)) return true;
  const hasOtherReasons = ofCluster.condition?.reason === SEVERAL_REASONS;
  return !hasOtherReasons && ofOperators.some(({ severity }) => severity === ofCluster.severity);
}

export const upgradeBlocked = defineRule({
  kind: 'upgrade-blocked',
  explanation:
    'Upgradeable=False stops the next minor update, though not a patch update. Failing=True on the ClusterVersion stops the one that is running.',
  signal: 'conditions',
  thresholds: {},
  conditionType: { operator: 'Upgradeable', clusterVersion: 'Failing' },
  judge(context) {
    const { operators, clusterVersion } = context;
    const ofUpdate = judgeRunningUpdate(context);
    const ofOperators = compact(operators.map((operator) => judgeUpgradeable(context, operator)));
    const ofCluster = ofUpdate ? null : clusterVersion && judgeUpgradeable(context, clusterVersion);
    const addsNothing = !ofCluster || repeatsOperators(context, ofCluster, ofOperators);
    const ofClusterVersion = compact([ofUpdate, !addsNothing && ofCluster]);
    return [...ofClusterVersion.map((draft) => addContradictions(context, draft)), ...ofOperators];
  },
});
