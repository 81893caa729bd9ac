// The files of a made-up site, in which each private name is marked in one place and stands bare in another.
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { MILLISECOND, SECOND } from '../../shared/lib/time';
import { T0, blipsOf } from '../support/stories';

export const PRIVATE_NAMES = /jroe|zeus|hera\b|\bares|[a-f]sample|bigiron|initech|123456789012\b|5e:00:53/gi;

const MESSAGE =
  'zeus, hera, ares and bigiron refuse asample, bsample, csample, esample and jroe in initech-shop: ' +
  'arn:aws:iam::123456789012:user/dsample, 00:00:5e:00:53:af, api.ocp4.initech.priv, quay.io/openshift/origin-cli';

const NAMED_OBJECTS = [
  'users.user.openshift.io/-/asample',
  'identities.user.openshift.io/-/ldap:bsample',
  'oauthclientauthorizations.oauth.openshift.io/-/csample:console',
  'baremetalhosts.metal3.io/hardware/bigiron',
  'leases.coordination.k8s.io/kube-node-lease/ares',
];

/** `person` fights with a controller. */
export function privateSite({ person = 'fsample' } = {}) {
  const controller = serviceAccount('shop', 'controller');
  const rounds = [5, 65, 125, 185, 245].flatMap((second) => [
    { at: T0 + second * SECOND, by: { user: person, agent: 'oc' }, object: 'widgets.initech.com/shop/cart' },
    { at: T0 + second * SECOND + 27 * MILLISECOND, by: controller, object: 'widgets.initech.com/shop/cart' },
  ]);
  const writes = NAMED_OBJECTS.map((object) => ({
    at: T0,
    by: { user: 'esample@initech.com', agent: 'kubectl' },
    object,
  }));
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: '2025-03-04T09:00:00Z' }];
  return {
    'home/jroe/audit_logs/kube-apiserver/zeus.ocp4.example.com-audit.log': auditLog([...writes, ...rounds], 3),
    'home/jroe/operators.log': blipsOf({ message: MESSAGE }),
    'home/jroe/node.json': JSON.stringify({
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'hera' },
      status: { conditions },
    }),
  };
}
