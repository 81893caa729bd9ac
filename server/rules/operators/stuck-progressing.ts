import { maxBy } from 'es-toolkit';
import {
  conditionIntervals,
  intervalDuration,
  type ConditionInterval,
  type Operator,
} from '../../../shared/domain/model';
import { describeState } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { HOUR, SECOND } from '../../../shared/lib/time';
import { citeCondition, distinctReasons, quoteReason } from '../common/citations';
import { labelDuration, labelMinDuration } from '../common/labelled-facts';
import { ocInspect } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { DEFAULT_ROLLOUT_THRESHOLDS, maxRolloutTime } from './rollout-time';

const STATE = 'stuck Progressing';
const ADVICE = 'See what it waits for';

function judgeLongIntervals({ installEnd }: RuleContext, operator: Operator, maxDuration: number): DraftFinding | null {
  const duration = (interval: ConditionInterval): number => intervalDuration(interval) ?? 0;
  const intervals = conditionIntervals(operator, 'Progressing');
  const tooLong = intervals.filter((interval) => interval.status === 'True' && duration(interval) > maxDuration);
  // An interval that outlasted the install is preferred, and counts with its whole length.
  const afterInstall = tooLong.filter(({ to }) => (to ?? Infinity) > installEnd);
  const worst = maxBy(afterInstall, duration) ?? maxBy(tooLong, duration);
  if (!worst) return null;
  const isOngoing = worst === intervals.at(-1);
  const state = isOngoing ? 'has been Progressing for at least' : 'was Progressing for';
  return {
    object: operator.object,
    from: worst.from,
    to: worst.to,
    count: tooLong.length,
    reasons: distinctReasons(tooLong),
    ongoing: isOngoing,
    condition: { ...worst, type: 'Progressing' },
    title: describeState(operator.object, STATE, isOngoing),
    summary: `${operator.name} ${state} ${formatDuration(duration(worst))}${quoteReason(worst)}.`,
    facts: [isOngoing ? labelMinDuration(duration(worst)) : labelDuration(formatDuration(duration(worst)))],
    nextStep: { advice: ADVICE, command: ocInspect(operator) },
    needs: { signal: 'conditions', seconds: isOngoing ? 0 : maxDuration / SECOND },
    evidence: tooLong.map((interval) => citeCondition(operator, 'Progressing', interval)),
  };
}

/** The table of `oc get co` does not say since when an operator is Progressing, so the update's age is used instead. */
function judgeByUpdateAge({ update }: RuleContext, operator: Operator, maxUpdateAge: number): DraftFinding | null {
  const progressing = conditionIntervals(operator, 'Progressing').at(-1);
  if (progressing?.status !== 'True' || operator.hasFullStatus) return null;
  const isUndated = progressing.from === null || progressing.from === progressing.to;
  const version = operator.versions.at(-1)?.version;
  if (!isUndated || !update?.age || update.age <= maxUpdateAge || !version || version === update.target) return null;
  return {
    object: operator.object,
    confidence: 'likely',
    from: progressing.from,
    to: progressing.to,
    ongoing: true,
    condition: { ...progressing, type: 'Progressing' },
    title: describeState(operator.object, STATE, true),
    summary: `${operator.name} is still Progressing, at ${version}, ${formatDuration(update.age)} into the update to ${update.target}.`,
    facts: [
      { label: 'Update', value: `Running for ${formatDuration(update.age)}`, note: `to ${update.target}` },
      { label: 'Version', value: `Still ${version}` },
    ],
    nextStep: { advice: ADVICE, command: ocInspect(operator) },
    evidence: [citeCondition(operator, 'Progressing', progressing)],
  };
}

export const stuckProgressing = defineRule({
  kind: 'stuck-progressing',
  explanation: 'The operator has been rolling something out for longer than a rollout takes.',
  signal: 'conditions',
  thresholds: DEFAULT_ROLLOUT_THRESHOLDS,
  slowsUpdate: true,
  conditionType: { operator: 'Progressing' },
  judge: (context, thresholds) =>
    context.operators.flatMap((operator) => {
      const draft = judgeLongIntervals(context, operator, maxRolloutTime(operator, thresholds));
      return draft ?? judgeByUpdateAge(context, operator, thresholds.updateHours * HOUR) ?? [];
    }),
});
