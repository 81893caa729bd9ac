import { describe, expect, it } from 'vitest';
import { renderJunitReport } from '../../server/export/junit-report';
import { MIN, audit, csv, every, fight, lines, operator, release, savedAt } from '../support/fixtures';
import { reportOn } from '../support/judge';
import { listJunitResults } from '../support/junit';
import { flapscope, folder, serve } from '../support/product';
import { blipsOf } from '../support/stories';
import { crashingPod, node, pod } from '../support/subjects';

it.each([
  [10, undefined],
  [13, '… and 3 more records; --format json lists all.'],
])('says what it leaves out of %i records of evidence', async (length, notice) => {
  const report = await reportOn(blipsOf());
  const [finding] = report.findings;
  const findings = [{ ...finding, evidence: Array.from({ length }, () => finding.evidence[0]) }];
  expect(/… and .*/.exec(renderJunitReport({ ...report, findings }, () => true))?.[0]).toBe(notice);
});

const owning = (namespace) => ({ related: [{ group: '', resource: 'namespaces', name: namespace }] });
const DOWN = { Available: ['False', -10 * MIN] };
const listNames = (xml) => new Set(xml.match(/(?<=<testcase name=")[^"]*/g));

const SNAPSHOT = lines(operator('dns'));

it.each([
  ['unavailable', lines(release()), SNAPSHOT],
  ['flapping', SNAPSHOT, blipsOf({ blips: 1 })],
  ['cluster-failing', SNAPSHOT, lines(release())],
  ['csv-failed', SNAPSHOT, lines(csv('widgets.v1', [[0, 'Succeeded']]))],
  [
    'stuck-condition',
    SNAPSHOT,
    lines({ apiVersion: 'operator.openshift.io/v1', kind: 'DNS', metadata: { name: 'default' } }),
  ],
])('passes the test of %s only if the data could have shown a finding', async (kind, tooLittle, enough) => {
  const resultOn = async (input) =>
    listJunitResults(
      renderJunitReport(await reportOn(input), () => false),
      kind,
    ).join();
  expect(await resultOn(tooLittle)).toMatch(/^skipped/);
  expect(await resultOn(enough)).toBe('passed');
});

describe('a test for each operator and rule', () => {
  const cwd = folder({
    'faulty/objects': lines(
      operator('authentication', DOWN, owning('ns')),
      operator('console', DOWN, owning('openshift-console')),
      operator('dns', {}, owning('openshift-dns')),
      operator('etcd', { Available: ['Unknown', -MIN] }),
      crashingPod('openshift-console/a'),
      pod('openshift-dns/a'),
      node('n1', { notReadySince: -30 * MIN }),
      savedAt(0),
    ),
    'faulty/log': audit(fight(every(MIN, 4, -5 * MIN), { bodies: true })),
    healthy: lines(['authentication', 'console', 'dns', 'etcd'].map((name) => operator(name))),
    'known.yaml': '- { kind: unavailable, subject: clusteroperator/console, bug: "https://bugs.example.com/1" }\n',
  });
  const render = (...args) => flapscope(['report', '-f', 'junit', ...args], { cwd });

  it('gives each failure its owner, and skips what the data could not have shown', async () => {
    const [faulty, healthy] = [await render('faulty', '--known-issues', 'known.yaml'), await render('healthy')];
    const results = (kind) =>
      ['', 'authentication', 'console', 'dns', 'etcd'].map((name) =>
        listJunitResults(faulty.stdout, kind, name).join(),
      );
    const skipped = (words) => expect.stringMatching(new RegExp(`^skipped: The data .*${words}`));
    const noObject = skipped('no object of clusteroperator/');
    expect(results('unavailable')).toEqual(['failed', 'failed', 'failed,passed', 'passed', skipped('is Available')]);
    expect(results('write-fight')).toEqual(['failed', 'failed', 'passed', 'passed', skipped('which objects belong')]);
    expect(results('pod-failing')).toEqual(['failed', noObject, 'failed', 'passed', noObject]);
    expect(results('node-not-ready')).toEqual(['failed', noObject, noObject, noObject, noObject]);
    expect(results('cluster-failing')).toEqual([skipped('no conditions of clusterversion'), '', '', '', '']);
    expect(results('stuck-condition')).toEqual([skipped('no objects of its kind'), ...Array(4).fill(noObject)]);
    expect(listJunitResults(healthy.stdout, 'flapping', 'dns')).toEqual([skipped('watched conditions')]);
    expect(listNames(faulty.stdout)).toEqual(listNames(healthy.stdout));
  });

  it('is in a suite that can be named, on the command line and in the route', async () => {
    const suite = '<testsuite name="a &#34;b&#34; &#60;c&#62;"';
    expect((await render('healthy')).stdout).toContain('<testsuite name="flapscope"');
    expect((await render('healthy', '--junit-suite', 'a "b" <c>')).stdout).toContain(suite);
    expect(await render('healthy', '--junit-suite', ' ')).toMatchObject({ code: 2, stdout: '' });
    expect((await render('healthy', '--junit-suite', 'a', '-f', 'text')).stderr).toContain('needs --format junit');
    const { url } = await serve(['healthy', '--cluster', 'c'], { cwd });
    const request = (name) =>
      fetch(`${url}/api/v1/clusters/c/report?format=junit&junitSuite=${encodeURIComponent(name)}`);
    expect(await (await request('a "b" <c>')).text()).toContain(suite);
    expect((await request(' ')).status).toBe(400);
  });
});
