// What `unavailable` and `degraded` share: all of one condition's bad spells, told as one finding.
import { maxBy, sum } from 'es-toolkit';
import type { ConditionStatus } from '../../../shared/domain/facts';
import {
  conditionIntervals,
  intervalDuration,
  type ConditionInterval,
  type Operator,
} from '../../../shared/domain/model';
import { formatDuration } from '../../../shared/format/times';
import { formatCount } from '../../../shared/format/words';
import { enclosingSpan } from '../../../shared/lib/spans';
import { MINUTE, SECOND } from '../../../shared/lib/time';
import {
  because,
  inspectCommand,
  needsToWatch,
  preferSettled,
  reasonsOf,
  runProof,
  type Context,
  type Draft,
} from '../rule';

/** How long it lasted, said no more exactly than the source knows. */
function lasting(run: ConditionInterval, open: boolean): string {
  const duration = intervalDuration(run);
  if (duration === null || (duration === 0 && (open || !run.changed))) return '';
  if (duration === 0) return ` for under ${formatDuration(Math.max(run.precision, SECOND))}`;
  // Rows of a watch are only spread between two dates; what lies between two of them is no duration.
  if (run.from !== null && run.precision > Math.max(duration, MINUTE)) return '';
  const hedge = open || run.from === null ? 'at least ' : run.precision > SECOND ? 'about ' : '';
  return ` for ${hedge}${formatDuration(duration)}`;
}

/** Spells whose start or end nobody saw make the sum a lower bound. */
function inAll(spells: readonly ConditionInterval[], open: boolean): string {
  const lengths = spells.map((run) => (run.from === null ? 0 : (intervalDuration(run) ?? 0)));
  const [total, longest] = [sum(lengths), maxBy(lengths, Number) ?? 0];
  if (total === 0 || spells.some(({ precision }) => precision > Math.max(longest, MINUTE))) return '';
  const hedge = open ? 'at least ' : spells.some(({ precision }) => precision > SECOND) ? 'about ' : '';
  const most = formatDuration(longest) === formatDuration(total) ? '' : `, the longest ${formatDuration(longest)}`;
  return `, ${hedge}${formatDuration(total)} in all${most}`;
}

function outagesOf(
  context: Context,
  operator: Operator,
  type: string,
  bad: ConditionStatus,
  critical: number,
): Draft[] {
  const runs = conditionIntervals(operator, type);
  const state = `${type}=${bad}`;
  // A gap in the samples parts a spell in two, and is no proof of a second one.
  const continued = new Set(runs.filter((run, index) => runs[index - 1]?.status === run.status && !run.unseen));
  const open = new Set(runs.filter((run, index) => !runs[index + 1] || runs[index + 1]?.from !== run.to));
  const describe = (some: readonly ConditionInterval[]): Draft | null => {
    const [last, longest] = [some.at(-1), maxBy(some, (run) => intervalDuration(run) ?? 0)];
    if (!last || !longest) return null;
    const ongoing = last === runs.at(-1);
    const times = Math.max(1, some.filter((run) => !continued.has(run)).length);
    const length = lasting(last, open.has(last));
    const earlier = times > 1 ? `, after ${formatCount(times - 1, 'earlier spell')}` : '';
    const past =
      some.length === 1
        ? `once${length}`
        : `${times === 1 ? 'once' : `${times} times`}${inAll(
            some,
            some.some((run) => open.has(run)),
          )}`;
    const lasted =
      last.from === null || last.to === null
        ? (last.age ?? 0)
        : last.to - Math.max(last.from, Math.min(context.settledAt, last.to));
    return {
      object: operator.object,
      severity: ongoing && lasted >= critical ? 'critical' : 'warning',
      ...(enclosingSpan(some.flatMap(({ from, to }) => [from, to])) ?? { from: null, to: null }),
      count: times,
      reasons: reasonsOf(some),
      summary: ongoing
        ? `${operator.name} ${length ? 'has been' : 'is'} ${state}${length}${because(last)}${earlier}.`
        : `${operator.name} was ${state} ${past}${because(longest)}.`,
      nextStep: `Read the condition's message, then the operator's logs: ${inspectCommand(operator)}`,
      needs: ongoing ? { signal: 'conditions', seconds: 0 } : needsToWatch(context, times),
      proofs: some.map((run) => runProof(operator, type, run)),
    };
  };
  return preferSettled(
    context,
    runs.filter(({ status }) => status === bad),
    (run) => (run === runs.at(-1) && run.to === context.now ? null : run.to),
    describe,
  );
}

export const judgeOutages =
  (type: string, bad: ConditionStatus) =>
  (context: Context, limits: { criticalMinutes: number }): Draft[] =>
    context.operators.flatMap((operator) => outagesOf(context, operator, type, bad, limits.criticalMinutes * MINUTE));
