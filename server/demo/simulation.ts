// A small stand-in for a cluster, which writes what a real API server and `oc` would. The demo, the tests and the
// benchmark all make their input with it, and that input goes through the real readers.
import { parseObjectKey } from '../../shared/domain/object-keys';
import { MILLISECOND, SECOND, toRfc3339 } from '../../shared/lib/time';

export interface Actor {
  user: string;
  agent: string;
}

export const account = (namespace: string, name: string, agent = name): Actor => ({
  user: `system:serviceaccount:${namespace}:${name}`,
  agent,
});

export interface Request {
  at: number;
  by: Actor;
  object: string;
  verb?: string;
  subresource?: string;
  code?: number;
  query?: string;
  /** The server finds nothing to change. */
  noOp?: boolean;
  /** The object afterwards, without its name. If given, the event has bodies. */
  body?: { metadata?: object; [key: string]: unknown };
}

/** Mulberry32: the same seed gives the same numbers everywhere. */
export class Random {
  constructor(private state: number) {}

  next(): number {
    let mixed = (this.state = (this.state + 0x6d2b79f5) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), mixed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return Math.floor(low + this.next() * (high - low));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length)] as T;
  }

  hex(length: number): string {
    return this.between(0, 16 ** length)
      .toString(16)
      .padStart(length, '0');
  }

  /** Instants from `from` up to `to`, about a period apart. */
  beat(from: number, to: number, period: number, jitter = 0.05): number[] {
    const times: number[] = [];
    for (let at = from; at < to; at += this.between(period * (1 - jitter), period * (1 + jitter) + 1)) times.push(at);
    return times;
  }
}

const stamp = (at: number): string =>
  `${toRfc3339(at - (at % SECOND)).slice(0, -1)}.${String(at % SECOND).padStart(6, '0')}Z`;

/** Logs requests, which must come in time order, and keeps each object's resourceVersion as a server would. */
export class ApiServer {
  private revision = 40_000;
  private readonly versions = new Map<string, number>();

  constructor(private readonly random: Random) {}

  log({
    at,
    by,
    object,
    verb = 'update',
    subresource,
    code = verb === 'create' ? 201 : 200,
    query,
    noOp,
    body,
  }: Request): string {
    const { random } = this;
    const { resource, plural, namespace, name } = parseObjectKey(object);
    const group = resource.slice(plural.length + 1);
    const before = this.versions.get(object) ?? (this.revision += 1);
    const changes = code < 300 && !noOp && !/^(?:get|list|watch)$/.test(verb) && !query?.includes('dryRun');
    const after = changes ? (this.revision += 2) : before;
    if (verb === 'update' || this.versions.has(object)) this.versions.set(object, after);
    const path = [
      group ? `apis/${group}/v1` : 'api/v1',
      namespace && `namespaces/${namespace}`,
      plural,
      verb !== 'create' && name,
      subresource,
    ];
    const refusal =
      code === 409
        ? {
            status: 'Failure',
            message: `Operation cannot be fulfilled on ${resource} "${name}": the object has been modified; please apply your changes to the latest version and try again`,
            reason: 'Conflict',
          }
        : {};
    const withVersion = (version: number): object | undefined =>
      body && {
        ...body,
        metadata: { name, namespace: namespace || undefined, resourceVersion: String(version), ...body.metadata },
      };
    return JSON.stringify({
      kind: 'Event',
      apiVersion: 'audit.k8s.io/v1',
      level: body ? 'RequestResponse' : 'Metadata',
      auditID: `${random.hex(8)}-${random.hex(4)}-4${random.hex(3)}-9${random.hex(3)}-${random.hex(6)}${random.hex(6)}`,
      stage: 'ResponseComplete',
      requestURI: `/${path.filter(Boolean).join('/')}${query ? `?${query}` : ''}`,
      verb,
      user: {
        username: by.user,
        uid: `${by.agent}-uid`,
        groups: ['system:serviceaccounts', `system:serviceaccounts:${by.user.split(':')[2]}`, 'system:authenticated'],
        extra: { 'authentication.kubernetes.io/pod-name': [`${by.agent}-6d5f8c7b94-x2lqp`] },
      },
      sourceIPs: [`10.128.${by.agent.length}.${by.user.length}`],
      userAgent: `${by.agent}/v1.32.0 (linux/amd64) kubernetes/4f1c2ab`,
      objectRef: {
        resource: plural,
        namespace: namespace || undefined,
        name: name || undefined,
        apiGroup: group || undefined,
        apiVersion: 'v1',
        resourceVersion: verb === 'update' ? String(code === 409 ? before - 1 : before) : undefined,
        subresource,
      },
      responseStatus: { metadata: {}, ...refusal, code },
      requestObject: withVersion(before),
      responseObject: code < 300 ? withVersion(after) : undefined,
      requestReceivedTimestamp: stamp(at - random.between(2 * MILLISECOND, 9 * MILLISECOND)),
      stageTimestamp: stamp(at),
      annotations: {
        'authorization.k8s.io/decision': 'allow',
        'authorization.k8s.io/reason': `RBAC: allowed by ClusterRoleBinding "${by.agent}" of ClusterRole "${by.agent}" to User "${by.user}"`,
      },
    });
  }
}

export function auditLog(requests: readonly Request[], seed = 1): string {
  const server = new ApiServer(new Random(seed));
  return requests
    .toSorted((a, b) => a.at - b.at)
    .map((request) => `${server.log(request)}\n`)
    .join('');
}

export type ConditionState = [status: string, since: number, reason?: string, message?: string];

const wholeSeconds = (at: number): string => toRfc3339(at - (at % SECOND));

export interface OperatorState {
  version: string | null;
  since: number;
  conditions?: Record<string, ConditionState>;
  related?: object[];
}

/** A ClusterOperator that has been healthy `since`, apart from the conditions given. */
export function clusterOperator(
  name: string,
  { version, since, conditions, related = [] }: OperatorState,
): NonNullable<Request['body']> {
  const all: Record<string, ConditionState> = {
    Available: ['True', since],
    Progressing: ['False', since],
    Degraded: ['False', since],
    ...conditions,
  };
  return {
    apiVersion: 'config.openshift.io/v1',
    kind: 'ClusterOperator',
    metadata: { name },
    status: {
      conditions: Object.entries(all).map(([type, [status, at, reason = 'AsExpected', message = 'All is well']]) => ({
        type,
        status,
        lastTransitionTime: wholeSeconds(at),
        reason,
        message,
      })),
      relatedObjects: related,
      versions: version ? [{ name: 'operator', version }] : undefined,
    },
  };
}

/** `history` is newest first; an entry with no end is still running. */
export function clusterVersion(
  history: [version: string, from: number, to?: number][],
  conditions: Record<string, ConditionState> = {},
): NonNullable<Request['body']> {
  const [version, from = 0, to] = history[0] ?? [];
  const progressing: ConditionState = to
    ? ['False', to, '', `Cluster version is ${version}`]
    : ['True', from, '', `Working towards ${version}`];
  return {
    apiVersion: 'config.openshift.io/v1',
    kind: 'ClusterVersion',
    metadata: { name: 'version' },
    status: {
      conditions: Object.entries({ Progressing: progressing, ...conditions }).map(
        ([type, [status, at, reason, message]]) => ({
          type,
          status,
          lastTransitionTime: wholeSeconds(at),
          reason,
          message,
        }),
      ),
      desired: { version },
      history: history.map(([each, start, end]) => ({
        version: each,
        state: end ? 'Completed' : 'Partial',
        startedTime: wholeSeconds(start),
        completionTime: end ? wholeSeconds(end) : null,
      })),
    },
  };
}
