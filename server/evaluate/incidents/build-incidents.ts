// Makes a report's incidents: for each group of tied findings, where to start, its title, and the evidence of its ties.
import { sortBy, union, uniqBy } from 'es-toolkit';
import { CLUSTER_OPERATORS, CLUSTER_VERSIONS, parseObjectKey } from '../../../shared/domain/object-keys';
import type { Finding, Incident, Tie } from '../../../shared/domain/report';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { shortHash } from '../../../shared/lib/hash';
import { findConnectedGroups, groupBy } from '../../../shared/lib/lists';
import { enclosingSpan, parseTime, toRfc3339OrNull } from '../../../shared/lib/time';
import type { RuleResults } from '../../rules/apply-rules';
import { inspectSubject } from '../../rules/common/oc-commands';
import { resolveNextStep } from '../../rules/next-steps';
import { RULES } from '../../rules/registry';
import type { RuleContext } from '../../rules/rule';
import { toPair, type FoundTie } from './found-tie';
import { buildIncidentGraphs, type IncidentGraph } from './incident-graphs';
import { makeTitle } from './incident-title';
import { isNotice, listFindings, type UnhealthyObject } from './unhealthy-objects';

/** Like `SubjectKind.depth`, for the kinds that are not in that table. */
const DEPTHS = new Map([
  [CLUSTER_VERSIONS, 0],
  [CLUSTER_OPERATORS, 1],
]);
const DEPTH_OF_OTHER_KINDS = 2;

const findDepth = (object: string): number =>
  findSubjectKind(object)?.depth ?? DEPTHS.get(parseObjectKey(object).resource) ?? DEPTH_OF_OTHER_KINDS;

const isJudgedByRule = (object: string): boolean =>
  RULES.some(({ subjectResources }) => subjectResources?.includes(parseObjectKey(object).resource));

/** The start comes first: it has nothing unhealthy beneath it, and of those it is the deepest and the most often named. */
function sortFromStart({ members, ties }: IncidentGraph): UnhealthyObject[] {
  const downward = ties.filter(({ basis }) => basis !== 'siblings');
  const uppers = new Set(downward.map(({ upper }) => upper));
  const mentions = groupBy(
    downward.filter(({ basis }) => basis === 'message'),
    ({ lower }) => lower,
  );
  const ranked = sortBy(members, [
    ({ object }) => -findDepth(object),
    (member) => uppers.has(member),
    (member) => -(mentions.get(member)?.length ?? 0),
    ({ symptoms }) => !symptoms[0].finding,
    ({ from }) => from ?? Infinity,
    ({ object }) => object,
  ]);
  // A rule has judged such an object and found it harmless so far, as with a node that is rebooting.
  const isIncidental = (member: UnhealthyObject): boolean =>
    !member.symptoms[0].finding && !mentions.has(member) && isJudgedByRule(member.object);
  const [start] = sortBy(
    ranked.filter((member) => !uppers.has(member)),
    [isIncidental],
  );
  return sortBy(ranked, [(member) => member !== start]);
}

/** An object that only messages name says nothing itself. */
function findMessage(context: RuleContext, start: UnhealthyObject, ties: readonly FoundTie[]): Incident['message'] {
  const own = start.symptoms.find(({ condition }) => condition?.message)?.condition;
  if (own) return { subject: context.subjectName(start.object), text: own.message, path: own.path, line: own.line };
  const mentions = ties.filter(({ basis, lower }) => basis === 'message' && lower === start);
  const clearest =
    mentions.find(({ evidence }) => evidence[0]?.text.includes(start.symptoms[0].state ?? '')) ?? mentions[0];
  const quote = clearest?.evidence[0];
  return quote
    ? { subject: context.subjectName(clearest.upper.object), text: quote.text, path: quote.path, line: quote.line }
    : null;
}

/**
 * Leaves out the ties between siblings and those of a dependency, whose ends are connected without them. Each object's first
 * tie comes before any second one, so that the first few show the whole chain.
 */
function selectTies(ties: readonly FoundTie[], members: readonly UnhealthyObject[]): FoundTie[] {
  const isDirect = ({ basis }: FoundTie): boolean => basis !== 'siblings' && basis !== 'dependency';
  const groups = findConnectedGroups(members, ties.filter(isDirect).map(toPair));
  const groupByMember = new Map(groups.flatMap((group) => group.map((member) => [member, group])));
  const isNeeded = ({ upper, lower }: FoundTie): boolean => groupByMember.get(upper) !== groupByMember.get(lower);
  const positions = new Map(members.map((member, index) => [member, index]));
  const selected = sortBy(
    ties.filter((tie) => isDirect(tie) || isNeeded(tie)),
    [({ lower }) => positions.get(lower)],
  );
  return union(
    uniqBy(selected, ({ upper }) => upper),
    selected,
  );
}

const reportTie = (
  context: RuleContext,
  { upper, lower, basis, confidence, text: tieText, evidence }: FoundTie,
): Tie => ({
  from: context.subjectName(upper.object),
  to: context.subjectName(lower.object),
  basis,
  confidence,
  text: tieText,
  evidence: evidence.map(({ path, line, at, text }) => ({ path, line, at: toRfc3339OrNull(at), text })),
});

/** An ongoing finding also counts its earlier outages, which are no part of this incident. */
export const findStart = ({ ongoing, condition, from }: Finding): string | null => (ongoing && condition?.from) || from;

function buildIncident(context: RuleContext, graph: IncidentGraph, nextSteps: RuleResults['nextSteps']): Incident | [] {
  const members = sortFromStart(graph);
  const [start] = members;
  if (!start) return [];
  const findings = listFindings(members);
  const failures = findings.filter((finding) => !isNotice(finding));
  const counted = failures.length > 0 ? failures : findings;
  // A healthy Deployment's budget may refuse evictions for a year, so only the findings date the incident.
  const span = enclosingSpan(counted.flatMap((finding) => [findStart(finding), finding.to].map(parseTime)));
  const subject = context.subjectName(start.object);
  return {
    id: `incident-${shortHash(subject, 8)}`,
    title: makeTitle(start, graph),
    severity: counted.some(({ severity }) => severity === 'critical') ? 'critical' : 'warning',
    ongoing: counted.some(({ ongoing }) => ongoing),
    standing: failures.length === 0,
    from: toRfc3339OrNull(span?.from),
    to: toRfc3339OrNull(span?.to),
    start: subject,
    message: findMessage(context, start, graph.ties),
    nextStep: nextSteps[start.symptoms[0].finding?.id ?? ''] ?? resolveNextStep(context, inspectSubject(start.object)),
    members: members.map((member) => ({
      subject: context.subjectName(member.object),
      object: member.object,
      title: member.symptoms[0].title,
      state: member.symptoms[0].state,
      findings: listFindings([member]).map(({ id }) => id),
    })),
    findings: findings.map(({ id }) => id),
    ties: selectTies(graph.ties, members).map((tie) => reportTie(context, tie)),
  };
}

/** Several incidents may start at one object, at different times. The first keeps the plain ID. */
function makeIdsDistinct(incidents: Incident[]): Incident[] {
  const byId = groupBy(incidents, ({ id }) => id);
  return incidents.map((incident) =>
    byId.get(incident.id)?.[0] === incident
      ? incident
      : { ...incident, id: `${incident.id}-${shortHash(incident.findings[0] ?? '', 4)}` },
  );
}

export function buildIncidents(context: RuleContext, { findings, nextSteps }: RuleResults): Incident[] {
  const graphs = buildIncidentGraphs(context, findings);
  return makeIdsDistinct(graphs.flatMap((graph) => buildIncident(context, graph, nextSteps)));
}
