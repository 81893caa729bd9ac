import { uniq } from 'es-toolkit';
import { CORE_CONDITIONS, latestInterval, type ClusterModel, type Operator } from '../../shared/domain/model';
import {
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSION_KEY,
  parseObjectKey,
  subjectName,
  withoutCsvVersion,
} from '../../shared/domain/object-keys';
import type { Finding, Signals } from '../../shared/domain/report';
import { formatDuration } from '../../shared/format/times';
import { totalDuration } from '../../shared/lib/spans';
import { SECOND } from '../../shared/lib/time';

/** The condition that each kind of finding is about, for an operator and for the ClusterVersion. */
const ABOUT: Record<string, [operator: string, release: string]> = {
  unavailable: ['Available', ''],
  degraded: ['Degraded', ''],
  'stuck-progressing': ['Progressing', ''],
  'upgrade-blocked': ['Upgradeable', 'Failing'],
  'cluster-failing': ['', 'Failing'],
};

const typeOf = (kind: string, object: string): string => ABOUT[kind]?.[Number(object === CLUSTER_VERSION_KEY)] ?? '';

const placeOf = (key: string): string =>
  parseObjectKey(key).resource === CLUSTER_SERVICE_VERSIONS
    ? withoutCsvVersion(key)
    : `${parseObjectKey(key).resource}/${parseObjectKey(key).namespace}`;

/** A whole object that lacks a condition does not have it, and a monitor would have told of a change in a lane. */
function unsureOf(operator: Operator, watched: boolean): string[] {
  const isUnsure = (type: string): boolean => {
    const status = latestInterval(operator, type)?.status;
    return status
      ? status === 'Unknown'
      : CORE_CONDITIONS.some((lane) => lane.type === type)
        ? !watched || operator.versions.length > 0
        : !operator.hasFullStatus;
  };
  return uniq(Object.keys(ABOUT).map((kind) => typeOf(kind, operator.object)))
    .filter((type) => type && isUnsure(type))
    .map((type) => `${subjectName(operator.object)} ${type}`);
}

export function summariseSignals(
  { coverage, operators, clusterVersion: release, snapshots, notes }: ClusterModel,
  writes: number,
  unread: number,
): Signals {
  const subjects = [...operators, ...(release ? [release] : [])];
  return {
    writeSeconds: coverage.writes.length > 0 ? totalDuration(coverage.writes) / SECOND : null,
    conditionSeconds: totalDuration(coverage.conditions) / SECOND,
    operators: subjects.filter(({ conditions }) => conditions.length > 0).map(({ object }) => subjectName(object)),
    // An operator that has not begun to report shows nothing by having no version.
    versioned: operators
      .filter(({ versions, conditions }) => versions.length > 0 && (conditions.length > 0 || versions.at(-1)?.version))
      .map(({ object }) => subjectName(object)),
    unsure: subjects.flatMap((each) => unsureOf(each, coverage.conditions.length > 0)),
    places: uniq([...snapshots.keys()].map(placeOf)).toSorted(),
    writes,
    resources: uniq([...snapshots.keys()].map((key) => parseObjectKey(key).resource)).toSorted(),
    notes: notes.length > 0,
    unread,
  };
}

/** Null if data with these signals would have shown the finding; otherwise what it lacks. */
export function explainNotShown(
  { kind, needs, subject, object }: Pick<Finding, 'kind' | 'needs' | 'subject' | 'object'>,
  signals: Signals,
): string | null {
  const tooShort = (seconds: number, what: string): string | null =>
    seconds >= needs.seconds
      ? null
      : `has ${seconds ? formatDuration(seconds * SECOND) : 'no stretch'} of ${what}, and the fault takes ${formatDuration(needs.seconds * SECOND)} to show`;
  if (needs.signal === 'writes')
    return signals.writeSeconds === null
      ? 'has no audit data'
      : (tooShort(signals.writeSeconds, 'audit log') ??
          (signals.writes > 0 ? null : 'has an audit log without a single write'));
  if (needs.signal === 'versions')
    return signals.versioned.includes(subject) ? null : `shows no version field of ${subject}`;
  if (needs.signal === 'objects') return signals.places.includes(placeOf(object)) ? null : `does not show ${subject}`;
  if (needs.signal === 'notes') return signals.notes ? null : 'has no events or log lines';
  // A monitor says nothing of an operator that does not change.
  if (!signals.operators.includes(subject) && (signals.conditionSeconds === 0 || signals.versioned.length > 0))
    return `has no conditions of ${subject}`;
  if (signals.unsure.includes(`${subject} ${typeOf(kind, object)}`))
    return `does not show whether ${subject} is ${typeOf(kind, object)}`;
  return tooShort(signals.conditionSeconds, 'watched conditions');
}

/** Null if a rule that reads this signal had anything to read. */
export function explainMissingSignal(signal: Finding['needs']['signal'], signals: Signals): string | null {
  const present = {
    writes: signals.writes > 0,
    conditions: signals.operators.length > 0 || signals.conditionSeconds > 0,
    versions: signals.versioned.length > 0,
    objects: signals.resources.length > 0,
    notes: signals.notes,
  };
  return present[signal]
    ? null
    : `has no ${signal === 'writes' ? 'audited writes' : signal === 'notes' ? 'events' : signal}`;
}
