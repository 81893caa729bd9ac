// An object key identifies an object in facts and URLs. It is `PLURAL[.GROUP]/NAMESPACE/NAME`, with `-` for no value.

export const CLUSTER_OPERATORS = 'clusteroperators.config.openshift.io';
export const CLUSTER_VERSIONS = 'clusterversions.config.openshift.io';
export const INFRASTRUCTURES = 'infrastructures.config.openshift.io';
export const CLUSTER_SERVICE_VERSIONS = 'clusterserviceversions.operators.coreos.com';
export const CLUSTER_VERSION_KEY = `${CLUSTER_VERSIONS}/-/version`;

export const resourceName = (plural: string, group: string): string => (group ? `${plural}.${group}` : plural);

export const objectKey = (resource: string, namespace: string, name: string): string =>
  `${resource}/${namespace || '-'}/${name || '-'}`;

export const operatorKey = (name: string): string => objectKey(CLUSTER_OPERATORS, '', name);

export const namespaceKey = (name: string): string => objectKey('namespaces', '', name);

export const isOpenShiftNamespace = (namespace: string): boolean => namespace.startsWith('openshift-');

/** Returns where the part that begins at `start` ends. */
function findPartEnd(text: string, separator: string, start = 0): number {
  const index = text.indexOf(separator, start);
  return index < 0 ? text.length : index;
}

/** A name may have slashes. This runs for every pair of unhealthy objects, and `split` would be several times slower. */
export function parseObjectKey(key: string): { resource: string; plural: string; namespace: string; name: string } {
  const resourceEnd = findPartEnd(key, '/');
  const namespaceEnd = findPartEnd(key, '/', resourceEnd + 1);
  const resource = key.slice(0, resourceEnd);
  const plural = resource.slice(0, findPartEnd(resource, '.'));
  const namespace = key.slice(resourceEnd + 1, namespaceEnd);
  const name = key.slice(namespaceEnd + 1);
  return { resource, plural, namespace: namespace === '-' ? '' : namespace, name: name === '-' ? '' : name };
}

/** Names an object for a report, as in `clusteroperator/dns`. The API group is shown only for `sharedPlurals`. */
export function subjectName(key: string, sharedPlurals: ReadonlySet<string> = new Set()): string {
  const { resource, plural, namespace, name } = parseObjectKey(key);
  if (resource === CLUSTER_OPERATORS || resource === CLUSTER_VERSIONS) return `${plural.slice(0, -1)}/${name}`;
  return [sharedPlurals.has(plural) ? resource : plural, namespace, name].filter(Boolean).join('/');
}

const HEARTBEAT_RESOURCE =
  /^(?:leases|events|[a-z]*(?:token|access|subject|rules|policy)reviews|tokenrequests)(?:\.|$)/;
const LOCK_NAME = /(?:^|[-.])(?:leader|(?:leader)?election)(?:$|[-.])|[-.]locks?$|^lock-/;

/** Whether the object is meant to be written constantly, like a Lease or a lock, or is never stored, like a review. */
export function isHeartbeatObject(resource: string, name: string): boolean {
  if (resource === 'configmaps' || resource === 'endpoints') return LOCK_NAME.test(name);
  return HEARTBEAT_RESOURCE.test(resource);
}

/** A ClusterServiceVersion's name ends in its version. Without that, its key is the same from release to release. */
export const withoutCsvVersion = (key: string): string =>
  key.startsWith(`${CLUSTER_SERVICE_VERSIONS}/`) ? key.replace(/\.v?\d[^/]{0,100}$/, '') : key;
