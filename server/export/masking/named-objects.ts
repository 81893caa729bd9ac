// The kinds of object that are named after a host or a person, or whose name is a secret.
import { parseObjectKey } from '../../../shared/domain/object-keys';

type NameOfObject = { kind: 'node' | 'user' | 'uid'; name: string };

const node = (name: string): NameOfObject => ({ kind: 'node', name });
const user = (name: string): NameOfObject => ({ kind: 'user', name });
/** Before OpenShift 4.6, the name of a token was the token itself. */
const token = (name: string): NameOfObject => ({ kind: 'uid', name });
/** The name is `PROVIDER:USER`. */
const identity = (name: string): NameOfObject => user(name.slice(name.indexOf(':') + 1));
/** The name is `USER:CLIENT`. Both may have colons, but a client only if it is a service account. */
const authorization = (name: string): NameOfObject =>
  user(name.replace(/:(?:system:serviceaccount:[^:]{1,63}:)?[^:]{1,253}$/, ''));

const READERS_BY_PLURAL = new Map([
  ['nodes', node],
  ['csinodes', node],
  ['machines', node],
  ['machineconfignodes', node],
  ['baremetalhosts', node],
  ['hostsubnets', node],
  ['nodenetworkstates', node],
  ['users', user],
  ['identities', identity],
  ['useridentitymappings', identity],
  ['oauthclientauthorizations', authorization],
  ['oauthaccesstokens', token],
  ['oauthauthorizetokens', token],
  ['useroauthaccesstokens', token],
]);

export const NAMED_PLURALS = [...READERS_BY_PLURAL.keys()];
/** Each Lease in it has the name of its node. */
export const NODE_LEASE_NAMESPACE = 'kube-node-lease';

export function findNameOfObject(key: string): NameOfObject | undefined {
  const { plural, namespace, name } = parseObjectKey(key);
  if (plural === 'leases' && namespace === NODE_LEASE_NAMESPACE) return node(name);
  return READERS_BY_PLURAL.get(plural)?.(name);
}
