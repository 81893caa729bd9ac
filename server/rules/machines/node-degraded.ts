import type { Subject } from '../../../shared/domain/model';
import { NODES } from '../../../shared/domain/subject-kinds';
import { shellQuote } from '../common/oc-commands';
import { formatLength, type Outage } from '../common/outage-intervals';
import { judgeSubject, listFaultOutages, listStatusesDuring } from '../common/subject-outages';
import { defineRule, type DraftNextStep } from '../rule';

function chooseNextStep(node: Subject, outage: Outage): DraftNextStep {
  const onNode = `--field-selector ${shellQuote(`spec.nodeName=${node.name}`)}`;
  const shows = { object: node.object, part: 'object' } as const;
  if (listStatusesDuring(node, 'Draining', outage).includes('True')) {
    const advice = 'See what keeps it from draining; a PodDisruptionBudget is the usual reason';
    return { advice, command: { text: `oc get pods -A ${onNode}; oc get poddisruptionbudgets -A`, shows } };
  }
  const text = `oc get pods -n openshift-machine-config-operator ${onNode}`;
  return { advice: 'See what its machine-config daemon reports', command: { text, shows } };
}

export const nodeDegraded = defineRule({
  kind: 'node-degraded',
  explanation:
    "The machine-config daemon cannot apply a node's configuration, as after a failed drain or image pull. The node may well be Ready.",
  signal: 'subjects',
  subjectResources: [NODES],
  subjectConditions: ['MachineConfigDegraded'],
  thresholds: {},
  judge: (context) =>
    context.listSubjects(NODES).flatMap((node) =>
      judgeSubject(context, node, listFaultOutages(context, node, 'MachineConfigDegraded'), {
        state: 'degraded',
        isWarning: () => true,
        complete(draft) {
          const { ongoing, condition } = draft;
          const reports = `${ongoing ? 'reports' : 'reported'} ${condition.reason || 'Degraded'}`;
          return {
            ...draft,
            summary: `The machine-config daemon of node ${node.name} ${reports}${formatLength(condition)}.`,
            facts: [...draft.facts, { label: 'Reported by', value: 'The machine-config daemon' }],
            nextStep: chooseNextStep(node, condition),
          };
        },
      }),
    ),
});
