import { describe, expect, it } from 'vitest';
import { renderJunitReport } from '../../server/export/junit-report';
import { DEFAULT_THRESHOLDS } from '../../server/rules/registry';
import {
  INSTALLED,
  MIN,
  at,
  audit,
  changeEvent,
  every,
  findingOf,
  found,
  lines,
  operator,
  release,
  savedAt,
  stamp,
} from '../support/fixtures';
import { reportOn } from '../support/judge';
import { listJunitResults } from '../support/junit';
import { flapscope, folder, serve } from '../support/product';
import { node } from '../support/subjects';

const [NEVER, ROLLOUT] = ['never-progressing', 'progressing-during-node-rollout'];
const [OLD, NEW] = ['4.19.1', '4.20.0'];
const END = 60 * MIN;
const UPDATED = [[NEW, 0, END], INSTALLED];

const interval = (source, keys, from, to, humanMessage, annotations = {}) => ({
  level: 'Info',
  source,
  locator: { keys },
  message: { reason: annotations.reason ?? '', humanMessage, annotations },
  from: stamp(from),
  to: stamp(to),
});
const instant = (keys, time, ...message) => interval('ClusterOperatorMonitor', keys, time, time, ...message);
const progressing = (status, reason = '') => ({ condition: 'Progressing', status, reason });
const CLUSTER_VERSION = { clusterversion: 'version' };

const rollsOut = (name, from, to, reason = 'Deploying') => [
  instant({ clusteroperator: name }, from, 'Rolling out', progressing('True', reason)),
  instant({ clusteroperator: name }, to, 'Done', progressing('False', 'AsExpected')),
];

/**
 * What origin's monitor records of an update. etcd behaves, dns is never Progressing though it is awaited for
 * `dnsWait`, insights is neither, and ingress goes Progressing again while the nodes are updated.
 */
function monitorUpdate({ target = NEW, dnsWait = 5 * MIN, completes = true, isFixed = false, more = [] } = {}) {
  const says = (time, status, text) =>
    instant(CLUSTER_VERSION, time, `changed to Progressing=${status}: ${text}`, progressing(status));
  const working = `Working towards ${target}: 100 of 900 done (11% complete)`;
  const waitsOn = (name, from, to) => {
    const text = `${working}, waiting on ${name}`;
    const span = interval(
      'VersionState',
      CLUSTER_VERSION,
      from,
      to,
      `stayed in Progressing=True: ${text}`,
      progressing('True'),
    );
    return [says(from, 'True', text), span, says(to, 'True', working)];
  };
  const reaches = (name, time) => instant({ clusteroperator: name }, time, `versions: operator ${OLD} -> ${target}`);
  const items = [
    interval('E2ETest', { 'e2e-test': 'upgrade' }, -5 * MIN, END + 5 * MIN, 'e2e test finished As "Passed"'),
    says(0, 'True', working),
    ...waitsOn('etcd', MIN, 9 * MIN),
    ...rollsOut('etcd', MIN, 9 * MIN),
    reaches('etcd', 9 * MIN),
    reaches('insights', 10 * MIN),
    ...rollsOut('ingress', 10 * MIN, 12 * MIN),
    reaches('ingress', 12 * MIN),
    ...waitsOn('dns', 20 * MIN, 20 * MIN + dnsWait),
    reaches('dns', 20 * MIN + dnsWait),
    ...rollsOut('machine-config', 30 * MIN, 59 * MIN),
    reaches('machine-config', 59 * MIN),
    ...(isFixed ? rollsOut('dns', 20 * MIN, 21 * MIN) : rollsOut('ingress', 40 * MIN, 42 * MIN, 'Reconciling')),
    ...(completes ? [says(END, 'False', `Cluster version is ${target}`)] : []),
    ...more,
  ];
  return JSON.stringify({ items: items.toSorted((a, b) => a.from.localeCompare(b.from)) });
}

const listBoth = (report) => [found(report, NEVER), found(report, ROLLOUT)];
const [DNS, INGRESS] = [['info clusteroperator/dns'], ['info clusteroperator/ingress']];
const resultOf = (report, ...test) =>
  listJunitResults(
    renderJunitReport(report, () => true),
    ...test,
  ).join();
const updated = (name, conditions = {}) => operator(name, conditions, { version: NEW });

describe('in CI intervals', () => {
  it.each([{}, { history: lines(release(UPDATED)) }])('finds both, only for information', async (others) => {
    const report = await reportOn({ intervals: monitorUpdate(), ...others });
    expect(listBoth(report)).toEqual([DNS, INGRESS]);
    expect(findingOf(report, NEVER)).toMatchObject({
      confidence: 'proven',
      summary: 'dns never went Progressing during the update from 4.19.1 to 4.20.0, which waited 5 min for it.',
    });
    expect(findingOf(report, ROLLOUT)).toMatchObject({ from: stamp(40 * MIN), count: 1, reasons: ['Reconciling'] });
    expect([report.verdict.level, report.incidents]).toEqual(['clear', []]);
    expect([resultOf(report, NEVER, 'etcd'), resultOf(report, ROLLOUT, 'dns')]).toEqual(['passed', 'passed']);
  });

  it.each([
    ['a wait of 3 minutes', { dnsWait: 3 * MIN }, [DNS, INGRESS]],
    ['a shorter wait', { dnsWait: 3 * MIN - 1 }, [[], INGRESS]],
    ['a patch update', { target: '4.19.2' }, [[], INGRESS]],
    ['an update that keeps its version', { target: OLD }, [[], []]],
    ['an update that did not complete', { completes: false }, [[], INGRESS]],
    ['Progressing after the update', { more: rollsOut('etcd', END + MIN, END + 2 * MIN) }, [DNS, INGRESS]],
    [
      'an operator that has yet to update',
      {
        more: [
          ...rollsOut('network', 31 * MIN, 35 * MIN),
          instant({ clusteroperator: 'network' }, 35 * MIN, `versions: operator ${OLD} -> ${NEW}`),
        ],
      },
      [DNS, INGRESS],
    ],
  ])('judges %s', async (_, options, expected) => {
    expect(listBoth(await reportOn(monitorUpdate(options)))).toEqual(expected);
  });

  const infrastructure = {
    apiVersion: 'config.openshift.io/v1',
    kind: 'Infrastructure',
    metadata: { name: 'cluster' },
    status: { controlPlaneTopology: 'SingleReplica' },
  };
  const staticPods = (count) =>
    updated('kube-scheduler', {
      Available: ['True', -END, 'AsExpected', `StaticPodsAvailable: ${count} nodes are active`],
      Progressing: ['False', 15 * MIN],
    });

  it.each([
    ['single-node', [infrastructure]],
    ['single-node', [node('a', { role: 'master' }), node('b')]],
    ['single-node', [staticPods(1)]],
    ['replaced an unfinished one', [release([[NEW, 0, END], ['4.19.5', -END], INSTALLED])]],
    ['more than one update', [release([[NEW, 0, END], ['4.19.5', -END, -MIN], INSTALLED])]],
  ])('skips both with the reason "%s"', async (reason, objects) => {
    const report = await reportOn({ intervals: monitorUpdate(), objects: lines(objects) });
    expect(listBoth(report)).toEqual([[], []]);
    for (const kind of [NEVER, ROLLOUT])
      expect(resultOf(report, kind, 'dns')).toMatch(new RegExp(`^skipped.*${reason}`));
  });

  it('does not take one node of three for a single-node cluster', async () => {
    const objects = lines(node('a', { role: 'master' }), staticPods(3));
    expect(listBoth(await reportOn({ intervals: monitorUpdate(), objects }))).toEqual([DNS, INGRESS]);
  });

  it('claims no absence in a window that lacks the start of the update', async () => {
    const report = await reportOn(monitorUpdate(), { window: { from: at(15 * MIN) } });
    expect(listBoth(report)).toEqual([[], INGRESS]);
  });
});

describe('in other data', () => {
  it('goes by lastTransitionTime in saved objects', async () => {
    const report = await reportOn(
      lines(
        release(UPDATED),
        updated('dns'),
        updated('etcd', { Progressing: ['False', 9 * MIN] }),
        updated('ingress', { Progressing: ['False', END + MIN] }),
        operator('add-on', {}, { version: '1.2.3' }),
      ),
    );
    expect(listBoth(report)).toEqual([DNS, []]);
    expect(findingOf(report, NEVER).confidence).toBe('likely');
    expect(['etcd', 'ingress', 'add-on'].map((name) => resultOf(report, NEVER, name))).toEqual([
      'passed',
      'skipped: The data does not follow clusteroperator/ingress through its update.',
      'skipped: The data does not follow clusteroperator/add-on through its update.',
    ]);
    expect(resultOf(report, ROLLOUT)).toBe('skipped: The data does not show machine-config Progressing in its update.');
  });

  it('excuses an operator that still has the previous version when the data ends', async () => {
    const rollingOut = (name, since, version) => operator(name, { Progressing: ['True', since] }, { version });
    const report = await reportOn(
      lines(
        release([[NEW, 0], INSTALLED]),
        rollingOut('machine-config', 30 * MIN, OLD),
        rollingOut('network', 35 * MIN, OLD),
        rollingOut('ingress', 35 * MIN, NEW),
        savedAt(40 * MIN),
      ),
    );
    expect(found(report, ROLLOUT)).toEqual(INGRESS);
  });

  it('does not take the silence of events for proof', async () => {
    const events = every(2 * MIN, 40, -5 * MIN).map((time, index) =>
      changeEvent(time, 'etcd', 'Degraded', index % 2 ? 'False' : 'True'),
    );
    const objects = lines(release(UPDATED), updated('dns', { Progressing: ['False', 2 * END] }));
    expect(found(await reportOn({ events: lines(events), objects }), NEVER)).toEqual([]);
  });

  it('follows an audit log with bodies', async () => {
    const status = (time, object, body) => ({ time, object, subresource: 'status', body });
    const writeRelease = (time, history, message) =>
      status(
        time,
        'clusterversions.config.openshift.io/-/version',
        release(history, message && { Progressing: ['True', 0, '', message] }),
      );
    const running = [[NEW, 0], INSTALLED];
    const log = audit(
      every(MIN, 70, -5 * MIN).map((time) => ({ time })),
      writeRelease(MIN, running, `Working towards ${NEW}: waiting on dns`),
      status(7 * MIN, 'clusteroperators.config.openshift.io/-/dns', updated('dns')),
      writeRelease(7 * MIN, running, `Working towards ${NEW}`),
      writeRelease(END, UPDATED),
    );
    expect(findingOf(await reportOn(log), NEVER).summary).toContain('which waited 6 min for it');
  });

  it('does not judge an install', async () => {
    const report = await reportOn({ intervals: monitorUpdate(), history: lines(release([[NEW, 0, END]])) });
    expect([...listBoth(report), resultOf(report, NEVER)]).toEqual([[], [], 'skipped: The data shows no update.']);
  });
});

describe('as warnings', () => {
  const cwd = folder({
    'runs/faulty/e2e-events.json': monitorUpdate(),
    'runs/fixed/e2e-events.json': monitorUpdate({ isFixed: true }),
    'runs/patch/e2e-events.json': monitorUpdate({ isFixed: true, target: '4.19.2' }),
    'rules.yaml': `rules:\n  ${NEVER}: { severity: warning }\n  ${ROLLOUT}: { severity: warning }\n`,
    'known.yaml': `- { kind: ${ROLLOUT}, subject: clusteroperator/ingress, reason: Reconciling, bug: "https://bugs.example.com/1" }\n`,
  });
  const run = (...args) => flapscope([...args, '--config', 'rules.yaml'], { cwd });

  it('fail the gate, unless they are known', async () => {
    const { code, stdout } = await run(
      'report',
      'runs/faulty',
      '-f',
      'junit',
      '--fail-on',
      'warning',
      '--known-issues',
      'known.yaml',
    );
    expect([code, listJunitResults(stdout, NEVER, 'dns'), listJunitResults(stdout, ROLLOUT, 'ingress')]).toEqual([
      1,
      ['failed'],
      ['failed', 'passed'],
    ]);
  });

  it('are fixed only by an update that could have shown them', async () => {
    const { findings } = JSON.parse((await run('compare', 'runs/faulty', 'runs/patch', '-f', 'json')).stdout);
    expect(findings).toMatchObject([
      { kind: NEVER, status: 'not-shown', note: 'The second side has a patch update.' },
      { kind: ROLLOUT, status: 'fixed' },
    ]);
  });

  it('are counted among the runs that could have shown them', async () => {
    const data = folder();
    await run('import', '--runs', 'runs', '--data', data);
    const server = await serve(['--data', data, '--config', 'rules.yaml'], { cwd });
    const { findings } = await server.get('/api/v1/fleet');
    const shares = Object.fromEntries(findings.map(({ kind, share }) => [kind, `${share.hits} of ${share.runs}`]));
    expect(shares).toEqual({ [NEVER]: '1 of 2', [ROLLOUT]: '1 of 3' });
  });

  it('are not taken for the cause of an outage', async () => {
    const thresholds = { ...DEFAULT_THRESHOLDS, severities: { [NEVER]: 'warning' } };
    const outage = {
      Available: ['False', 10 * MIN, 'Down', 'Cluster operator etcd is degraded'],
      Progressing: ['False', MIN],
    };
    const input = lines(release(UPDATED), updated('etcd'), updated('kube-apiserver', outage));
    const { incidents } = await reportOn(input, { settings: { thresholds } });
    expect(incidents.map(({ start }) => start)).toEqual(['clusteroperator/kube-apiserver', 'clusteroperator/etcd']);
  });
});
