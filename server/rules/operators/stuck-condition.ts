import { parseObjectKey } from '../../../shared/domain/object-keys';
import { describeState } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { MINUTE } from '../../../shared/lib/time';
import { citeSnapshot } from '../common/citations';
import { labelMinDuration } from '../common/labelled-facts';
import { lastSeenAt, latestSnapshots, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';

const OPERATOR_GROUP = 'operator.openshift.io';

/** On a Deployment or DeploymentConfig, Progressing=True means that all is well. */
const isWorkload = (resource: string): boolean =>
  resource.endsWith('.apps') || resource.startsWith('deploymentconfigs');

function judgeResource(context: RuleContext, snapshot: Snapshot, maxDuration: number): DraftFinding | null {
  const { object, conditions = [] } = snapshot;
  const seenAt = lastSeenAt(snapshot);
  if (seenAt === null) return null;
  // Of such resources, a snapshot keeps only the conditions that say that something is in progress.
  const stuck = conditions.find(({ status, since }) => status === 'True' && since && seenAt - since > maxDuration);
  if (!stuck?.since) return null;
  return {
    object,
    from: stuck.since,
    to: seenAt,
    reasons: [stuck.type],
    title: describeState(object, `still at ${stuck.type}=True`, true),
    summary: `${context.subjectName(object)} has been at ${stuck.type}=True for at least ${formatDuration(seenAt - stuck.since)}.`,
    facts: [{ label: 'Condition', value: `${stuck.type}=True` }, labelMinDuration(seenAt - stuck.since)],
    nextStep: { advice: "Compare it with what the operator's log says it has finished", command: ocGet(object) },
    evidence: [citeSnapshot(snapshot, `${stuck.type}=True${stuck.message && `: ${stuck.message}`}`)],
  };
}

export const stuckCondition = defineRule({
  kind: 'stuck-condition',
  explanation:
    "An operator's own resource has said for a long time that something is in progress. The ClusterOperator need not show it.",
  signal: 'objects',
  // Related objects of other groups are judged too, but most of them have no conditions and so prove nothing.
  objectResources: [`*${OPERATOR_GROUP}`],
  severity: 'info',
  thresholds: { minutes: 30 },
  judge(context, { minutes }) {
    const snapshots = latestSnapshots(context);
    const relatedObjects = new Set(snapshots.flatMap(({ related }) => related ?? []));
    const operatorResources = snapshots.filter(({ object }) => {
      const { resource } = parseObjectKey(object);
      return !isWorkload(resource) && (relatedObjects.has(object) || resource.endsWith(OPERATOR_GROUP));
    });
    return operatorResources.flatMap((snapshot) => judgeResource(context, snapshot, minutes * MINUTE) ?? []);
  },
});
