import { LANES, lastRun } from '../../shared/model';
import { listOf } from '../../shared/text';
import { getCommand, rule, runProof, type Draft } from './rule';

/** A sentence whose last value was empty: "Installation successful at ". */
const BROKEN_OFF = /\b(?:at|to|for|from|of|version) ?$|%!\w\(|<nil>$/;

export const conditionHygiene = rule({
  kind: 'condition-hygiene',
  explanation: 'Conditions without a reason, or with half a message, give people and alerts nothing to go by.',
  signal: 'objects',
  limits: {},
  judge: ({ operators }) =>
    operators.flatMap((operator): Draft[] => {
      if (!operator.whole || operator.conditions.length === 0) return [];
      const present = LANES.flatMap(({ type }) => {
        const run = lastRun(operator, type);
        return run ? [{ type, run }] : [];
      });
      const absent = LANES.map(({ type }) => type).filter(
        (type) => !operator.conditions.some((each) => each.type === type),
      );
      const unexplained = present.filter(({ run }) => !run.reason);
      const broken = present.filter(({ run }) => BROKEN_OFF.test(run.message.slice(-40)));
      const types = (some: typeof present): string => listOf(some.map(({ type }) => type));
      const faults = [
        absent.length > 0 && `lacks ${listOf(absent)}`,
        unexplained.length > 0 && `gives no reason for ${types(unexplained)}`,
        broken.length > 0 && `breaks off its message for ${types(broken)}`,
      ].filter((fault) => fault !== false);
      if (faults.length === 0) return [];
      const proofs = [...new Set([...unexplained, ...broken])].map(({ type, run }) => runProof(operator, type, run));
      return [
        {
          object: operator.object,
          severity: 'info',
          from: null,
          to: null,
          summary: `${operator.name} ${faults.join('; it ')}.`,
          nextStep: `Report it to the operator's maintainers, with: ${getCommand(operator.object)}`,
          proofs:
            proofs.length > 0
              ? proofs
              : [
                  {
                    at: null,
                    path: operator.path,
                    line: operator.line,
                    text: `clusteroperator/${operator.name} has no ${listOf(absent)}`,
                  },
                ],
        },
      ];
    }),
});
