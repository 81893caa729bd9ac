// The one sentence that leads a report: the worst finding or what was found healthy, and what the data cannot show.
import { compact, omit } from 'es-toolkit';
import { CLUSTER_VERSIONS } from '../../shared/domain/object-keys';
import type { Finding, Signals, Verdict } from '../../shared/domain/report';
import { needsAttention } from '../../shared/domain/report-helpers';
import { formatDamage } from '../../shared/format/report-text';
import { formatCount, formatList } from '../../shared/format/values';
import { findRule } from '../rules/registry';
import { listSeenOperators } from './signals';

type VerdictFinding = Pick<Finding, 'kind' | 'severity' | 'known' | 'summary'>;

/** Something that the data cannot show: its name in the headline, why it cannot, and the command that collects it. */
type BlindSpot = Verdict['blindSpots'][number] & { topic: string };

const GET_OPERATORS = 'oc get clusteroperators,clusterversion -o json';
const NO_CONDITIONS: BlindSpot = {
  topic: 'operator conditions',
  missing: 'There are no operator conditions, so outages cannot show.',
  command: GET_OPERATORS,
};
const NOT_WATCHED: BlindSpot = {
  topic: 'flapping',
  missing: 'Conditions were not watched over time, so blips and flapping may not show.',
  command: 'oc get clusteroperators -w -o json',
};
const NO_VERSIONS: BlindSpot = {
  topic: 'versions',
  missing: 'No source shows operator versions.',
  command: GET_OPERATORS,
};
const NO_AUDIT_LOG: BlindSpot = {
  topic: 'write rates',
  missing: 'There is no audit log, so fights and hot loops may not show.',
  command: 'oc adm must-gather -- /usr/bin/gather_audit_logs',
};

const NO_MAIN_AUDIT_LOG: BlindSpot = {
  ...NO_AUDIT_LOG,
  topic: 'most writes',
  missing: "There is no audit log of the kube-apiserver, and the other API servers log only OpenShift's own resources.",
};

function findBlindSpots(findings: readonly VerdictFinding[], signals: Signals): BlindSpot[] {
  const hasOperators = listSeenOperators(signals).length > 0;
  const isWatched = signals.conditionSeconds > 0;
  // Successive snapshots can show repeated transitions, although nothing says that the time between was watched.
  const showsTransitions = findings.some(({ kind }) => findRule(kind)?.countsTransitions);
  return compact([
    !hasOperators && !isWatched && NO_CONDITIONS,
    hasOperators && !isWatched && !showsTransitions && NOT_WATCHED,
    (hasOperators || isWatched) && signals.versioned.length === 0 && NO_VERSIONS,
    signals.writeSeconds === null && NO_AUDIT_LOG,
    signals.writeSeconds !== null &&
      signals.writeSecondsByServer &&
      !('kube-apiserver' in signals.writeSecondsByServer) &&
      NO_MAIN_AUDIT_LOG,
  ]);
}

/** What the rules had to judge, as in "31 operators" and "2,000 writes". */
function listJudgedData(signals: Signals): string[] {
  const operatorCount = listSeenOperators(signals).length;
  const hasObjects = signals.resources.some((resource) => resource !== CLUSTER_VERSIONS);
  return compact([
    operatorCount > 0 && formatCount(operatorCount, 'operator'),
    operatorCount === 0 && signals.operators.length > 0 && 'the ClusterVersion',
    signals.writes > 0 && formatCount(signals.writes, 'write'),
    operatorCount === 0 && hasObjects && 'the objects given',
  ]);
}

function describeFindings(findings: readonly VerdictFinding[], signals: Signals): Pick<Verdict, 'level' | 'headline'> {
  // The notice of damage comes first, and already says that something is missing.
  const isDamaged = Boolean(signals.damaged?.length);
  const unread =
    signals.unread > (signals.damaged?.length ?? 0) ? `${formatCount(signals.unread, 'record')} could not be read` : '';
  const unreadSentence = unread && ` ${unread}.`;
  const [worst, ...others] = findings.filter(needsAttention);
  if (worst) {
    const more = others.length > 0 ? ` ${formatCount(others.length, 'more finding')}.` : '';
    const level = worst.severity === 'critical' ? 'critical' : 'warning';
    return { level, headline: worst.summary + more + unreadSentence };
  }
  const judged = formatList(listJudgedData(signals));
  const noSignal = 'No signal: the data has no condition, version, object or write to judge.';
  if (!judged) return { level: 'no-signal', headline: noSignal + unreadSentence };
  const nothingInTheRest = unread ? `${unread}; in the rest, nothing` : 'In the rest, nothing';
  const nothing = unread || isDamaged ? nothingInTheRest : 'Nothing';
  const knownCount = findings.filter(({ known, severity }) => known && severity !== 'info').length;
  const withKnown = `${nothing} new was found in ${judged}, beside ${formatCount(knownCount, 'known issue')}.`;
  return { level: 'clear', headline: knownCount > 0 ? withKnown : `${nothing} wrong was found in ${judged}.` };
}

/** `findings` are sorted worst first. */
export function buildVerdict(findings: readonly VerdictFinding[], signals: Signals): Verdict {
  const { level, headline } = describeFindings(findings, signals);
  const blindSpots = findBlindSpots(findings, signals);
  const topics = blindSpots.map(({ topic }) => topic);
  const caveat = topics.length > 0 ? ` The data cannot show ${formatList(topics, topics.length, 'or')}.` : '';
  return {
    level,
    headline: compact([formatDamage(signals), headline]).join(' ') + caveat,
    blindSpots: blindSpots.map((spot) => omit(spot, ['topic'])),
  };
}
