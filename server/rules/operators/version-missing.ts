import { compact } from 'es-toolkit';
import { latestInterval, type Operator } from '../../../shared/domain/model';
import type { Quote } from '../../../shared/domain/quotes';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount } from '../../../shared/format/values';
import { cite, citeCondition } from '../common/citations';
import { ocGet } from '../common/oc-commands';
import { citeQuote, findCurrentQuote } from '../common/quoted-findings';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';

const ADVICE = 'Check status.versions, then why the operator does not set it';
const HEALTHY_CONDITIONS = { label: 'Conditions', value: 'Available, not Degraded' };

export const looksHealthy = (operator: Operator): boolean =>
  latestInterval(operator, 'Available')?.status === 'True' && latestInterval(operator, 'Degraded')?.status === 'False';

function judgeShownVersions({ operators, clusterVersion }: RuleContext, operator: Operator): DraftFinding | null {
  const current = operator.versions.at(-1);
  // A quoted condition does not show that the operator has begun to report anything.
  const hasConditions = operator.conditions.some(({ intervals }) => !intervals[0]?.quote);
  if (!current || current.version !== null || !hasConditions) return null;
  const peerCount = operators.filter(({ versions }) => versions.at(-1)?.version).length;
  const target = clusterVersion?.versions.at(-1)?.version;
  // Data with no version at all may simply have left the versions out.
  if (peerCount === 0 && !target) return null;
  const peers = formatCount(peerCount, 'other operator does', 'other operators do');
  const contrast = peerCount > 0 ? peers : `the cluster is at ${target}`;
  const operands = current.all.map(({ name, version }) => `${name}=${version}`).join(', ');
  const text = `clusteroperator/${operator.name} has no version named "operator"${operands && `; it has ${operands}`}`;
  return {
    object: operator.object,
    from: current.from,
    to: current.to,
    ongoing: true,
    title: `${nameObject(operator.object)} reports no version`,
    summary: `${operator.name} ${looksHealthy(operator) ? 'is Available and not Degraded, but ' : ''}reports no version, while ${contrast}.`,
    facts: [
      {
        label: 'Version',
        value: 'None reported',
        note: peerCount > 0 ? `${formatCount(peerCount, 'other operator has', 'other operators have')} one` : contrast,
      },
      looksHealthy(operator) && HEALTHY_CONDITIONS,
    ],
    nextStep: { advice: ADVICE, command: ocGet(operator.object) },
    evidence: [cite(current, current.from, text)],
  };
}

/**
 * Finds a quote that the operator "is still updating", where only a missing version explains it. Every operator is
 * called that during its turn, so the installer must have given up, or the operator must say that it has finished.
 */
export function findQuoteOfMissingVersion(context: RuleContext, operator: Operator): Quote | undefined {
  const quote = findCurrentQuote(context, operator.name, 'at-other-version');
  if (!quote || context.update || operator.versions.at(-1)?.version || !looksHealthy(operator)) return undefined;
  const hasFinished = quote.stage !== 'updating' && latestInterval(operator, 'Progressing')?.status === 'False';
  return quote.stage === 'install-failed' || hasFinished ? quote : undefined;
}

function judgeQuote(context: RuleContext, operator: Operator): DraftFinding | null {
  const quote = findQuoteOfMissingVersion(context, operator);
  if (!quote) return null;
  const speaker =
    quote.stage === 'install-failed' ? 'the installer gave up because' : 'the cluster-version operator says that';
  const conditions = ['Available', 'Degraded'].map((type) => {
    const interval = latestInterval(operator, type);
    return interval && citeCondition(operator, type, interval);
  });
  return {
    object: operator.object,
    confidence: 'likely',
    from: quote.from,
    to: quote.to,
    ongoing: true,
    title: `${nameObject(operator.object)} seems to report no version`,
    summary: `${operator.name} is Available and not Degraded, but ${speaker} it "is still updating". That is said of an operator that does not report the expected version.`,
    facts: [
      { label: 'Version', value: 'Not the expected one', note: `${speaker} it "is still updating"` },
      HEALTHY_CONDITIONS,
    ],
    nextStep: { advice: ADVICE, command: ocGet(operator.object) },
    evidence: [citeQuote(quote), ...compact(conditions)],
  };
}

export const versionMissing = defineRule({
  kind: 'version-missing',
  explanation:
    'The operator reports conditions but no version named "operator". An install or update waits for that version, however green the conditions are.',
  signal: 'versions',
  thresholds: {},
  judge: (context) =>
    context.operators.flatMap(
      (operator) => judgeShownVersions(context, operator) ?? judgeQuote(context, operator) ?? [],
    ),
});
