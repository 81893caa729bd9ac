// Finds the object that an `oc describe` command names, for output that has lost the lines which name it.
import { CLUSTER_VERSIONS, CLUSTER_VERSION_KEY, objectKey } from '../../../shared/domain/object-keys';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { findListedNamespace, kindToResource } from '../kube/resource-names';

const DESCRIBE = /\bdescribe ([^|;&>]*)/g;
const FLAG = /(?:^| )(?:-n|--(?:namespace|context|kubeconfig)) +\S+|(?:^| )-\S+/g;
const WORD_SEPARATOR = /[\s/]+/;
const OBJECT_NAME = /^[a-z0-9][a-z0-9.-]*$/;
const PLURAL_ENDING = /s$/;
const KINDS_BY_SHORT_NAME = new Map([
  ['no', 'Node'],
  ['mcp', 'MachineConfigPool'],
  ['deploy', 'Deployment'],
  ['sub', 'Subscription'],
]);

export const isDescribeCommand = (command: string): boolean => command.includes(' describe ');

/** Returns the object's key, or null unless the command describes exactly one object. */
export function findDescribedObject(command: string): string | null {
  const [describe, other] = command.matchAll(DESCRIBE);
  const [type = '', name = '', ...otherNames] = (describe?.[1] ?? '').replace(FLAG, '').trim().split(WORD_SEPARATOR);
  if (other || otherNames.length > 0) return null;
  const kind = (type.split('.')[0] ?? '').toLowerCase().replace(PLURAL_ENDING, '');
  const resource = kindToResource(KINDS_BY_SHORT_NAME.get(kind) ?? kind);
  if (resource === CLUSTER_VERSIONS) return CLUSTER_VERSION_KEY;
  const namespace = findSubjectKind(resource)?.isNamespaced ? findListedNamespace(command) : '';
  return OBJECT_NAME.test(name) ? objectKey(resource, namespace, name) : null;
}
