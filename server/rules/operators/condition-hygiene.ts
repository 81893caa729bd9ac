import { CORE_CONDITIONS, latestInterval } from '../../../shared/domain/model';
import { formatList } from '../../../shared/format/words';
import { getCommand, rule, runProof, type Draft } from '../rule';

/** A sentence whose last value was empty: "Installation successful at ". */
const BROKEN_OFF = /\b(?:at|to|for|from|of|version) ?$|%!\w\(|<nil>$/;

export const conditionHygiene = rule({
  kind: 'condition-hygiene',
  explanation: 'Conditions without a reason, or with half a message, give people and alerts nothing to go by.',
  signal: 'objects',
  limits: {},
  judge: ({ operators }) =>
    operators.flatMap((operator): Draft[] => {
      if (!operator.hasFullStatus || operator.conditions.length === 0) return [];
      const present = CORE_CONDITIONS.flatMap(({ type }) => {
        const run = latestInterval(operator, type);
        return run ? [{ type, run }] : [];
      });
      const absent = CORE_CONDITIONS.map(({ type }) => type).filter(
        (type) => !operator.conditions.some((each) => each.type === type),
      );
      const unexplained = present.filter(({ run }) => !run.reason);
      const broken = present.filter(({ run }) => BROKEN_OFF.test(run.message.slice(-40)));
      const types = (some: typeof present): string => formatList(some.map(({ type }) => type));
      const faults = [
        absent.length > 0 && `lacks ${formatList(absent)}`,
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
                    text: `clusteroperator/${operator.name} has no ${formatList(absent)}`,
                  },
                ],
        },
      ];
    }),
});
