// Groups a window's warnings and critical findings by their ties, and puts the groups in order.
import { partition, sortBy, uniq, uniqBy } from 'es-toolkit';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import type { Finding } from '../../../shared/domain/report';
import { areSimultaneous } from '../../../shared/domain/simultaneity';
import { findConnectedGroups, groupBy } from '../../../shared/lib/lists';
import { findRule } from '../../rules/registry';
import type { RuleContext } from '../../rules/rule';
import { findDependencyTies } from './dependency-ties';
import { toPair, type FoundTie } from './found-tie';
import { findMessageTies } from './message-ties';
import { findNameTies } from './name-ties';
import { listNamedSymptoms } from './named-objects';
import { findObjectTies } from './object-ties';
import { findReasonTies } from './reason-ties';
import { findSiblingTies } from './sibling-ties';
import {
  groupSymptoms,
  isNotice,
  listFindings,
  listSubjectSymptoms,
  toSymptom,
  type Symptom,
  type UnhealthyObject,
} from './unhealthy-objects';

export interface IncidentGraph {
  members: UnhealthyObject[];
  ties: FoundTie[];
}

/** Something that is unhealthy without a finding belongs to an incident only if it lies beneath something with one. */
function keepWhatLiesBeneathFindings(unhealthy: readonly UnhealthyObject[], ties: readonly FoundTie[]): IncidentGraph {
  const tiesByUpper = groupBy(ties, ({ upper }) => upper);
  const reached = new Set(unhealthy.filter(({ symptoms }) => symptoms[0].finding));
  for (const member of reached) for (const { lower } of tiesByUpper.get(member) ?? []) reached.add(lower);
  return { members: [...reached], ties: ties.filter(({ upper }) => reached.has(upper)) };
}

function splitGraph({ members, ties }: IncidentGraph): IncidentGraph[] {
  const tiesByUpper = groupBy(ties, ({ upper }) => upper);
  return findConnectedGroups(members, ties.map(toPair)).map((group) => ({
    members: group,
    ties: group.flatMap((member) => tiesByUpper.get(member) ?? []),
  }));
}

/** Ongoing comes before ended, then the worse, the wider and the earlier. A standing notice comes after all else. */
function sortGraphs(graphs: IncidentGraph[]): IncidentGraph[] {
  const ranked = graphs.map((graph) => {
    const findings = listFindings(graph.members);
    const failures = findings.filter((finding) => !isNotice(finding));
    return { graph, failures, reach: uniq(findings.map(({ object }) => object)).length };
  });
  return sortBy(ranked, [
    ({ failures }) => failures.length === 0,
    ({ failures }) => !failures.some(({ ongoing }) => ongoing),
    ({ failures }) => !failures.some(({ severity }) => severity === 'critical'),
    ({ reach }) => -reach,
  ]).map(({ graph }) => graph);
}

/** The ClusterVersion sums up the cluster, so it joins only the first of the incidents that it names. */
function addClusterVersion(graphs: IncidentGraph[], member: UnhealthyObject, allTies: readonly FoundTie[]): void {
  const listTies = ({ members }: IncidentGraph) =>
    allTies.filter(({ upper, lower }) => upper === member && members.includes(lower));
  const graph = graphs.find((candidate) => listTies(candidate).length > 0);
  if (!graph) return void graphs.push({ members: [member], ties: [] });
  graph.ties.push(...listTies(graph));
  graph.members.push(member);
}

/** A notice may stand for months, so it joins only the first incident of its object, and ties nothing. */
function addNotice(graphs: IncidentGraph[], notice: Symptom): void {
  const member = graphs
    .flatMap(({ members }) => members)
    .find((other) => other.object === notice.object && areSimultaneous(other, notice));
  if (member) member.symptoms.push(notice);
  else graphs.push({ members: groupSymptoms([notice]), ties: [] });
}

/** Such a finding is about how an object reports. It does not show the object as unhealthy, so it ties like a notice. */
const isRaisedFromInfo = ({ finding }: Symptom): boolean => findRule(finding?.kind ?? '')?.severity === 'info';

/** `findings` are sorted worst first, and among equals oldest first, which also decides between equal incidents. */
export function buildIncidentGraphs(context: RuleContext, findings: readonly Finding[]): IncidentGraph[] {
  const warnings = findings.filter(({ severity }) => severity !== 'info').map(toSymptom);
  if (warnings.length === 0) return [];
  const [notices, failures] = partition(warnings, (symptom) => isNotice(symptom) || isRaisedFromInfo(symptom));
  const shown = [...failures, ...listSubjectSymptoms(context)];
  const unhealthy = groupSymptoms([...shown, ...listNamedSymptoms(context, shown)]);
  const [clusterVersions, others] = partition(unhealthy, ({ object }) => object === CLUSTER_VERSION_KEY);
  const byMessage = findMessageTies(context, unhealthy);
  const byObjects = findObjectTies(context, others, new Set(byMessage.map(({ upper }) => upper)));
  const byReason = clusterVersions.flatMap((member) => findReasonTies(member, others));
  const found = [
    ...byMessage,
    ...byReason,
    ...byObjects,
    ...findNameTies(context, others),
    ...findDependencyTies(others),
  ];
  // Where two objects are tied in several ways, the first is the one to show.
  const distinct = [...groupBy(found, ({ upper }) => upper).values()].flatMap((own) =>
    uniqBy(own, ({ lower }) => lower),
  );
  const ties = [
    ...distinct.filter(({ lower }) => lower.object !== CLUSTER_VERSION_KEY),
    ...findSiblingTies(context, others),
  ];

  const graphs = sortGraphs(splitGraph(keepWhatLiesBeneathFindings(others, ties)));
  for (const member of clusterVersions) addClusterVersion(graphs, member, ties);
  for (const notice of notices) addNotice(graphs, notice);
  return sortGraphs(graphs);
}
