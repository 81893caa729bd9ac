// An object's key is `PLURAL[.GROUP]/NAMESPACE/NAME`, with `-` for a missing part. It is also its address in URLs.

export const CLUSTER_OPERATORS = 'clusteroperators.config.openshift.io';
export const CLUSTER_VERSIONS = 'clusterversions.config.openshift.io';
export const CLUSTER_SERVICE_VERSIONS = 'clusterserviceversions.operators.coreos.com';
export const CLUSTER_VERSION_KEY = `${CLUSTER_VERSIONS}/-/version`;

export const resourceName = (plural: string, group: string): string => (group ? `${plural}.${group}` : plural);

export const objectKey = (resource: string, namespace: string, name: string): string =>
  `${resource}/${namespace || '-'}/${name || '-'}`;

export const operatorKey = (name: string): string => objectKey(CLUSTER_OPERATORS, '', name);

export function parseObjectKey(key: string): { resource: string; plural: string; namespace: string; name: string } {
  const [resource = '', namespace = '', ...rest] = key.split('/');
  const name = rest.join('/');
  const plural = resource.split('.')[0] ?? '';
  return { resource, plural, namespace: namespace === '-' ? '' : namespace, name: name === '-' ? '' : name };
}

/** How reports name an object. The group shows only for the plurals that two groups of the cluster share. */
export function subjectName(key: string, sharedPlurals: ReadonlySet<string> = new Set()): string {
  const { resource, plural, namespace, name } = parseObjectKey(key);
  if (resource === CLUSTER_OPERATORS || resource === CLUSTER_VERSIONS) return `${plural.slice(0, -1)}/${name}`;
  return [sharedPlurals.has(plural) ? resource : plural, namespace, name].filter(Boolean).join('/');
}

const ROUTINE = /^(?:leases|events|[a-z]*(?:token|access|subject|rules|policy)reviews|tokenrequests)(?:\.|$)/;
const LOCK_NAME = /(?:^|[-.])(?:leader|(?:leader)?election)(?:$|[-.])|[-.]locks?$|^lock-/;

/** Objects whose whole purpose is to be written again and again, or that the server never stores. */
export function isHeartbeatObject(resource: string, name: string): boolean {
  return ROUTINE.test(resource) || ((resource === 'configmaps' || resource === 'endpoints') && LOCK_NAME.test(name));
}

/** A CSV's name ends in its version, so across releases it is known by the rest. */
export const withoutCsvVersion = (key: string): string =>
  key.startsWith(`${CLUSTER_SERVICE_VERSIONS}/`) ? key.replace(/\.v?\d[^/]{0,100}$/, '') : key;
