import { describe, expect, it } from 'vitest';
import {
  INSTALLED,
  MIN,
  changeEvent,
  every,
  findingOf,
  found,
  lines,
  operator,
  release,
  savedAt,
  toggling,
} from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const judge = (...objects) => reportOn(lines(...objects));
const updating = (from, conditions = {}) => release([['4.19.2', from], INSTALLED], conditions);

describe.each([
  ['unavailable', 'Available', 'False'],
  ['degraded', 'Degraded', 'True'],
])('%s', (kind, type, bad) => {
  it('is critical once it has lasted 5 min and goes on', async () => {
    const report = await judge(
      operator('long', { [type]: [bad, -300] }),
      operator('short', { [type]: [bad, -299] }),
      toggling('over', type, [-3000, -60]),
      operator('unsure', { [type]: ['Unknown', -3000] }),
      operator('lookalike', { [`ManagementState${type}`]: [bad, -3000] }),
      savedAt(0),
    );
    expect(found(report, kind)).toEqual([
      'critical clusteroperator/long',
      'warning clusteroperator/over',
      'warning clusteroperator/short',
    ]);
    expect(report.verdict.level).toBe('critical');
    expect(report.findings[0].summary).toContain(`long has been ${type}=${bad} for at least 5 min`);
  });

  it('makes one finding of eight spells', async () => {
    const report = await judge(
      toggling(
        'dns',
        type,
        every(3600, 8).flatMap((time) => [time, time + 10]),
      ),
    );
    expect(report.findings).toMatchObject([{ kind, count: 8, reasons: ['Toggled'] }]);
    expect(report.findings[0].summary).toBe(`dns was ${type}=${bad} 8 times, 80 s in all, the longest 10 s (Toggled).`);
    expect(report.findings[0].evidence.map(({ line }) => line)).toEqual(every(2, 8, 2));
  });
});

describe('flapping', () => {
  it('takes 4 changes in 15 min, or 6 in 60', async () => {
    const report = await judge(
      toggling('quick', 'Available', [0, 1, 2, 15 * MIN]),
      toggling('not-quick', 'Available', [0, 1, 2, 15 * MIN + 1]),
      toggling('three', 'Available', [0, 1, 2]),
      toggling('slow', 'Degraded', every(12 * MIN, 6)),
      toggling('not-slow', 'Degraded', every(12 * MIN + 1, 6)),
      toggling('five', 'Degraded', every(6 * MIN, 5)),
    );
    expect(found(report, 'flapping')).toEqual(['warning clusteroperator/quick', 'warning clusteroperator/slow']);
    expect(report.verdict.headline).not.toContain('cannot show flapping');
  });

  it('excuses only Progressing, and only inside an update', async () => {
    const report = await judge(
      release([['4.19.2', 0, 30 * MIN], INSTALLED]),
      toggling('inside', 'Progressing', every(MIN, 4, MIN)),
      toggling('down', 'Available', every(MIN, 4, MIN)),
      toggling('after', 'Progressing', every(MIN, 4, 31 * MIN)),
    );
    expect(found(report, 'flapping')).toEqual([
      'warning clusteroperator/down',
      'warning clusteroperator/after',
      'info clusteroperator/inside',
    ]);
  });

  it('does not count a changed message', async () => {
    const looks = every(1, 8).map((n) =>
      operator('dns', { Available: ['True', 0, 'Fine', `${n} pods`] }, { revision: n + 1 }),
    );
    expect((await judge(looks)).findings).toEqual([]);
  });
});

it('calls an operator stuck after 30 min of Progressing, and machine-config after 90', async () => {
  const busy = (name, seconds) => operator(name, { Progressing: ['True', -seconds] });
  const under = await judge(busy('dns', 30 * MIN), busy('machine-config', 90 * MIN), savedAt(0));
  const over = await judge(busy('dns', 30 * MIN + 1), busy('machine-config', 90 * MIN + 1), savedAt(0));
  expect(under.findings).toEqual([]);
  expect(listWarnings(over)).toEqual([
    'stuck-progressing clusteroperator/machine-config',
    'stuck-progressing clusteroperator/dns',
  ]);
});

describe('version-missing', () => {
  const bare = operator('bare', {}, { version: null });

  it('needs a peer or a ClusterVersion that has one', async () => {
    expect(listWarnings(await judge(bare))).toEqual([]);
    expect(listWarnings(await judge(bare, release()))).toEqual(['version-missing clusteroperator/bare']);
  });

  it('reads the entry named operator, and passes over operators without conditions or a source of versions', async () => {
    const withVersions = (name, ...names) => {
      const object = operator(name);
      return {
        ...object,
        status: { ...object.status, versions: names.map((each) => ({ name: each, version: '4.19.1' })) },
      };
    };
    const report = await judge(
      withVersions('second', 'operand', 'operator'),
      withVersions('operand-only', 'operand'),
      { ...bare, status: {} },
      changeEvent(0, 'heard-of', 'Progressing', 'False'),
    );
    expect(listWarnings(report)).toEqual(['version-missing clusteroperator/operand-only']);
  });
});

describe('version-lagging', () => {
  it('counts from the turn of the operator, and lets others wait theirs', async () => {
    const report = await judge(
      updating(-80 * MIN),
      operator('late', { Progressing: ['True', -30 * MIN - 1] }),
      operator('in-time', { Progressing: ['True', -30 * MIN] }),
      operator('machine-config', { Progressing: ['True', -70 * MIN] }),
      operator('busy-before', { Progressing: ['True', -200 * MIN] }),
      operator('waiting'),
      savedAt(0),
    );
    expect(found(report, 'version-lagging')).toEqual(['warning clusteroperator/late']);
  });

  it.each([
    [30 * MIN, []],
    [30 * MIN + 1, ['warning clusteroperator/old']],
  ])('compares with a majority that arrived %i s ago', async (ago, expected) => {
    const done = ['a', 'b', 'c'].map((name) => operator(name, { Progressing: ['False', -ago] }, { version: '4.19.2' }));
    const report = await judge(done, operator('old'), operator('add-on', {}, { version: '1.2.0' }), savedAt(0));
    expect(found(report, 'version-lagging')).toEqual(expected);
  });

  it.each([
    ['179m', []],
    ['3h1m', ['stuck-progressing likely', 'version-lagging likely']],
  ])('has only the age of the update, %s, in a table', async (age, expected) => {
    const report = await reportOn(`$ oc get clusterversion
NAME      VERSION   AVAILABLE   PROGRESSING   SINCE   STATUS
version   4.19.1    True        True          ${age}    Working towards 4.19.2: 700 of 900 done (77% complete)
$ oc get co
NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
dns    4.19.1    True        True          False      40d
etcd   4.19.2    True        False         False      40d
`);
    expect(report.findings.map(({ kind, confidence }) => `${kind} ${confidence}`)).toEqual(expected);
  });
});

describe('upgrade-blocked and cluster-failing', () => {
  const failing = { Failing: ['True', 60, 'ClusterOperatorDegraded', 'Cluster operator dns is degraded'] };

  it('is info where Upgradeable=False began inside the running update', async () => {
    const report = await judge(
      updating(0),
      operator('before', { Upgradeable: ['False', -1] }),
      operator('inside', { Upgradeable: ['False', 0] }),
    );
    expect(found(report, 'upgrade-blocked')).toEqual(['warning clusteroperator/before', 'info clusteroperator/inside']);
  });

  it('tells a failing update from a failing cluster', async () => {
    expect((await judge(updating(0, failing))).findings).toMatchObject([
      { kind: 'degraded', subject: 'clusteroperator/dns', confidence: 'likely' },
      {
        kind: 'upgrade-blocked',
        summary: 'The update to 4.19.2 is failing (ClusterOperatorDegraded): Cluster operator dns is degraded.',
      },
    ]);
    expect(listWarnings(await judge(release([INSTALLED], failing)))).toEqual([
      'degraded clusteroperator/dns',
      'cluster-failing clusterversion/version',
    ]);
  });
});

it('notes missing reasons and conditions, and messages that break off', async () => {
  const partial = operator('partial');
  partial.status.conditions.pop();
  const report = await judge(
    operator('cut', { Available: ['True', 0, 'Done', 'Installed at '] }),
    operator('mute', { Degraded: ['False', 0, ''] }),
    partial,
    operator('tidy', { Available: ['True', 0, 'Done', 'Installed at 4.19.1'] }),
  );
  expect(report.findings.map(({ severity, summary }) => `${severity} ${summary}`)).toEqual([
    'info cut breaks off its message for Available.',
    'info mute gives no reason for Degraded.',
    'info partial lacks Degraded.',
  ]);
});

describe('the install grace', () => {
  const installed = release([['4.19.1', 0, 35 * MIN]]);

  it('excuses what ended with the install, and counts only what came after', async () => {
    const report = await judge(
      installed,
      toggling('early', 'Available', [...every(MIN, 3, MIN), 35 * MIN]),
      toggling('lasting', 'Available', [MIN, 35 * MIN + 1]),
      toggling('both', 'Available', [MIN, 2 * MIN, 3 * MIN, 4 * MIN, 200 * MIN, 201 * MIN]),
    );
    expect(listWarnings(report)).toEqual(['unavailable clusteroperator/lasting', 'unavailable clusteroperator/both']);
    expect(report.findings[1].count).toBe(1);
    expect(findingOf(report, 'flapping').summary).toContain('during the install');
  });

  it('does not excuse what is still so when the end of the install is the newest time in the data', async () => {
    const report = await judge(
      installed,
      operator('bare', {}, { version: null }),
      operator('sick', { Degraded: ['True', MIN] }),
    );
    expect(listWarnings(report)).toEqual(['degraded clusteroperator/sick', 'version-missing clusteroperator/bare']);
  });

  it.each([
    [40 * MIN, 'info'],
    [40 * MIN + 1, 'warning'],
    [45 * MIN, 'critical'],
  ])('after %i s of a running install, an outage is %s', async (age, severity) => {
    const report = await judge(release([['4.19.1', 0]]), operator('dns', { Available: ['False', MIN] }), savedAt(age));
    expect(found(report, 'unavailable')).toEqual([`${severity} clusteroperator/dns`]);
  });
});
