// The must-gather of a demo cluster whose update has stopped: one control-plane node rebooted and came back, and the
// next came back without its network. A pod that has nothing to do with that keeps crashing. All of it is invented.
import { compact, range } from 'es-toolkit';
import { dump } from 'js-yaml';
import { CLUSTER_VERSION_KEY, objectKey, operatorKey } from '../../shared/domain/object-keys';
import { DAY, HOUR, MINUTE, SECOND, toRfc3339, type Span } from '../../shared/lib/time';
import {
  buildCrashingPod,
  buildFiringAlert,
  buildList,
  buildNode,
  buildNodeEvent,
  buildPool,
} from './simulated-objects';
import { CVO, LOG_START, RUN_LEVELS, findConditionsAt, type ConditionInterval } from './simulated-update';
import {
  auditLog,
  clusterOperator,
  clusterVersion,
  formatGoTime,
  serviceAccount,
  type ConditionsByType,
  type SimulatedRequest,
  type VersionUpdate,
} from './simulation';

const OLD_VERSION = '4.19.11';
const NEW_VERSION = '4.19.12';
const AUDIT_START = LOG_START + DAY;
const INSTALLED_AT = AUDIT_START - 40 * DAY;
const UPDATE_START = AUDIT_START + 5 * MINUTE;
const POOLS_START = UPDATE_START + 48 * MINUTE;
const ORDINARY_REBOOT: Span = { from: POOLS_START + 3 * MINUTE, to: POOLS_START + 7 * MINUTE };
const NODE_DOWN_AT = POOLS_START + 12 * MINUTE;
const GATHERED_AT = NODE_DOWN_AT + 55 * MINUTE;
const [UPDATED_NODE, BROKEN_NODE] = ['master-0', 'master-1'];
const NETWORK_ERROR =
  'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: no CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?';
const STATIC_POD_OPERATORS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
const POD = { name: 'log-forwarder-7c9d5b6f4-x2lqp', namespace: 'openshift-logging', container: 'forwarder' };
const LAST_CRASH = GATHERED_AT - 3 * MINUTE;
const NEVER = Infinity;

const toYaml = (value: object): string => dump(value, { skipInvalid: true, noArrayIndent: true, noRefs: true });

/** The last of the returned writes shows the operator as it is when the must-gather is taken. */
function simulateStatusWrites(name: string, rollout: Span): SimulatedRequest[] {
  const message = `NodeControllerDegraded: The master nodes not ready: node "${BROKEN_NODE}" not ready since ${formatGoTime(NODE_DOWN_AT)} because KubeletNotReady (${NETWORK_ERROR})`;
  const degraded = { type: 'Degraded', status: 'True', reason: 'NodeController_MasterNodesReady', message };
  const intervals: ConditionInterval[] = [
    { ...rollout, type: 'Progressing', status: 'True', reason: 'RollingOut', message: `Moving to ${NEW_VERSION}` },
  ];
  if (STATIC_POD_OPERATORS.includes(name)) intervals.push({ ...degraded, from: NODE_DOWN_AT + 2 * MINUTE, to: NEVER });
  const by = serviceAccount(`openshift-${name}-operator`, `${name}-operator`);
  const times = [AUDIT_START, ...intervals.flatMap(({ from, to }) => [from, to])].filter((at) => at !== NEVER);
  return times.map((at) => {
    const version = at < rollout.to ? OLD_VERSION : NEW_VERSION;
    const body = clusterOperator(name, { version, since: INSTALLED_AT, conditions: findConditionsAt(intervals, at) });
    return { at, by, object: operatorKey(name), subresource: 'status', body };
  });
}

/** The last run level updates the nodes, and so never ends. */
function simulateOperators(): SimulatedRequest[][] {
  let from = UPDATE_START;
  return RUN_LEVELS.flatMap(({ minutes, names }, level) => {
    const rollout = { from, to: level === RUN_LEVELS.length - 1 ? NEVER : from + minutes * MINUTE };
    from = rollout.to;
    return names.map((name) => simulateStatusWrites(name, rollout));
  });
}

function simulateClusterVersion(): SimulatedRequest[] {
  const install: VersionUpdate = [OLD_VERSION, INSTALLED_AT - HOUR, INSTALLED_AT];
  const history: VersionUpdate[] = [[NEW_VERSION, UPDATE_START], install];
  const failingSince = NODE_DOWN_AT + 8 * MINUTE;
  const message = `Cluster operators ${STATIC_POD_OPERATORS.join(', ')} are degraded`;
  const failing = clusterVersion(history, { Failing: ['True', failingSince, 'ClusterOperatorsDegraded', message] });
  const status = { by: CVO, object: CLUSTER_VERSION_KEY, subresource: 'status' };
  return [
    { ...status, at: AUDIT_START, body: clusterVersion([install], { Failing: ['False', INSTALLED_AT] }) },
    { ...status, at: UPDATE_START, body: clusterVersion(history, { Failing: ['False', INSTALLED_AT] }) },
    { ...status, at: failingSince, body: failing },
    { ...status, at: GATHERED_AT, body: failing },
  ];
}

/** Without them, the quiet times would count as gaps in the audit log. */
function simulateLeaseRenewals(): SimulatedRequest[] {
  const object = objectKey('leases.coordination.k8s.io', 'openshift-cluster-version', 'version');
  return range(AUDIT_START, GATHERED_AT, MINUTE).map((at) => ({ at, by: CVO, object }));
}

function simulateNodes(): Record<string, object> {
  const ready = (since: number): ConditionsByType => ({
    Ready: ['True', since, 'KubeletReady', 'kubelet is posting ready status'],
  });
  const done = (config: string) => ({ state: 'Done', currentConfig: config, desiredConfig: config });
  const worker = { role: 'worker', conditions: ready(INSTALLED_AT), daemon: done('rendered-worker-1') };
  const states = {
    [UPDATED_NODE]: { role: 'master', conditions: ready(ORDINARY_REBOOT.to), daemon: done('rendered-master-2') },
    [BROKEN_NODE]: {
      role: 'master',
      conditions: { Ready: ['False', NODE_DOWN_AT, 'KubeletNotReady', NETWORK_ERROR] } satisfies ConditionsByType,
      daemon: { state: 'Working', currentConfig: 'rendered-master-1', desiredConfig: 'rendered-master-2' },
      isCordoned: true,
    },
    'master-2': { role: 'master', conditions: ready(INSTALLED_AT), daemon: done('rendered-master-1') },
    'worker-0': worker,
    'worker-1': worker,
    'worker-2': worker,
  };
  return Object.fromEntries(Object.entries(states).map(([name, state]) => [name, buildNode(name, state)]));
}

/** The workers' configuration has not changed, so their pool has nothing to do. */
function simulatePools(): Record<string, object> {
  const healthy: ConditionsByType = { NodeDegraded: ['False', INSTALLED_AT], Degraded: ['False', INSTALLED_AT] };
  const updating: ConditionsByType = {
    Updated: ['False', POOLS_START],
    Updating: ['True', POOLS_START, '', 'All nodes are updating to MachineConfig rendered-master-2'],
  };
  const updated: ConditionsByType = { Updated: ['True', INSTALLED_AT], Updating: ['False', INSTALLED_AT] };
  return {
    master: buildPool('master', { total: 3, updated: 1, unavailable: 1, conditions: { ...healthy, ...updating } }),
    worker: buildPool('worker', { total: 3, updated: 3, unavailable: 0, conditions: { ...healthy, ...updated } }),
  };
}

function simulateEvents(): object[] {
  const [node, { from, to }] = [UPDATED_NODE, ORDINARY_REBOOT];
  const rebooted = `Node ${node} has been rebooted, boot id: 5d0c3f1e-7a42-4b8e-9c61-2f8b7e4a9d03`;
  return [
    buildNodeEvent(node, from, 'NodeNotReady', `Node ${node} status is now: NodeNotReady`),
    buildNodeEvent(node, to - 20 * SECOND, 'Rebooted', rebooted),
    buildNodeEvent(node, to, 'NodeReady', `Node ${node} status is now: NodeReady`),
  ];
}

function simulateAlerts(): object {
  const nodeLabels = { alertname: 'KubeNodeNotReady', node: BROKEN_NODE, severity: 'warning' };
  const etcdLabels = { alertname: 'etcdMembersDown', namespace: 'openshift-etcd', severity: 'critical' };
  const alerts = [
    buildFiringAlert(nodeLabels, NODE_DOWN_AT + 30 * SECOND, 'Node is not ready.'),
    buildFiringAlert(etcdLabels, NODE_DOWN_AT + MINUTE, 'etcd cluster members are down.'),
  ];
  return { status: 'success', data: { alerts } };
}

const PREVIOUS_LOG = [
  'level=info msg="Starting the log forwarder"',
  'level=info msg="Reading /etc/forwarder/outputs.yaml"',
  'level=fatal msg="Output archive has no url"',
];

/** The text of each file of the must-gather, by its path. */
export function simulateIncident(): Record<string, string> {
  const [operatorWrites, versionWrites] = [simulateOperators(), simulateClusterVersion()];
  const writes = [...operatorWrites.flat(), ...versionWrites, ...simulateLeaseRenewals()];
  const listLastBodies = (groups: SimulatedRequest[][]) => buildList(compact(groups.map((own) => own.at(-1)?.body)));
  const saveEach = (folder: string, objects: Record<string, object>) =>
    Object.entries(objects).map(([name, object]): [string, string] => [`${folder}/${name}.yaml`, toYaml(object)]);
  const crash = { ...POD, node: 'worker-2', since: GATHERED_AT - 25 * MINUTE, lastCrash: LAST_CRASH };
  const podFolder = `namespaces/${POD.namespace}/pods/${POD.name}`;
  const previousLog = PREVIOUS_LOG.map((line) => `${toRfc3339(LAST_CRASH)} ${line}\n`).join('');
  const files: [path: string, text: string][] = [
    ['timestamp', `${formatGoTime(GATHERED_AT)} m=+0.100000000\n`],
    ['audit_logs/kube-apiserver/master-2-audit.log', auditLog(writes)],
    ...saveEach('cluster-scoped-resources/config.openshift.io', {
      clusteroperators: listLastBodies(operatorWrites),
      clusterversions: listLastBodies([versionWrites]),
    }),
    ...saveEach('cluster-scoped-resources/core/nodes', simulateNodes()),
    ...saveEach('cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools', simulatePools()),
    ...saveEach('namespaces/default/core', { events: buildList(simulateEvents()) }),
    ...saveEach(podFolder, { [POD.name]: buildCrashingPod(POD.name, crash) }),
    [`${podFolder}/${POD.container}/${POD.container}/logs/previous.log`, previousLog],
    ['monitoring/alerts.json', JSON.stringify(simulateAlerts(), null, 2)],
  ];
  return Object.fromEntries(files.map(([path, text]) => [`must-gather/${path}`, text]));
}
