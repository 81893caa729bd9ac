// `oc get clusterversion` has no column for Failing, so only its STATUS shows that a failure is over.
import type { Condition, StatusFact } from '../../shared/domain/facts';
import type { StatusFacts } from './build-subject';

/** The cluster-version operator words its Progressing message like this only while it is not Failing=True. */
const MESSAGE_WITHOUT_FAILURE = /^(?:Working towards|Cluster version is) /;
const NOT_FAILING: Condition = { type: 'Failing', status: 'False', reason: '', message: '' };

const findCondition = ({ conditions }: StatusFact, type: string): Condition | undefined =>
  conditions.find((condition) => condition.type === type);

/** Of the pasted texts, only the table shows both conditions at once. */
const isTableRow = (fact: StatusFact): boolean =>
  fact.via === 'text' &&
  Boolean(fact.history && findCondition(fact, 'Available') && findCondition(fact, 'Progressing'));

/** If one row of the ClusterVersion's table shows a failure, adds Failing=False to the rows that show none. */
export function addImpliedRecovery(facts: StatusFacts): StatusFacts {
  if (!facts.some((fact) => isTableRow(fact) && findCondition(fact, 'Failing'))) return facts;
  return facts.map((fact) => {
    const message = findCondition(fact, 'Progressing')?.message ?? '';
    const hasRecovered = isTableRow(fact) && !findCondition(fact, 'Failing') && MESSAGE_WITHOUT_FAILURE.test(message);
    return hasRecovered ? { ...fact, conditions: [...fact.conditions, NOT_FAILING] } : fact;
  });
}
