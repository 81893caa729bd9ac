// Any Kubernetes object, saved or inside an audit event.
import type {
  Condition,
  CsvPhase,
  ManagedFieldsEntry,
  SnapshotFact,
  SourceKind,
  StatusFact,
  UpdateHistoryEntry,
} from '../../shared/domain/facts';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  isHeartbeatObject,
  objectKey,
  resourceName,
} from '../../shared/domain/object-keys';
import { truncate } from '../../shared/format/words';
import {
  asArray,
  asConditionStatus,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
} from '../../shared/lib/json-values';
import { enclosingSpan } from '../../shared/lib/spans';
import { SECOND, parseTime } from '../../shared/lib/time';
import { shapeOf } from './body';
import { isSensitive, namespaceIn, resourceOf, withGroup } from './kinds';
import { LIMITS } from './limits';
import type { ReadContext } from './read-context';

const LONGEST_MESSAGE = 16_000;

export function conditionsOf(status: JsonObject): Condition[] {
  return asObjects(status.conditions).flatMap((entry) => {
    const [type, state] = [asString(entry.type), asConditionStatus(entry.status)];
    const since = parseTime(entry.lastTransitionTime) ?? undefined;
    const message = truncate(asString(entry.message), LONGEST_MESSAGE);
    return type && state ? [{ type, status: state, reason: asString(entry.reason), message, since }] : [];
  });
}

const historyOf = (status: JsonObject): UpdateHistoryEntry[] =>
  asObjects(status.history).map((entry) => ({
    version: asString(entry.version),
    completed: entry.state === 'Completed',
    from: parseTime(entry.startedTime),
    to: parseTime(entry.completionTime),
  }));

function phasesOf(status: JsonObject): CsvPhase[] {
  const phases = [...asObjects(status.conditions), status].map((entry) => ({
    at: parseTime(entry.lastTransitionTime),
    phase: asString(entry.phase),
    reason: asString(entry.reason),
    message: truncate(asString(entry.message), 1000),
  }));
  const [last, present] = phases.slice(-2);
  return (present && last?.phase === present.phase && last.at === present.at ? phases.slice(0, -1) : phases).filter(
    ({ phase }) => phase,
  );
}

function ownedFields(tree: unknown, prefix: string, depth: number): string[] {
  const keys = Object.keys(asObject(tree)).filter((key) => key.startsWith('f:'));
  if (keys.length === 0 || depth === 3) return prefix ? [asString(prefix.slice(1))] : [];
  return keys.flatMap((key) => ownedFields(asObject(tree)[key], `${prefix}.${key.slice(2, 300)}`, depth + 1));
}

const managersOf = (metadata: JsonObject): ManagedFieldsEntry[] =>
  asObjects(metadata.managedFields).map((entry) => ({
    manager: asString(entry.manager),
    operation: asString(entry.operation),
    subresource: asString(entry.subresource),
    at: parseTime(entry.time),
    fields: ownedFields(entry.fieldsV1, '', 0).slice(0, 40),
  }));

function relatedOf({ spec, status }: JsonObject): string[] {
  const related = asObjects(asObject(status).relatedObjects).map(({ resource, group, namespace, name }) =>
    objectKey(resourceName(asString(resource), asString(group)), asString(namespace), asString(name)),
  );
  const services = asObjects(asObject(asObject(spec).apiservicedefinitions).owned).map(({ version, group }) =>
    objectKey(withGroup('apiservices'), '', `${asString(version)}.${asString(group)}`),
  );
  return [...related, ...services];
}

function olmOwnerIn(labels: JsonObject, namespace: string): string | undefined {
  const [name, kind] = [asString(labels['olm.owner']), asString(labels['olm.owner.kind'])];
  if (!name || (kind && kind !== 'ClusterServiceVersion')) return undefined;
  return objectKey(CLUSTER_SERVICE_VERSIONS, asString(labels['olm.owner.namespace']) || namespace, name);
}

/** Typed lists and Insights archives leave `kind` out, so the three kinds that matter are also known by their form. */
function resourceIn(value: JsonObject, listKind: string): string {
  const [spec, status] = [asObject(value.spec), asObject(value.status)];
  if (asString(value.kind)) return resourceOf(asString(value.kind), asString(value.apiVersion));
  const link = /^\/apis\/([^/]+)\/[^/]+\/(?:namespaces\/[^/]+\/)?([^/]+)\//.exec(
    asString(asObject(value.metadata).selfLink),
  );
  if (link) return resourceName(link[2] ?? '', link[1] ?? '');
  if (listKind) return resourceOf(listKind);
  if (spec.clusterID || (status.desired && status.history)) return CLUSTER_VERSIONS;
  if (asObjects(status.conditions).some((entry) => entry.phase)) return CLUSTER_SERVICE_VERSIONS;
  const operatorLike = 'extension' in status || status.relatedObjects || asObjects(status.versions).length > 0;
  return operatorLike && !asObject(value.metadata).namespace ? CLUSTER_OPERATORS : 'unknown';
}

export interface Sighting {
  resource: string;
  object: string;
  via: SourceKind;
  at: number | null;
  order: number;
  /** The body is a patch, or cut off, so what it lacks may still be there. */
  partial?: boolean;
  auditId?: string;
}

function statusFact(value: JsonObject, { resource, object, via, at, order, partial, auditId }: Sighting): StatusFact {
  const status = asObject(value.status);
  const base = { kind: 'status', object, via, at, order, auditId, precision: at === null ? SECOND : 1 } as const;
  const conditions = conditionsOf(status);
  if (resource === CLUSTER_VERSIONS) {
    const target = asString(asObject(status.desired).version);
    const versions = target ? [{ name: 'operator', version: target }] : undefined;
    return { ...base, conditions, versions, history: partial ? undefined : historyOf(status) };
  }
  const versions = asObjects(status.versions).map(({ name, version }) => ({
    name: asString(name),
    version: asString(version),
  }));
  const shown = !partial || versions.some(({ name, version }) => name === 'operator' && version);
  return { ...base, conditions, versions: shown ? versions : undefined };
}

function snapshotFact(value: JsonObject, { resource, object, via, at, order }: Sighting): SnapshotFact {
  const [metadata, status] = [asObject(value.metadata), asObject(value.status)];
  const [labels, namespace] = [asObject(metadata.labels), truncate(asString(metadata.namespace), 253)];
  const stamps = [
    metadata,
    status,
    ...asObjects(status.conditions),
    ...asObjects(status.history),
    ...asObjects(metadata.managedFields),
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
    latest: enclosingSpan(stamps)?.to ?? null,
    created: parseTime(metadata.creationTimestamp) ?? undefined,
    generation: asNumber(metadata.generation),
    owners: some(
      asObjects(metadata.ownerReferences).map(({ kind, apiVersion, name, uid }) => ({
        object: objectKey(resourceOf(asString(kind), asString(apiVersion)), namespace, asString(name)),
        uid: asString(uid),
      })),
    ),
    olmOwner: olmOwnerIn(labels, namespace),
    operator: asString(labels['olm.clusteroperator.name']) || undefined,
    related: some(relatedOf(value)),
    managers: some(managersOf(metadata)),
    // In-progress conditions are all that a rule reads here; an operator's own are in its status fact.
    conditions: some(
      resource === CLUSTER_OPERATORS || resource === CLUSTER_VERSIONS
        ? []
        : conditionsOf(status).filter((c) => c.type.includes('Progress')),
    ),
    phases: resource === CLUSTER_SERVICE_VERSIONS ? phasesOf(status) : undefined,
  };
}

/** Emits what one look at an object shows. */
export function sight(value: JsonObject, line: number, reading: ReadContext, sighting: Sighting): void {
  const { resource, object, via, partial } = sighting;
  const metadata = asObject(value.metadata);
  const copy = asObject(metadata.labels)['olm.copiedFrom'] !== undefined || asObject(value.status).reason === 'Copied';
  if (copy || isSensitive(resource) || isHeartbeatObject(resource, asString(metadata.name))) return;
  if (resource === CLUSTER_OPERATORS || resource === CLUSTER_VERSIONS) reading.emit(line, statusFact(value, sighting));
  if (resource === CLUSTER_VERSIONS && asString(asObject(value.spec).clusterID))
    reading.labels['cluster-id'] = asString(asObject(value.spec).clusterID);
  if (partial) return;
  if (via !== 'audit') {
    return reading.emit(line, {
      ...snapshotFact(value, sighting),
      shape: shapeOf(object, value, undefined, reading.sink),
    });
  }
  // A log holds a body per write. Only those that a rule will ask about are worth a snapshot.
  const owners = asObjects(metadata.ownerReferences).map(({ uid, name }) => asString(uid) + asString(name));
  const wanted =
    resource === CLUSTER_OPERATORS ||
    resource === CLUSTER_SERVICE_VERSIONS ||
    asObject(metadata.labels)['olm.owner'] ||
    new Set(owners).size < owners.length;
  if (wanted) reading.emit(line, snapshotFact(value, sighting));
}

/** Whether an API server could have held it. */
function isPlausible(object: JsonObject): boolean {
  let budget = LIMITS.objectValues;
  const fits = (value: unknown): boolean =>
    --budget >= 0 &&
    (Array.isArray(value)
      ? value.every(fits)
      : Object.keys(asObject(value)).every((key) => key.length < 2000 && fits(asObject(value)[key])));
  return fits(object);
}

/** Returns the object's key, or null if the value is no object. */
export function readObject(
  value: JsonObject,
  line: number,
  reading: ReadContext,
  { listKind = '', incomplete = false },
): string | null {
  const metadata = asObject(value.metadata);
  if (!asString(metadata.name) || /\W/.test(asString(value.kind))) return null;
  const resource = resourceIn(value, listKind);
  if (resource === 'unknown' && !metadata.uid && !metadata.resourceVersion && !metadata.ownerReferences) return null;
  const object = objectKey(resource, asString(metadata.namespace), asString(metadata.name));
  if (object.length > 2000 || !isPlausible(value)) {
    reading.skip(line, 'this object has more values or longer names than an API server would hold');
    return object;
  }
  const at = reading.options.receivedAt ?? reading.clock;
  const via = reading.options.live ? 'watch' : 'object';
  const conditions = asArray(asObject(value.status).conditions);
  const broken =
    resource === CLUSTER_OPERATORS || resource === CLUSTER_VERSIONS
      ? conditions.length - conditionsOf(asObject(value.status)).length
      : 0;
  if (broken > 0)
    reading.warn(line, `${object}: ${broken} of its conditions lack a type or a valid status and were left out`);
  reading.record('objects');
  // A version that was cut away is not a missing one.
  const partial = incomplete && resource === CLUSTER_OPERATORS;
  sight(value, line, reading, { resource, object, via, at, order: asNumber(metadata.resourceVersion) ?? 0, partial });
  return object;
}

/** The output of `… | jq .metadata.labels`, which leaves it to the command to say whose labels they are. */
export function readOwnerLabels(value: JsonObject, line: number, reading: ReadContext): boolean {
  const namespace = namespaceIn(reading.command);
  const olmOwner = olmOwnerIn(isObject(value.labels) ? value.labels : value, namespace);
  if (!olmOwner) return false;
  const [, kind = '', name = ''] = /\bget +([a-z]+?)s?[ /]+([a-z0-9][^\s|]{0,252})/.exec(reading.command) ?? [];
  const object = objectKey(resourceOf(kind), namespace, name);
  reading.emit(line, { kind: 'snapshot', object, via: 'text', at: null, order: 0, latest: null, olmOwner });
  return reading.record('labels');
}
