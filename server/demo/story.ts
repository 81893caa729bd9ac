// The demo: an update with a flapping operator, a blip, a missing version and a slow fight, and a small fleet.
import { CLUSTER_SERVICE_VERSIONS, CLUSTER_VERSION_KEY, objectKey, operatorKey } from '../../shared/domain/object-keys';
import type { Labels } from '../../shared/domain/report';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND } from '../../shared/lib/time';
import {
  Random,
  account,
  auditLog,
  clusterOperator,
  clusterVersion,
  type ConditionState,
  type Request,
} from './simulation';

export interface DemoCluster {
  name: string;
  labels: Labels;
  files: Record<string, string>;
}

/** In the order in which an update takes them, with the minutes that each level needs. */
const LEVELS: [minutes: number, names: string][] = [
  [1, 'config-operator'],
  [5, 'etcd'],
  [9, 'kube-apiserver'],
  [5, 'kube-controller-manager kube-scheduler'],
  [3, 'machine-api cloud-controller-manager control-plane-machine-set'],
  [4, 'openshift-apiserver'],
  [
    8,
    'authentication console csi-snapshot-controller image-registry ingress insights marketplace monitoring node-tuning openshift-samples storage service-ca',
  ],
  [2, 'operator-lifecycle-manager operator-lifecycle-manager-packageserver'],
  [6, 'network'],
  [3, 'dns'],
  [14, 'machine-config'],
];
export const OPERATOR_NAMES = LEVELS.flatMap(([, names]) => names.split(' '));

const START = Date.UTC(2025, 8, 16, 9) * MILLISECOND;
const END = START + 75 * MINUTE;
const INSTALLED = START - 21 * DAY;
const [OLD, NEW] = ['4.19.9', '4.19.11'];
const CVO = account('openshift-cluster-version', 'default', 'cluster-version-operator');
const OLM = account('openshift-operator-lifecycle-manager', 'olm-operator-serviceaccount', 'olm');
const PACKAGE_SERVER = objectKey(CLUSTER_SERVICE_VERSIONS, 'openshift-operator-lifecycle-manager', 'packageserver');

type Spell = [type: string, status: string, from: number, length: number, reason: string, message: string];

function troubles(name: string, random: Random): Spell[] {
  const route =
    'OAuthServerRouteEndpointAccessibleControllerAvailable: Get "https://oauth-openshift.apps.demo.example.com/healthz": context deadline exceeded';
  if (name === 'authentication') {
    return random
      .beat(START + 43 * MINUTE, START + 54 * MINUTE, 150 * SECOND, 0.3)
      .map((at) => [
        'Available',
        'False',
        at,
        random.between(8, 50) * SECOND,
        'OAuthServerRouteEndpointUnavailable',
        route,
      ]);
  }
  if (name === 'csi-snapshot-controller')
    return [
      [
        'Available',
        'False',
        START + 58 * MINUTE,
        200 * MILLISECOND,
        'Deploying',
        'Waiting for Deployment to have one available replica',
      ],
    ];
  return [];
}

function operatorStory(name: string, turn: number, length: number, random: Random): Request[] {
  const namespace = `openshift-${name.replace(/^openshift-|-operator$/, '')}`;
  const by = name.startsWith('operator-lifecycle')
    ? OLM
    : account(namespace, `${name.replace(/-operator$/, '')}-operator`);
  const related = [{ group: '', resource: 'namespaces', name: namespace }];
  const spells: Spell[] = [
    ['Progressing', 'True', turn, length, 'RollingOut', `Moving to ${NEW}`],
    ...troubles(name, random),
  ];
  const edges = [START + random.between(0, SECOND), ...spells.flatMap(([, , from, lasts]) => [from, from + lasts])];
  const updates = edges.map((at): Request => {
    const conditions: Record<string, ConditionState> = {};
    for (const [type, status, from, lasts, reason, message] of spells.filter((spell) => spell[2] <= at)) {
      conditions[type] =
        at < from + lasts ? [status, from, reason, message] : [status === 'True' ? 'False' : 'True', from + lasts];
    }
    const version = at < turn + length ? OLD : name === 'openshift-samples' ? null : NEW;
    return {
      at,
      by,
      object: operatorKey(name),
      subresource: 'status',
      body: clusterOperator(name, { version, since: INSTALLED, conditions, related }),
    };
  });
  const deployment = objectKey('deployments.apps', namespace, name);
  const controller = account('kube-system', 'deployment-controller', 'kube-controller-manager');
  return [
    ...updates,
    ...spells.map(([, , from]): Request => ({
      at: from - random.between(150, 900) * MILLISECOND,
      by: controller,
      object: deployment,
      subresource: 'status',
    })),
    ...random.beat(turn, turn + length, 9 * SECOND, 0.8).map((at): Request => ({
      at,
      by,
      object: objectKey('configmaps', namespace, `revision-${random.hex(2)}`),
      verb: 'create',
    })),
    ...random.beat(turn, turn + length, 14 * SECOND, 0.8).map((at): Request => ({
      at,
      by: controller,
      object: deployment,
      subresource: 'status',
      code: random.next() < 0.04 ? 409 : 200,
    })),
    ...random
      .beat(START + random.between(0, MINUTE), END, 4 * MINUTE, 0.6)
      .map((at): Request => ({ at, by, object: objectKey('secrets', namespace, 'serving-cert'), verb: 'patch' })),
    ...random
      .beat(START, END, 52 * SECOND)
      .map((at): Request => ({ at, by, object: objectKey('leases.coordination.k8s.io', namespace, `${name}-lock`) })),
  ];
}

function fight(random: Random): Request[] {
  const csv = (labels: object): Request['body'] => ({
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { labels: { 'olm.clusteroperator.name': 'operator-lifecycle-manager-packageserver', ...labels } },
    spec: { displayName: 'Package Server' },
    status: { phase: 'Succeeded', reason: 'InstallSucceeded' },
  });
  return random.beat(START + 70 * SECOND, END, 208 * SECOND, 0.1).flatMap((at, round): Request[] => [
    { at, by: CVO, object: PACKAGE_SERVER, body: csv({}) },
    ...(round % 4 === 2 ? [{ at: at + 12 * MILLISECOND, by: OLM, object: PACKAGE_SERVER, code: 409 }] : []),
    {
      at: at + random.between(21_000, 32_000),
      by: OLM,
      object: PACKAGE_SERVER,
      body: csv({ 'olm.api.packages': 'provided' }),
    },
  ]);
}

function update(): DemoCluster {
  const random = new Random(4);
  const began = START + 4 * MINUTE;
  let turn = began;
  const stories = LEVELS.flatMap(([minutes, names]) => {
    const start = (turn += minutes * MINUTE) - minutes * MINUTE;
    return names
      .split(' ')
      .flatMap((name) =>
        operatorStory(
          name,
          start + random.between(0, 20 * SECOND),
          random.between(0.35 * minutes * MINUTE, minutes * MINUTE - 20 * SECOND),
          random,
        ),
      );
  });
  const install: [string, number, number] = [OLD, INSTALLED - HOUR, INSTALLED];
  const release = (at: number, history: Parameters<typeof clusterVersion>[0]): Request => ({
    at,
    by: CVO,
    object: CLUSTER_VERSION_KEY,
    subresource: 'status',
    body: clusterVersion(history),
  });
  const kubelets = random.beat(START, END, 7 * SECOND, 0.9).map((at): Request => {
    const node = `worker-${random.between(0, 3)}.demo.example.com`;
    return {
      at,
      by: { user: `system:node:${node}`, agent: 'kubelet' },
      object: objectKey('pods', 'shop', `web-${random.hex(3)}`),
      verb: 'patch',
      subresource: 'status',
    };
  });
  const requests = [
    release(START, [install]),
    release(began, [[NEW, began], install]),
    ...stories,
    ...kubelets,
    ...fight(random),
  ];
  return { name: 'demo', labels: { demo: 'true' }, files: { 'kube-apiserver/audit.log': auditLog(requests) } };
}

/** The state that a CI run's artifacts end with. */
export function ciRun(version: string, at: number, faults: { unversioned?: string; degraded?: string }): string {
  const operators = OPERATOR_NAMES.map((name) => {
    const conditions: Record<string, ConditionState> =
      name === faults.degraded
        ? { Degraded: ['True', at + 50 * MINUTE, 'CanaryChecksFailing', 'Canary route checks are failing'] }
        : {};
    return clusterOperator(name, {
      version: name === faults.unversioned ? null : version,
      since: at + 25 * MINUTE,
      conditions,
    });
  });
  return JSON.stringify(
    { apiVersion: 'v1', items: [...operators, clusterVersion([[version, at, at + 35 * MINUTE]])], kind: 'List' },
    null,
    1,
  );
}

export function demoClusters(): DemoCluster[] {
  const runs = Array.from({ length: 24 }, (_, index): DemoCluster => {
    const newer = index >= 12;
    const faults = {
      unversioned: !newer && index % 2 === 0 ? 'openshift-samples' : undefined,
      degraded: newer && index % 5 < 3 ? 'ingress' : undefined,
    };
    const files = {
      'clusteroperators.json': ciRun(newer ? '4.19.0' : '4.18.7', START - (26 - index) * 6 * HOUR, faults),
    };
    return {
      name: `demo-run-${101 + index}`,
      labels: { demo: 'true', job: index % 3 === 0 ? 'e2e-metal' : 'e2e-aws' },
      files,
    };
  });
  return [update(), ...runs];
}
