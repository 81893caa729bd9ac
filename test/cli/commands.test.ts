import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { reportSchema } from '../../shared/domain/report';
import { flapscope, folder, serve } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';

const fight = auditOf({ fight: true });

it('reports on gzip from standard input, in the published form', async () => {
  const { code, stdout } = await flapscope(['report', '-', '--format', 'json'], { input: gzipSync(fight) });
  expect([code, reportSchema.parse(JSON.parse(stdout))]).toMatchObject([
    0,
    { writes: 101, inputs: [{ path: 'stdin', format: 'audit' }], findings: [{ kind: 'write-fight' }] },
  ]);
});

it('names a bad line on standard error and reads the rest', async () => {
  const lines = fight.split('\n').toSpliced(4, 0, fight.slice(0, 200));
  const { code, stdout, stderr } = await flapscope(['report', folder({ 'x.log': lines.join('\n') }), '-f', 'json']);
  expect([code, JSON.parse(stdout).writes, stderr]).toEqual([0, 101, expect.stringMatching(/x\.log:5: .*cut off/)]);
});

it('does not open with good news when some input was unread', async () => {
  const { stdout } = await flapscope(['report', '-'], { input: auditOf({}) + fight.slice(0, 200) });
  expect(stdout).toMatch(/^1 record could not be read; in the rest, nothing wrong was found/);
});

it.each([
  [['report', 'no-such-file'], 'no such file'],
  [['report', folder({ 'a.txt': 'hello' })], 'Nothing readable'],
  [['report', '.', '--format', 'pdf'], 'Allowed choices'],
  [['import', '.'], '--cluster'],
  [['import', '.', '--cluster', '../up'], 'cannot name a cluster'],
  [['frobnicate'], 'unknown command'],
])('exits with 2 for %j', async (args, cause) => {
  expect(await flapscope(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

it('imports into a free store, and through the server that holds it', async () => {
  const data = folder();
  const input = folder({ 'fight.log': fight, 'blïps "1".log': blipsOf() });
  const add = async (file) =>
    (await flapscope(['import', join(input, file), '--cluster', 'prod', '--label', 'release=4.20', '--data', data]))
      .stdout;
  expect(await add('fight.log')).toContain('prod: added 101 writes');
  const server = await serve(['--data', data]);
  expect(await add('blïps "1".log')).toContain('prod: added 9 writes');
  const report = await server.get('/api/v1/clusters/prod/report');
  expect(await add('fight.log')).toContain('prod: nothing new');
  expect(await server.get('/api/v1/clusters/prod/report')).toEqual(report);

  const direct = JSON.parse((await flapscope(['report', input, '-f', 'json'])).stdout);
  // The two imports are two captures, and the folder is one.
  const inputs = direct.inputs.map((own) => ({ ...own, capture: own.path.endsWith('fight.log') ? 1 : 2 }));
  const cluster = { ...direct.cluster, name: 'prod', labels: { release: '4.20' } };
  expect(report).toEqual({ ...direct, cluster, inputs, captures: [expect.anything(), expect.anything()] });
});

it('answers a window of the report, and refuses a time that it cannot read', async () => {
  const server = await serve();
  await server.upload('c', blipsOf());
  const { operators, findings } = await server.get(
    '/api/v1/clusters/c/report?from=2025-03-04T10:03:00Z&to=2025-03-04T10:04:01Z',
  );
  expect(findings[0].evidence).toMatchObject([{ line: 5, auditId: JSON.parse(blipsOf().split('\n')[4]).auditID }]);
  expect(operators[0]).toMatchObject({
    name: 'console',
    transitions: { Available: 1 },
    conditions: { Available: { status: 'False' } },
  });
  expect(await server.get('/api/v1/clusters/c/report?from=yesterday')).toEqual({
    error: expect.stringContaining('from: expected an RFC 3339 time'),
  });
});

it('starts a report without loading any package file by file, which would take a fifth of its time', async () => {
  const { stderr } = await flapscope(['report', '-'], { input: fight, env: { NODE_DEBUG: 'esm' } });
  expect(stderr).toMatch(/Translating StandardModule .*main\.js/);
  expect(stderr).not.toMatch(/Translating StandardModule .*node_modules/);
});
