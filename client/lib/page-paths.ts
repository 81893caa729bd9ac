// The paths of the pages of a cluster, and of a finding across the fleet.
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import { encodeUrlParams } from './encode-url-params';
import type { PageParams } from './url-state';

export const clusterPath = (cluster: string): string => `/clusters/${encodeURIComponent(cluster)}`;
export const writesPath = (cluster: string): string => `${clusterPath(cluster)}/writes`;
export const operatorPath = (cluster: string, name: string): string =>
  `${clusterPath(cluster)}/operators/${encodeURIComponent(name)}`;
export const objectPath = (cluster: string, objectKey: string): string =>
  `${clusterPath(cluster)}/objects/${objectKey.split('/').map(encodeURIComponent).join('/')}`;

/** The operator page for a ClusterOperator, and the object page for any other object. */
export function subjectPath(cluster: string, objectKey: string): string {
  const { resource, name } = parseObjectKey(objectKey);
  return resource === CLUSTER_OPERATORS ? operatorPath(cluster, name) : objectPath(cluster, objectKey);
}

/** The page of one finding across the fleet. Of `params`, it keeps those that choose the fleet's runs. */
export function fleetFindingPath(
  { kind, object, ended }: { kind: string; object: string; ended: boolean },
  { labels, base, sample, to }: PageParams = {},
): string {
  return `/fleet/finding${encodeUrlParams({ kind, object, ended: String(ended), labels, base, sample, to })}`;
}

export const KNOWN_ISSUES_PATH = '/fleet/known-issues';

export const fleetSearchPath = (q: string, { labels, to }: PageParams = {}): string =>
  `/fleet/search${encodeUrlParams({ q, labels, to })}`;

/** The router leaves reserved characters in a path encoded. A segment with invalid encoding is used as it is. */
export function decodePathSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
