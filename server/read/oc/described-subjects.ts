// Reads the health of a node, a pod, a workload or a disruption budget from its description.
import { compact, maxBy } from 'es-toolkit';
import { objectKey } from '../../../shared/domain/object-keys';
import {
  DAEMON_SETS,
  DEPLOYMENTS,
  DISRUPTION_BUDGETS,
  NODES,
  PODS,
  STATEFUL_SETS,
  findSubjectKind,
} from '../../../shared/domain/subject-kinds';
import { asString, type JsonObject } from '../../../shared/lib/json-values';
import { parseDuration } from '../../../shared/lib/time';
import { findNewestTime } from '../kube/object-facts';
import { findListedNamespace } from '../kube/resource-names';
import { buildPastedStatus } from '../kube/status-conditions';
import { deriveCondition, markIfGivenByUser, readSubjectStatus, type SubjectStatus } from '../kube/subject-status';
import type { ReadContext } from '../read-context';
import {
  CUT_OFF_DESCRIPTION,
  DAMAGED_DESCRIPTION,
  readLines,
  readNumbers,
  readValue,
  type Sections,
} from './describe-sections';
import { rebuildBudget, rebuildDaemonSet, rebuildDeployment, rebuildNode, rebuildPod } from './rebuild-described';
import { describeUnknownHealth } from './subject-rows';
import { AGE, GAP } from './table-rows';

const FAILED_SCHEDULING = new RegExp(
  String.raw`^Warning${GAP}FailedScheduling${GAP}(?<last>${AGE}|<\w{1,10}>)(?: \(x\d{1,9} over (?<first>${AGE})\))?${GAP}\S{1,100}${GAP}(?<message>.*)`,
);

interface DescribedKind {
  resource: string;
  /** No other kind's description has all of these fields. */
  titles: string[];
  /** Absent if the description does not show the fields that the object's health is read from. */
  rebuild?: (sections: Sections, namespace: string) => JsonObject;
}

const DESCRIBED_KINDS: DescribedKind[] = [
  { resource: NODES, titles: ['Roles'], rebuild: rebuildNode },
  { resource: PODS, titles: ['Node', 'Status'], rebuild: rebuildPod },
  { resource: DEPLOYMENTS, titles: ['StrategyType'], rebuild: rebuildDeployment },
  { resource: DAEMON_SETS, titles: ['Desired Number of Nodes Scheduled'], rebuild: rebuildDaemonSet },
  { resource: STATEFUL_SETS, titles: ['Update Strategy', 'Pods Status'] },
  { resource: DISRUPTION_BUDGETS, titles: ['Min available'], rebuild: rebuildBudget },
  { resource: DISRUPTION_BUDGETS, titles: ['Max unavailable'], rebuild: rebuildBudget },
];

/** A pod's conditions are printed without their times and messages, but the scheduler's events have both. */
function addSchedulingFailure(status: SubjectStatus, sections: Sections): void {
  const unscheduled = status.conditions.find(({ type, status: value }) => type === 'PodScheduled' && value === 'False');
  const events = compact(readLines(sections, 'Events').map((text) => FAILED_SCHEDULING.exec(text)?.groups));
  if (!unscheduled || events.length === 0) return;
  const ages = compact(events.map(({ first, last }) => parseDuration(first ?? last ?? '')));
  const age = maxBy(ages, (duration) => duration);
  Object.assign(
    unscheduled,
    deriveCondition('PodScheduled', false, 'FailedScheduling', asString(events.at(-1)?.message)),
    { age },
  );
}

/** A StatefulSet's pods are counted by phase. One that is Running need not be Ready, so only a lack is proven. */
function readRunningPods(sections: Sections): SubjectStatus {
  const [[desired = 0], [running = 0]] = [readNumbers(sections, 'Replicas'), readNumbers(sections, 'Pods Status')];
  const message = `${running} of ${desired} pods are Running`;
  return { conditions: running < desired ? [deriveCondition('PodsReady', false, '', message)] : [] };
}

/** `latest` is the newest time in the description. */
export function emitDescribedStatus(
  object: string,
  status: SubjectStatus,
  latest: number | null,
  line: number,
  context: ReadContext,
): void {
  // With times of its own, it is dated like a saved object. Without any, it is no more than a row of a table.
  const source = latest === null ? {} : ({ via: 'object', order: 0 } as const);
  context.emit(line, {
    ...buildPastedStatus(object, status, line, context),
    ...source,
    ...markIfGivenByUser(status, context),
  });
  if (latest !== null)
    context.emit(line, { kind: 'snapshot', object, via: 'object', at: context.lastDate, order: 0, latest });
}

export function readBuiltInDescription(sections: Sections, line: number, context: ReadContext): void {
  const { resource = '', rebuild } =
    DESCRIBED_KINDS.find(({ titles }) => titles.every((title) => sections.has(title))) ?? {};
  const kind = findSubjectKind(resource);
  if (!kind) return context.ignore(line);
  // Older versions of `oc` leave out a DaemonSet's namespace.
  const namespace = kind.isNamespaced ? readValue(sections, 'Namespace') || findListedNamespace(context.command) : '';
  const body = rebuild?.(sections, namespace);
  const status = body ? readSubjectStatus(kind, body) : readRunningPods(sections);
  const lacksConditions = kind.resource === NODES && !status?.conditions.some(({ type }) => type === 'Ready');
  if (!status || lacksConditions) return void context.skip(line, DAMAGED_DESCRIPTION);
  if (status.conditions.length === 0) context.assume(describeUnknownHealth(kind.noun));
  addSchedulingFailure(status, sections);
  const object = objectKey(resource, namespace, readValue(sections, 'Name'));
  emitDescribedStatus(object, status, body ? findNewestTime(body) : null, line, context);
  context.acceptRecords('describe');
  if (!sections.has('Events')) context.warn(line, CUT_OFF_DESCRIPTION);
}
