import { expect, it } from 'vitest';
import { z } from 'zod';
import { mask } from '../../server/export/mask';
import { FIELD_ROLES } from '../../server/export/masking/field-roles';
import { countedWritesSchema } from '../../shared/api/counted-responses';
import { overviewSchema } from '../../shared/api/overview-responses';
import { objectViewSchema, operatorViewSchema } from '../../shared/api/view-responses';
import { ratesSchema, writeGroupsSchema } from '../../shared/api/write-responses';
import { flapscope, folder } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';

it.each([
  ['dial tcp 172.30.61.14:443: refused by 172.30.61.14', 'dial tcp ip-1:443: refused by ip-1'],
  ['Get "https://[fd02::1]:443/x" from 2620:52:0:1::7.', 'Get "https://[ip-1]:443/x" from ip-2.'],
  ['lookup api.prod.acme.com, then API.prod.acme.com.', 'lookup host-1, then host-1.'],
  ['node "ip-10-0-1-2.ec2.internal" is down', 'node "host-1" is down'],
  ['node/bigiron7 failed; pod etcd-bigiron7 too', 'node/host-1 failed; pod etcd-host-1 too'],
  ['no route to db.acme.c…', 'no route to …'],
  ['https://api.prod-x7k2.acme.com and pool prod-x7k2-a', 'https://host-1 and pool host-2-a'],
  ['status.acme.com, acme.com-tls and db.acme.online', 'host-1, host-2-tls and host-3'],
  ['endpoint:fd00:aa::9 and fd00:1:2:3:4:5:6:7:2379', 'endpoint:ip-1 and ip-2:2379'],
  [
    'nodes "big02" not found; User "jsmith" cannot get; node is down',
    'nodes "host-1" not found; User "user-1" cannot get; node is down',
  ],
  ['ask jo@acme.com', 'ask user-1'],
  ['Node cp-2 is not ready; 4 operators name it', 'Node host-1 is not ready; 4 operators name it'],
  ['Node zeus of nodes/zeus.acme.com runs etcd-zeus', 'Node host-1 of nodes/host-1 runs etcd-host-1'],
  ['nodes/master.acme.com is in the pool master', 'nodes/host-1 is in the pool master'],
  ['nodes/zeus.acme.com.yaml has nodes/zeus.acme.com, or zeus', 'nodes/host-1.yaml has nodes/host-1, or host-1'],
  ['during the reboot of node zeus', 'during the reboot of node host-1'],
  ['node="zeus" {"nodeName":"hera"} zeus', 'node="host-1" {"nodeName":"host-2"} host-1'],
  ['on ci-ln-abc12-master-0', 'on host-1'],
  [
    '/home/jroe/a, /Users/kim/b and C:\\Users\\Jo Doe\\c of JRoe',
    '/home/user-1/a, /Users/user-2/b and C:\\Users\\user-3\\c of user-1',
  ],
  [
    'audit_logs/kube-apiserver/zeus.acme.priv-audit.log.gz of zeus',
    'audit_logs/kube-apiserver/host-1-audit.log.gz of host-1',
  ],
  ['logs/cp02-audit-2025-03-04T10-00-00.123.log of cp02', 'logs/host-1-audit-2025-03-04T10-00-00.123.log of host-1'],
  ['users/asample, identities/ldap:bsample: asample bsample', 'users/user-1, identities/ldap:user-2: user-1 user-2'],
  ['oauthclientauthorizations/csample:console', 'oauthclientauthorizations/user-1:console'],
  ['baremetalhosts/openshift-machine-api/box-rack7', 'baremetalhosts/openshift-machine-api/host-1'],
  ['*.apps.ocp4.initech.ocp in initech-shop of ocp4', '*.host-1 in host-2-shop of host-3'],
  ['vc.initech.vsphere; connect to nas.initech', 'host-1; connect to host-2'],
  [
    '1 of 3 members are available, zeus is unhealthy, hera has not started',
    '1 of 3 members are available, host-1 is unhealthy, host-2 has not started',
  ],
  [
    'pod/kube-apiserver-zeus, pods/openshift-etcd/installer-7-hera',
    'pod/kube-apiserver-host-1, pods/openshift-etcd/installer-7-host-2',
  ],
  ['Successfully assigned shop/cart to zeus', 'Successfully assigned shop/cart to host-1'],
  ['arn:aws:iam::123456789012:user/dsample. dsample of 123456789012', 'arn-1. user-1 of account-1'],
  [
    '/resourceGroups/initech-rg/ and projects/initech-prod/zones/a',
    '/resourceGroups/account-1/ and projects/account-2/zones/a',
  ],
  ['mac:00:00:5e:00:53:af, 00:00:5E:00:53:AF, 00-00-5e-00-53-b0', 'mac:mac-1, mac-1, mac-2'],
  ['http://jo:secret@proxy7:3128', 'http://user-1@host-1:3128'],
  [
    'nodes/zeus ?a=x%2Fzeus&b=%2010.0.0.1&c=jo%40acme.com\\nzeus',
    'nodes/host-1 ?a=x%2Fhost-1&b=%20ip-1&c=user-1\\nhost-1',
  ],
  ['nodes/zeus answers as zeus.initech', 'nodes/host-1 answers as host-2'],
  ['metadata.annotations.acme.com/zone', 'metadata.annotations.host-1/zone'],
  ['default/api-ocp4-acme-com:6443', 'default/host-1:6443'],
  [String.raw`down\nnode \"zeus\"\nUser \"jroe\"`, String.raw`down\nnode \"host-1\"\nUser \"user-1\"`],
  [
    String.raw`down\\nnode \\\"zeus\\\", User \\\"admin\\\"`,
    String.raw`down\\nnode \\\"host-1\\\", User \\\"user-1\\\"`,
  ],
  [
    String.raw`nodes/zeus \u003czeus\u003e\u002610.0.0.1\u003c00:00:5e:00:53:af`,
    String.raw`nodes/host-1 \u003chost-1\u003e\u0026ip-1\u003cmac-1`,
  ],
  [String.raw`db.acme.com\ndb.acme.com\njo@x.org\tquay.io`, String.raw`host-1\nhost-1\nuser-1\tquay.io`],
  [String.raw`C:\Users\nick\tests and C:\Users\runner\a`, String.raw`C:\Users\user-1\tests and C:\Users\user-2\a`],
  ['kube-apiserver-zeus kube-apiserver I0304 on zeus', 'kube-apiserver-host-1 kube-apiserver I0304 on host-1'],
  ['Mar 04 10:00:00 zeus kubenswrapper[123]: I0304', 'Mar 04 10:00:00 host-1 kubenswrapper[123]: I0304'],
  ['openshift-etcd etcd-zeus etcd {}', 'openshift-etcd etcd-host-1 etcd {}'],
  [
    'LabelSets: {cluster="olympus"},{job="node", instance="zeus:9100"},{instance="10.0.0.1:9100"}',
    'LabelSets: {cluster="host-1"},{job="node", instance="host-2:9100"},{instance="ip-1:9100"}',
  ],
  ['User "operator" cannot update the operator', 'User "user-1" cannot update the operator'],
])('masks %s', (text, expected) => {
  expect(mask(text)).toBe(expected);
});

it.each([
  'clusterserviceversions.operators.coreos.com/ns/packageserver.v0.10.1',
  'metadata.labels.app.kubernetes.io/name flips at 2025-03-04T10:00:00.123Z',
  '4.19.0-0.nightly-2025-03-04-101010 and 4.15.0-ec.2 in audit.log.gz:12',
  'system:serviceaccount:kube-system:deployment-controller gave A_B::C_D',
  'pull quay.io/openshift/cli and https://registry.redhat.io/v2/; see https://docs.openshift.com/',
  'Post "https://webhook.shop.svc:443", https://kubernetes.default.svc.cluster.local and https://localhost:6443',
  'pod/kube-apiserver-operator-5d8f, pod/etcd-quorum-guard-5d8f and etcd-serving-ca-3',
  'v1.Network in controller.go:12, net.ipv4.tcp_syncookies, spec.template.spec and ebs.csi.aws.com',
  'cannot get nodes/proxy of kube-proxy; the node is down; logs/kube-apiserver-audit.log',
  'containers with unready status: [kube-apiserver-cert-syncer kube-apiserver-check-endpoints]',
  'app.kubernetes.io/instance="cart" of the cluster="{}"',
  'Mar 04 10:00:00 failed items[3] of 5',
  'fingerprint 00:11:22:33:44:55:66:77:88:99 at 25-03-04-10-00-00 in getty@tty1.service',
])('leaves %s', (text) => {
  expect(mask(text)).toBe(text);
});

it('masks the names of properties that are subjects, and no others', () => {
  const report = { subjects: { 'nodes/title': ['Ready'] }, title: 'etcd-title' };
  expect(mask(report)).toEqual({
    subjects: { 'nodes/host-1': ['Ready'] },
    title: 'etcd-host-1',
  });
});

it('keeps the plural of a resource whose API group may be the site’s domain', () => {
  const objects = ['widgets.acme.com/a/b', 'deployments.apps/a/b', 'routes.route.openshift.io/a/b'];
  expect(mask({ objects, user: 'route' }).objects).toEqual(['widgets.host-1/a/b', ...objects.slice(1)]);
});

it('masks the host in the name of a manager, but not a version', () => {
  expect(mask([{ manager: 'deploy@zeus' }, { manager: 'deploy@v2' }])).toEqual([
    { manager: 'deploy@host-1' },
    { manager: 'deploy@v2' },
  ]);
});

it('masks a label that has the name of a fixed field, and a private bug tracker', () => {
  const value = { labels: { kind: 'db.acme.com' }, bug: 'https://jira.acme.com/1' };
  expect(mask(value)).toEqual({ labels: { kind: 'host-1' }, bug: 'https://host-2/1' });
});

it('gives a field with enumerated values the role that is never masked', () => {
  const enumerated = new Set();
  JSON.stringify(
    [overviewSchema, ratesSchema, writeGroupsSchema, countedWritesSchema, operatorViewSchema, objectViewSchema].map(
      (schema) => z.toJSONSchema(schema),
    ),
    (key, value) => {
      if (value?.enum) enumerated.add(key);
      return value;
    },
  );
  expect([...enumerated]).toContain('severity');
  expect([...enumerated].filter((field) => FIELD_ROLES.get(field) !== 'fixed')).toEqual([]);
});

it.each(['text', 'json', 'markdown', 'junit', 'html'])('gives the same placeholders in %s', async (format) => {
  const audit =
    auditOf({ fight: true }).replaceAll('system:serviceaccount:openshift-cluster-version:default', 'jdoe77') +
    blipsOf({ message: 'No route to db.acme.com (10.9.8.7)' });
  const { stdout } = await flapscope(['report', folder({ 'audit.log': audit }), '--mask', '--format', format]);
  expect(stdout.match(/jdoe77|db\.acme|10\.9\.8\.7/g)).toBeNull();
  expect(['No route to host-1 (ip-1)', 'user-1'].map((text) => stdout.includes(text))).toEqual([true, true]);
});
