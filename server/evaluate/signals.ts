// A signal is a sort of data that rules read: writes, conditions, versions, objects or notes (events and log lines).
// This file measures how much of each a window holds, and so whether the absence of a finding there means anything.
import { compact, sumBy, uniq } from 'es-toolkit';
import { CORE_CONDITIONS, latestInterval, type ClusterModel, type Operator } from '../../shared/domain/model';
import {
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSION_KEY,
  parseObjectKey,
  subjectName,
  withoutCsvVersion,
} from '../../shared/domain/object-keys';
import type { Finding, InputSummary, Signals } from '../../shared/domain/report';
import { formatDuration } from '../../shared/format/values';
import { SECOND, totalDuration } from '../../shared/lib/time';
import { RULES, findRule } from '../rules/registry';
import type { Rule } from '../rules/rule';

/** The condition that a rule's findings on this object are about, if they are about one. */
function findConditionType(rule: Rule | undefined, object: string): string | undefined {
  return rule?.conditionType?.[object === CLUSTER_VERSION_KEY ? 'clusterVersion' : 'operator'];
}

/** An entry of `Signals.unsure`. */
const unsureEntry = (subject: string, type: string): string => `${subject} ${type}`;

/** An entry of `Signals.places`. Data that has one object of a resource in a namespace is taken to have them all. */
function placeEntry(object: string): string {
  const { resource, namespace } = parseObjectKey(object);
  return resource === CLUSTER_SERVICE_VERSIONS ? withoutCsvVersion(object) : `${resource}/${namespace}`;
}

function isStatusUnknown(operator: Operator, type: string, isWatched: boolean): boolean {
  const status = latestInterval(operator, type)?.status;
  if (status) return status === 'Unknown';
  // If a full status lacks an optional condition, the operator does not have it.
  if (!CORE_CONDITIONS.some((core) => core.type === type)) return !operator.hasFullStatus;
  // CI intervals, which show no versions, would have recorded it if a core condition had gone bad.
  return !isWatched || operator.versions.length > 0;
}

/** The conditions that some rule judges and whose status the data does not give. */
const listUnsureConditions = (operator: Operator, isWatched: boolean): string[] =>
  uniq(compact(RULES.map((rule) => findConditionType(rule, operator.object))))
    .filter((type) => isStatusUnknown(operator, type, isWatched))
    .map((type) => unsureEntry(subjectName(operator.object), type));

/** An operator that has not begun to report anything shows nothing by having no version. */
const showsVersionField = ({ versions, conditions }: Operator): boolean =>
  versions.length > 0 && (conditions.length > 0 || Boolean(versions.at(-1)?.version));

export function summariseSignals(model: ClusterModel, writes: number, inputs: readonly InputSummary[]): Signals {
  const { coverage, operators, clusterVersion } = model;
  const subjects = compact([...operators, clusterVersion]);
  const objects = [...model.snapshots.keys()];
  return {
    writeSeconds: coverage.writes.length > 0 ? totalDuration(coverage.writes) / SECOND : null,
    conditionSeconds: totalDuration(coverage.conditions) / SECOND,
    operators: subjects.filter(({ conditions }) => conditions.length > 0).map(({ object }) => subjectName(object)),
    versioned: operators.filter(showsVersionField).map(({ object }) => subjectName(object)),
    unsure: subjects.flatMap((subject) => listUnsureConditions(subject, coverage.conditions.length > 0)),
    places: uniq(objects.map(placeEntry)).toSorted(),
    writes,
    resources: uniq(objects.map((object) => parseObjectKey(object).resource)).toSorted(),
    notes: model.notes.length > 0,
    unread: sumBy(inputs, ({ skipped }) => skipped),
  };
}

function explainTooShort(coveredSeconds: number, neededSeconds: number, source: string): string | null {
  if (coveredSeconds >= neededSeconds) return null;
  const covered = coveredSeconds ? formatDuration(coveredSeconds * SECOND) : 'no stretch';
  return `has ${covered} of ${source}, and the fault takes ${formatDuration(neededSeconds * SECOND)} to show`;
}

type Fault = Pick<Finding, 'kind' | 'needs' | 'subject' | 'object'>;
/** Null if data with these signals would have shown the finding. Otherwise the end of a sentence such as "The data …". */
export function explainNotShown(finding: Fault, signals: Signals): string | null {
  const { needs, subject, object } = finding;
  switch (needs.signal) {
    case 'writes': {
      if (signals.writeSeconds === null) return 'has no audit data';
      const tooShort = explainTooShort(signals.writeSeconds, needs.seconds, 'audit log');
      return tooShort ?? (signals.writes > 0 ? null : 'has an audit log without a single write');
    }
    case 'versions':
      return signals.versioned.includes(subject) ? null : `shows no version field of ${subject}`;
    case 'objects':
      return signals.places.includes(placeEntry(object)) ? null : `does not show ${subject}`;
    case 'notes':
      return signals.notes ? null : 'has no events or log lines';
    case 'conditions': {
      // CI intervals record only changes, so they cover an operator that they never name.
      const recordsOnlyChanges = signals.conditionSeconds > 0 && signals.versioned.length === 0;
      if (!signals.operators.includes(subject) && !recordsOnlyChanges) return `has no conditions of ${subject}`;
      const type = findConditionType(findRule(finding.kind), object);
      if (type && signals.unsure.includes(unsureEntry(subject, type)))
        return `does not show whether ${subject} is ${type}`;
      return explainTooShort(signals.conditionSeconds, needs.seconds, 'watched conditions');
    }
  }
}

/** Null if a rule that reads this signal had anything to read. Otherwise the end of a sentence such as "The data …". */
export function explainMissingSignal(signal: Finding['needs']['signal'], signals: Signals): string | null {
  const { isPresent, name } = {
    writes: { isPresent: signals.writes > 0, name: 'audited writes' },
    conditions: { isPresent: signals.operators.length > 0 || signals.conditionSeconds > 0, name: 'conditions' },
    versions: { isPresent: signals.versioned.length > 0, name: 'versions' },
    objects: { isPresent: signals.resources.length > 0, name: 'objects' },
    notes: { isPresent: signals.notes, name: 'events' },
  }[signal];
  return isPresent ? null : `has no ${name}`;
}

/** The names of the ClusterOperators whose conditions are known. The report lists them as subjects. */
export const listSeenOperators = (signals: Signals): string[] =>
  signals.operators.flatMap((subject) => /^clusteroperator\/(.*)/.exec(subject)?.[1] ?? []);
