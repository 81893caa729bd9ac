// What the rules about nodes, pools, workloads and other subjects share.
import { sortBy } from 'es-toolkit';
import type { ConditionStatus } from '../../../shared/domain/facts';
import { conditionIntervals, intervalDuration, type Subject } from '../../../shared/domain/model';
import { areSimultaneous, type Period } from '../../../shared/domain/simultaneity';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { MINUTE } from '../../../shared/lib/time';
import type { DraftFinding, RuleContext } from '../rule';
import { judgeAfterInstall } from './install-period';
import { inspectSubject } from './oc-commands';
import { draftOutages, listOutages, type Outage, type OutageDraft } from './outage-intervals';

/** The outages of one of the faults that `SUBJECT_KINDS` gives for the subject's kind. */
export function listFaultOutages(context: RuleContext, subject: Subject, type: string): Outage[] {
  const fault = findSubjectKind(subject.object)?.faults.find((candidate) => candidate.type === type);
  return fault ? listOutages(context, subject, fault) : [];
}

/** Where several conditions report one fault, only the first of them in `outages` is kept. The result is oldest first. */
export function dropSimultaneous(outages: readonly Outage[]): Outage[] {
  const kept: Outage[] = [];
  for (const outage of sortBy([...outages], [({ isOngoing }) => !isOngoing]))
    if (!kept.some((other) => other.type !== outage.type && areSimultaneous(other, outage))) kept.push(outage);
  return sortBy(kept, [({ isOngoing }) => isOngoing, ({ from }) => from ?? 0]);
}

/** The statuses that a condition had during a period. It is empty if the data does not show the condition then. */
export function listStatusesDuring(subject: Subject | undefined, type: string, period: Period): ConditionStatus[] {
  const intervals = conditionIntervals(subject ?? null, type);
  const during = period.isOngoing
    ? intervals.slice(-1)
    : intervals.filter((interval) => areSimultaneous({ ...interval, isOngoing: false }, period));
  return during.map(({ status }) => status);
}

/** The rows of `oc get -w` are only spread evenly between two dates, so the time between two of them proves nothing. */
const isCoarse = ({ from, precision }: Outage): boolean => from !== null && precision > MINUTE;

export const hasLasted = (outage: Outage, minutes: number): boolean =>
  !isCoarse(outage) && (intervalDuration(outage) ?? 0) >= minutes * MINUTE;

/** Whether the data leaves open how long an outage lasted: its start has no time, or its last observation has none. */
export const hasUnknownLength = (subject: Subject, outage: Outage): boolean =>
  outage.startUnknown === true || isCoarse(outage) || (outage.isOngoing && subject.hasEstimatedEnd);

interface SubjectJudgement {
  /** Completes a title such as "Node worker-1 is …". */
  state: string;
  isWarning: (outage: Outage) => boolean;
  /** Adds the next step, and whatever else the rule says in its own way. By default, that step is to inspect the subject. */
  complete?: (draft: OutageDraft) => DraftFinding;
}

/** Gives one finding about the outages that deserve a warning. Without any, an ongoing one is for information. */
export function judgeSubject(
  context: RuleContext,
  subject: Subject,
  outages: readonly Outage[],
  {
    state,
    isWarning,
    complete = (draft) => ({ ...draft, nextStep: inspectSubject(subject.object) }),
  }: SubjectJudgement,
): DraftFinding[] {
  const warnings = judgeAfterInstall(context, outages.filter(isWarning), (counted) => {
    const draft = draftOutages(subject, counted, state);
    return draft && complete(draft);
  });
  const ongoing = draftOutages(
    subject,
    outages.filter(({ isOngoing }) => isOngoing),
    state,
  );
  return warnings.length > 0 || !ongoing ? warnings : [{ ...complete(ongoing), severity: 'info' }];
}
