// An object's key is `PLURAL[.GROUP]/NAMESPACE/NAME`, with `-` for a missing part. It is also its address in URLs.

export const OPERATORS = 'clusteroperators.config.openshift.io';
export const VERSIONS = 'clusterversions.config.openshift.io';
export const CSVS = 'clusterserviceversions.operators.coreos.com';
export const CLUSTER_VERSION = `${VERSIONS}/-/version`;

export const resourceName = (plural: string, group: string): string => (group ? `${plural}.${group}` : plural);

export const objectKey = (resource: string, namespace: string, name: string): string =>
  `${resource}/${namespace || '-'}/${name || '-'}`;

export const operatorKey = (name: string): string => objectKey(OPERATORS, '', name);

export function parseKey(key: string): { resource: string; plural: string; namespace: string; name: string } {
  const [resource = '', namespace = '', ...rest] = key.split('/');
  const name = rest.join('/');
  const plural = resource.split('.')[0] ?? '';
  return { resource, plural, namespace: namespace === '-' ? '' : namespace, name: name === '-' ? '' : name };
}

/** How reports name an object. The group shows only for the plurals that two groups of the cluster share. */
export function subjectOf(key: string, sharedPlurals: ReadonlySet<string> = new Set()): string {
  const { resource, plural, namespace, name } = parseKey(key);
  if (resource === OPERATORS || resource === VERSIONS) return `${plural.slice(0, -1)}/${name}`;
  return [sharedPlurals.has(plural) ? resource : plural, namespace, name].filter(Boolean).join('/');
}

export interface Writer {
  user: string;
  manager: string;
}

export const writerKey = ({ user, manager }: Writer): string => `${user}\n${manager}`;

/**
 * A manager's name says most, unless it is the one that all of Kubernetes' own controllers share. A service account's
 * namespace says what `default` does not.
 */
export const writerName = ({ user, manager }: Writer): string =>
  (manager === 'kube-controller-manager' && /^system:serviceaccount:kube-system:(.+)/.exec(user)?.[1]) ||
  manager ||
  user.replace(/^system:serviceaccount:/, '') ||
  'an unknown writer';

/** Names that tell the given writers apart, also where they share a manager. */
export function writerNames(writers: readonly Writer[]): string[] {
  const names = writers.map(writerName);
  return writers.map((writer, index) =>
    names.some((name, other) => other !== index && name === names[index])
      ? writerName({ ...writer, manager: '' })
      : writerName(writer),
  );
}

const ROUTINE = /^(?:leases|events|[a-z]*(?:token|access|subject|rules|policy)reviews|tokenrequests)(?:\.|$)/;
const LOCK_NAME = /(?:^|[-.])(?:leader|(?:leader)?election)(?:$|[-.])|[-.]locks?$|^lock-/;

/** Objects whose whole purpose is to be written again and again, or that the server never stores. */
export function isRoutine(resource: string, name: string): boolean {
  return ROUTINE.test(resource) || ((resource === 'configmaps' || resource === 'endpoints') && LOCK_NAME.test(name));
}

/** A CSV's name ends in its version, so across releases it is known by the rest. */
export const familyOf = (key: string): string =>
  key.startsWith(`${CSVS}/`) ? key.replace(/\.v?\d[^/]{0,100}$/, '') : key;
