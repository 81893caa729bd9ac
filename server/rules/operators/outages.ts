// What the rules `unavailable` and `degraded` share: all the time that one condition was bad becomes one finding.
import { maxBy, sum } from 'es-toolkit';
import type { ConditionStatus } from '../../../shared/domain/facts';
import { conditionIntervals, intervalDuration, type ConditionInterval } from '../../../shared/domain/model';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { MINUTE, SECOND, enclosingSpan, totalDuration } from '../../../shared/lib/time';
import { needsCoverage } from '../common/bursts';
import { citeCondition, distinctReasons, quoteReason } from '../common/citations';
import { isEndOfData, judgeAfterInstall } from '../common/install-period';
import { ocInspect } from '../common/oc-commands';
import type { DraftFinding, RuleContext } from '../rule';

/** Data that is nearly as long as the mean time between outages would have shown one, so it need not be fully as long. */
const ENOUGH_OF_MEAN_TIME_BETWEEN = 0.9;

function describeAssumedOrder({ assumed, hasAssumedEnd }: Outage): string {
  if (!assumed && !hasAssumedEnd) return '';
  return ` The paste that shows ${assumed ? 'it' : 'its end'} has no time, and is assumed to be the newest data.`;
}

/** An interval in which the condition had its bad status. */
interface Outage extends ConditionInterval {
  /** When it ended, which decides whether it was during the install. Null if it lasts to the end of the data. */
  at: number | null;
  /** It is the condition's latest status. */
  isLatest: boolean;
  /** No source saw it end, so it may have lasted longer. */
  isOpenEnded: boolean;
  /** Only a gap in the samples lies between it and the outage before, so it does not count as another. */
  isContinuation: boolean;
  /** Only a paste without a time shows that it is over. */
  hasAssumedEnd: boolean;
}

function listOutages(context: RuleContext, intervals: ConditionInterval[], badStatus: ConditionStatus): Outage[] {
  return intervals.flatMap((interval, index) => {
    if (interval.status !== badStatus) return [];
    const next = intervals[index + 1];
    const isContinuation = intervals[index - 1]?.status === badStatus && !interval.unseen;
    const at = !next && isEndOfData(context, interval.to) ? null : interval.to;
    const end = {
      isLatest: !next,
      isOpenEnded: !next || next.from !== interval.to,
      hasAssumedEnd: Boolean(next?.assumed),
    };
    return [{ ...interval, ...end, at, isContinuation }];
  });
}

function hedgeDuration(duration: number, isLowerBound: boolean, precision: number): string {
  if (isLowerBound) return `at least ${formatDuration(duration)}`;
  return `${precision > SECOND ? 'about ' : ''}${formatDuration(duration)}`;
}

/** Formats ` for 20 min`, no more exactly than the source knows it, or nothing if the source does not know. */
function formatLength(outage: Outage): string {
  const { from, precision, changed, isOpenEnded } = outage;
  const duration = intervalDuration(outage);
  if (duration === null || (duration === 0 && (isOpenEnded || !changed))) return '';
  if (duration === 0) return ` for under ${formatDuration(Math.max(precision, SECOND))}`;
  // The rows of `oc get -w` are only spread evenly between two dates, so the time between two rows means nothing.
  if (from !== null && precision > Math.max(duration, MINUTE)) return '';
  return ` for ${hedgeDuration(duration, isOpenEnded || from === null, precision)}`;
}

/** Formats `, 20 min in all, the longest 12 min`, or nothing if the times are too coarse. */
function formatTotalLength(outages: readonly Outage[]): string {
  const durations = outages.map((outage) => (outage.from === null ? 0 : (intervalDuration(outage) ?? 0)));
  const total = sum(durations);
  const longest = maxBy(durations, Number) ?? 0;
  const coarsest = maxBy(outages, ({ precision }) => precision)?.precision ?? 0;
  if (total === 0 || coarsest > Math.max(longest, MINUTE)) return '';
  const isLowerBound = outages.some(({ isOpenEnded }) => isOpenEnded);
  const longestText =
    formatDuration(longest) === formatDuration(total) ? '' : `, the longest ${formatDuration(longest)}`;
  return `, ${hedgeDuration(total, isLowerBound, coarsest)} in all${longestText}`;
}

/** The summary after the operator's name. `state` is such as `Available=False`, and `last` is the last outage. */
function summariseOutages(state: string, outages: readonly Outage[], last: Outage, count: number): string {
  const length = formatLength(last);
  if (last.isLatest) {
    const earlier = count > 1 ? `, after ${formatCount(count - 1, 'earlier spell')}` : '';
    return `${length ? 'has been' : 'is'} ${state}${length}${quoteReason(last)}${earlier}.`;
  }
  const longest = maxBy(outages, (outage) => intervalDuration(outage) ?? 0) ?? last;
  const howOften = count === 1 ? 'once' : `${count} times`;
  return `was ${state} ${howOften}${outages.length === 1 ? length : formatTotalLength(outages)}${quoteReason(longest)}.`;
}

function durationAfterInstall({ from, to, age }: Outage, installEnd: number): number {
  return from === null || to === null ? (age ?? 0) : to - Math.max(from, Math.min(installEnd, to));
}

/** A finding is critical if the condition is still bad and has been so for `criticalDuration`. */
export function judgeOutages(
  context: RuleContext,
  type: string,
  badStatus: ConditionStatus,
  criticalDuration: number,
): DraftFinding[] {
  return context.operators.flatMap((operator) =>
    judgeAfterInstall(context, listOutages(context, conditionIntervals(operator, type), badStatus), (outages) => {
      const last = outages.at(-1);
      if (!last) return null;
      const count = Math.max(1, outages.filter(({ isContinuation }) => !isContinuation).length);
      const isCritical = last.isLatest && durationAfterInstall(last, context.installEnd) >= criticalDuration;
      const timeToRecur = (ENOUGH_OF_MEAN_TIME_BETWEEN * totalDuration(operator.watched)) / count;
      return {
        object: operator.object,
        severity: isCritical ? 'critical' : 'warning',
        confidence: last.assumed || last.hasAssumedEnd ? 'likely' : 'proven',
        ...(enclosingSpan(outages.flatMap(({ from, to }) => [from, to])) ?? { from: null, to: null }),
        count,
        reasons: distinctReasons(outages),
        summary: `${operator.name} ${summariseOutages(`${type}=${badStatus}`, outages, last, count)}${describeAssumedOrder(last)}`,
        nextStep: { advice: "Read the condition's message, then the operator's logs", command: ocInspect(operator) },
        needs: last.isLatest ? undefined : needsCoverage('conditions', timeToRecur),
        evidence: outages.map((outage) => citeCondition(operator, type, outage)),
      };
    }),
  );
}
