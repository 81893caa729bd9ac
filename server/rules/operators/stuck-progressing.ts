import { maxBy } from 'es-toolkit';
import { conditionIntervals, intervalDuration, type ConditionInterval } from '../../../shared/domain/model';
import { formatDuration } from '../../../shared/format/times';
import { HOUR } from '../../../shared/lib/time';
import { because, inspectCommand, minutesFor, reasonsOf, rule, runProof, type Draft } from '../rule';

export const stuckProgressing = rule({
  kind: 'stuck-progressing',
  explanation: 'The operator has been rolling something out for longer than a rollout takes.',
  signal: 'conditions',
  limits: { minutes: 30, minutesByOperator: { 'machine-config': 90 }, updateHours: 3 },
  judge: ({ operators, update, settledAt }, limits) =>
    operators.flatMap((operator): Draft[] => {
      const runs = conditionIntervals(operator, 'Progressing');
      const limit = minutesFor(operator.name, limits);
      const common = { object: operator.object, nextStep: `See what it waits for: ${inspectCommand(operator)}` };
      // What still went on after the install counts with its whole length.
      const long = runs.filter((run) => run.status === 'True' && (intervalDuration(run) ?? 0) > limit);
      const worst = maxBy(
        long,
        (run: ConditionInterval) => ((run.to ?? Infinity) > settledAt ? 1e15 : 0) + (intervalDuration(run) ?? 0),
      );
      const last = runs.at(-1);
      if (worst) {
        const ongoing = worst === last;
        const summary = `${operator.name} ${ongoing ? 'has been' : 'was'} Progressing for ${ongoing ? 'at least ' : ''}${formatDuration(intervalDuration(worst) ?? 0)}${because(worst)}.`;
        const needs = { signal: 'conditions', seconds: ongoing ? 0 : limit / 1e6 } as const;
        return [
          {
            ...common,
            from: worst.from,
            to: worst.to,
            count: long.length,
            reasons: reasonsOf(long),
            summary,
            needs,
            proofs: long.map((run) => runProof(operator, 'Progressing', run)),
          },
        ];
      }
      // A table does not date Progressing. The age of the update is then the only clock.
      const version = operator.versions.at(-1)?.version;
      const undated =
        last?.status === 'True' && (last.from === null || last.from === last.to) && !operator.hasFullStatus;
      if (!undated || !update?.age || update.age <= limits.updateHours * HOUR || !version || version === update.target)
        return [];
      const summary = `${operator.name} is still Progressing, at ${version}, ${formatDuration(update.age)} into the update to ${update.target}.`;
      return [
        {
          ...common,
          confidence: 'likely',
          from: last.from,
          to: last.to,
          summary,
          proofs: [runProof(operator, 'Progressing', last)],
        },
      ];
    }),
});
