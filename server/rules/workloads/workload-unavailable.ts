import { maxBy, partition } from 'es-toolkit';
import { intervalDuration, type Subject } from '../../../shared/domain/model';
import { areSimultaneous } from '../../../shared/domain/simultaneity';
import { DAEMON_SETS, DEPLOYMENTS, PODS, STATEFUL_SETS, WORKLOADS } from '../../../shared/domain/subject-kinds';
import { formatCount } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { citeCondition, quoteMessage } from '../common/citations';
import { judgeAfterInstall } from '../common/install-period';
import { inspectSubject } from '../common/oc-commands';
import { draftOutages, formatLength, type Outage } from '../common/outage-intervals';
import { dropSimultaneous, hasLasted, judgeSubject, listFaultOutages } from '../common/subject-outages';
import { isExpectedReboot } from '../machines/expected-reboot';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { listJudgedWorkloads } from './judged-workloads';

const DEADLINE_CONDITION = 'Progressing';

function judgeDeployment(context: RuleContext, deployment: Subject, minutes: number): DraftFinding[] {
  const isWarning = (outage: Outage): boolean => outage.type === DEADLINE_CONDITION || hasLasted(outage, minutes);
  const all = ['Available', DEADLINE_CONDITION].flatMap((type) => listFaultOutages(context, deployment, type));
  const outages = dropSimultaneous(partition(all, isWarning).flat());
  return judgeSubject(context, deployment, outages, {
    state: outages.at(-1)?.type === DEADLINE_CONDITION ? 'past its progress deadline' : 'unavailable',
    isWarning,
  });
}

/** A pod is not Ready while its node reboots, and `node-not-ready` judges whether that takes too long. */
function listLongOutages(context: RuleContext, pod: Subject, minutes: number): Outage[] {
  const node = context.subjects.get(pod.details.node ?? '');
  const nodeOutages = node ? listFaultOutages(context, node, 'Ready') : [];
  const reboots = nodeOutages.filter((outage) => node && isExpectedReboot(context, node, outage));
  return listFaultOutages(context, pod, 'Ready').filter(
    (outage) => hasLasted(outage, minutes) && !reboots.some((reboot) => areSimultaneous(reboot, outage)),
  );
}

/** A DaemonSet or StatefulSet has no condition about its availability, so its pods are judged. */
function judgeByPods(context: RuleContext, workload: Subject, pods: Subject[], minutes: number): DraftFinding[] {
  const nextStep = inspectSubject(workload.object);
  const podOutages = pods.flatMap((pod) =>
    listLongOutages(context, pod, minutes).map((outage) => ({ ...outage, pod })),
  );
  const warnings = judgeAfterInstall(context, podOutages, (all) => {
    const outages = all.some(({ isOngoing }) => isOngoing) ? all.filter(({ isOngoing }) => isOngoing) : all;
    const longest = maxBy(outages, (outage) => intervalDuration(outage) ?? 0);
    const draft = longest && draftOutages(workload, [longest], 'not fully ready');
    if (!draft) return null;
    const count = new Set(outages.map(({ pod }) => pod)).size;
    const others = count > 1 ? `, like ${formatCount(count - 1, 'other pod')}` : '';
    const state = `${longest.isOngoing ? 'has not been' : 'was not'} Ready${formatLength(longest)}`;
    return {
      ...draft,
      count,
      summary: `${draft.title}: its pod ${longest.pod.name} ${state}${others}.`,
      facts: [
        {
          label: 'Not ready',
          value: `Pod ${longest.pod.name}`,
          note: count > 1 ? `and ${formatCount(count - 1, 'other pod')}` : undefined,
        },
        ...draft.facts,
      ],
      nextStep,
      evidence: outages.map((outage) => citeCondition(outage.pod, outage.type, outage)),
    };
  });
  if (warnings.length > 0) return warnings;
  // Its own counts do not say which pod is missing, and a long rollout lacks one all the time.
  return judgeSubject(context, workload, listFaultOutages(context, workload, 'PodsReady'), {
    state: 'not fully ready',
    isWarning: () => false,
    complete: (draft) => ({ ...draft, summary: `${draft.title}${quoteMessage(draft.condition)}.`, nextStep }),
  });
}

export const workloadUnavailable = defineRule({
  kind: 'workload-unavailable',
  explanation:
    'A Deployment, DaemonSet or StatefulSet of OpenShift or of an operator has lacked pods for longer than a restart takes.',
  signal: 'subjects',
  subjectResources: WORKLOADS,
  subjectConditions: ['Available', 'PodsReady'],
  thresholds: { minutes: 10 },
  judge(context, { minutes }) {
    const podsByOwner = groupBy(context.listSubjects(PODS), ({ details }) => details.owner);
    const others = [DAEMON_SETS, STATEFUL_SETS].flatMap((resource) => listJudgedWorkloads(context, resource));
    return [
      ...listJudgedWorkloads(context, DEPLOYMENTS).flatMap((subject) => judgeDeployment(context, subject, minutes)),
      ...others.flatMap((subject) => judgeByPods(context, subject, podsByOwner.get(subject.object) ?? [], minutes)),
    ];
  },
});
