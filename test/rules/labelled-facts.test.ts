import { describe, expect, it } from 'vitest';
import { mask } from '../../server/export/mask';
import { RULES } from '../../server/rules/registry';
import { HOUR_S, openCluster, operatorTable } from '../support/captures';
import {
  INSTALLED,
  MIN,
  OLM_NAMESPACE,
  audit,
  bob,
  conflictLine,
  csv,
  event,
  every,
  fight,
  findingOf,
  lines,
  operator,
  release,
  savedAt,
  stamp,
  toggling,
} from '../support/fixtures';
import { reportOn } from '../support/judge';
import { apiService, crashingPod, daemonSet, node, pod, pool, reportOnGather, subscription } from '../support/subjects';

const judge = (...objects) => reportOn(lines(...objects));
const judgeWrites = (...requests) => reportOn(audit(...requests));
const each = (times, request) => times.map((time) => ({ time, ...request }));
const updating = (conditions = {}) => release([['4.19.2', -4 * HOUR_S], INSTALLED], conditions);
const FAILING = { Failing: ['True', -600, 'Broken', 'It is broken'] };
const owned = (...owners) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: {
    name: 'web',
    namespace: OLM_NAMESPACE,
    ownerReferences: owners.map((name) => ({
      apiVersion: 'operators.coreos.com/v1alpha1',
      kind: 'ClusterServiceVersion',
      name,
      uid: name,
    })),
  },
});
const CSV_LISTING = `$ oc -n ${OLM_NAMESPACE} get csv\nNAME   DISPLAY   VERSION   REPLACES   PHASE\nhere   Here      1.0.0                Succeeded\n`;
const BUSY_CONSOLE = {
  apiVersion: 'operator.openshift.io/v1',
  kind: 'Console',
  metadata: { name: 'cluster' },
  status: { conditions: [{ type: 'Progressing', status: 'True', lastTransitionTime: stamp(-HOUR_S) }] },
};

/** Each fact as `label | value | note`. */
const listFacts = (report, kind) =>
  findingOf(report, kind)?.facts.map(({ label, value, note }) => [label, value, note].filter(Boolean).join(' | '));

/** By rule, an input that it has a typical finding in, and the facts of that finding. */
const TYPICAL = {
  unavailable: [
    () => judge(operator('dns', { Available: ['False', -600] }), savedAt(0)),
    ['Duration | At least 10 min'],
  ],
  degraded: [
    () => judge(toggling('dns', 'Degraded', [0, 10, 3600, 3630])),
    ['Duration | 40 s in all | 2 times, the longest 30 s'],
  ],
  flapping: [
    () => judge(toggling('dns', 'Available', every(MIN, 4))),
    ['Changes | 4 in 180 s', 'Condition | Available'],
  ],
  'stuck-progressing': [
    () => judge(operator('dns', { Progressing: ['True', -HOUR_S] }), savedAt(0)),
    ['Duration | At least 1 h'],
  ],
  'version-missing': [
    () => judge(operator('dns', {}, { version: null }), operator('etcd')),
    ['Version | None reported | 1 other operator has one', 'Conditions | Available, not Degraded'],
  ],
  'version-lagging': [
    () => judge(release([['4.19.2', -3 * HOUR_S, -2 * HOUR_S], INSTALLED]), operator('dns'), savedAt(0)),
    ['Version | Still 4.19.1 | not 4.19.2', 'Delay | 2 h | since the cluster completed 4.19.2'],
  ],
  'upgrade-blocked': [
    () => judge(updating(), operator('dns', { Upgradeable: ['False', -60] })),
    ['Blocks | The next minor update | while this one runs'],
  ],
  'cluster-failing': [() => judge(release([INSTALLED], FAILING)), ['Update | None is running']],
  'node-not-ready': [
    () =>
      reportOnGather(
        updating(),
        node('n1', { cordoned: true, notReadySince: -30 * MIN }),
        pool('worker', { Updating: ['True', -HOUR_S] }),
      ),
    ['Duration | At least 30 min', 'Update | Under way on this node'],
  ],
  'node-degraded': [
    () => reportOnGather(node('n1', { state: 'Degraded' })),
    ['Duration | Not known', 'Reported by | The machine-config daemon'],
  ],
  'pool-degraded': [() => reportOnGather(pool('worker', { Degraded: ['True', -600] })), ['Duration | At least 10 min']],
  'pool-paused': [
    () => reportOnGather(pool('worker', {}, { paused: true, updated: 1 })),
    ['Waiting | 2 of 3 nodes | will not be updated', 'Duration | Not known'],
  ],
  'workload-unavailable': [
    () =>
      reportOnGather(
        daemonSet('openshift-dns/dns', 1, 3),
        ...['a', 'b'].map((name) =>
          pod(`openshift-dns/${name}`, { owner: ['DaemonSet', 'dns'], notReadySince: -HOUR_S }),
        ),
      ),
    ['Not ready | Pod a | and 1 other pod', 'Duration | At least 1 h'],
  ],
  'pod-failing': [() => reportOnGather(crashingPod('openshift-dns/a')), ['Time not ready | At least 30 min']],
  'apiservice-unavailable': [
    () => reportOnGather(apiService('v1.apps.openshift.io', ['False', -600])),
    ['Duration | At least 10 min'],
  ],
  'write-fight': [
    () => judgeWrites(fight(every(26, 12), { bodies: true }), { time: 26.01, by: bob, code: 409 }),
    ['Period | About 26 s | 12 rounds', 'Reply time | 30 ms | by bob', 'Refused | 1 of 13 replies | HTTP 409'],
  ],
  'hot-loop': [
    () => judgeWrites(each(every(2, 30), { noOp: true, body: { spec: { replicas: 1 } } })),
    ['Written | 30 times in 58 s | no lasting change', 'Period | About 2 s'],
  ],
  'conflict-storm': [
    () => judgeWrites(each(every(1, 12), { code: 409 })),
    ['Refused | 12 times in 11 s | HTTP 409', 'Reason | Conflict'],
  ],
  'refused-writes': [
    () => judgeWrites(each(every(MIN, 12), { code: 403 }), { time: 12 * MIN }),
    ['Refused | 12 times in 11 min | HTTP 403, no message in the data', 'Request | Update | a later write succeeded'],
  ],
  'recreate-loop': [
    () =>
      judgeWrites(each(every(5 * MIN, 3), { verb: 'delete' }), each(every(5 * MIN, 3, 1), { verb: 'create', by: bob })),
    ['Recreated | 3 times in 10 min', 'Deleted by | ann', 'Created by | bob'],
  ],
  'owner-conflict': [
    () => judge(csv('new', [[-600, 'Failed', 'OwnerConflict']]), savedAt(0)),
    ['In dispute | Not in the data', 'Duration | At least 10 min'],
  ],
  'duplicate-owner': [
    () => judge(owned('a', 'a')),
    [`Owner | clusterserviceversions/${OLM_NAMESPACE}/a`, 'Listed | 2 times', 'Trend | Not known | only one snapshot'],
  ],
  'install-loop': [
    () =>
      judge(
        csv(
          'loop',
          every(5 * MIN, 3).flatMap((time) => [
            [time, 'Succeeded'],
            [time + 1, 'Pending'],
          ]),
        ),
      ),
    ['Reinstalled | 3 times in 10 min'],
  ],
  'csv-failed': [() => judge(csv('old', [[-600, 'Failed', 'Timeout']]), savedAt(0)), ['Duration | At least 10 min']],
  'csv-stuck': [() => judge(csv('new', [[-HOUR_S, 'Pending']]), savedAt(0)), ['Duration | At least 1 h']],
  'subscription-failed': [
    () => reportOnGather(subscription('shop/db', { ResolutionFailed: ['True', -HOUR_S] })),
    ['Duration | At least 1 h'],
  ],
  'stale-owner': [
    () => reportOn({ owned: lines(owned('gone')), listing: CSV_LISTING }),
    [`Owner | clusterserviceversions/${OLM_NAMESPACE}/gone | not in the listing of its namespace`],
  ],
  'stuck-condition': [
    () => judge(BUSY_CONSOLE, savedAt(0)),
    ['Condition | Progressing=True', 'Duration | At least 1 h'],
  ],
  'condition-hygiene': [
    () => judge(operator('dns', { Available: ['True', 0, '', 'Installed at'] })),
    ['No reason | Available', 'Unfinished message | Available'],
  ],
  'never-progressing': [
    () => judge(release([['4.20.0', 0, HOUR_S], INSTALLED]), operator('dns', {}, { version: '4.20.0' })),
    ['Update | To 4.20.0 | from 4.19.1', 'Waited for it | Not known | its turn may have been too short to report'],
  ],
  'progressing-during-node-rollout': [
    () =>
      judge(
        updating(),
        operator('machine-config', { Progressing: ['True', -20 * MIN] }),
        operator('dns', { Progressing: ['True', -10 * MIN] }, { version: '4.19.2' }),
        savedAt(0),
      ),
    ['Duration | At least 10 min | once'],
  ],
  'repeating-event': [
    () => judge(event(0, 'Back-off', { reason: 'BackOff', count: 21 })),
    ['Event | BackOff | 21 times', 'Message | Back-off'],
  ],
};

it.each(RULES.map(({ kind }) => kind))('gives the facts of a typical finding of %s', async (kind) => {
  const [makeReport, expected] = TYPICAL[kind];
  expect(listFacts(await makeReport(), kind)).toEqual(expected);
});

describe('caveats', () => {
  it('counts the outages before the ongoing one', async () => {
    const report = await judge(toggling('dns', 'Available', [-3600, -3590, -600]), savedAt(0));
    expect(listFacts(report, 'unavailable')).toEqual(['Duration | At least 10 min | once before']);
  });

  it('says that the cluster was installing', async () => {
    const report = await judge(release([['4.19.1', -60, HOUR_S]]), toggling('dns', 'Available', [0, 10]));
    expect(listFacts(report, 'unavailable')).toEqual(['Duration | 10 s', 'Cluster | Was installing']);
  });

  it('says that the object was deleted', async () => {
    const object = csv('old', [[-600, 'Failed', 'Timeout']]);
    const report = await judge({ type: 'ADDED', object }, savedAt(0), { type: 'DELETED', object });
    expect(listFacts(report, 'csv-failed').at(-1)).toBe('Afterwards | Deleted');
  });

  it('says that only a paste without a time shows the end', async () => {
    const cluster = await openCluster();
    await cluster.add({ saved: lines(operator('dns', { Available: ['False', -600] }), savedAt(0)) });
    await cluster.add({ paste: operatorTable(['dns', 'True']) });
    expect(listFacts(await cluster.report(), 'unavailable').at(-1)).toBe(
      'Ended in | A paste with no time | assumed to be the newest data',
    );
  });

  it('says that a few conflicts do not explain an outage', async () => {
    const report = await reportOn({
      saved: lines(operator('dns', { Available: ['False', -600] })),
      log: conflictLine(0, 'clusteroperators.config.openshift.io', 'dns', ''),
    });
    expect(listFacts(report, 'conflict-storm')).toEqual([
      'Conflicts | 1 in a log | too few or too far apart for a storm',
      'Outage | Not explained by this alone | of its operator',
    ]);
  });
});

it('masks the user names and addresses in facts', async () => {
  const person = { user: 'jdoe77', agent: '' };
  const report = await reportOn({
    audit: audit(
      each(every(5 * MIN, 3), { verb: 'delete', by: person }),
      each(every(5 * MIN, 3, 1), { verb: 'create' }),
    ),
    events: lines(event(0, 'No route to 10.9.8.7', { reason: 'BackOff', count: 21 })),
  });
  expect(listFacts(mask(report), 'recreate-loop')).toContain('Deleted by | user-1');
  expect(listFacts(mask(report), 'repeating-event')).toContain('Message | No route to ip-1');
});
