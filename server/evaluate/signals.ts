// A signal is a sort of data that rules read: writes, conditions, versions, objects, notes (events and log lines) or an update.
// This file measures how much of each a window holds, and of whom.
import { compact, mapValues, pickBy, sumBy, uniq } from 'es-toolkit';
import {
  CORE_CONDITIONS,
  latestInterval,
  type ClusterModel,
  type Operator,
  type Subject,
} from '../../shared/domain/model';
import {
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSION_KEY,
  objectKey,
  parseObjectKey,
  subjectName,
  withoutCsvVersion,
} from '../../shared/domain/object-keys';
import type { Finding, InputSummary, Signals } from '../../shared/domain/report';
import { PODS, findSubjectKind } from '../../shared/domain/subject-kinds';
import { groupBy } from '../../shared/lib/lists';
import { SECOND, totalDuration, type Span } from '../../shared/lib/time';
import { CSV_PHASE, isOutdatedEvent } from '../rules/olm/csv-phase';
import { RULES } from '../rules/registry';
import type { Rule, RuleContext } from '../rules/rule';

/** The condition that a rule's findings on this object are about, if they are about one. */
export function findConditionType(rule: Rule | undefined, object: string): string | undefined {
  return rule?.conditionType?.[object === CLUSTER_VERSION_KEY ? 'clusterVersion' : 'operator'];
}

/** An entry of `Signals.unsure`. */
export const unsureEntry = (subject: string, type: string): string => `${subject} ${type}`;

/** An entry of `Signals.places`. Data that has one object of a resource in a namespace is taken to have them all. */
export function placeEntry(object: string): string {
  const { resource, namespace } = parseObjectKey(object);
  return resource === CLUSTER_SERVICE_VERSIONS ? withoutCsvVersion(object) : `${resource}/${namespace}`;
}

/** A key of `Signals.subjects`. A pod that was mended has another name, so all pods of a namespace share one entry. */
export function subjectEntry(object: string): string {
  const { resource, namespace } = parseObjectKey(object);
  return subjectName(resource === PODS ? objectKey(resource, namespace, '') : object);
}

function summariseSubjects({ subjects }: ClusterModel): Pick<Signals, 'subjects' | 'subjectCounts'> {
  const judged = [...subjects.values()].filter(({ object }) => findSubjectKind(object)?.faults.length);
  const listKnownTypes = ({ conditions }: Subject): string[] =>
    conditions.filter(({ intervals }) => intervals.length > 0).map(({ type }) => type);
  const byEntry = [...groupBy(judged, ({ object }) => subjectEntry(object))];
  const byResource = [...groupBy(judged, ({ object }) => parseObjectKey(object).resource)];
  return {
    subjects: Object.fromEntries(byEntry.map(([entry, group]) => [entry, uniq(group.flatMap(listKnownTypes))])),
    subjectCounts: Object.fromEntries(byResource.map(([resource, group]) => [resource, group.length])),
  };
}

function isBrieflyUnhealthy({ object, severity, ongoing, condition }: Finding): boolean {
  const isFault = findSubjectKind(object)?.faults.some(({ type }) => type === condition?.type);
  return severity === 'info' && ongoing && (isFault ?? condition?.type === CSV_PHASE);
}

function isStatusUnknown(operator: Operator, type: string): boolean {
  const status = latestInterval(operator, type)?.status;
  if (status) return status === 'Unknown';
  // If a full status lacks an optional condition, the operator does not have it.
  if (!CORE_CONDITIONS.some((core) => core.type === type)) return !operator.hasFullStatus;
  // CI intervals, which show no versions, would have recorded it if a core condition had gone bad.
  return operator.watched.length === 0 || operator.versions.length > 0;
}

/** The conditions that some rule judges and whose status the data does not give. */
const listUnsureConditions = (operator: Operator): string[] =>
  uniq(compact(RULES.map((rule) => findConditionType(rule, operator.object))))
    .filter((type) => isStatusUnknown(operator, type))
    .map((type) => unsureEntry(subjectName(operator.object), type));

/** An operator that has not begun to report anything shows nothing by having no version. */
const showsVersionField = ({ versions, conditions }: Operator): boolean =>
  versions.length > 0 && (conditions.length > 0 || Boolean(versions.at(-1)?.version));

/** The core conditions of which the data shows no status, but would have shown a change. */
const listSilentConditions = (operator: Operator): string[] =>
  CORE_CONDITIONS.filter(({ type }) => !latestInterval(operator, type) && !isStatusUnknown(operator, type)).map(
    ({ type }) => unsureEntry(subjectName(operator.object), type),
  );

/** A window keeps an operator's last status from before it, but that does not show the operator in the window. */
const isSeenIn = (range: Span | null, { conditions, versions }: Operator): boolean =>
  [...conditions.flatMap(({ intervals }) => intervals), ...versions].some(
    ({ to }) => to === null || to >= (range?.from ?? 0),
  );

/** An object that was saved before the window, or of which there is only an old event, was not judged in it. */
const listSeenObjects = (model: ClusterModel): string[] =>
  [...model.snapshots].flatMap(([object, own]) => {
    const isInWindow = (own.at(-1)?.saved?.to ?? Infinity) >= (model.range?.from ?? 0);
    return isInWindow && own.some((snapshot) => !isOutdatedEvent(model, snapshot)) ? object : [];
  });

const toSeconds = (spans: readonly Span[]): number => totalDuration(spans) / SECOND;

/** It has no entry for data without an update, which is most data. */
function summariseUpdateRules(context: RuleContext): Pick<Signals, 'updateRules'> {
  const entries = RULES.flatMap((rule) => {
    const judged = rule.findJudgedOperators?.(context);
    if (!judged) return [];
    const operators = Array.isArray(judged) ? judged.map(({ object }) => subjectName(object)) : [];
    return [[rule.kind, { operators, ...(!Array.isArray(judged) && judged) }] as const];
  });
  return entries.length > 0 ? { updateRules: Object.fromEntries(entries) } : {};
}

export function summariseSignals(
  model: RuleContext,
  findings: readonly Finding[],
  writes: number,
  inputs: readonly InputSummary[],
): Signals {
  const { coverage, range } = model;
  const subjects = compact([...model.operators, model.clusterVersion]).filter((subject) => isSeenIn(range, subject));
  const operators = subjects.filter((subject) => subject !== model.clusterVersion);
  const objects = listSeenObjects(model);
  const conditionSeconds = toSeconds(coverage.conditions);
  const watchedSeconds = subjects.map(({ object, watched }) => [subjectName(object), toSeconds(watched)] as const);
  return {
    writeSeconds: coverage.writes.length > 0 ? toSeconds(coverage.writes) : null,
    writeSecondsByServer: mapValues(
      pickBy(model.writeCoverage, (spans) => spans.length > 0),
      (spans = []) => toSeconds(spans),
    ),
    conditionSeconds,
    conditionSecondsBySubject: Object.fromEntries(watchedSeconds.filter(([, seconds]) => seconds < conditionSeconds)),
    unnamedOperatorSeconds: toSeconds(model.unnamedOperatorCoverage),
    operators: subjects.filter(({ conditions }) => conditions.length > 0).map(({ object }) => subjectName(object)),
    versioned: operators.filter(showsVersionField).map(({ object }) => subjectName(object)),
    unsure: subjects.flatMap(listUnsureConditions),
    silent: subjects.flatMap(listSilentConditions),
    ...summariseSubjects(model),
    brieflyUnhealthy: findings.filter(isBrieflyUnhealthy).length,
    places: uniq(objects.map(placeEntry)).toSorted(),
    writes,
    resources: uniq(objects.map((object) => parseObjectKey(object).resource)).toSorted(),
    notes: model.notes.length > 0,
    ...summariseUpdateRules(model),
    unread: sumBy(inputs, ({ skipped }) => skipped),
    damaged: listOutermostDamage(inputs),
  };
}

/** The file at which an archive is cut off is damaged too, and need not be named. */
function listOutermostDamage(inputs: readonly InputSummary[]): string[] {
  const paths = uniq(inputs.filter(({ damaged }) => damaged).map(({ path }) => path));
  return paths.filter((path) => !paths.some((archive) => path.startsWith(`${archive}/`))).toSorted();
}

/** The names of the ClusterOperators whose conditions are known. The report lists them as subjects. */
export const listSeenOperators = (signals: Signals): string[] =>
  signals.operators.flatMap((subject) => /^clusteroperator\/(.*)/.exec(subject)?.[1] ?? []);
