import { expect, it } from 'vitest';
import { buildCiRunArtifact } from '../../server/demo/demo-clusters';
import { compareReports } from '../../server/queries/compare';
import { MINUTE } from '../../shared/lib/time';
import { reportOn } from '../support/judge';
import { flapscope, folder } from '../support/product';
import { T0, auditOf, blipsOf } from '../support/stories';

const fight = auditOf({ fight: true });
const statuses = async (before, after) =>
  compareReports(await reportOn(before), await reportOn(after)).findings.map(
    ({ kind, status, note }) => `${kind} ${status}: ${note}`,
  );

it.each([
  ['a quiet log of equal length', auditOf({}), /^write-fight fixed/],
  ['a 30 s log', auditOf({ minutes: 0.5 }), /^write-fight not-shown: .* 30 s of audit log/],
  [
    'a log of reads',
    auditOf({}).replaceAll('"verb":"update"', '"verb":"get"'),
    /^write-fight not-shown: .* without a single write/,
  ],
  ['no audit data', buildCiRunArtifact('4.19.0', T0, {}), /^write-fight not-shown: .* no audit data/],
  ['the fight under another account', fight.replaceAll('version:default', 'version:cvo'), /^write-fight unchanged/],
])('compares a slow fight with %s', async (_, after, expected) => {
  expect(await statuses(fight, after)).toEqual([expect.stringMatching(expected)]);
});

it('says when a new finding could not have shown before', async () => {
  expect(await statuses(auditOf({}), fight)).toEqual(['write-fight new: ']);
  expect(await statuses(buildCiRunArtifact('4.19.0', T0, {}), fight)).toEqual([
    expect.stringContaining('may have been there before'),
  ]);
});

it('does not take one healthy snapshot as the end of flapping', async () => {
  expect(
    (await statuses(blipsOf(), buildCiRunArtifact('4.19.0', T0, {}))).map((text) => text.split(':')[0]).toSorted(),
  ).toEqual(['flapping not-shown', 'unavailable not-shown']);
  expect((await statuses(blipsOf(), blipsOf({ blips: 0 }))).map((text) => text.split(':')[0]).toSorted()).toEqual([
    'flapping fixed',
    'unavailable fixed',
  ]);
});

const table = (row) =>
  `NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\ndns       4.19.0    True        False         False      9m\n${row}\n`;

it.each([
  ['console   4.19.0    True        False         False      1m', ['unavailable fixed', 'version-missing fixed']],
  ['console   4.19.0    Unknown     False         False      1m', ['unavailable not-shown', 'version-missing fixed']],
  [
    'console                                                   ',
    ['unavailable not-shown', 'version-missing not-shown'],
  ],
])('calls a state fixed only where the good one is seen: %s', async (row, expected) => {
  const before = table('console             False       False         False      1m');
  expect((await statuses(before, table(row))).map((text) => text.split(':')[0]).toSorted()).toEqual(expected);
});

it.each([
  ['app.v1.3.0', 'Failed', 'unchanged'],
  ['app.v1.3.0', 'Succeeded', 'fixed'],
  ['other.v1.2.0', 'Succeeded', 'not-shown'],
])('knows a CSV across versions: %s, %s', async (name, phase, status) => {
  const csv = (named, state) =>
    JSON.stringify({
      apiVersion: 'operators.coreos.com/v1alpha1',
      kind: 'ClusterServiceVersion',
      metadata: { name: named, namespace: 'shop' },
      status: { phase: state, reason: state === 'Failed' ? 'OwnerConflict' : '' },
    });
  expect(await statuses(csv('app.v1.2.0', 'Failed'), csv(name, phase))).toEqual([
    expect.stringContaining(`owner-conflict ${status}`),
  ]);
});

it('compares two windows of one log, with rates per minute of coverage', async () => {
  const input = folder({ 'audit.log': fight + auditOf({ minutes: 30, start: T0 + 16 * MINUTE }) });
  const windows = [
    '--before-window',
    '2025-03-04T10:00:00Z..2025-03-04T10:15:00Z',
    '--after-window',
    '2025-03-04T10:16:00Z..2025-03-04T10:46:00Z',
  ];
  const { findings, rates } = JSON.parse((await flapscope(['compare', input, input, '-f', 'json', ...windows])).stdout);
  expect(findings).toMatchObject([{ kind: 'write-fight', status: 'fixed' }]);
  expect(rates).toContainEqual({ manager: 'olm', before: 5 / 15, after: 0 });
  expect((await flapscope(['compare', input, input, '-f', 'markdown', ...windows])).stdout).toContain(
    '| Fixed | write-fight |',
  );
});
