// What the cluster-version operator and the installer say about operators, and how it yields to their own status.
import { describe, expect, it } from 'vitest';
import { findClaims } from '../../shared/domain/operator-claims';
import { formatClusterVersion } from '../../shared/format/report-text';
import { openCluster } from '../support/captures';
import { INSTALLED, MIN, at, findingOf, lines, operator, release, savedAt, stamp, toggling } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const text = (...rows) => `${rows.flat().join('\n')}\n`;
const row = (cells) =>
  cells
    .map((cell) => cell.padEnd(20))
    .join('')
    .trimEnd();
const table = (header, rows) => text([header.split(' '), ...rows].map(row));
const versionTable = (...rows) =>
  table(
    'NAME VERSION AVAILABLE PROGRESSING SINCE STATUS',
    rows.map((cells) => ['version', ...cells]),
  );
const operatorTable = (...rows) => table('NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE', rows);
const healthy = (name, version = '4.19.1') => [name, version, 'True', 'False', 'False', '9d'];
const updating = (status) => versionTable(['4.19.1', 'True', 'True', '68m', status]);
const waiting = (words) => updating(`Working towards 4.19.2: 7 of 9 done (78% complete), ${words}`);
const logrus = (minutes, message) => `time="${stamp(minutes * MIN)}" level=info msg=${JSON.stringify(message)}`;
const klog = (minutes, message) =>
  `${stamp(minutes * MIN)} I0304 ${stamp(minutes * MIN).slice(11, 19)}.000000 1 sync_worker.go:1] ${message}`;
const applying = (minutes, state) => klog(minutes, `apply: 4.19.2 on generation 2 in state ${state} at attempt 0`);
const conditionsOf = (report, name) => report.operators.find((candidate) => candidate.name === name)?.conditions;
const STILL_WAITING = 'Still waiting for the cluster to initialize: ';
const GAVE_UP = 'failed to initialize the cluster: ';
const SLOW = 'which is longer than expected';
const DNS_DEGRADED = 'Cluster operator dns is degraded';
const failing = (message, since = -10 * MIN) => release([INSTALLED], { Failing: ['True', since, 'Failed', message] });

describe('the wordings', () => {
  it.each([
    ['Cluster operator dns is not available', ['dns unavailable']],
    ['Cluster operators dns, etcd are not available', ['dns unavailable', 'etcd unavailable']],
    ['Cluster operators dns,\n    etcd are\n    degraded', ['dns degraded', 'etcd degraded']],
    ['Cluster operator dns is reporting a failure', ['dns degraded']],
    ['Cluster operator dns is reporting a failure: no pods\n* Could not update', ['dns degraded no pods']],
    ['Error while reconciling 4.19.1: the cluster operator dns is degraded', ['dns degraded']],
    ['Unable to apply 4.1.0: the cluster operator dns is failing', ['dns degraded']],
    ['Unable to apply 4.19.2: the cluster operator dns is not available', ['dns unavailable']],
    ['wait has exceeded 40 minutes for these operators: dns, etcd, please help', ['dns degraded', 'etcd degraded']],
    [
      `${DNS_DEGRADED} (*errors.errorString: cluster operator dns is Degraded=True: A::B, no pods`,
      ['dns degraded A::B no pods'],
    ],
    ['cluster operator dns is Available=False: A::B: no pods', ['dns unavailable A::B no pods']],
    ['Cluster operator dns cannot be upgraded: Old: pods', ['dns not-upgradeable Old: pods']],
    ['Cluster operator dns cannot be upgraded between minor versions: pods', ['dns not-upgradeable pods']],
    [
      'Multiple cluster operators should not be upgraded between minor or major versions:\n* Cluster operator dns should not be upgraded between minor or major versions: Old: pods',
      ['dns not-upgradeable Old pods'],
    ],
    [
      `waiting on dns, etcd over 30 minutes and machine-config over 90 minutes ${SLOW}`,
      ['dns overdue 30', 'etcd overdue 30', 'machine-config overdue 90'],
    ],
    ['Cluster operator dns is still updating', ['dns at-other-version']],
    ['Some cluster operators are still updating: dns, etcd', ['dns awaited', 'etcd awaited']],
    ['Cluster operators dns, etcd are updating versions', ['dns awaited', 'etcd awaited']],
    ['Cluster operator dns has not yet reported success', ['dns awaited']],
    ['Unable to apply 4.6.1: the cluster operator dns has not yet successfully rolled out', ['dns awaited']],
    ['Working towards 4.19.2: 7 of 9 done (78% complete), waiting up to 40 minutes on dns', ['dns awaited']],
    ['These cluster operators were not stable: [dns, etcd]', ['dns awaited', 'etcd awaited']],
    ['Unable to apply 4.19.2: some cluster operators are not available', []],
    ['Error while reconciling 4.19.1: a cluster operator is degraded', []],
    ['Cluster operators that are degraded block an update', []],
    ['I think the cluster operator above is degraded, and I am waiting on support over 30 minutes now', []],
    ['Cluster operator dns is not degraded', []],
  ])('reads %j', (sentence, expected) => {
    const claims = findClaims(sentence).map(({ operator: name, state, reason, message, minutes }) =>
      [name, state, reason, message, minutes].filter(Boolean).join(' '),
    );
    expect(claims).toEqual(expected);
  });
});

describe('a quoted fault', () => {
  it.each([
    ['the ClusterVersion', lines(failing(DNS_DEGRADED))],
    [
      'its row',
      versionTable([
        '4.19.1',
        'True',
        'False',
        '9d',
        'Error while reconciling 4.19.1: the cluster operator dns is degraded',
      ]),
    ],
    ['oc adm upgrade', text('Failing=True:', '', '  Reason: ClusterOperatorDegraded', `  Message: ${DNS_DEGRADED}`)],
    ["the installer's log", text(logrus(0, GAVE_UP + DNS_DEGRADED))],
    [
      "the installer's bullets",
      text(`ERROR ${GAVE_UP}Multiple errors are preventing progress:`, `ERROR * ${DNS_DEGRADED}`),
    ],
    [
      "the cluster-version operator's log",
      text(applying(0, 'Reconciling'), klog(1, `error running apply: ${DNS_DEGRADED}`)),
    ],
    [
      "CI's intervals",
      text(
        `Mar 04 10:05:00.558 E clusterversion/version changed Failing to True: ClusterOperatorDegraded: ${DNS_DEGRADED}`,
      ),
    ],
    ['wrapped prose', text('The job ends with Cluster operator dns', 'is degraded, every time.')],
  ])('is likely, and no transition, in %s', async (_, input) => {
    const report = await reportOn(input);
    expect(findingOf(report, 'degraded')).toMatchObject({
      subject: 'clusteroperator/dns',
      confidence: 'likely',
      ongoing: true,
      summary: expect.stringContaining('The cluster-version operator says so'),
    });
    expect(report.operators).toMatchObject([{ name: 'dns', transitions: { Degraded: 0 } }]);
  });

  it('counts once in two copies of a log and in a later import', async () => {
    const log = text(klog(0, DNS_DEGRADED), klog(3, DNS_DEGRADED));
    const cluster = await openCluster();
    await cluster.add({ log, copy: log });
    await cluster.add({ longer: log + text(klog(6, DNS_DEGRADED)) });
    const finding = findingOf(await cluster.report(), 'degraded');
    expect([finding.count, finding.summary]).toEqual([1, expect.stringContaining('for at least 6 min')]);
  });

  it('is over once the log goes on without it, though no recovery is claimed', async () => {
    const report = await reportOn(text(klog(0, DNS_DEGRADED), klog(3, DNS_DEGRADED), applying(30, 'Reconciling')));
    expect(findingOf(report, 'degraded')).toMatchObject({ ongoing: false, severity: 'warning' });
    expect(conditionsOf(report, 'dns').Degraded.status).toBe('Unknown');
  });

  it('belongs to no window before it', async () => {
    const input = {
      saved: lines(toggling('etcd', 'Progressing', [0, 60])),
      log: text(logrus(60, GAVE_UP + DNS_DEGRADED)),
    };
    expect(listWarnings(await reportOn(input, { window: { from: at(0), to: at(5 * MIN) } }))).toEqual([]);
  });

  it('is over when a later row of the ClusterVersion shows no failure', async () => {
    const report = await reportOn(
      versionTable(
        ['4.19.1', 'True', 'True', '20m', 'Unable to apply 4.19.2: the cluster operator dns is not available'],
        ['4.19.1', 'True', 'True', '21m', 'Working towards 4.19.2: 7 of 9 done (78% complete)'],
      ),
    );
    expect([listWarnings(report), report.update.state]).toEqual([[], 'progressing']);
  });
});

describe("the operator's own status", () => {
  it('wins over an older quote, which the report says', async () => {
    const report = await reportOn({
      log: text(logrus(-5, GAVE_UP + DNS_DEGRADED)),
      saved: lines(operator('dns'), savedAt(0)),
    });
    expect(listWarnings(report)).toEqual([]);
    expect(report.operators).toMatchObject([
      { conditions: { Degraded: { status: 'False' } }, transitions: { Degraded: 0 } },
    ]);
    expect(report.assumptions).toContain(
      'The cluster-version operator calls dns degraded, but the operator itself shows Degraded=False. The message is older than that status.',
    );
  });

  it('wins over a newer quote too', async () => {
    const cluster = await openCluster();
    await cluster.add({ saved: lines(operator('dns'), savedAt(0)) });
    await cluster.add({ log: text(klog(120, DNS_DEGRADED)) });
    const report = await cluster.report();
    expect(conditionsOf(report, 'dns').Degraded.status).toBe('False');
    expect(report.assumptions).toContainEqual(expect.stringContaining('The message is newer than that status'));
  });

  it("is named in the ClusterVersion's finding where it contradicts the message", async () => {
    const report = await reportOn(lines(failing(DNS_DEGRADED), operator('dns', { Degraded: ['False', -MIN] })));
    expect(listWarnings(report)).toEqual(['cluster-failing clusterversion/version']);
    expect(findingOf(report, 'cluster-failing').summary).toMatch(
      /itself shows Degraded=False\. The message may be older/,
    );
  });

  it('stays proven where the quote agrees', async () => {
    const report = await reportOn(lines(failing(DNS_DEGRADED), operator('dns', { Degraded: ['True', -20 * MIN] })));
    expect(findingOf(report, 'degraded').confidence).toBe('proven');
    expect(report.assumptions.join()).not.toContain('cluster-version operator');
  });

  it('gets no condition that its row leaves blank', async () => {
    const report = await reportOn({
      table: operatorTable(healthy('etcd'), ['dns', '', '', 'True', '', '']),
      log: text('Cluster operator dns is not available'),
    });
    expect(Object.keys(conditionsOf(report, 'dns'))).toEqual(['Progressing']);
  });
});

describe('an update', () => {
  const behind = operatorTable(healthy('etcd', '4.19.2'), healthy('console'), healthy('dns'));

  it('is slow on the operator that the ClusterVersion has timed, and not on those behind it', async () => {
    const report = await reportOn(waiting(`waiting on console over 30 minutes ${SLOW}`) + behind);
    expect([listWarnings(report), report.update.state]).toEqual([['version-lagging clusteroperator/console'], 'slow']);
    expect(findingOf(report, 'version-lagging').confidence).toBe('proven');
  });

  it('blames no operator that has reached the target since', async () => {
    const report = await reportOn(waiting(`waiting on etcd over 30 minutes ${SLOW}`) + behind);
    expect(listWarnings(report)).toEqual([]);
    expect(report.assumptions).toContainEqual(expect.stringContaining('itself shows version 4.19.2'));
  });

  it.each(['waiting on console', 'waiting up to 40 minutes on console'])('is healthy while %s', async (words) => {
    const report = await reportOn(waiting(words));
    expect([listWarnings(report), report.operators, report.update.waitingFor]).toEqual([
      [],
      [],
      ['clusteroperator/console'],
    ]);
  });

  it('is slow, and no install, with Failing=Unknown', async () => {
    const message = `waiting on console over 30 minutes ${SLOW}`;
    const report = await reportOn(
      text(
        ['Failing=Unknown:', '', '  Reason: SlowClusterOperator', `  Message: ${message}`, ''],
        `info: An upgrade is in progress. Working towards 4.19.2: 7 of 9 done (78% complete), ${message}`,
      ),
    );
    expect([listWarnings(report), report.update.state]).toEqual([['version-lagging clusteroperator/console'], 'slow']);
    expect(formatClusterVersion(report.cluster)).toBe('updating → 4.19.2');
  });

  it('tolerates a degraded operator for as long as the cluster-version operator does', async () => {
    const log = (...minutes) =>
      text(
        applying(0, 'Updating'),
        minutes.map((minute) => klog(minute, DNS_DEGRADED)),
      );
    expect(listWarnings(await reportOn(log(1, 10)))).toEqual([]);
    expect(listWarnings(await reportOn(log(1, 15, 30, 45)))).toEqual(['degraded clusteroperator/dns']);
  });
});

describe('operators that block an update', () => {
  const upgradeable = (names, reason, message) =>
    text(
      ['Cluster version is 4.19.1', '', 'Upgradeable=False', '', `  Reason: ${reason}`],
      '  Message: Multiple cluster operators should not be upgraded between minor versions:',
      names.map(
        (name) => `  * Cluster operator ${name} should not be upgraded between minor versions: Old: ${message}`,
      ),
    );
  const blocked = (names) => names.map((name) => `upgrade-blocked clusteroperator/${name}`);

  it('each get a finding, also beside a table', async () => {
    const report = await reportOn(
      upgradeable(['dns', 'etcd'], 'ClusterOperatorsNotUpgradeable', 'pods') + operatorTable(healthy('dns')),
    );
    expect(listWarnings(report)).toEqual(blocked(['dns', 'etcd']));
    expect(conditionsOf(report, 'dns').Upgradeable).toMatchObject({ status: 'False', reason: 'Old', message: 'pods' });
  });

  it('are all found in a very long message', async () => {
    const names = ['console', 'dns', 'etcd', 'storage'];
    const report = await reportOn(upgradeable(names, 'ClusterOperatorsNotUpgradeable', 'pods '.repeat(500)));
    expect(listWarnings(report)).toEqual(blocked(names));
  });

  it("do not hide the ClusterVersion's other reasons", async () => {
    const report = await reportOn(upgradeable(['dns'], 'MultipleReasons', 'pods'));
    expect(listWarnings(report)).toEqual([...blocked(['dns']), 'upgrade-blocked clusterversion/version']);
  });
});

describe('an install', () => {
  const unavailable = 'Cluster operators console, dns are not available';
  const green = ['Available is True', 'Progressing is False', 'Degraded is False'].map(
    (status) => `level=info msg=Cluster operator dns ${status} with : `,
  );

  it('raises nothing while the installer waits, and says for whom', async () => {
    const report = await reportOn(text(logrus(0, STILL_WAITING + unavailable), logrus(9, STILL_WAITING + unavailable)));
    expect(report.findings).toEqual([]);
    expect(report.assumptions).toContainEqual(expect.stringContaining('still waiting for console and dns'));
  });

  it.each([
    [
      'that completes',
      text(
        [0, 15, 30, 45].map((minute) => logrus(minute, STILL_WAITING + unavailable)),
        logrus(50, 'Install complete!'),
      ),
    ],
    ["in the cluster-version operator's log", text(applying(0, 'Initializing'), klog(1, unavailable))],
    [
      'in a young row',
      versionTable(['', 'False', 'True', '20m', 'Unable to apply 4.19.1: the cluster operator dns is not available']),
    ],
    ['that waits for a version', text(green, `level=debug msg=${STILL_WAITING}Cluster operator dns is still updating`)],
    ['of some other program', text(`level=error msg=${GAVE_UP}no quorum`)],
  ])('raises no warning %s', async (_, input) => {
    expect(listWarnings(await reportOn(input))).toEqual([]);
  });

  it('that gives up on a green operator lacks its version', async () => {
    const report = await reportOn(text(green, `level=fatal msg=${GAVE_UP}Cluster operator dns is still updating`));
    expect(listWarnings(report)).toEqual(['version-missing clusteroperator/dns']);
    expect(findingOf(report, 'version-missing').confidence).toBe('likely');
  });

  it('is blamed on a version in prose only if the operator says that it has finished', async () => {
    const prose = text('It fails because Cluster operator dns', 'is still updating?');
    expect(listWarnings(await reportOn(prose + text(green)))).toEqual(['version-missing clusteroperator/dns']);
    const busy = text(green).replace('Progressing is False', 'Progressing is True');
    expect(listWarnings(await reportOn(prose + busy))).toEqual([]);
  });

  it.each([
    [
      `${GAVE_UP}Some cluster operators are still updating: console, dns`,
      'The installer gave up waiting for console and dns',
    ],
    ['These cluster operators were not stable: [dns]', 'The installer gave up waiting for dns'],
    [`${GAVE_UP}Working towards 4.19.1: 98% complete`, 'The installer gave up'],
  ])('is not called healthy after %j', async (message, title) => {
    const report = await reportOn(text('INFO Cluster operator insights Disabled is False with : ', `ERROR ${message}`));
    expect(report.findings).toMatchObject([{ kind: 'cluster-failing', severity: 'warning', title }]);
  });

  it.each([
    ['quoted', (message) => `level=info msg=${JSON.stringify(message)}`, '\n'],
    ['quoted and dated', (message) => logrus(0, message), '\n'],
    ['quoted and without line breaks', (message) => `level=info msg=${JSON.stringify(message)}`, ' '],
  ])('has whole messages in lines that are %s', async (_, format, separator) => {
    const messages = ['Available is False with : ', 'Degraded is True with NoRoute: no route\nto "dns"'];
    const report = await reportOn(messages.map((message) => format(`Cluster operator dns ${message}`)).join(separator));
    expect(conditionsOf(report, 'dns')).toMatchObject({
      Available: { reason: '', message: '' },
      Degraded: { reason: 'NoRoute', message: 'no route\nto "dns"' },
    });
  });
});
