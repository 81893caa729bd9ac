// Ties the ClusterVersion to the operator that its reason speaks of, where the data lacks the message that names it.
import { CLUSTER_OPERATORS, parseObjectKey } from '../../../shared/domain/object-keys';
import { areSimultaneous } from '../../../shared/domain/simultaneity';
import { mentionObject } from '../../../shared/format/incident-text';
import { citeSymptom, type FoundTie } from './found-tie';
import type { UnhealthyObject } from './unhealthy-objects';

/** The cluster-version operator gives these reasons if exactly one operator is at fault. */
const FAULTS_BY_REASON = new Map([
  ['ClusterOperatorDegraded', { type: 'Degraded', state: 'degraded' }],
  ['ClusterOperatorNotAvailable', { type: 'Available', state: 'unavailable' }],
]);

/** `upper` is the ClusterVersion. */
export function findReasonTies(upper: UnhealthyObject, others: readonly UnhealthyObject[]): FoundTie[] {
  const operators = others.filter(({ object }) => parseObjectKey(object).resource === CLUSTER_OPERATORS);
  return upper.symptoms.flatMap((symptom): FoundTie | [] => {
    const { reason = '', message } = symptom.condition ?? {};
    const fault = FAULTS_BY_REASON.get(reason);
    if (!fault || message) return [];
    const [lower, rival] = operators.filter(({ symptoms }) =>
      symptoms.some((own) => own.condition?.type === fault.type && areSimultaneous(own, symptom)),
    );
    if (!lower || rival) return [];
    return {
      upper,
      lower,
      basis: 'dependency',
      confidence: 'likely',
      text: `The ClusterVersion is failing with ${reason}, and ${mentionObject(lower.object)} is the only one that is shown as ${fault.state}.`,
      evidence: [lower, upper].flatMap(citeSymptom),
    };
  });
}
