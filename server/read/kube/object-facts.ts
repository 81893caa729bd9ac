// Turns one observation of an object, saved or inside an audit event, into status and snapshot facts.
import type { CsvPhase, SnapshotFact, StatusFact } from '../../../shared/domain/facts';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  INFRASTRUCTURES,
  isHeartbeatObject,
  objectKey,
  resourceName,
} from '../../../shared/domain/object-keys';
import { PODS, findSubjectKind } from '../../../shared/domain/subject-kinds';
import { truncate } from '../../../shared/format/values';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../shared/lib/json-values';
import { SECOND, enclosingSpan, parseTime } from '../../../shared/lib/time';
import type { ReadContext } from '../read-context';
import { hashSavedObject } from './object-body';
import { isOperatorOrVersion, kindToResource, mayHoldSecrets, toFullResourceName } from './resource-names';
import { parseConditions } from './status-conditions';
import { markIfGivenByUser, readSubjectStatus } from './subject-status';

const MAX_PHASE_MESSAGE_LENGTH = 1000;
const MAX_NAMESPACE_LENGTH = 253;
/** How much is stored of one manager's `fieldsV1` tree, which can be as large as the object. */
const MANAGED_FIELD_LIMITS = { count: 40, depth: 3, keyLength: 300 };
const TIMES = new Set([
  'creationTimestamp',
  'lastTransitionTime',
  'lastUpdateTime',
  'lastHeartbeatTime',
  'startedTime',
  'completionTime',
  'startedAt',
  'finishedAt',
  'time',
]);
const MET_REQUIREMENT_STATUSES = new Set(['Present', 'Satisfied', 'DeploymentFound']);

/** Which object was observed, through what kind of source, and when. */
interface Observation extends Pick<StatusFact, 'object' | 'via' | 'at' | 'order' | 'auditId'> {
  resource: string;
  /** The body is a patch or is cut off, so the object may really have the fields that it lacks. */
  partial?: boolean;
  /** The body has only the few fields that were recovered from YAML without line breaks. */
  isRecovered?: true;
}

const omitIfEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

function beginStatusFact({ object, via, at, order, auditId }: Observation): Omit<StatusFact, 'conditions'> {
  return { kind: 'status', object, via, at, order, auditId, precision: at === null ? SECOND : 1 };
}

function buildOperatorStatus(status: JsonObject, observation: Observation): StatusFact {
  const { resource, partial } = observation;
  const fact: StatusFact = { ...beginStatusFact(observation), conditions: parseConditions(status) };
  if (resource === CLUSTER_VERSIONS) {
    const version = asString(asObject(status.desired).version);
    const history = asObjects(status.history).map((update) => ({
      version: asString(update.version),
      completed: update.state === 'Completed',
      from: parseTime(update.startedTime),
      to: parseTime(update.completionTime),
    }));
    const versions = version ? [{ name: 'operator', version }] : undefined;
    return { ...fact, versions, history: partial ? undefined : history };
  }
  const entries = asObjects(status.versions);
  const versions = entries.map(({ name, version }) => ({ name: asString(name), version: asString(version) }));
  const showsVersions = !partial || versions.some(({ name, version }) => name === 'operator' && version);
  return { ...fact, versions: showsVersions ? versions : undefined };
}

/** A CSV's conditions are the history of its phases. Its status holds the current one, often the same as the last. */
function parseCsvPhases(status: JsonObject): CsvPhase[] {
  const phases = [...asObjects(status.conditions), status].map((entry) => ({
    at: parseTime(entry.lastTransitionTime),
    phase: asString(entry.phase),
    reason: asString(entry.reason),
    message: truncate(asString(entry.message), MAX_PHASE_MESSAGE_LENGTH),
  }));
  const [previous, current] = phases.slice(-2);
  if (current && previous?.phase === current.phase && previous.at === current.at) phases.pop();
  return phases.filter(({ phase }) => phase);
}

function listUnmetRequirements(status: JsonObject): string[] {
  const unmet = asObjects(status.requirementStatus).filter(
    (entry) => !MET_REQUIREMENT_STATUSES.has(asString(entry.status)),
  );
  return unmet.map(({ kind, name, message }) =>
    truncate(`${asString(kind)} ${asString(name)}: ${asString(message)}`, MAX_PHASE_MESSAGE_LENGTH),
  );
}

/** Turns a `fieldsV1` tree such as `{"f:spec": {"f:replicas": {}}}` into paths such as `spec.replicas`. */
function listManagedFields(tree: unknown, path: string[] = []): string[] {
  const { depth, keyLength } = MANAGED_FIELD_LIMITS;
  const keys = Object.keys(asObject(tree)).filter((key) => key.startsWith('f:'));
  if (keys.length === 0 || path.length === depth) return path.length > 0 ? [asString(path.join('.'))] : [];
  return keys.flatMap((key) => listManagedFields(asObject(tree)[key], [...path, key.slice('f:'.length, keyLength)]));
}

/** Returns the keys of a ClusterOperator's related objects, and of the APIServices that a CSV wants to own. */
function listRelatedObjects({ spec, status }: JsonObject): string[] {
  const related = asObjects(asObject(status).relatedObjects).map(({ resource, group, namespace, name }) =>
    objectKey(resourceName(asString(resource), asString(group)), asString(namespace), asString(name)),
  );
  const apiServices = asObjects(asObject(asObject(spec).apiservicedefinitions).owned).map(({ version, group }) =>
    objectKey(toFullResourceName('apiservices'), '', `${asString(version)}.${asString(group)}`),
  );
  return [...related, ...apiServices];
}

/** Returns the key of the CSV that the `olm.owner` labels name. */
export function findOlmOwner(labels: JsonObject, namespace: string): string | undefined {
  const [name, kind] = [asString(labels['olm.owner']), asString(labels['olm.owner.kind'])];
  if (!name || (kind && kind !== 'ClusterServiceVersion')) return undefined;
  return objectKey(CLUSTER_SERVICE_VERSIONS, asString(labels['olm.owner.namespace']) || namespace, name);
}

export function findNewestTime(body: JsonObject): number | null {
  const [metadata, status] = [asObject(body.metadata), asObject(body.status)];
  const listItems = [status.conditions, status.history, metadata.managedFields].flatMap(asObjects);
  const containerStates = asObjects(status.containerStatuses)
    .flatMap(({ state, lastState }) => [state, lastState])
    .flatMap((state) => asObjects(Object.values(asObject(state))));
  const times: (number | null)[] = [];
  for (const part of [metadata, status, ...listItems, ...containerStates])
    for (const key in part) if (TIMES.has(key)) times.push(parseTime(part[key]));
  return enclosingSpan(times)?.to ?? null;
}

function buildSnapshotFact(body: JsonObject, { resource, object, via, at, order }: Observation): SnapshotFact {
  const [metadata, status] = [asObject(body.metadata), asObject(body.status)];
  const labels = asObject(metadata.labels);
  const namespace = truncate(asString(metadata.namespace), MAX_NAMESPACE_LENGTH);

  const owners = asObjects(metadata.ownerReferences).map(({ kind, apiVersion, name, uid }) => ({
    object: objectKey(kindToResource(asString(kind), asString(apiVersion)), namespace, asString(name)),
    uid: asString(uid),
  }));
  const managers = asObjects(metadata.managedFields).map((entry) => ({
    manager: asString(entry.manager),
    operation: asString(entry.operation),
    subresource: asString(entry.subresource),
    at: parseTime(entry.time),
    fields: listManagedFields(entry.fieldsV1).slice(0, MANAGED_FIELD_LIMITS.count),
  }));
  // Rules read only conditions about progress here. An operator's conditions are in its status fact.
  const conditions = isOperatorOrVersion(resource) ? [] : parseConditions(status);
  return {
    kind: 'snapshot',
    object,
    via,
    // The write has the time of an audited body. Without one here, a body that is sent again is the same fact.
    at: via === 'audit' ? null : at,
    order,
    latest: findNewestTime(body),
    created: parseTime(metadata.creationTimestamp) ?? undefined,
    generation: asNumber(metadata.generation),
    owners: omitIfEmpty(owners),
    olmOwner: findOlmOwner(labels, namespace),
    operator: asString(labels['olm.clusteroperator.name']) || undefined,
    related: omitIfEmpty(listRelatedObjects(body)),
    managers: omitIfEmpty(managers),
    conditions: omitIfEmpty(conditions.filter(({ type }) => type.includes('Progress'))),
    phases: resource === CLUSTER_SERVICE_VERSIONS ? parseCsvPhases(status) : undefined,
    unmetRequirements: omitIfEmpty(listUnmetRequirements(status)),
    isSingleReplica: (resource === INFRASTRUCTURES && status.controlPlaneTopology === 'SingleReplica') || undefined,
  };
}

export function emitObservation(body: JsonObject, observation: Observation, line: number, context: ReadContext): void {
  const { resource, object, via, partial } = observation;
  const [metadata, status] = [asObject(body.metadata), asObject(body.status)];
  const labels = asObject(metadata.labels);
  const isCopiedCsv = labels['olm.copiedFrom'] !== undefined || status.reason === 'Copied';
  if (isCopiedCsv || mayHoldSecrets(resource) || isHeartbeatObject(resource, asString(metadata.name))) return;
  if (isOperatorOrVersion(resource)) context.emit(line, buildOperatorStatus(status, observation));
  const clusterId = resource === CLUSTER_VERSIONS && asString(asObject(body.spec).clusterID);
  if (clusterId && clusterId !== (context.labels['cluster-id'] ?? clusterId))
    context.assume(
      `${context.path} has ClusterVersions with different cluster IDs, and is judged as one cluster. Give each cluster a file of its own.`,
    );
  if (clusterId) context.labels['cluster-id'] = clusterId;
  if (observation.isRecovered)
    return context.emit(line, { ...buildSnapshotFact(body, observation), isRecovered: true });
  if (partial) return;
  // Such a watch soon ends, so it says nothing about the object's health.
  if (context.options.contestedResource)
    return context.emit(line, {
      ...buildSnapshotFact(body, observation),
      shape: hashSavedObject(object, body, context),
    });
  if (via !== 'audit') {
    const kind = findSubjectKind(resource);
    const health = kind && readSubjectStatus(kind, body);
    if (health) context.emit(line, { ...beginStatusFact(observation), ...markIfGivenByUser(health, context) });
    // A watch stores only some versions of a subject, from which no writes can be inferred.
    const snapshot = buildSnapshotFact(body, observation);
    if (kind && via === 'watch') return context.emit(line, { ...snapshot, managers: undefined });
    // A pod's spec hardly changes, and pods are many, so its fields are not compared.
    const shape = resource === PODS ? undefined : hashSavedObject(object, body, context);
    return context.emit(line, { ...snapshot, shape });
  }
  // An audit log holds a body for each write, so only those that a rule will ask about are worth a snapshot.
  const owners = asObjects(metadata.ownerReferences).map(({ uid, name }) => asString(uid) + asString(name));
  const hasDuplicateOwner = new Set(owners).size < owners.length;
  const isOperatorOrCsv = resource === CLUSTER_OPERATORS || resource === CLUSTER_SERVICE_VERSIONS;
  const isNeeded = isOperatorOrCsv || labels['olm.owner'] || hasDuplicateOwner;
  if (isNeeded) context.emit(line, buildSnapshotFact(body, observation));
}
