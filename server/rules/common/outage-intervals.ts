// An outage is an interval in which a condition had a bad status. This lists an object's outages and puts them in words.
import { compact, maxBy, sum } from 'es-toolkit';
import {
  conditionIntervals,
  intervalDuration,
  type ConditionInterval,
  type Subject,
} from '../../../shared/domain/model';
import { findSubjectKind, isFaulty, type Fault } from '../../../shared/domain/subject-kinds';
import { describeState, nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { MINUTE, SECOND, enclosingSpan } from '../../../shared/lib/time';
import type { DraftFinding, LabelledFact, RuleContext } from '../rule';
import { citeCondition, distinctReasons, quoteReason } from './citations';
import { isEndOfData } from './install-period';
import { addCaveat, labelDuration } from './labelled-facts';

export interface Outage extends ConditionInterval {
  /** The type of the condition. */
  type: string;
  /** When it ended, which decides whether it was during the install. Null if it lasts to the end of the data. */
  at: number | null;
  /** It is the condition's latest status. */
  isLatest: boolean;
  /** It is the latest, and its object still exists. */
  isOngoing: boolean;
  /** No source saw it end, so it may have lasted longer. */
  isOpenEnded: boolean;
  /** Only a gap in the samples lies between it and the outage before, so it does not count as another. */
  isContinuation: boolean;
  /** Only a paste without a time shows that it is over. */
  hasAssumedEnd: boolean;
}

/** Oldest first. */
export function listOutages(context: RuleContext, subject: Subject, fault: Omit<Fault, 'state'>): Outage[] {
  const intervals = conditionIntervals(subject, fault.type);
  return intervals.flatMap((interval, index) => {
    if (!isFaulty(fault, interval)) return [];
    const [previous, next] = [intervals[index - 1], intervals[index + 1]];
    return {
      ...interval,
      type: fault.type,
      at: !next && isEndOfData(context, interval.to) ? null : interval.to,
      isLatest: !next,
      isOngoing: !next && context.isCurrent(subject),
      isOpenEnded: !next || next.from !== interval.to,
      isContinuation: previous !== undefined && isFaulty(fault, previous) && !interval.unseen,
      hasAssumedEnd: Boolean(next?.assumed),
    };
  });
}

function addAssumedOrder(draft: OutageDraft, { assumed, hasAssumedEnd }: Outage): OutageDraft {
  if (!assumed && !hasAssumedEnd) return draft;
  const sentence = `The paste that shows ${assumed ? 'it' : 'its end'} has no time, and is assumed to be the newest data.`;
  const label = assumed ? 'Seen in' : 'Ended in';
  return addCaveat(draft, sentence, { label, value: 'A paste with no time', note: 'assumed to be the newest data' });
}

function hedgeDuration(duration: number, isLowerBound: boolean, precision: number): string {
  if (isLowerBound) return `at least ${formatDuration(duration)}`;
  return `${precision > SECOND ? 'about ' : ''}${formatDuration(duration)}`;
}

/** Such as `about 20 min`: no more exact than the source knows it, and empty if the source does not know. */
function describeLength(outage: Outage): string {
  const { from, precision, changed, isOpenEnded } = outage;
  const duration = intervalDuration(outage);
  if (duration === null || (duration === 0 && (isOpenEnded || !changed))) return '';
  if (duration === 0) return `under ${formatDuration(Math.max(precision, SECOND))}`;
  // The rows of `oc get -w` are only spread evenly between two dates, so the time between two rows means nothing.
  if (from !== null && precision > Math.max(duration, MINUTE)) return '';
  return hedgeDuration(duration, isOpenEnded || from === null, precision);
}

/** Formats ` for 20 min`, or nothing if the source does not know. */
export function formatLength(outage: Outage): string {
  const length = describeLength(outage);
  return length && ` for ${length}`;
}

/** Such as `20 min in all` and `the longest 12 min`. Both are empty if the times are too coarse. */
function describeTotalLength(outages: readonly Outage[]): { total: string; longest: string } {
  const durations = outages.map((outage) => (outage.from === null ? 0 : (intervalDuration(outage) ?? 0)));
  const total = sum(durations);
  const longest = maxBy(durations, Number) ?? 0;
  const coarsest = maxBy(outages, ({ precision }) => precision)?.precision ?? 0;
  if (total === 0 || coarsest > Math.max(longest, MINUTE)) return { total: '', longest: '' };
  const isLowerBound = outages.some(({ isOpenEnded }) => isOpenEnded);
  return {
    total: `${hedgeDuration(total, isLowerBound, coarsest)} in all`,
    longest: formatDuration(longest) === formatDuration(total) ? '' : `the longest ${formatDuration(longest)}`,
  };
}

const describeCount = (count: number): string => (count === 1 ? 'once' : `${count} times`);

/** The summary after the object's name. `main` is the ongoing outage, or else the longest. */
function summariseOutages(outages: readonly Outage[], main: Outage, count: number, reason: string): string {
  const status = `${main.type}=${main.status}`;
  const length = formatLength(main);
  if (main.isOngoing) {
    const earlier = count > 1 ? `, after ${formatCount(count - 1, 'earlier spell')}` : '';
    return `${length ? 'has been' : 'is'} ${status}${length}${reason}${earlier}.`;
  }
  if (outages.length === 1) return `was ${status} once${length}${reason}.`;
  const { total, longest } = describeTotalLength(outages);
  return `was ${status} ${compact([describeCount(count), total, longest]).join(', ')}${reason}.`;
}

function labelOutages(outages: readonly Outage[], main: Outage, count: number): LabelledFact {
  if (main.isOngoing || outages.length === 1)
    return labelDuration(describeLength(main), count > 1 ? `${describeCount(count - 1)} before` : undefined);
  const { total, longest } = describeTotalLength(outages);
  return labelDuration(total, compact([describeCount(count), longest]).join(', '));
}

export type OutageDraft = Omit<DraftFinding, 'nextStep'> & { condition: Outage; count: number };

/** Makes one draft of all of an object's outages, which are oldest first. `state` is such as "unavailable". */
export function draftOutages(subject: Subject, outages: readonly Outage[], state: string): OutageDraft | null {
  const last = outages.at(-1);
  if (!last) return null;
  const main = last.isOngoing ? last : (maxBy(outages, (outage) => intervalDuration(outage) ?? 0) ?? last);
  const count = Math.max(1, outages.filter(({ isContinuation }) => !isContinuation).length);
  // Many conditions of other kinds have no reason, and the start of their message would only be shown twice.
  const [name, quoted] = findSubjectKind(subject.object)
    ? [nameObject(subject.object), { ...main, message: '' }]
    : [subject.name, main];
  const draft: OutageDraft = {
    object: subject.object,
    confidence: last.assumed || last.hasAssumedEnd ? 'likely' : 'proven',
    ...(enclosingSpan(outages.flatMap(({ from, to }) => [from, to])) ?? { from: null, to: null }),
    ongoing: last.isOngoing,
    count,
    reasons: distinctReasons(outages),
    condition: main,
    title: `${describeState(subject.object, state, last.isOngoing)}${!last.isOngoing && count > 1 ? ` ${count} times` : ''}`,
    summary: `${name} ${summariseOutages(outages, main, count, quoteReason(quoted))}`,
    facts: [labelOutages(outages, main, count)],
    evidence: outages.map((outage) => citeCondition(subject, outage.type, outage)),
  };
  return addAssumedOrder(draft, last);
}
