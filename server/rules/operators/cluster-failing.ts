import { latestInterval, type Operator } from '../../../shared/domain/model';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import { formatList } from '../../../shared/format/values';
import { cite, citeCondition, distinctReasons, quoteMessage, quoteReasonAndMessage } from '../common/citations';
import { addCaveat } from '../common/labelled-facts';
import { OC_ADM_UPGRADE } from '../common/oc-commands';
import { addContradictions } from '../common/quoted-findings';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { findQuoteOfMissingVersion, looksHealthy } from './version-missing';

const NEXT_STEP = { advice: 'See the state of the whole cluster', command: OC_ADM_UPGRADE };
const MAX_NAMES_IN_TITLE = 3;

function judgeFailing(context: RuleContext): DraftFinding | null {
  const { clusterVersion, update } = context;
  const failing = latestInterval(clusterVersion, 'Failing');
  if (!clusterVersion || update || failing?.status !== 'True') return null;
  const { history } = clusterVersion;
  const isInstalling = history.length > 0 && !history.some(({ completed }) => completed);
  const title = isInstalling ? 'The install is failing' : 'The ClusterVersion is Failing';
  return addContradictions(context, {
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
    nextStep: NEXT_STEP,
    evidence: [citeCondition(clusterVersion, 'Failing', failing)],
  });
}

const hasFault = (context: RuleContext, operator: Operator): boolean =>
  latestInterval(operator, 'Available')?.status === 'False' ||
  latestInterval(operator, 'Degraded')?.status === 'True' ||
  findQuoteOfMissingVersion(context, operator) !== undefined;

function showsCompletion({ operators }: RuleContext, name: string): boolean {
  const operator = operators.find((candidate) => candidate.name === name);
  if (!operator?.versions.at(-1)?.version) return false;
  return looksHealthy(operator) && latestInterval(operator, 'Progressing')?.status === 'False';
}

/** An operator's own finding says more, so this is reported only if no operator has a fault. */
function judgeInstallFailure(context: RuleContext): DraftFinding | null {
  const { installFailure, operators } = context;
  if (!installFailure || operators.some((operator) => hasFault(context, operator))) return null;
  const { at, message, operators: names } = installFailure;
  const title = `The installer gave up${names.length > 0 ? ` waiting for ${formatList(names, MAX_NAMES_IN_TITLE)}` : ''}`;
  const draft: DraftFinding = {
    object: CLUSTER_VERSION_KEY,
    from: at,
    to: at,
    title,
    summary: `${title}${quoteMessage(installFailure)}.`,
    facts: [
      { label: 'Install', value: 'Not completed', note: 'when the installer gave up' },
      names.length > 0 && { label: 'Waiting for', value: formatList(names, Infinity) },
    ],
    nextStep: NEXT_STEP,
    evidence: [cite(installFailure, at, message)],
  };
  if (names.length === 0 || !names.every((name) => showsCompletion(context, name))) return draft;
  return addCaveat(
    { ...draft, severity: 'info', ongoing: false },
    'What it waited for is shown as healthy, so the message is probably older than that status.',
    { label: 'Afterwards', value: 'Shown as healthy' },
  );
}

export const clusterFailing = defineRule({
  kind: 'cluster-failing',
  explanation: 'No update is running, yet the cluster-version operator cannot bring the cluster to its version.',
  signal: 'conditions',
  thresholds: {},
  conditionType: { clusterVersion: 'Failing' },
  judge(context) {
    const draft = judgeFailing(context) ?? judgeInstallFailure(context);
    return draft ? [draft] : [];
  },
});
