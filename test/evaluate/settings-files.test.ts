import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rulesFingerprint } from '../../server/evaluate/result-cache';
import { readThresholds } from '../../server/evaluate/settings-files';
import { DEFAULT_THRESHOLDS, RULES } from '../../server/rules/registry';
import {
  MIN,
  audit,
  event,
  every,
  fight,
  found,
  lines,
  operator,
  release,
  savedAt,
  toggling,
} from '../support/fixtures';
import { reportOn } from '../support/judge';
import { flapscope, folder } from '../support/product';

const read = (text) => readThresholds(join(folder({ 'rules.yaml': text }), 'rules.yaml'));

it('changes what is found, and each finding shows its thresholds', async () => {
  const busy = (name) => operator(name, { Progressing: ['True', -20 * MIN] });
  const cwd = folder({
    'in/objects': lines(busy('dns'), busy('etcd'), busy('machine-config'), savedAt(0)),
    'in/log': audit(
      fight(every(MIN, 4, -5 * MIN), { bodies: true }),
      every(1, 3, -9).map((time) => ({ time, object: 'services/ns/a', code: 409 })),
    ),
    'rules.yaml': `rules:
  write-fight: { rounds: 5 }
  conflict-storm: { conflicts: 3 }
  stuck-progressing:
    minutes: 10
    minutesByOperator: { etcd: 60 }
`,
  });
  const report = JSON.parse(
    (await flapscope(['report', 'in', '--config', 'rules.yaml', '--format', 'json'], { cwd })).stdout,
  );
  expect(found(report, 'stuck-progressing')).toEqual(['warning clusteroperator/dns']);
  expect(found(report, 'conflict-storm')).toEqual(['warning services/ns/a']);
  expect(found(report, 'write-fight')).toEqual(['info deployments/ns/app']);
  expect(report.findings[0].rule.thresholds).toEqual({
    minutes: 10,
    minutesByOperator: { 'machine-config': 90, etcd: 60 },
    updateHours: 3,
  });
});

it('sets the severity of a rule, but raises nothing that the rule excuses', async () => {
  const thresholds = await read(`rules:
  unavailable: { severity: info }
  degraded: { severity: critical }
  repeating-event: { severity: warning }
`);
  const input = lines(
    release([['4.19.1', -60 * MIN, -30 * MIN]]),
    operator('dns', { Available: ['False', -20 * MIN], Degraded: ['True', -MIN] }),
    toggling('etcd', 'Degraded', [-50 * MIN, -40 * MIN]),
    event(0, 'Back-off', { reason: 'BackOff', count: 21 }),
  );
  const report = await reportOn(input, { settings: { thresholds } });
  expect(found(report, 'unavailable')).toEqual(['info clusteroperator/dns']);
  expect(found(report, 'degraded')).toEqual(['critical clusteroperator/dns', 'info clusteroperator/etcd']);
  expect(found(report, 'repeating-event')).toEqual(['warning deployments/ns/app']);
  expect(rulesFingerprint(thresholds)).not.toBe(rulesFingerprint(DEFAULT_THRESHOLDS));
});

it.each(['', '# nothing yet\n', 'rules:\n', 'rules:\n  flapping:\n', '{"rules": {}}'])(
  'keeps the defaults with %j',
  async (text) => {
    expect(await read(text)).toEqual(DEFAULT_THRESHOLDS);
  },
);

it.each([
  ['rules:\n  flapping: {}\n  flaping: {}\n', /rules\.yaml:3: rules\.flaping: .*unknown.*flapping/],
  ['rules:\n  flapping:\n    change: 3\n', /rules\.yaml:3: rules\.flapping\.change: .*unknown.*changes, minutes/],
  [
    'rules:\n  flapping:\n    minutes: 5\n  hot-loop:\n    minutes: soon\n',
    /rules\.yaml:5: rules\.hot-loop\.minutes: .*number/,
  ],
  ['rules:\n  write-fight:\n    rounds: 1\n', /rules\.yaml:3: rules\.write-fight\.rounds: .*2/],
  ['rules:\n  install:\n    graceMinutes: -1\n', /rules\.yaml:3: rules\.install\.graceMinutes/],
  ['rules:\n  flapping:\n    severity: high\n', /rules\.yaml:3: rules\.flapping\.severity: .*info.*warning.*critical/],
  ['rules:\n  install:\n    severity: info\n', /rules\.yaml:3: rules\.install\.severity: .*unknown/],
  ['flapping:\n  changes: 3\n', /rules\.yaml:1: flapping: .*unknown.*rules/],
  ['- a list\n', /rules\.yaml:1: \w.*object/],
  ['rules:\n  a: 1\n b: 2\n', /rules\.yaml:3: /],
  ['rules: {}\n---\nrules: {}\n', /rules\.yaml: expected a single document/],
])('names file, line and cause of %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it('is documented with every rule and the true defaults', async () => {
  const page = readFileSync('docs/rules.md', 'utf8');
  for (const { kind } of RULES) expect(page).toContain(`| \`${kind}\``);
  expect(await read(/```yaml\n([^`]+)/.exec(page)[1])).toEqual(DEFAULT_THRESHOLDS);
});

it('exits with 2 where the file is missing', async () => {
  const cwd = folder({ objects: lines(operator('dns')) });
  const run = await flapscope(['report', 'objects', '--config', 'gone.yaml'], { cwd });
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('gone.yaml') });
});
