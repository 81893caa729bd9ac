// Simulates what a real API server and `oc` write. The demo, the tests and the benchmarks all make their input with
// it, and that input goes through the real readers.
import { compact } from 'es-toolkit';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { MILLISECOND, SECOND, toRfc3339 } from '../../shared/lib/time';

/** A client of the API server. `agent` is the program's name in its user agent, and `as` is whom it impersonates. */
export type Actor = { user: string; agent: string; as?: string };

export function serviceAccount(namespace: string, name: string, agent = name): Actor {
  return { user: `system:serviceaccount:${namespace}:${name}`, agent };
}

type ObjectBody = { metadata?: object; [key: string]: unknown };

/** A request to the API server. Unless it says otherwise, it is a successful update. */
export interface SimulatedRequest {
  at: number;
  by: Actor;
  /** An object key, such as `deployments.apps/NAMESPACE/NAME`. */
  object: string;
  verb?: string;
  subresource?: string;
  code?: number;
  query?: string;
  /** The server finds nothing to change, so the resourceVersion stays the same. */
  noOp?: boolean;
  /** The object afterwards, without its name. With it, the event is logged at the RequestResponse level. */
  body?: ObjectBody;
  /** The body as it is sent, such as a patch. With it, the event is logged at the Request level. */
  sent?: unknown;
}

/** A seeded random number generator, which gives the same numbers on every machine. */
export class Random {
  constructor(private state: number) {}

  /** A number from 0 up to 1. The steps and constants are those of the Mulberry32 algorithm. */
  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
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
    const value = this.between(0, 16 ** length);
    return value.toString(16).padStart(length, '0');
  }

  /** Times from `from` up to `to`, one period apart. `jitter` is the proportion by which a period may vary. */
  periodicTimes(from: number, to: number, period: number, jitter = 0.05): number[] {
    const times: number[] = [];
    for (let at = from; at < to; at += this.between(period * (1 - jitter), period * (1 + jitter) + 1)) times.push(at);
    return times;
  }
}

/** Kubernetes' two time formats: `Time` has whole seconds, and `MicroTime` always has six decimals. */
export const toKubeTime = (at: number): string => toRfc3339(at - (at % SECOND));
const toKubeMicroTime = (at: number): string =>
  toKubeTime(at).replace('Z', `.${String(at % SECOND).padStart(6, '0')}Z`);

/** As Go prints a time by default. */
export const formatGoTime = (at: number): string => toRfc3339(at).replace('T', ' ').replace('Z', ' +0000 UTC');

function buildResponseStatus(code: number, resource: string, name: string): object {
  if (code !== 409) return { metadata: {}, code };
  const message = `Operation cannot be fulfilled on ${resource} "${name}": the object has been modified; please apply your changes to the latest version and try again`;
  return { metadata: {}, status: 'Failure', message, reason: 'Conflict', code };
}

function findAuditLevel({ body, sent }: SimulatedRequest): string {
  if (body) return 'RequestResponse';
  return sent ? 'Request' : 'Metadata';
}

/** Writes an audit event for each request and tracks resourceVersions, so requests must come in time order. */
export class ApiServer {
  /** Stands for etcd's revision, from which every resourceVersion is taken. */
  private revision = 40_000;
  private readonly resourceVersions = new Map<string, number>();

  constructor(private readonly random: Random) {}

  log(request: SimulatedRequest): string {
    const { random } = this;
    const { at, by, object, verb = 'update', subresource, code = verb === 'create' ? 201 : 200, query, body } = request;
    const { resource, plural, namespace, name } = parseObjectKey(object);
    const group = resource.slice(plural.length + 1);
    if (!this.resourceVersions.has(object)) this.revision += 1;
    const versionBefore = this.resourceVersions.get(object) ?? this.revision;
    const changesObject =
      code < 300 && !request.noOp && !/^(?:get|list|watch)$/.test(verb) && !query?.includes('dryRun');
    if (changesObject) this.revision += 2;
    const versionAfter = changesObject ? this.revision : versionBefore;
    if (verb === 'update' || this.resourceVersions.has(object)) this.resourceVersions.set(object, versionAfter);
    // A conflict comes from sending an outdated resourceVersion.
    const versionSent = code === 409 ? versionBefore - 1 : versionBefore;
    const apiRoot = group ? `apis/${group}/v1` : 'api/v1';
    const path = [apiRoot, namespace && `namespaces/${namespace}`, plural, verb !== 'create' && name, subresource];
    const buildBody = (version: number): object | undefined => {
      const metadata = { name, namespace: namespace || undefined, resourceVersion: String(version) };
      return body && { ...body, metadata: { ...metadata, ...body.metadata } };
    };
    return JSON.stringify({
      kind: 'Event',
      apiVersion: 'audit.k8s.io/v1',
      level: findAuditLevel(request),
      auditID: `${random.hex(8)}-${random.hex(4)}-4${random.hex(3)}-9${random.hex(3)}-${random.hex(6)}${random.hex(6)}`,
      stage: 'ResponseComplete',
      requestURI: `/${compact(path).join('/')}${query ? `?${query}` : ''}`,
      verb,
      user: {
        username: by.user,
        uid: `${by.agent}-uid`,
        groups: ['system:serviceaccounts', `system:serviceaccounts:${by.user.split(':')[2]}`, 'system:authenticated'],
        extra: { 'authentication.kubernetes.io/pod-name': [`${by.agent}-6d5f8c7b94-x2lqp`] },
      },
      impersonatedUser: by.as && { username: by.as, groups: ['system:authenticated'] },
      sourceIPs: [`10.128.${by.agent.length}.${by.user.length}`],
      userAgent: `${by.agent}/v1.32.0 (linux/amd64) kubernetes/4f1c2ab`,
      objectRef: {
        resource: plural,
        namespace: namespace || undefined,
        name: name || undefined,
        apiGroup: group || undefined,
        apiVersion: 'v1',
        resourceVersion: verb === 'update' ? String(versionSent) : undefined,
        subresource,
      },
      responseStatus: buildResponseStatus(code, resource, name),
      requestObject: request.sent ?? buildBody(versionBefore),
      responseObject: code < 300 ? buildBody(versionAfter) : undefined,
      requestReceivedTimestamp: toKubeMicroTime(at - random.between(2 * MILLISECOND, 9 * MILLISECOND)),
      stageTimestamp: toKubeMicroTime(at),
      annotations: {
        'authorization.k8s.io/decision': 'allow',
        'authorization.k8s.io/reason': `RBAC: allowed by ClusterRoleBinding "${by.agent}" of ClusterRole "${by.agent}" to User "${by.user}"`,
      },
    });
  }
}

export function auditLog(requests: readonly SimulatedRequest[], seed = 1): string {
  const server = new ApiServer(new Random(seed));
  const inTimeOrder = requests.toSorted((a, b) => a.at - b.at);
  return inTimeOrder.map((request) => `${server.log(request)}\n`).join('');
}

type ConditionState = [status: string, since: number, reason?: string, message?: string];
export type ConditionsByType = Record<string, ConditionState>;
/** An entry of a ClusterVersion's history. One with no end is still in progress. */
export type VersionUpdate = [version: string, from: number, to?: number];
type OperatorState = { version: string | null; since: number; conditions?: ConditionsByType; related?: object[] };

export function buildConditions(
  conditions: ConditionsByType,
  defaultReason?: string,
  defaultMessage?: string,
): object[] {
  return Object.entries(conditions).map(([type, [status, since, reason = defaultReason, message = defaultMessage]]) => {
    return { type, status, lastTransitionTime: toKubeTime(since), reason, message };
  });
}

/** A ClusterOperator that has been healthy since `since`, apart from `conditions`. */
export function clusterOperator(name: string, { version, since, conditions, related = [] }: OperatorState): ObjectBody {
  const healthy: ConditionsByType = {
    Available: ['True', since],
    Progressing: ['False', since],
    Degraded: ['False', since],
  };
  const status = {
    conditions: buildConditions({ ...healthy, ...conditions }, 'AsExpected', 'All is well'),
    relatedObjects: related,
    versions: version ? [{ name: 'operator', version }] : undefined,
  };
  return { apiVersion: 'config.openshift.io/v1', kind: 'ClusterOperator', metadata: { name }, status };
}

/** `history` is newest first. */
export function clusterVersion(history: VersionUpdate[], conditions: ConditionsByType = {}): ObjectBody {
  const [desiredVersion, startedAt = 0, completedAt] = history[0] ?? [];
  const progressing: ConditionState = completedAt
    ? ['False', completedAt, '', `Cluster version is ${desiredVersion}`]
    : ['True', startedAt, '', `Working towards ${desiredVersion}`];
  const status = {
    conditions: buildConditions({ Progressing: progressing, ...conditions }),
    desired: { version: desiredVersion },
    history: history.map(([version, from, to]) => ({
      version,
      state: to ? 'Completed' : 'Partial',
      startedTime: toKubeTime(from),
      completionTime: to ? toKubeTime(to) : null,
    })),
  };
  return { apiVersion: 'config.openshift.io/v1', kind: 'ClusterVersion', metadata: { name: 'version' }, status };
}
