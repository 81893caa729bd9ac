// Tells whether the control plane is one node, whose reboot restarts every operator.
import { latestInterval, type Operator, type Subject } from '../../../shared/domain/model';
import { INFRASTRUCTURES, objectKey } from '../../../shared/domain/object-keys';
import { NODES, NODE_ROLE_PREFIX } from '../../../shared/domain/subject-kinds';
import type { RuleContext } from '../rule';

const CONTROL_PLANE_ROLES = ['master', 'control-plane'];
/** An operator of static pods, such as etcd, runs one on each node of the control plane, and counts them like this. */
const ACTIVE_STATIC_PODS = /StaticPodsAvailable: (\d{1,4}) nodes? (?:is|are) active/;

/** Only the object has the present message. An event may have one from the install, when one node was active. */
function countStaticPodNodes(operator: Operator): number {
  const message = operator.hasFullStatus ? latestInterval(operator, 'Available')?.message : undefined;
  return Number(ACTIVE_STATIC_PODS.exec(message ?? '')?.[1] ?? 0);
}

/** A node whose roles are not known may be one of the control plane. */
const mayRunControlPlane = ({ details: { labels } }: Subject): boolean =>
  !labels || CONTROL_PLANE_ROLES.some((role) => NODE_ROLE_PREFIX + role in labels);

/** False if the data does not say. */
export function isSingleNode(context: RuleContext): boolean {
  if (context.snapshots.get(objectKey(INFRASTRUCTURES, '', 'cluster'))?.at(-1)?.isSingleReplica) return true;
  const nodes = context.listSubjects(NODES).filter(mayRunControlPlane);
  return Math.max(nodes.length, ...context.operators.map(countStaticPodNodes)) === 1;
}
