import { compact, pick } from 'es-toolkit';
import type { Subject } from '../../../shared/domain/model';
import { areSimultaneous } from '../../../shared/domain/simultaneity';
import { PODS } from '../../../shared/domain/subject-kinds';
import { MINUTE } from '../../../shared/lib/time';
import { cite } from '../common/citations';
import { inspectSubject, ocPreviousLog } from '../common/oc-commands';
import { draftOutages, formatLength, type Outage } from '../common/outage-intervals';
import { hasLasted, judgeSubject, listFaultOutages } from '../common/subject-outages';
import { findPreviousLog } from '../next-steps';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { listJudgedWorkloads } from './judged-workloads';

const CRASH_LOOP = 'CrashLoopBackOff';
/** A pod in a crash loop may be Ready between its crashes. The KubePodCrashLooping alert looks back as far. */
const LONGEST_RUN_IN_CRASH_LOOP = 5 * MINUTE;

/**
 * A crashing container runs for a moment between its back-offs, so a failure lasts for as long as its pod is not Ready.
 * That also dates it, since only the Ready condition has a `lastTransitionTime`.
 */
function findLastFailure(context: RuleContext, pod: Subject): Outage | undefined {
  const failure = listFaultOutages(context, pod, 'ContainersFailing').at(-1);
  const notReady = listFaultOutages(context, pod, 'Ready').at(-1);
  if (!failure || !notReady || !areSimultaneous(failure, notReady)) return failure;
  return { ...notReady, ...pick(failure, ['type', 'status', 'reason', 'message', 'path', 'line']) };
}

function judgeContainers(context: RuleContext, pod: Subject): DraftFinding | null {
  const failure = findLastFailure(context, pod);
  const draft = failure && draftOutages(pod, [failure], `in ${failure.reason}`);
  if (!draft) return null;
  const length = formatLength(failure);
  const log = findPreviousLog(context, pod);
  const logEnd = log && { path: log.path, line: log.firstLine + log.lines.length - 1 };
  const hasCrashed = failure.reason === CRASH_LOOP;
  const [duration, ...caveats] = draft.facts;
  return {
    ...draft,
    // A pod that was seen to recover is an old restart. One that a later capture merely lacks may have been replaced.
    severity: failure.isLatest && pod.deletedAt === undefined ? 'warning' : 'info',
    summary: `${draft.title}${length && `, and ${failure.isOngoing ? 'has not been' : 'was not'} Ready${length}`}.`,
    facts: [{ ...duration, label: 'Time not ready' }, ...caveats],
    nextStep: hasCrashed
      ? { advice: 'Read the log of its last run', command: ocPreviousLog(pod) }
      : inspectSubject(pod.object),
    evidence: compact([
      ...draft.evidence,
      logEnd && cite(logEnd, failure.to, 'The previous log ends with these lines.'),
    ]),
  };
}

export const podFailing = defineRule({
  kind: 'pod-failing',
  explanation:
    'A pod of OpenShift or of an operator keeps crashing, cannot pull its image, cannot be configured, or finds no node. Finished pods and old restarts do not count.',
  signal: 'subjects',
  subjectResources: [PODS],
  subjectConditions: ['ContainersFailing'],
  thresholds: { unschedulableMinutes: 10 },
  findLongestPause: (reasons) => (reasons.includes(CRASH_LOOP) ? LONGEST_RUN_IN_CRASH_LOOP : 0),
  judge: (context, { unschedulableMinutes }) =>
    listJudgedWorkloads(context, PODS).flatMap((pod) => {
      const unscheduled = listFaultOutages(context, pod, 'PodScheduled');
      return (
        judgeContainers(context, pod) ??
        judgeSubject(context, pod, unscheduled, {
          // A table without nodes shows that a pod is Pending, but not why.
          state: unscheduled.at(-1)?.reason === 'Unschedulable' ? 'unschedulable' : 'Pending',
          isWarning: (outage) =>
            outage.isLatest && pod.deletedAt === undefined && hasLasted(outage, unschedulableMinutes),
        })
      );
    }),
});
