// Works out which ClusterOperator an object belongs to.
import { partition, uniq } from 'es-toolkit';
import { isFromObject, type OwnerReference, type SnapshotFact } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  namespaceKey,
  objectKey,
  operatorKey,
  parseObjectKey,
} from '../../shared/domain/object-keys';
import { groupBy } from '../../shared/lib/lists';

/** Owner references may form a cycle, so they are followed only this far. */
const MAX_OWNER_DEPTH = 5;
const CSV_IN_MESSAGE = /ClusterServiceVersion ([a-z0-9-]{1,63})\/([\w.-]{0,252}\w)/;

/** Matches resources that have no namespace and that often own objects, for data that holds none of their own objects. */
const CLUSTER_SCOPED_OWNER =
  /^(?:nodes|namespaces|persistentvolumes)$|\.config\.openshift\.io$|\.machineconfiguration\.openshift\.io$|^(?:apiservices|clusterroles|clusterrolebindings|customresourcedefinitions)\.|^(?!ingresscontrollers\.)[^.]+\.operator\.openshift\.io$/;

/** An owner reference names no namespace, so it is stored with that of the owned object. This drops it where it is wrong. */
export function resolveClusterScopedOwners<S extends SnapshotFact>(snapshots: readonly S[]): S[] {
  const shown = snapshots
    .filter(isFromObject)
    .flatMap(({ object, related = [] }) => [object, ...related])
    .map(parseObjectKey);
  const [namespaced, others] = partition(shown, ({ namespace }) => namespace !== '');
  const namespacedResources = new Set(namespaced.map(({ resource }) => resource));
  const scopedResources = new Set(
    others.flatMap(({ resource, name }) => (name && !namespacedResources.has(resource) ? resource : [])),
  );
  const resolve = (owner: OwnerReference): OwnerReference => {
    const { resource, name } = parseObjectKey(owner.object);
    const isClusterScoped = scopedResources.has(resource) || CLUSTER_SCOPED_OWNER.test(resource);
    return isClusterScoped ? { ...owner, object: objectKey(resource, '', name) } : owner;
  };
  return snapshots.map((snapshot) =>
    snapshot.owners ? { ...snapshot, owners: snapshot.owners.map(resolve) } : snapshot,
  );
}

/** Events and CI intervals have no `relatedObjects`, so a CSV that a message names, and its namespace, are used. */
function findObjectsInMessages({ operators }: ClusterModel, operatorName: string): string[] {
  const conditions = operators.find(({ name }) => name === operatorName)?.conditions ?? [];
  const messages = conditions.flatMap(({ intervals }) => intervals.map(({ message }) => message));
  return messages.flatMap((message) => {
    const [, namespace, csv] = CSV_IN_MESSAGE.exec(message) ?? [];
    return namespace && csv ? [objectKey(CLUSTER_SERVICE_VERSIONS, namespace, csv), namespaceKey(namespace)] : [];
  });
}

/** Returns the keys of the objects that have the operator's name as a label, and of its `relatedObjects`. */
export function findRelatedObjects(model: ClusterModel, name: string): string[] {
  const related = model.snapshots.get(operatorKey(name))?.findLast((snapshot) => snapshot.related)?.related;
  const labelled = [...model.snapshots].filter(([, snapshots]) => snapshots.some(({ operator }) => operator === name));
  return uniq([...labelled.map(([key]) => key), ...(related ?? findObjectsInMessages(model, name))]);
}

/** The lookup maps an object's key to its operator's name. A key that several operators list decides nothing. */
export function createOperatorLookup(model: ClusterModel): (object: string) => string | null {
  const listed = model.operators.flatMap(({ name }) => findRelatedObjects(model, name).map((key) => ({ name, key })));
  const operatorsByKey = groupBy(listed, ({ key }) => key);
  const listOperators = (key: string): string[] => operatorsByKey.get(key)?.map(({ name }) => name) ?? [];
  const pickIfOnly = (names: string[]): string | undefined => (names.length === 1 ? names[0] : undefined);
  const canFollow = (key: string): boolean =>
    parseObjectKey(key).resource === CLUSTER_SERVICE_VERSIONS || model.snapshots.has(key);

  function findOperator(object: string, depth: number): string | null {
    const { resource, namespace, name } = parseObjectKey(object);
    if (resource === CLUSTER_OPERATORS) return name;
    const snapshots = model.snapshots.get(object) ?? [];
    const { owners = [], olmOwner } = snapshots.findLast(isFromObject) ?? {};
    const owner = olmOwner ?? owners.map((reference) => reference.object).find(canFollow);
    const namespaceOperators = namespace ? listOperators(namespaceKey(namespace)) : [];
    return (
      snapshots.findLast(({ operator }) => operator)?.operator ??
      pickIfOnly(listOperators(object)) ??
      (owner && depth < MAX_OWNER_DEPTH ? findOperator(owner, depth + 1) : null) ??
      // A related object with no name stands for all objects of its resource.
      pickIfOnly(listOperators(objectKey(resource, namespace, ''))) ??
      pickIfOnly(namespaceOperators) ??
      // One may be named after the object, as `operator-lifecycle-manager-packageserver` is after `packageserver`.
      namespaceOperators.find((operator) => name && operator.endsWith(`-${name}`)) ??
      null
    );
  }
  return (object) => findOperator(object, 0);
}
