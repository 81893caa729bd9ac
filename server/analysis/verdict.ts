// What the data as a whole allows to be said.
import { isAlarm } from '../../shared/findings';
import { unique } from '../../shared/lists';
import { LANES, lastRun, type Model, type Operator } from '../../shared/model';
import { CLUSTER_VERSION, CSVS, familyOf, parseKey, subjectOf } from '../../shared/objects';
import type { Finding, Signals, Verdict } from '../../shared/report';
import { count, listOf } from '../../shared/text';
import { SECOND, lengthOf, showDuration } from '../../shared/time';

/** The condition that each kind of finding is about, for an operator and for the ClusterVersion. */
const ABOUT: Record<string, [operator: string, release: string]> = {
  unavailable: ['Available', ''],
  degraded: ['Degraded', ''],
  'stuck-progressing': ['Progressing', ''],
  'upgrade-blocked': ['Upgradeable', 'Failing'],
  'cluster-failing': ['', 'Failing'],
};

const typeOf = (kind: string, object: string): string => ABOUT[kind]?.[Number(object === CLUSTER_VERSION)] ?? '';

const placeOf = (key: string): string =>
  parseKey(key).resource === CSVS ? familyOf(key) : `${parseKey(key).resource}/${parseKey(key).namespace}`;

/** A whole object that lacks a condition does not have it, and a monitor would have told of a change in a lane. */
function unsureOf(operator: Operator, watched: boolean): string[] {
  const isUnsure = (type: string): boolean => {
    const status = lastRun(operator, type)?.status;
    return status
      ? status === 'Unknown'
      : LANES.some((lane) => lane.type === type)
        ? !watched || operator.versions.length > 0
        : !operator.whole;
  };
  return unique(Object.keys(ABOUT).map((kind) => typeOf(kind, operator.object)))
    .filter((type) => type && isUnsure(type))
    .map((type) => `${subjectOf(operator.object)} ${type}`);
}

export function signalsOf(
  { coverage, operators, release, snapshots, notes }: Model,
  writes: number,
  unread: number,
): Signals {
  const subjects = [...operators, ...(release ? [release] : [])];
  return {
    writeSeconds: coverage.writes.length > 0 ? lengthOf(coverage.writes) / SECOND : null,
    conditionSeconds: lengthOf(coverage.conditions) / SECOND,
    operators: subjects.filter(({ conditions }) => conditions.length > 0).map(({ object }) => subjectOf(object)),
    // An operator that has not begun to report shows nothing by having no version.
    versioned: operators
      .filter(({ versions, conditions }) => versions.length > 0 && (conditions.length > 0 || versions.at(-1)?.version))
      .map(({ object }) => subjectOf(object)),
    unsure: subjects.flatMap((each) => unsureOf(each, coverage.conditions.length > 0)),
    places: unique([...snapshots.keys()].map(placeOf)).toSorted(),
    writes,
    resources: unique([...snapshots.keys()].map((key) => parseKey(key).resource)).toSorted(),
    notes: notes.length > 0,
    unread,
  };
}

/** Null if data with these signals would have shown the finding; otherwise what it lacks. */
export function whyNotShown(
  { kind, needs, subject, object }: Pick<Finding, 'kind' | 'needs' | 'subject' | 'object'>,
  signals: Signals,
): string | null {
  const tooShort = (seconds: number, what: string): string | null =>
    seconds >= needs.seconds
      ? null
      : `has ${seconds ? showDuration(seconds * SECOND) : 'no stretch'} of ${what}, and the fault takes ${showDuration(needs.seconds * SECOND)} to show`;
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
export function whyNotRun(signal: Finding['needs']['signal'], signals: Signals): string | null {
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

function blindSpotsOf({
  writeSeconds,
  conditionSeconds,
  operators,
  versioned,
}: Signals): (Verdict['blindSpots'][number] & { what: string })[] {
  const known = operators.some((subject) => subject.startsWith('clusteroperator/'));
  return [
    !known &&
      conditionSeconds === 0 && {
        what: 'operator conditions',
        missing: 'There are no operator conditions, so outages cannot show.',
        command: 'oc get clusteroperators,clusterversion -o json',
      },
    known &&
      conditionSeconds === 0 && {
        what: 'flapping',
        missing: 'Conditions were not watched over time, so blips and flapping may not show.',
        command: 'oc get clusteroperators -w -o json',
      },
    (known || conditionSeconds > 0) &&
      versioned.length === 0 && {
        what: 'versions',
        missing: 'No source shows operator versions.',
        command: 'oc get clusteroperators,clusterversion -o json',
      },
    writeSeconds === null && {
      what: 'write rates',
      missing: 'There is no audit log, so fights and hot loops may not show.',
      command: 'oc adm must-gather -- /usr/bin/gather_audit_logs',
    },
  ].filter((spot) => spot !== false);
}

export function verdictOf(
  findings: readonly Pick<Finding, 'kind' | 'severity' | 'known' | 'summary'>[],
  signals: Signals,
): Verdict {
  // Successive looks can show flapping although nothing says how long they watched.
  const spots = blindSpotsOf(signals).filter(({ what }) => !findings.some(({ kind }) => kind === what));
  const blindSpots = spots.map(({ missing, command }) => ({ missing, command }));
  const unread = signals.unread > 0 ? `${count(signals.unread, 'record')} could not be read` : '';
  const unseen =
    spots.length > 0 ? ` The data cannot show ${listOf(spots.map(({ what }) => what)).replace(' and ', ' or ')}.` : '';
  const [worst, ...others] = findings.filter(isAlarm);
  if (worst) {
    const more = others.length > 0 ? ` ${count(others.length, 'more finding')}.` : '';
    return {
      level: worst.severity === 'critical' ? 'critical' : 'warning',
      headline: worst.summary + more + (unread && ` ${unread}.`) + unseen,
      blindSpots,
    };
  }
  const operators = signals.operators.filter((subject) => subject.startsWith('clusteroperator/')).length;
  const seen = [
    operators > 0 && count(operators, 'operator'),
    operators === 0 && signals.operators.length > 0 && 'the ClusterVersion',
    signals.writes > 0 && count(signals.writes, 'write'),
    operators === 0 &&
      signals.resources.some((resource) => !resource.startsWith('clusterversions.')) &&
      'the objects given',
  ].filter((part) => part !== false);
  const known = findings.filter((finding) => finding.known && finding.severity !== 'info').length;
  if (seen.length === 0)
    return {
      level: 'no-signal',
      headline: `No signal: the data has no condition, version, object or write to judge.${unread && ` ${unread}.`}${unseen}`,
      blindSpots,
    };
  return {
    level: 'clear',
    headline: `${unread ? `${unread}; in the rest, nothing` : 'Nothing'} ${known > 0 ? 'new' : 'wrong'} was found in ${listOf(seen)}${known > 0 ? `, beside ${count(known, 'known issue')}` : ''}.${unseen}`,
    blindSpots,
  };
}
