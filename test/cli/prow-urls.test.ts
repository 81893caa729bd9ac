// Gives the commands the URLs of Prow jobs. Every command here is pointed at a stand-in for Cloud Storage on loopback.
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { refuse, startCloudStorage, toRunObjects } from '../support/cloud-storage';
import { lines, operator, release } from '../support/fixtures';
import { certificate, eventually } from '../support/live';
import { listenOnLoopback, setProxyVariables } from '../support/loopback-servers';
import { BIN, describeWith, flapscope, folder, serve, start } from '../support/product';
import { auditOf } from '../support/stories';

const EXTRA = 'artifacts/e2e/gather-extra/artifacts';
const AUDIT_LOG = `${EXTRA}/audit_logs/kube-apiserver/master-0-audit.log`;
const filesOfRun = (fight) => ({
  'finished.json': lines({ timestamp: 1, passed: !fight }),
  'artifacts/e2e/gather-extra/finished.json': lines({ timestamp: 1, passed: true }),
  [`${EXTRA}/clusteroperators.json`]: lines(operator('dns')),
  [`${EXTRA}/clusterversion.json`]: lines(release()),
  [`${EXTRA}/metrics/prometheus.tar`]: 'x'.repeat(2e6),
  [`${AUDIT_LOG}.gz`]: auditOf({ fight }),
});
const BUCKETS = {
  'test-platform-results': [
    ...toRunObjects('logs/e2e/1', filesOfRun(true)),
    ...toRunObjects('logs/e2e/10', {
      ...filesOfRun(false),
      'prowjob.json': lines({ kind: 'ProwJob', spec: { job: 'e2e' }, status: { build_id: '10' } }),
    }),
  ],
};
const FAILED = 'https://prow.invalid/view/gcs/origin-ci-test/logs/e2e/1';
const FAILED_IN_GCSWEB = 'https://gcsweb.invalid/gcs/test-platform-results/logs/e2e/1/';
const PASSED = 'gs://test-platform-results/logs/e2e/10';

let storage;
beforeAll(async () => void (storage = await startCloudStorage(BUCKETS)));
beforeEach(() => {
  setProxyVariables();
  vi.stubEnv('STORAGE_EMULATOR_HOST', storage.host);
  Object.assign(storage, { requests: [], intercept: undefined });
});

it('reports on a run together with a local file, and says what it left out', async () => {
  const [scratch, local] = [folder(), join(folder({ 'co.json': lines(operator('etcd')) }), 'co.json')];
  const args = ['report', FAILED, local, `${FAILED_IN_GCSWEB}${AUDIT_LOG}`, '-f', 'json'];
  const { code, stdout, stderr } = await flapscope(args, { env: { TMPDIR: scratch } });
  const { cluster, findings, operators, writes } = JSON.parse(stdout);
  expect([code, writes, operators.map(({ name }) => name), readdirSync(scratch)]).toEqual([
    0,
    101,
    ['dns', 'etcd'],
    [],
  ]);
  expect(cluster).toMatchObject({ name: 'e2e-1', labels: { job: 'e2e', build: '1', result: 'failure' } });
  expect(findings.find(({ kind }) => kind === 'write-fight').evidence[0].path).toBe(`1/${AUDIT_LOG}`);
  expect(stderr).toMatch(/Fetched 4 files \(\d+ kB\) from gs:\/\/test-platform-results\/logs\/e2e\/1\n/);
  expect(stderr).toContain('Left out 2 files (2 MB)');
});

it('imports a run once, whatever its URL, and compares a stored run with a fetched one', async () => {
  const data = folder();
  expect((await flapscope(['import', FAILED, '--data', data])).stdout).toContain('e2e-1: added 101 writes');
  const server = await serve(['--data', data]);
  const { stdout } = await flapscope(['import', FAILED_IN_GCSWEB, PASSED, '--server', server.url]);
  expect(stdout).toMatch(/^e2e-1: nothing new.*\ne2e-10: added 91 writes/);
  const { cluster } = await server.get('/api/v1/clusters/e2e-10/report');
  expect(cluster.labels).toMatchObject({ job: 'e2e', build: '10', result: 'success' });
  const comparison = await flapscope(['compare', 'e2e-1', PASSED, '--server', server.url, '-f', 'json']);
  expect(JSON.parse(comparison.stdout).findings).toMatchObject([{ kind: 'write-fight', status: 'fixed' }]);

  storage.requests = [];
  expect((await server.upload('pasted', `See ${FAILED}.`)).error).toContain(`flapscope import ${FAILED}\n`);
  expect(storage.requests).toEqual([]);
});

it('imports runs into a lake, and goes on after one that cannot be fetched whole', async () => {
  const runs = folder({ 'local/co.json': lines(operator('dns')) });
  const args = ['import', '--runs', FAILED, PASSED, runs, '--cluster', 'ci', '--lake', folder()];
  storage.intercept = ({ object, response }) => object?.name === `logs/e2e/1/${AUDIT_LOG}` && refuse(response, 403);
  expect(await flapscope(args)).toEqual({
    code: 2,
    stdout: expect.stringMatching(/^ci-local: added.*\nci-e2e-10: added.*\n$/),
    stderr: expect.stringMatching(/error: ci-e2e-1: gs:.*master-0-audit\.log cannot be fetched: the answer was 403/),
  });
  storage.intercept = undefined;
  expect(await flapscope(args)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ci-e2e-1: added.*\nci-e2e-10: nothing new/),
  });
});

it.each([
  [['report', FAILED, 'no-such-file'], 'no such file'],
  [['compare', FAILED, 'gs://test-platform-results/logs/e2e'], 'not the URL of one run'],
  [['import', FAILED, '.'], '--cluster'],
  [['serve', FAILED, '--port', '0'], 'flapscope import'],
])('refuses %j before it fetches anything', async (args, cause) => {
  expect(await flapscope(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(storage.requests).toEqual([]);
});

it('shows progress, and leaves no file after Ctrl-C', async () => {
  const scratch = folder();
  storage.intercept = ({ object }) => object?.contentEncoding;
  const command = start(process.execPath, [BIN, 'report', FAILED], { env: { TMPDIR: scratch } });
  await eventually(() => command.output.stderr).toMatch(/Fetching [1-9]\d?% of \d+ kB/);
  expect(readdirSync(scratch)).toHaveLength(1);
  expect((await command.stop('SIGINT')).stderr).toContain('Cancelled by SIGINT.');
  expect(readdirSync(scratch)).toEqual([]);
});

describeWith(['openssl'], 'behind a proxy', () => {
  it('fetches through HTTPS_PROXY, and checks the certificate', async () => {
    const { cert, key } = certificate('DNS:storage.invalid');
    const { port } = await startCloudStorage(
      BUCKETS,
      https.createServer({ cert: readFileSync(cert), key: readFileSync(key) }),
    );
    // Only the proxy knows the stand-in's name, and it leads every tunnel there.
    const proxy = createServer().on('connect', (_request, socket) => {
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    setProxyVariables({ HTTPS_PROXY: `http://127.0.0.1:${await listenOnLoopback(proxy)}` });
    vi.stubEnv('STORAGE_EMULATOR_HOST', 'https://storage.invalid');
    expect((await flapscope(['report', PASSED])).stderr).toMatch(/through the proxy: self.signed certificate/);
    expect(await flapscope(['report', PASSED], { env: { NODE_EXTRA_CA_CERTS: cert } })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Fetched 5 files'),
    });
  });
});
