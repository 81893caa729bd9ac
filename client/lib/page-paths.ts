// The paths of a cluster's pages.
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';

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

export const KNOWN_ISSUES_PATH = '/fleet/known-issues';

/** The router leaves reserved characters in a path encoded. A segment with invalid encoding is used as it is. */
export function decodePathSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
