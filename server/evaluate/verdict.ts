// The one sentence that leads a report: the first incident or what was found healthy, and what the data cannot show.
import { compact, difference, omit, uniq } from 'es-toolkit';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  parseObjectKey,
} from '../../shared/domain/object-keys';
import type { Finding, Signals, Verdict } from '../../shared/domain/report';
import { createAttentionCheck, needsAttention } from '../../shared/domain/report-helpers';
import { SUBJECT_KINDS } from '../../shared/domain/subject-kinds';
import { formatDamage } from '../../shared/format/report-text';
import { formatCount, formatList } from '../../shared/format/values';
import { findRule } from '../rules/registry';
import type { ReportSummary } from './report-summary';
import { listSeenOperators } from './signals';

type VerdictFinding = Pick<Finding, 'id' | 'kind' | 'severity' | 'known' | 'summary'>;

/** The findings are sorted worst first. */
type VerdictBasis = Pick<ReportSummary, 'incidents' | 'signals'> & { findings: readonly VerdictFinding[] };

/** Something that the data cannot show: its name in the headline, why it cannot, and the command that collects it. */
type BlindSpot = Verdict['blindSpots'][number] & { topic: string };

const MAX_NAMED_RESOURCES = 3;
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
const ONLY_COUNTS: BlindSpot = {
  ...NO_AUDIT_LOG,
  topic: 'individual writes',
  missing: 'There is no audit log, and APIRequestCounts name no objects, so fights and hot loops may not show.',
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
    signals.writeSeconds === null && (signals.countedSeconds ? ONLY_COUNTS : NO_AUDIT_LOG),
    signals.writeSeconds !== null &&
      signals.writeSecondsByServer &&
      !('kube-apiserver' in signals.writeSecondsByServer) &&
      NO_MAIN_AUDIT_LOG,
  ]);
}

/** What the rules had to judge, as in "31 operators" and "2,000 writes". */
function listJudgedData(signals: Signals): string[] {
  const operatorCount = listSeenOperators(signals).length;
  const subjects = SUBJECT_KINDS.map(({ resource, noun }) => {
    const count = signals.subjectCounts?.[resource];
    return count && formatCount(count, noun);
  });
  return compact([
    operatorCount > 0 && formatCount(operatorCount, 'operator'),
    operatorCount === 0 && signals.operators.length > 0 && 'the ClusterVersion',
    ...subjects,
    signals.resources.includes(CLUSTER_SERVICE_VERSIONS) && 'the CSVs',
    signals.writes > 0 && formatCount(signals.writes, 'write'),
  ]);
}

/** Only the owners of these objects were checked, which says nothing about their health. */
function describeUnjudged({ resources, subjectCounts = {} }: Signals): string {
  const judged = [CLUSTER_OPERATORS, CLUSTER_VERSIONS, CLUSTER_SERVICE_VERSIONS, ...Object.keys(subjectCounts)];
  const plurals = uniq(difference(resources, judged).map((resource) => parseObjectKey(resource).plural));
  if (plurals.length > MAX_NAMED_RESOURCES) return `Objects of ${plurals.length} other kinds were not judged.`;
  return plurals.length > 0 ? `The health of ${formatList(plurals, MAX_NAMED_RESOURCES)} was not judged.` : '';
}

function describeBrieflyUnhealthy({ brieflyUnhealthy: count }: Signals): string {
  if (!count) return '';
  return `${formatCount(count, 'of them is', 'of them are')} unhealthy, but below the level of a warning.`;
}

/** Returns the sentences on what needs attention, or none. */
function describeIncidents({ findings, incidents }: VerdictBasis): string[] {
  const asIncidents = findings.map(({ id, summary }) => ({ title: summary.replace(/\.$/, ''), findings: [id] }));
  const [first, ...others] = (incidents ?? asIncidents).filter(createAttentionCheck(findings));
  const more = `${formatCount(others.length, incidents ? 'more incident' : 'more finding')}.`;
  return first ? compact([`${first.title}.`, others.length > 0 && more]) : [];
}

function describeFindings(basis: VerdictBasis): { level: Verdict['level']; sentences: string[] } {
  const { findings, signals } = basis;
  // The notice of damage comes first, and already says that something is missing.
  const isDamaged = Boolean(signals.damaged?.length);
  const unread =
    signals.unread > (signals.damaged?.length ?? 0) ? `${formatCount(signals.unread, 'record')} could not be read` : '';
  const unreadSentence = unread && `${unread}.`;
  const worst = findings.find(needsAttention);
  if (worst) {
    const level = worst.severity === 'critical' ? 'critical' : 'warning';
    return { level, sentences: [...describeIncidents(basis), unreadSentence] };
  }
  const judged = formatList(listJudgedData(signals), Infinity);
  const unjudged = describeUnjudged(signals);
  const noSignal = `No signal: the data has no condition, version${unjudged ? '' : ', object'} or write to judge.`;
  const counts = signals.countedSeconds ? 'Its hourly counts of writes are shown, but not judged.' : '';
  if (!judged) return { level: 'no-signal', sentences: [noSignal, unjudged, counts, unreadSentence] };
  const nothingInTheRest = unread ? `${unread}; in the rest, nothing` : 'In the rest, nothing';
  const nothing = unread || isDamaged ? nothingInTheRest : 'Nothing';
  const knownCount = findings.filter(({ known, severity }) => known && severity !== 'info').length;
  const withKnown = `${nothing} new was found in ${judged}, beside ${formatCount(knownCount, 'known issue')}.`;
  const found = knownCount > 0 ? withKnown : `${nothing} wrong was found in ${judged}.`;
  return { level: 'clear', sentences: [found, describeBrieflyUnhealthy(signals), unjudged] };
}

export function buildVerdict(basis: VerdictBasis): Verdict {
  const { findings, signals } = basis;
  const { level, sentences } = describeFindings(basis);
  const blindSpots = findBlindSpots(findings, signals);
  const topics = blindSpots.map(({ topic }) => topic);
  const caveat = topics.length > 0 ? ` The data cannot show ${formatList(topics, topics.length, 'or')}.` : '';
  const statement = compact([formatDamage(signals), ...sentences]).join(' ');
  return {
    level,
    headline: statement + caveat,
    statement,
    blindSpots: blindSpots.map((spot) => omit(spot, ['topic'])),
  };
}
