import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  resourceName,
} from '../../shared/domain/object-keys';

/** Tables and log lines leave out the group, and abbreviate. */
const WELL_KNOWN = new Map([
  ['clusteroperators', CLUSTER_OPERATORS],
  ['cos', CLUSTER_OPERATORS],
  ['clusterversions', CLUSTER_VERSIONS],
  ['clusterserviceversions', CLUSTER_SERVICE_VERSIONS],
  ['csvs', CLUSTER_SERVICE_VERSIONS],
  ['svcs', 'services'],
  ['crds', 'customresourcedefinitions.apiextensions.k8s.io'],
  ['sccs', 'securitycontextconstraints.security.openshift.io'],
  ['apiservices', 'apiservices.apiregistration.k8s.io'],
  ['operatorgroups', 'operatorgroups.operators.coreos.com'],
  ...['deployments', 'daemonsets', 'replicasets', 'statefulsets'].map((name) => [name, `${name}.apps`] as const),
  ...['jobs', 'cronjobs'].map((name) => [name, `${name}.batch`] as const),
  ...['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'].map(
    (name) => [name, `${name}.rbac.authorization.k8s.io`] as const,
  ),
]);

function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (/(?:endpoints|constraints)$/.test(name)) return name;
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  return /(?:s|x|ch|sh)$/.test(name) ? `${name}es` : `${name}s`;
}

export const withGroup = (plural: string): string => WELL_KNOWN.get(plural) ?? plural;

/** `Deployment` and `apps/v1` give `deployments.apps`. */
export function resourceOf(kind: string, apiVersion = ''): string {
  if (!kind) return 'unknown';
  if (!apiVersion) return withGroup(pluralOf(kind));
  return resourceName(pluralOf(kind), apiVersion.includes('/') ? (apiVersion.split('/')[0] ?? '') : '');
}

/** Nothing is taken from these bodies. Routes hold TLS keys; machine configs, pull secrets. */
export const isSensitive = (resource: string): boolean =>
  /secret|token|oauth|^routes\.|^(?:machine|controller)configs\./.test(resource);

/** The namespace that a command such as `oc -n NAME get csv` asked for. */
export const namespaceIn = (command: string): string =>
  /\s(?:-n|--namespace)[= ]?([a-z0-9-]+)/.exec(command)?.[1] ?? '';
