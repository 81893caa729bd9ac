// Data that a released version wrote, and what it must still say. See test/fixtures/released/README.md.
import { omit } from 'es-toolkit';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DAY_S, listOutcomes } from './captures';
import { stamp } from './fixtures';
import { folder } from './product';

export function unpackReleasedData(archive = 'format-1') {
  const root = folder();
  execFileSync('tar', ['-xJf', `test/fixtures/released/${archive}.tar.xz`, '-C', root]);
  return root;
}

/** The release read the files of `renamed`, which were saved months apart, as of the newest. Each now keeps its time. */
function correct(report) {
  if (report.cluster.name !== 'renamed') return report;
  const findings = report.findings.map((finding) =>
    finding.kind === 'owner-conflict' ? { ...finding, to: '2019-07-09T22:48:31Z' } : finding,
  );
  return { ...report, findings };
}

/** The release counted one event twice, from event.yaml and events.txt, and cited the row for another's message. */
function correctCopiedEvent(report) {
  if (report.cluster.name !== 'formats') return report;
  const isMiscited = ({ path, line, text }) =>
    path === 'input/formats/events.txt' && line === 4 && text.includes('Degraded=');
  const text = 'clusteroperator/dns Degraded=True (NoPods): No DNS pods are ready';
  const findings = report.findings.map((finding) => ({
    ...finding,
    evidence: finding.evidence.map((record) =>
      isMiscited(record) ? { ...record, path: 'input/formats/installer.txt', line: 2, text } : record,
    ),
  }));
  const operators = report.operators.map((own) =>
    own.name === 'dns' ? { ...own, transitions: { ...own.transitions, Degraded: 3 } } : own,
  );
  return { ...report, findings, operators };
}

/** The release repeated the ClusterVersion's message without saying that the operator contradicts it. */
function addContradiction(report) {
  const isContradicted = ({ summary }) => summary.endsWith('Cluster operator dns is degraded.');
  if (!report.findings.some(isContradicted)) return report;
  const remark =
    'The cluster-version operator calls dns degraded, but the operator itself shows Degraded=False. The message may be older than that status.';
  const findings = report.findings.map((finding) =>
    isContradicted(finding) ? { ...finding, summary: `${finding.summary} ${remark}` } : finding,
  );
  return { ...report, findings, assumptions: [...report.assumptions, remark] };
}

/** Next steps and headlines are now worded differently, and a report may state more of what it assumes. */
function omitRewordedText(report) {
  const findings = report.findings.map((finding) => omit(finding, ['nextStep']));
  const assumptions = expect.arrayContaining(report.assumptions);
  return { ...report, findings, assumptions, verdict: omit(report.verdict, ['headline']) };
}

export async function expectReleasedReports(server, root) {
  const files = readdirSync(join(root, 'reports')).toSorted();
  const listed = await server.get('/api/v1/clusters');
  expect(listed.map(({ name }) => `${name}.json`).toSorted()).toEqual(files);
  const reports = files.map((file) => JSON.parse(readFileSync(join(root, 'reports', file), 'utf8')));
  // A later rule may find more in the same data.
  const releasedKinds = new Set(reports.flatMap(({ findings }) => findings.map(({ kind }) => kind)));
  for (const released of reports.map(correct).map(correctCopiedEvent).map(addContradiction).map(omitRewordedText)) {
    const report = await server.get(`/api/v1/clusters/${released.cluster.name}/report`);
    const findings = report.findings.filter(({ kind }) => releasedKinds.has(kind));
    expect({ ...report, findings }, released.cluster.name).toMatchObject(released);
    expect(listed.find(({ name }) => name === released.cluster.name).verdict).toMatchObject(released.verdict);
  }
  expect((await server.get('/api/v1/clusters/olm/report')).cluster.name).toBe('renamed');
  expect((await server.get('/api/v1/clusters/bodies/overview')).pins).toMatchObject([{ text: 'The fight begins.' }]);
}

/** For the archive `format-1-imports`. */
export async function expectOneCapturePerImport(server) {
  const listCaptures = (cluster) => server.get(`/api/v1/clusters/${cluster}/captures`);
  expect(await listCaptures('gathers')).toMatchObject([
    { name: 'input/monday', time: stamp(0), timeBasis: 'stated' },
    { name: 'input/wednesday', time: stamp(2 * DAY_S), timeBasis: 'stated' },
  ]);
  // Format 1 stored the unchanged ClusterVersion only for the first of the two.
  const wednesday = await server.get(`/api/v1/clusters/gathers/report?from=${stamp(2 * DAY_S)}`);
  expect(wednesday.signals.operators).toEqual(['clusteroperator/console', 'clusterversion/version']);
  const windows = `beforeTo=${stamp(DAY_S)}&afterFrom=${stamp(DAY_S)}`;
  expect(listOutcomes(await server.get(`/api/v1/compare?before=gathers&after=gathers&${windows}`))).toEqual([
    'fixed unavailable',
  ]);
  expect((await listCaptures('logs')).map(({ name }) => name)).toEqual([
    'input/early.log',
    'input/late.log',
    'webhook',
  ]);
  const countWrites = async (query) => (await server.get(`/api/v1/clusters/logs/report${query}`)).writes;
  expect([await countWrites(''), await countWrites('?revision=1')]).toEqual([24, 16]);
  expect((await server.get('/api/v1/clusters/cut/report')).verdict.headline).toMatch(/^cut\.tar\.gz is cut off/);
}
