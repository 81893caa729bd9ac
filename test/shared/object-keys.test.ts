import { expect, it } from 'vitest';
import { parseObjectKey } from '../../shared/domain/object-keys';

it.each([
  ['deployments.apps/shop/web.v1', 'deployments.apps', 'deployments', 'shop', 'web.v1'],
  ['nodes/-/master-0.example.com', 'nodes', 'nodes', '', 'master-0.example.com'],
  ['pods/shop/-', 'pods', 'pods', 'shop', ''],
  ['identities.user.openshift.io/-/https://a/b', 'identities.user.openshift.io', 'identities', '', 'https://a/b'],
  ['pods/shop', 'pods', 'pods', 'shop', ''],
  ['deployments.apps', 'deployments.apps', 'deployments', '', ''],
  ['', '', '', '', ''],
])('parses the object key "%s"', (key, resource, plural, namespace, name) => {
  expect(parseObjectKey(key)).toEqual({ resource, plural, namespace, name });
});
