// Any Kubernetes object, saved or inside an audit event.
import type { Condition, Manager, Phase, SnapshotFact, StatusFact, Update, Via } from '../../shared/facts';
import { CSVS, OPERATORS, VERSIONS, isRoutine, objectKey, resourceName } from '../../shared/objects';
import { clip } from '../../shared/text';
import { SECOND, extentOf, parseTime } from '../../shared/time';
import { shapeOf } from './body';
import { isSensitive, namespaceIn, resourceOf, withGroup } from './kinds';
import { LIMITS } from './limits';
import type { Reading } from './reading';
import { isObject, list, num, obj, objects, statusOf, str, type Json } from './values';

const LONGEST_MESSAGE = 16_000;

export function conditionsOf(status: Json): Condition[] {
  return objects(status.conditions).flatMap((entry) => {
    const [type, state] = [str(entry.type), statusOf(entry.status)];
    const since = parseTime(entry.lastTransitionTime) ?? undefined;
    const message = clip(str(entry.message), LONGEST_MESSAGE);
    return type && state ? [{ type, status: state, reason: str(entry.reason), message, since }] : [];
  });
}

const historyOf = (status: Json): Update[] =>
  objects(status.history).map((entry) => ({
    version: str(entry.version),
    completed: entry.state === 'Completed',
    from: parseTime(entry.startedTime),
    to: parseTime(entry.completionTime),
  }));

function phasesOf(status: Json): Phase[] {
  const phases = [...objects(status.conditions), status].map((entry) => ({
    at: parseTime(entry.lastTransitionTime),
    phase: str(entry.phase),
    reason: str(entry.reason),
    message: clip(str(entry.message), 1000),
  }));
  const [last, present] = phases.slice(-2);
  return (present && last?.phase === present.phase && last.at === present.at ? phases.slice(0, -1) : phases).filter(
    ({ phase }) => phase,
  );
}

function ownedFields(tree: unknown, prefix: string, depth: number): string[] {
  const keys = Object.keys(obj(tree)).filter((key) => key.startsWith('f:'));
  if (keys.length === 0 || depth === 3) return prefix ? [str(prefix.slice(1))] : [];
  return keys.flatMap((key) => ownedFields(obj(tree)[key], `${prefix}.${key.slice(2, 300)}`, depth + 1));
}

const managersOf = (metadata: Json): Manager[] =>
  objects(metadata.managedFields).map((entry) => ({
    manager: str(entry.manager),
    operation: str(entry.operation),
    subresource: str(entry.subresource),
    at: parseTime(entry.time),
    fields: ownedFields(entry.fieldsV1, '', 0).slice(0, 40),
  }));

function relatedOf({ spec, status }: Json): string[] {
  const related = objects(obj(status).relatedObjects).map(({ resource, group, namespace, name }) =>
    objectKey(resourceName(str(resource), str(group)), str(namespace), str(name)),
  );
  const services = objects(obj(obj(spec).apiservicedefinitions).owned).map(({ version, group }) =>
    objectKey(withGroup('apiservices'), '', `${str(version)}.${str(group)}`),
  );
  return [...related, ...services];
}

function olmOwnerIn(labels: Json, namespace: string): string | undefined {
  const [name, kind] = [str(labels['olm.owner']), str(labels['olm.owner.kind'])];
  if (!name || (kind && kind !== 'ClusterServiceVersion')) return undefined;
  return objectKey(CSVS, str(labels['olm.owner.namespace']) || namespace, name);
}

/** Typed lists and Insights archives leave `kind` out, so the three kinds that matter are also known by their form. */
function resourceIn(value: Json, listKind: string): string {
  const [spec, status] = [obj(value.spec), obj(value.status)];
  if (str(value.kind)) return resourceOf(str(value.kind), str(value.apiVersion));
  const link = /^\/apis\/([^/]+)\/[^/]+\/(?:namespaces\/[^/]+\/)?([^/]+)\//.exec(str(obj(value.metadata).selfLink));
  if (link) return resourceName(link[2] ?? '', link[1] ?? '');
  if (listKind) return resourceOf(listKind);
  if (spec.clusterID || (status.desired && status.history)) return VERSIONS;
  if (objects(status.conditions).some((entry) => entry.phase)) return CSVS;
  const operatorLike = 'extension' in status || status.relatedObjects || objects(status.versions).length > 0;
  return operatorLike && !obj(value.metadata).namespace ? OPERATORS : 'unknown';
}

export interface Sighting {
  resource: string;
  object: string;
  via: Via;
  at: number | null;
  order: number;
  /** The body is a patch, or cut off, so what it lacks may still be there. */
  partial?: boolean;
  auditId?: string;
}

function statusFact(value: Json, { resource, object, via, at, order, partial, auditId }: Sighting): StatusFact {
  const status = obj(value.status);
  const base = { kind: 'status', object, via, at, order, auditId, precision: at === null ? SECOND : 1 } as const;
  const conditions = conditionsOf(status);
  if (resource === VERSIONS) {
    const target = str(obj(status.desired).version);
    const versions = target ? [{ name: 'operator', version: target }] : undefined;
    return { ...base, conditions, versions, history: partial ? undefined : historyOf(status) };
  }
  const versions = objects(status.versions).map(({ name, version }) => ({ name: str(name), version: str(version) }));
  const shown = !partial || versions.some(({ name, version }) => name === 'operator' && version);
  return { ...base, conditions, versions: shown ? versions : undefined };
}

function snapshotFact(value: Json, { resource, object, via, at, order }: Sighting): SnapshotFact {
  const [metadata, status] = [obj(value.metadata), obj(value.status)];
  const [labels, namespace] = [obj(metadata.labels), clip(str(metadata.namespace), 253)];
  const stamps = [
    metadata,
    status,
    ...objects(status.conditions),
    ...objects(status.history),
    ...objects(metadata.managedFields),
  ]
    .flatMap((part) => [
      part.creationTimestamp,
      part.lastTransitionTime,
      part.lastUpdateTime,
      part.startedTime,
      part.completionTime,
      part.time,
    ])
    .map(parseTime);
  const some = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);
  return {
    kind: 'snapshot',
    object,
    via,
    // An audited body is dated by its write; undated, each resent body is the same fact.
    at: via === 'audit' ? null : at,
    order,
    latest: extentOf(stamps)?.to ?? null,
    created: parseTime(metadata.creationTimestamp) ?? undefined,
    generation: num(metadata.generation),
    owners: some(
      objects(metadata.ownerReferences).map(({ kind, apiVersion, name, uid }) => ({
        object: objectKey(resourceOf(str(kind), str(apiVersion)), namespace, str(name)),
        uid: str(uid),
      })),
    ),
    olmOwner: olmOwnerIn(labels, namespace),
    operator: str(labels['olm.clusteroperator.name']) || undefined,
    related: some(relatedOf(value)),
    managers: some(managersOf(metadata)),
    // In-progress conditions are all that a rule reads here; an operator's own are in its status fact.
    conditions: some(
      resource === OPERATORS || resource === VERSIONS
        ? []
        : conditionsOf(status).filter((c) => c.type.includes('Progress')),
    ),
    phases: resource === CSVS ? phasesOf(status) : undefined,
  };
}

/** Emits what one look at an object shows. */
export function sight(value: Json, line: number, reading: Reading, sighting: Sighting): void {
  const { resource, object, via, partial } = sighting;
  const metadata = obj(value.metadata);
  const copy = obj(metadata.labels)['olm.copiedFrom'] !== undefined || obj(value.status).reason === 'Copied';
  if (copy || isSensitive(resource) || isRoutine(resource, str(metadata.name))) return;
  if (resource === OPERATORS || resource === VERSIONS) reading.emit(line, statusFact(value, sighting));
  if (resource === VERSIONS && str(obj(value.spec).clusterID))
    reading.labels['cluster-id'] = str(obj(value.spec).clusterID);
  if (partial) return;
  if (via !== 'audit') {
    return reading.emit(line, {
      ...snapshotFact(value, sighting),
      shape: shapeOf(object, value, undefined, reading.sink),
    });
  }
  // A log holds a body per write. Only those that a rule will ask about are worth a snapshot.
  const owners = objects(metadata.ownerReferences).map(({ uid, name }) => str(uid) + str(name));
  const wanted =
    resource === OPERATORS ||
    resource === CSVS ||
    obj(metadata.labels)['olm.owner'] ||
    new Set(owners).size < owners.length;
  if (wanted) reading.emit(line, snapshotFact(value, sighting));
}

/** Whether an API server could have held it. */
function isPlausible(object: Json): boolean {
  let budget = LIMITS.objectValues;
  const fits = (value: unknown): boolean =>
    --budget >= 0 &&
    (Array.isArray(value)
      ? value.every(fits)
      : Object.keys(obj(value)).every((key) => key.length < 2000 && fits(obj(value)[key])));
  return fits(object);
}

/** Returns the object's key, or null if the value is no object. */
export function readObject(
  value: Json,
  line: number,
  reading: Reading,
  { listKind = '', incomplete = false },
): string | null {
  const metadata = obj(value.metadata);
  if (!str(metadata.name) || /\W/.test(str(value.kind))) return null;
  const resource = resourceIn(value, listKind);
  if (resource === 'unknown' && !metadata.uid && !metadata.resourceVersion && !metadata.ownerReferences) return null;
  const object = objectKey(resource, str(metadata.namespace), str(metadata.name));
  if (object.length > 2000 || !isPlausible(value)) {
    reading.skip(line, 'this object has more values or longer names than an API server would hold');
    return object;
  }
  const at = reading.options.receivedAt ?? reading.clock;
  const via = reading.options.live ? 'watch' : 'object';
  const conditions = list(obj(value.status).conditions);
  const broken =
    resource === OPERATORS || resource === VERSIONS ? conditions.length - conditionsOf(obj(value.status)).length : 0;
  if (broken > 0)
    reading.warn(line, `${object}: ${broken} of its conditions lack a type or a valid status and were left out`);
  reading.record('objects');
  // A version that was cut away is not a missing one.
  const partial = incomplete && resource === OPERATORS;
  sight(value, line, reading, { resource, object, via, at, order: num(metadata.resourceVersion) ?? 0, partial });
  return object;
}

/** The output of `… | jq .metadata.labels`, which leaves it to the command to say whose labels they are. */
export function readOwnerLabels(value: Json, line: number, reading: Reading): boolean {
  const namespace = namespaceIn(reading.command);
  const olmOwner = olmOwnerIn(isObject(value.labels) ? value.labels : value, namespace);
  if (!olmOwner) return false;
  const [, kind = '', name = ''] = /\bget +([a-z]+?)s?[ /]+([a-z0-9][^\s|]{0,252})/.exec(reading.command) ?? [];
  const object = objectKey(resourceOf(kind), namespace, name);
  reading.emit(line, { kind: 'snapshot', object, via: 'text', at: null, order: 0, latest: null, olmOwner });
  return reading.record('labels');
}
