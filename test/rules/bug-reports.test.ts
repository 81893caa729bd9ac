// Five OpenShift bug reports, retold with made-up data: what must be said of each, and what must not.
import { describe, expect, it } from 'vitest';
import { serviceAccount } from '../../server/demo/simulation';
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { withTemporaryImport } from '../../server/ingest/temporary-import';
import { queryOperatorView } from '../../server/queries/operator-view';
import { CLUSTER_SERVICE_VERSIONS } from '../../shared/domain/object-keys';
import {
  MIN,
  OLM_NAMESPACE,
  audit,
  conflictLine,
  csv,
  every,
  findingOf,
  found,
  lines,
  operator,
  release,
  savedAt,
  stamp,
} from '../support/fixtures';
import { listWarnings, reportOn, toInputFiles } from '../support/judge';

const cvo = serviceAccount('openshift-cluster-version', 'default', 'cluster-version-operator');
const olm = serviceAccount(OLM_NAMESPACE, 'olm-operator-serviceaccount', 'olm');
const OPERATOR = 'operator-lifecycle-manager-packageserver';
const PACKAGESERVER = `clusterserviceversions/${OLM_NAMESPACE}/packageserver`;
const object = `${CLUSTER_SERVICE_VERSIONS}/${OLM_NAMESPACE}/packageserver`;

describe('Bugzilla 1881522: a slow fight over a CSV', () => {
  const leases = every(10, 90).map((time) => ({ time, by: cvo, object: 'leases.coordination.k8s.io/ns/version' }));

  it('names both writers, the rhythm, the replies and the conflicts, from five writes in 15 min', async () => {
    const [starts, replies] = [
      [0, 190, 416, 676, 866],
      [44, 0.021, 0.032, 0.026, 0.024],
    ];
    const rounds = starts.flatMap((time, round) => {
      const codes = [
        [200, 409, 200, 409, 200],
        [200, 200, 409],
        [200, 409, 200, 409],
        [200, 200, 409, 409],
        [200, 409, 200],
      ][round];
      const answers = codes.map((code, index) => ({
        time: time + replies[round] + index * 0.02,
        by: olm,
        code,
        object,
      }));
      return [{ time, by: cvo, object }, ...answers];
    });
    const report = await reportOn(audit(leases, rounds));
    expect(listWarnings(report)).toEqual([`write-fight ${PACKAGESERVER}`]);
    expect(report.findings[0]).toMatchObject({ confidence: 'likely', actors: [cvo.user, olm.user], count: 5 });
    expect(report.findings[0].summary).toContain(
      'cluster-version-operator writes about every 208 s and olm answers 4 of 5 within 21–32 ms; 8 of its 19 writes got HTTP 409.',
    );
  });

  it('finds nothing after the fix', async () => {
    const report = await reportOn(
      audit(leases, [
        { time: 5, by: cvo, object },
        { time: 5.03, by: olm, object },
      ]),
    );
    expect(report).toMatchObject({ findings: [], verdict: { level: 'clear' } });
  });
});

describe('Bugzilla 1723818: a CSV that cannot adopt its APIService', () => {
  it('names the old owner and what else it left behind', async () => {
    const labels = {
      'olm.owner': 'packageserver.v0.9.0',
      'olm.owner.kind': 'ClusterServiceVersion',
      'olm.owner.namespace': OLM_NAMESPACE,
    };
    const spec = { apiservicedefinitions: { owned: [{ group: 'packages.operators.coreos.com', version: 'v1' }] } };
    const report = await reportOn({
      objects: lines(
        csv(
          'packageserver.v0.10.1',
          [
            [0, 'Pending'],
            [1, 'Failed', 'OwnerConflict', 'unable to adopt APIService'],
          ],
          { spec },
        ),
        {
          apiVersion: 'apiregistration.k8s.io/v1',
          kind: 'APIService',
          metadata: { name: 'v1.packages.operators.coreos.com', labels },
        },
        {
          apiVersion: 'rbac.authorization.k8s.io/v1',
          kind: 'ClusterRole',
          metadata: { name: 'packageserver-old', labels },
        },
      ),
      listing: `$ oc get csv -n ${OLM_NAMESPACE}
NAME                    DISPLAY          VERSION   REPLACES   PHASE
packageserver.v0.10.1   Package Server   0.10.1               Failed
`,
    });
    expect(listWarnings(report)).toEqual([`owner-conflict ${PACKAGESERVER}.v0.10.1`]);
    expect(report.findings[0].summary).toContain(
      'apiservices/v1.packages.operators.coreos.com still names packageserver.v0.9.0',
    );
    expect(found(report, 'stale-owner')).toContain('info clusterroles/packageserver-old');
  });

  it('does not call one relapse of 83 s a loop', async () => {
    const phases = [
      [0, 'Succeeded'],
      [900, 'Failed'],
      [900, 'Pending'],
      [901, 'InstallReady'],
      [902, 'Installing'],
      [903, 'Installing'],
      [983, 'Succeeded'],
    ];
    expect((await reportOn(lines(csv('packageserver', phases)))).findings).toEqual([]);
  });
});

describe('Bugzilla 1953715: conflicts, and one blip', () => {
  const said = `E clusteroperator/${OPERATOR} condition/Available status/False reason/ClusterServiceVersionNotSucceeded changed: ClusterServiceVersion ${OLM_NAMESPACE}/packageserver is in phase InstallReady`;
  const cutDown = (time, { user }) => ({
    timestamp: stamp(time),
    verb: 'update',
    username: user,
    name: 'packageserver',
    namespace: OLM_NAMESPACE,
  });
  const ticket = [
    conflictLine(-20 * MIN, CLUSTER_SERVICE_VERSIONS, 'packageserver', OLM_NAMESPACE),
    conflictLine(-16 * MIN, CLUSTER_SERVICE_VERSIONS, 'packageserver', OLM_NAMESPACE),
    `Mar 04 10:00:00.500 ${said}\nMar 04 10:00:00.500 - 19s   ${said}\n`,
    lines(cutDown(0.279, cvo), cutDown(0.304, olm)),
  ].join('\n');

  it('tells the blip and the conflicts, and neither a flap nor a cause', async () => {
    const report = await reportOn(ticket);
    expect(listWarnings(report)).toEqual([`unavailable clusteroperator/${OPERATOR}`]);
    expect(report.findings[0].summary).toContain('Available=False once for 19 s');
    expect(findingOf(report, 'conflict-storm')).toMatchObject({ subject: PACKAGESERVER, operator: OPERATOR, count: 2 });
    expect(report.findings.map(({ summary }) => summary).join()).not.toMatch(/flap|fight|caus/);
  });

  it('lists the write 221 ms before the blip', async () => {
    expect((await reportOn(ticket)).findings[0].evidence.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/^221 ms before: update .*cluster-version/),
    );
    const view = await withTemporaryImport('test', toInputFiles(ticket), DEFAULT_SETTINGS, {}, async (evaluator) =>
      queryOperatorView(await evaluator.evaluate('test'), OPERATOR),
    );
    const [{ at, writes }] = view.before;
    expect(writes.map((write) => [write.user, (at - write.at) / 1000])).toEqual([
      [olm.user, 196],
      [cvo.user, 221],
    ]);
  });
});

it('"Cannot update" for Package Server: repeated owners, and no outage', async () => {
  const owner = {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    name: 'packageserver',
    uid: 'one',
  };
  const metadata = {
    name: 'v1-packages',
    namespace: OLM_NAMESPACE,
    ownerReferences: Array.from({ length: 5 }, () => owner),
  };
  const report = await reportOn({
    objects: lines(
      { apiVersion: 'v1', kind: 'Service', metadata },
      operator(OPERATOR),
      csv('packageserver', [[0, 'Succeeded']]),
    ),
    log: conflictLine(5, CLUSTER_SERVICE_VERSIONS, 'packageserver', OLM_NAMESPACE),
  });
  expect(report.findings).toMatchObject([
    { kind: 'duplicate-owner', subject: `services/${OLM_NAMESPACE}/v1-packages`, count: 5 },
  ]);
});

describe('Bugzilla 1898745: green, with no version', () => {
  const related = [{ group: 'samples.operator.openshift.io', resource: 'configs', name: 'cluster' }];
  const conditions = {
    Available: ['True', 9 * MIN, ''],
    Progressing: ['False', 9 * MIN, '', 'Samples installation successful at '],
  };

  it('tells the missing version, the missing reasons and the stuck resource, and never "healthy"', async () => {
    const config = {
      apiVersion: 'samples.operator.openshift.io/v1',
      kind: 'Config',
      metadata: { name: 'cluster' },
      status: { conditions: [{ type: 'ImageChangesInProgress', status: 'True', lastTransitionTime: stamp(9 * MIN) }] },
    };
    const samples = operator('openshift-samples', conditions, { version: null, related });
    const report = await reportOn(lines(release([['4.19.1', 0]]), operator('dns'), samples, config, savedAt(70 * MIN)));
    expect(report.findings.map(({ kind, severity, operator: name }) => `${severity} ${kind} ${name}`)).toEqual([
      'warning version-missing openshift-samples',
      'info stuck-condition openshift-samples',
      'info condition-hygiene openshift-samples',
    ]);
    expect(findingOf(report, 'stuck-condition').summary).toContain('ImageChangesInProgress=True');
    expect(report.verdict.level).toBe('warning');
    expect(report.verdict.headline).not.toMatch(/healthy/i);
  });

  it('has no warning after the fix', async () => {
    expect(
      listWarnings(await reportOn(lines(release(), operator('dns'), operator('openshift-samples', conditions)))),
    ).toEqual([]);
  });
});
