// `unavailable` and `degraded` are one rule over two conditions.
import type { Status } from '../../shared/facts';
import { maxBy, sum } from '../../shared/lists';
import { durationOf, runsOf, type Run } from '../../shared/model';
import { count } from '../../shared/text';
import { MINUTE, SECOND, extentOf, showDuration } from '../../shared/time';
import { because, inspectCommand, needsToWatch, preferSettled, reasonsOf, rule, runProof, type Rule } from './rule';

/** How long it lasted, said no more exactly than the source knows. */
function lasting(run: Run, ongoing: boolean): string {
  const duration = durationOf(run);
  if (duration === null || (duration === 0 && (ongoing || !run.changed))) return '';
  if (duration === 0) return ` for under ${showDuration(Math.max(run.precision, SECOND))}`;
  const hedge = ongoing || run.from === null ? 'at least ' : run.precision > SECOND ? 'about ' : '';
  return ` for ${hedge}${showDuration(duration)}`;
}

function outageRule(kind: string, type: string, bad: Status, explanation: string): Rule<{ criticalMinutes: number }> {
  return rule({
    kind,
    explanation,
    signal: 'conditions',
    limits: { criticalMinutes: 5 },
    judge: (context, limits) =>
      context.operators.flatMap((operator) => {
        const runs = runsOf(operator, type);
        const continued = new Set(runs.filter((run, index) => runs[index - 1]?.status === run.status));
        const outages = runs.filter(({ status }) => status === bad);
        return preferSettled(
          context,
          outages,
          ({ to }) => to,
          (some) => {
            const [last, longest] = [some.at(-1), maxBy(some, (run) => durationOf(run) ?? 0)];
            if (!last || !longest) return null;
            const ongoing = last === runs.at(-1);
            const times = Math.max(1, some.filter((run) => !continued.has(run)).length);
            const total = sum(some.map((run) => durationOf(run) ?? 0));
            const state = `${type}=${bad}`;
            const timed =
              total > 0 && last.from !== null
                ? `, ${showDuration(total)} in all and ${showDuration(durationOf(longest) ?? 0)} at most`
                : '';
            const summary = ongoing
              ? `${operator.name} is ${state}${lasting(last, true)}${because(last)}${times > 1 ? `, after ${count(times - 1, 'earlier spell')}` : ''}.`
              : `${operator.name} was ${state} ${times === 1 ? `once${lasting(last, false)}` : `${times} times${timed}`}${because(longest)}.`;
            const lasted =
              last.from === null || last.to === null
                ? (last.age ?? 0)
                : last.to - Math.max(last.from, Math.min(context.settledAt, last.to));
            return {
              object: operator.object,
              severity: ongoing && lasted >= limits.criticalMinutes * MINUTE ? 'critical' : 'warning',
              ...(extentOf(some.flatMap(({ from, to }) => [from, to])) ?? { from: null, to: null }),
              count: times,
              reasons: reasonsOf(some),
              summary,
              nextStep: `Read the condition's message, then the operator's logs: ${inspectCommand(operator)}`,
              needs: ongoing ? { signal: 'conditions', seconds: 0 } : needsToWatch(context, times),
              proofs: some.map((run) => runProof(operator, type, run)),
            };
          },
        );
      }),
  });
}

export const unavailable = outageRule(
  'unavailable',
  'Available',
  'False',
  'The operator reported that what it runs was not working. However short, that is an outage.',
);

export const degraded = outageRule(
  'degraded',
  'Degraded',
  'True',
  'The operator reported that it could not reach the state it wants, for long enough to matter.',
);
