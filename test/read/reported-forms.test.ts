// Forms in which people report a cluster's state in public bug reports.
import { describe, expect, it } from 'vitest';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const findFinding = (report, subject) => report.findings.find((finding) => finding.subject === subject);

describe("a must-gather's summary", () => {
  const summary = SAMPLES['must-gather-summary.txt'];

  it('gives the update, and likely findings on the operators that it names', async () => {
    const report = await reportOn(summary);
    expect(listWarnings(report).toSorted()).toEqual([
      'degraded clusteroperator/dns',
      'unavailable clusteroperator/console',
      'upgrade-blocked clusterversion/version',
    ]);
    expect(findFinding(report, 'clusteroperator/etcd')).toMatchObject({ kind: 'upgrade-blocked', severity: 'info' });
    expect(report.update).toMatchObject({ from: '4.16.3', to: '4.17.1', state: 'stalled' });
    expect(findFinding(report, 'clusteroperator/console')).toMatchObject({
      confidence: 'likely',
      summary: expect.stringContaining(
        '(RouteHealthAvailable: no route (yet)). The summary of the must-gather says so',
      ),
    });
  });

  it('counts no transition when it is printed twice, as the command does', async () => {
    const report = await reportOn(summary + summary);
    expect(listWarnings(report)).toHaveLength(3);
    expect(report.operators.flatMap(({ transitions }) => Object.values(transitions).filter(Boolean))).toEqual([]);
  });

  it("gives way to an operator's own status, and says so", async () => {
    const row =
      'NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\ndns    4.17.1    True        False         False      3h\n';
    const report = await reportOn({ summary, row });
    expect(listWarnings(report)).not.toContain('degraded clusteroperator/dns');
    expect(report.assumptions).toContainEqual(
      expect.stringMatching(/^The summary of the must-gather calls dns degraded/),
    );
  });

  it.each([
    ['Stable at "4.16.3"', '4.16.3'],
    ['Installing "4.16.3" for About a minute: Working towards 4.16.3: 90 of 873 done (10% complete)', null],
  ])('finds nothing wrong in: %s', async (state, version) => {
    const report = await reportOn(`ClusterVersion: ${state}\nClusterOperators:\n\tAll healthy and stable\n`);
    expect([listWarnings(report), report.cluster.version]).toEqual([[], version]);
  });
});

describe('the log of crc start', () => {
  const log = SAMPLES['crc-start.log'];

  it('reports only the faults of the last check', async () => {
    const report = await reportOn(log);
    expect(listWarnings(report).toSorted()).toEqual([
      'degraded clusteroperator/ingress',
      'unavailable clusteroperator/console',
    ]);
    expect(findFinding(report, 'clusteroperator/ingress')).toMatchObject({
      confidence: 'likely',
      reasons: ['IngressDegraded'],
    });
  });

  it('tells the checks apart by their times if a summary is missing', async () => {
    const report = await reportOn(log.replace(/.*2 operators.*\n/, ''));
    expect(listWarnings(report)).not.toContain('unavailable clusteroperator/dns');
    expect(listWarnings(report)).toHaveLength(2);
  });

  it('reports nothing of a start that ended well', async () => {
    const end = 'time="2025-03-04T10:01:00Z" level=info msg="All operators are available. Ensuring stability..."\n';
    expect(listWarnings(await reportOn(log + end))).toEqual([]);
  });

  it('is read as a terminal shows it, but not in prose', async () => {
    const lines = 'INFO Operator dns is not yet available\nINFO 2 operators are degraded: console, ingress  \n';
    expect(listWarnings(await reportOn(lines)).toSorted()).toEqual([
      'degraded clusteroperator/console',
      'degraded clusteroperator/ingress',
    ]);
    expect((await read('2 operators are degraded: console, ingress\n')).facts).toEqual([]);
  });
});

describe("an installer's line that the terminal wrapped", () => {
  const line = 'ERROR Cluster operator etcd Degraded is True with Guard_SyncError::Installer_Error: no pod';
  const wrapAt = (column) => `${line.slice(0, column)}\n${line.slice(column)}\n`;

  it('gives its status, wherever in the reason the wrap is', async () => {
    for (let column = line.indexOf('Guard') + 1; column < line.indexOf(': no pod'); column++)
      expect(describeStatuses(await read(wrapAt(column))), String(column)).toEqual([
        expect.stringMatching(/^etcd .*Degraded=True/),
      ]);
  });

  it('is reported if the wrap comes earlier in the condition', async () => {
    for (let column = line.indexOf(' True'); column < line.indexOf(' Guard'); column++)
      expect((await read(wrapAt(column))).problems, String(column)).toEqual([expect.stringMatching(/^1: .*wrapped/)]);
  });
});

describe('JSON that is cut off', () => {
  const conditions = [
    { type: 'Degraded', status: 'True', reason: 'NoPods', message: 'a brace } and a quote " are text' },
    { type: 'Available', status: 'True', reason: 'AsExpected' },
  ];
  const cutInLastCondition = (value) => JSON.stringify(value, null, 2).replace(/"reason": "AsExpected".*/s, '');
  const operator = { kind: 'ClusterOperator', metadata: { name: 'dns' }, status: { conditions } };

  it.each([
    ['alone', operator],
    ['in a list', { kind: 'List', items: [operator] }],
  ])('gives the whole conditions of an operator %s, and misses no version', async (_, value) => {
    const report = await reportOn(cutInLastCondition(value));
    expect(listWarnings(report)).toEqual(['degraded clusteroperator/dns']);
    expect(Object.keys(report.operators[0].conditions)).toEqual(['Degraded']);
    expect(report.inputs[0].problems).toMatchObject([{ message: expect.stringContaining('cut off') }]);
  });

  it('gives nothing of another kind', async () => {
    expect((await read(cutInLastCondition({ ...operator, kind: 'Deployment' }))).facts).toEqual([]);
  });
});

it('reads a table that Ansible printed as a list of strings', async () => {
  const text = SAMPLES['operators.txt'].replace('no pods', 'no "pods"');
  const lines = text.trimEnd().split('\n').slice(1);
  const listed = await read(`ok: [bastion] => ${JSON.stringify({ stdout_lines: lines }, null, 4)}\n`);
  const listConditions = ({ facts }) => facts.flatMap((fact) => fact.conditions ?? []);
  expect(listConditions(listed)).toEqual(listConditions(await read(text)));
  expect(listConditions(listed).map(({ message }) => message)).toContainEqual(expect.stringContaining('no "pods"'));
});

describe('a condition in YAML that begins with its message', () => {
  const condition = '- message: No DNS pods are ready\n  reason: NoPods\n  status: "True"\n  type: Degraded\n';

  it('belongs to the operator that the command names', async () => {
    const report = await reportOn(`$ oc get co dns -o yaml | yq .status.conditions\n${condition}`);
    expect(listWarnings(report)).toEqual(['degraded clusteroperator/dns']);
  });

  it('is reported if nothing names its object', async () => {
    expect((await read(condition)).problems).toEqual([expect.stringContaining('nothing says whose condition')]);
  });
});
