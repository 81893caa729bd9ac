// Says whether data would have shown a finding. "Fixed" and a fleet's "could have shown it" both come from here.
import { ANY_NODE } from '../../shared/domain/fleet-objects';
import { parseObjectKey } from '../../shared/domain/object-keys';
import type { Finding, Signals } from '../../shared/domain/report';
import { findServingApiServer } from '../../shared/domain/writes/api-servers';
import { formatDuration } from '../../shared/format/values';
import { matchesGlob } from '../../shared/lib/name-filter';
import { SECOND } from '../../shared/lib/time';
import { findRule } from '../rules/registry';
import type { Rule } from '../rules/rule';
import { findConditionType, placeEntry, subjectEntry, unsureEntry } from './signals';

/** How long an operator that the data never names was watched. A summary of an older release has no such figure. */
export const findUnnamedOperatorSeconds = ({ unnamedOperatorSeconds, conditionSeconds, versioned }: Signals): number =>
  unnamedOperatorSeconds ?? (versioned.length === 0 ? conditionSeconds : 0);

function explainTooShort(coveredSeconds: number, neededSeconds: number, source: string): string | null {
  if (coveredSeconds >= neededSeconds) return null;
  const covered = coveredSeconds ? formatDuration(coveredSeconds * SECOND) : 'no stretch';
  return `has ${covered} of ${source}, and the fault takes ${formatDuration(neededSeconds * SECOND)} to show`;
}

type Fault = Pick<Finding, 'kind' | 'needs' | 'subject' | 'object'>;

function explainWritesNotShown({ needs, object }: Fault, signals: Signals): string | null {
  const { writeSeconds, writeSecondsByServer, writes } = signals;
  if (writeSeconds === null) return 'has no audit data';
  const server = findServingApiServer(object);
  const seconds = writeSecondsByServer ? writeSecondsByServer[server] : writeSeconds;
  if (seconds === undefined) return `has no audit log of the ${server}, which serves ${parseObjectKey(object).plural}`;
  const tooShort = explainTooShort(
    seconds,
    needs.seconds,
    seconds < writeSeconds ? `the ${server}'s audit log` : 'audit log',
  );
  return tooShort ?? (writes > 0 ? null : 'has an audit log without a single write');
}

/** Silence shows that a blip did not recur. It shows nothing about a state that lasts, which needs no time to show. */
function explainConditionsNotShown({ kind, needs, subject, object }: Fault, signals: Signals): string | null {
  const isNamed = signals.operators.includes(subject);
  const isLasting = needs.seconds === 0;
  if (!isNamed && (isLasting || findUnnamedOperatorSeconds(signals) === 0)) return `has no conditions of ${subject}`;
  const type = findConditionType(findRule(kind), object);
  const unknown = [...signals.unsure, ...(isLasting ? (signals.silent ?? []) : [])];
  if (type && unknown.includes(unsureEntry(subject, type))) return `does not show whether ${subject} is ${type}`;
  const ownSeconds = signals.conditionSecondsBySubject?.[subject] ?? signals.conditionSeconds;
  return explainTooShort(
    isNamed ? ownSeconds : findUnnamedOperatorSeconds(signals),
    needs.seconds,
    'watched conditions',
  );
}

function listShownTypes(object: string, { subjects = {} }: Signals): string[] | undefined {
  const entry = subjectEntry(object);
  if (object !== ANY_NODE) return subjects[entry];
  return Object.entries(subjects).flatMap(([name, types]) => (matchesGlob(entry, name) ? types : []));
}

/** A table of nodes shows whether one is Ready, but not what its machine-config daemon reports. */
function explainSubjectNotShown({ kind, subject, object }: Fault, signals: Signals): string | null {
  const shownTypes = listShownTypes(object, signals);
  if (!shownTypes) return `does not show ${subject}`;
  const neededTypes = findRule(kind)?.subjectConditions ?? [];
  return neededTypes.some((type) => shownTypes.includes(type))
    ? null
    : `does not show whether ${subject} is ${neededTypes[0]}`;
}

/** Without `subject`, any operator will do. */
function explainUpdateNotShown(kind: string, { updateRules }: Signals, subject?: string): string | null {
  const { operators, exemption } = updateRules?.[kind] ?? {};
  if (!operators) return 'shows no update';
  if (subject ? operators.includes(subject) : operators.length > 0) return null;
  return exemption ?? `does not follow ${subject ?? 'any operator'} through its update`;
}

/** Null if data with these signals would have shown the finding. Otherwise the end of a sentence such as "The data …". */
export function explainNotShown(finding: Fault, signals: Signals): string | null {
  const { needs, subject, object } = finding;
  switch (needs.signal) {
    case 'writes':
      return explainWritesNotShown(finding, signals);
    case 'versions':
      return signals.versioned.includes(subject) ? null : `shows no version field of ${subject}`;
    case 'objects':
      return signals.places.includes(placeEntry(object)) ? null : `does not show ${subject}`;
    case 'subjects':
      return explainSubjectNotShown(finding, signals);
    case 'notes':
      return signals.notes ? null : 'has no events or log lines';
    case 'conditions':
      return explainConditionsNotShown(finding, signals);
    case 'update':
      return explainUpdateNotShown(finding.kind, signals, subject);
  }
}

const showsSubjects = ({ subjectResources = [] }: Rule, { subjectCounts = {} }: Signals): boolean =>
  subjectResources.some((resource) => resource in subjectCounts);

/** Null if the rule had anything to read. Otherwise the end of a sentence such as "The data …". */
export function explainMissingSignal(rule: Rule, signals: Signals): string | null {
  if (rule.signal === 'update') return explainUpdateNotShown(rule.kind, signals);
  const { isPresent, name } = {
    writes: { isPresent: signals.writes > 0, name: 'audited writes' },
    conditions: { isPresent: signals.operators.length > 0 || signals.conditionSeconds > 0, name: 'conditions' },
    versions: { isPresent: signals.versioned.length > 0, name: 'versions' },
    objects: { isPresent: signals.resources.length > 0, name: 'objects' },
    notes: { isPresent: signals.notes, name: 'events' },
    subjects: { isPresent: showsSubjects(rule, signals), name: 'objects of its kind' },
  }[rule.signal];
  return isPresent ? null : `has no ${name}`;
}
