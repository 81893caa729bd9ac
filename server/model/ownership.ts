import type { ClusterModel } from '../../shared/domain/model';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  objectKey,
  operatorKey,
  parseObjectKey,
} from '../../shared/domain/object-keys';
import { groupBy } from '../../shared/lib/lists';

const DEEPEST_OWNER = 5;

/** Events and CI intervals have no related objects. There, a CSV that a message names stands in, with its namespace. */
function mentionedBy({ operators }: ClusterModel, name: string): string[] {
  const runs =
    operators.find((each) => each.name === name)?.conditions.flatMap((condition) => condition.intervals) ?? [];
  return runs.flatMap(({ message }) => {
    const [, namespace, csv] = /ClusterServiceVersion ([a-z0-9-]{1,63})\/([\w.-]{0,252}\w)/.exec(message) ?? [];
    return namespace && csv
      ? [objectKey(CLUSTER_SERVICE_VERSIONS, namespace, csv), objectKey('namespaces', '', namespace)]
      : [];
  });
}

/** The objects that an operator names as its own, and those that name it. */
export function findRelatedObjects(model: ClusterModel, name: string): string[] {
  const named =
    model.snapshots.get(operatorKey(name))?.findLast(({ related }) => related)?.related ?? mentionedBy(model, name);
  const labelled = [...model.snapshots]
    .filter(([, looks]) => looks.some(({ operator }) => operator === name))
    .map(([key]) => key);
  return [...new Set([...labelled, ...named])];
}

/** Which operator an object belongs to. A claim that several operators make settles nothing. */
export function createOperatorLookup(model: ClusterModel): (object: string) => string | null {
  const claims = groupBy(
    model.operators.flatMap(({ name }) => findRelatedObjects(model, name).map((object) => ({ name, object }))),
    ({ object }) => object,
  );
  const claimant = (key: string): string | undefined =>
    claims.get(key)?.length === 1 ? claims.get(key)?.[0]?.name : undefined;
  const operatorOf = (object: string, depth = 0): string | null => {
    const { resource, namespace, name } = parseObjectKey(object);
    if (resource === CLUSTER_OPERATORS) return name;
    const looks = model.snapshots.get(object) ?? [];
    const { owners = [], olmOwner } = looks.at(-1) ?? {};
    const parent =
      olmOwner ??
      owners.find(
        (owner) =>
          parseObjectKey(owner.object).resource === CLUSTER_SERVICE_VERSIONS || model.snapshots.has(owner.object),
      )?.object;
    return (
      looks.findLast(({ operator }) => operator)?.operator ??
      claimant(object) ??
      (parent && depth < DEEPEST_OWNER ? operatorOf(parent, depth + 1) : null) ??
      claimant(`${resource}/${namespace || '-'}/-`) ??
      claimant(`namespaces/-/${namespace}`) ??
      // Of the operators that share its namespace, one may be named after it.
      claims.get(`namespaces/-/${namespace}`)?.find((claim) => name && claim.name.endsWith(`-${name}`))?.name ??
      null
    );
  };
  return (object) => operatorOf(object);
}
