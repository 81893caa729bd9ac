import { expect, it } from 'vitest';
import { compare } from '../../server/analysis/compare';
import { ciRun } from '../../server/demo/story';
import { MINUTE } from '../../shared/time';
import { reportOn } from '../support/judge';
import { flapscope, folder } from '../support/product';
import { T0, auditOf, blipsOf } from '../support/stories';

const fight = auditOf({ fight: true });
const statuses = async (before, after) =>
  compare(await reportOn(before), await reportOn(after)).findings.map(
    ({ kind, status, note }) => `${kind} ${status}: ${note}`,
  );

it.each([
  ['a quiet log of equal length', auditOf({}), /^write-fight fixed/],
  ['a 30 s log', auditOf({ minutes: 0.5 }), /^write-fight not-shown: .* 30 s of audit log/],
  ['no audit data', ciRun('4.19.0', T0, {}), /^write-fight not-shown: .* no audit data/],
  ['the fight under another account', fight.replaceAll('version:default', 'version:cvo'), /^write-fight unchanged/],
])('compares a slow fight with %s', async (_, after, expected) => {
  expect(await statuses(fight, after)).toEqual([expect.stringMatching(expected)]);
});

it('says when a new finding could not have shown before', async () => {
  expect(await statuses(auditOf({}), fight)).toEqual(['write-fight new: ']);
  expect(await statuses(ciRun('4.19.0', T0, {}), fight)).toEqual([
    expect.stringContaining('may have been there before'),
  ]);
});

it('does not take one healthy snapshot as the end of flapping', async () => {
  expect((await statuses(blipsOf(), ciRun('4.19.0', T0, {}))).map((text) => text.split(':')[0]).toSorted()).toEqual([
    'flapping not-shown',
    'unavailable not-shown',
  ]);
  expect((await statuses(blipsOf(), blipsOf({ blips: 0 }))).map((text) => text.split(':')[0]).toSorted()).toEqual([
    'flapping fixed',
    'unavailable fixed',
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
