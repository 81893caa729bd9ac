import { compact, uniq } from 'es-toolkit';
import { CORE_CONDITIONS, conditionIntervals, type Operator } from '../../../shared/domain/model';
import { CLUSTER_OPERATORS } from '../../../shared/domain/object-keys';
import { nameObject } from '../../../shared/format/incident-text';
import { formatList } from '../../../shared/format/values';
import { cite, citeCondition } from '../common/citations';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';

/** The end of a message into which an empty value was formatted: "Installation successful at ", `%!s(`, `<nil>`. */
const UNFINISHED_ENDING = /\b(?:at|to|for|from|of|version) ?$|%!\w\(|<nil>$/;
const ENDING_LENGTH = 40;

function judgeOperator(operator: Operator): DraftFinding | null {
  if (!operator.hasFullStatus || operator.conditions.length === 0) return null;
  const coreTypes = CORE_CONDITIONS.map(({ type }) => type);
  // Conditions that were pasted without the rest of the status may be only some of them.
  const expectedTypes = operator.versions.length > 0 ? coreTypes : [];
  const absentTypes = expectedTypes.filter((type) => operator.conditions.every((condition) => condition.type !== type));
  const present = coreTypes.flatMap((type) => {
    // A pasted table has no reasons, which is no fault of the operator.
    const interval = conditionIntervals(operator, type).findLast(({ assumed }) => !assumed);
    return interval ? [{ type, interval }] : [];
  });
  const withoutReason = present.filter(({ interval }) => !interval.reason);
  const unfinished = present.filter(({ interval }) => UNFINISHED_ENDING.test(interval.message.slice(-ENDING_LENGTH)));
  const faults = [
    { label: 'Missing', phrase: 'lacks', types: absentTypes },
    { label: 'No reason', phrase: 'gives no reason for', types: withoutReason.map(({ type }) => type) },
    { label: 'Unfinished message', phrase: 'breaks off its message for', types: unfinished.map(({ type }) => type) },
  ].filter(({ types }) => types.length > 0);
  const [firstFact, ...otherFacts] = faults.map(({ label, types }) => ({ label, value: formatList(types) }));
  if (!firstFact) return null;
  const faulty = uniq([...withoutReason, ...unfinished]);
  const absence = cite(operator, null, `clusteroperator/${operator.name} has no ${formatList(absentTypes)}`);
  return {
    object: operator.object,
    from: null,
    to: null,
    title: `${nameObject(operator.object)} reports incomplete conditions`,
    summary: `${operator.name} ${faults.map(({ phrase, types }) => `${phrase} ${formatList(types)}`).join('; it ')}.`,
    facts: [firstFact, ...otherFacts],
    nextStep: { advice: "Report it to the operator's maintainers, with", command: ocGet(operator.object) },
    evidence:
      faulty.length > 0 ? faulty.map(({ type, interval }) => citeCondition(operator, type, interval)) : [absence],
  };
}

export const conditionHygiene = defineRule({
  kind: 'condition-hygiene',
  explanation: 'Conditions without a reason, or with half a message, give people and alerts nothing to go by.',
  signal: 'objects',
  objectResources: [CLUSTER_OPERATORS],
  severity: 'info',
  thresholds: {},
  judge: ({ operators }) => compact(operators.map(judgeOperator)),
});
