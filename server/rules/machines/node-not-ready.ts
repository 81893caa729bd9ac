import type { Subject } from '../../../shared/domain/model';
import { NODES } from '../../../shared/domain/subject-kinds';
import { isControlPlaneNode } from '../../../shared/domain/subject-relations';
import { addCaveat } from '../common/labelled-facts';
import { inspectSubject } from '../common/oc-commands';
import type { Outage } from '../common/outage-intervals';
import {
  hasLasted,
  hasUnknownLength,
  judgeSubject,
  listFaultOutages,
  listStatusesDuring,
} from '../common/subject-outages';
import { defineRule } from '../rule';
import { isExpectedReboot } from './expected-reboot';

/** A node that was cordoned, went down and came back was most likely rebooted on purpose. */
const wasMaintained = (node: Subject, outage: Outage): boolean =>
  !outage.isOngoing && listStatusesDuring(node, 'SchedulingDisabled', outage).includes('True');

export const nodeNotReady = defineRule({
  kind: 'node-not-ready',
  explanation:
    "A node's kubelet is not ready, or has stopped reporting. That is normal for some minutes while its pool's update reboots it.",
  signal: 'subjects',
  subjectResources: [NODES],
  subjectConditions: ['Ready'],
  thresholds: { minutes: 5, rebootMinutes: 20 },
  judge: (context, { minutes, rebootMinutes }) =>
    context.listSubjects(NODES).flatMap((node) =>
      judgeSubject(context, node, listFaultOutages(context, node, 'Ready'), {
        state: 'not ready',
        isWarning: (outage) =>
          isExpectedReboot(context, node, outage)
            ? hasLasted(outage, rebootMinutes)
            : hasLasted(outage, minutes) || (hasUnknownLength(node, outage) && !wasMaintained(node, outage)),
        complete: (draft) => ({
          ...(isExpectedReboot(context, node, draft.condition)
            ? addCaveat(draft, 'It is being updated.', { label: 'Update', value: 'Under way on this node' })
            : draft),
          severity: draft.ongoing && isControlPlaneNode(node) ? 'critical' : 'warning',
          nextStep: inspectSubject(node.object),
        }),
      }),
    ),
});
