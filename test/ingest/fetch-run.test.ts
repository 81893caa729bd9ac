// Fetches runs from a stand-in for Cloud Storage on loopback, which fails in the ways that the real one documents.
import { range } from 'es-toolkit';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { crc32c, formatCrc32c } from '../../server/ingest/prow/crc32c';
import { fetchRun } from '../../server/ingest/prow/fetch-run';
import { createRunFileFilter } from '../../server/ingest/prow/select-run-files';
import { parseProwUrl } from '../../shared/domain/prow-url';
import { refuse, startCloudStorage, toRunObjects } from '../support/cloud-storage';
import { eventually } from '../support/live';
import { listenOnLoopback, setProxyVariables } from '../support/loopback-servers';
import { folder } from '../support/product';

const RUN = 'logs/e2e/17';
const EXTRA = 'artifacts/e2e/gather-extra/artifacts';
const LOG = Array.from({ length: 500 }, (_, index) => `line ${index}\n`).join('');
const ONE_LOG = { 'build-log.txt.gz': LOG };

async function serveRun(files, buckets = {}, bucket = 'results') {
  const storage = await startCloudStorage({ ...buckets, [bucket]: toRunObjects(RUN, files) });
  vi.stubEnv('STORAGE_EMULATOR_HOST', storage.host);
  return storage;
}
const fetchFrom = ({ bucket = 'results', paths = [''], scratch = folder(), ...options } = {}) =>
  fetchRun(parseProwUrl(`gs://${bucket}/${RUN}`), paths, scratch, { firstPauseMs: 1, ...options });
const listDownloads = ({ requests }) => requests.filter(({ name }) => name);
const readOnlyFile = ({ inputFiles }) => readFileSync(inputFiles[0].file);

/** Lets `answer` take the first downloads, or else the first listings. */
function interceptFirst(storage, count, answer, { listings = false } = {}) {
  storage.intercept = (exchange) => {
    if (Boolean(exchange.object) === listings || count-- <= 0) return false;
    answer(exchange);
    return true;
  };
}

/** Sends the next 50 bytes that were asked for, and hangs up. */
function cutOff({ object: { bytes }, request, response }) {
  const start = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
  const part = start ? { 'content-range': `bytes ${start}-${bytes.length - 1}/${bytes.length}` } : {};
  response.writeHead(start ? 206 : 200, {
    ...part,
    'content-encoding': 'gzip',
    'content-length': bytes.length - start,
  });
  response.write(bytes.subarray(start, start + 50));
  response.socket.end();
}

beforeEach(() => setProxyVariables());

it('computes the checksum of RFC 3720, also in parts', () => {
  expect(crc32c(Buffer.alloc(32))).toBe(0x8a9136aa);
  expect(formatCrc32c(crc32c(Buffer.from('6789'), crc32c(Buffer.from('12345'))))).toBe('4waSgw==');
});

it('chooses the files that are read', () => {
  const junit = 'artifacts/e2e/openshift-e2e-test/artifacts/junit';
  const read = [
    'build-log.txt',
    'finished.json',
    'prowjob.json',
    'artifacts/e2e/ipi-install-install/build-log.txt',
    'artifacts/e2e/ipi-install-install/artifacts/.openshift_install-1741082400.log',
    'artifacts/e2e/gather-must-gather/artifacts/must-gather.tar',
    'artifacts/e2e/gather-audit-logs/artifacts/audit-logs.tar.gz',
    `${junit}/e2e-events_20250304-100000.json`,
    'artifacts/other/e2e-timelines_spyglass_20250304-100000.json',
    `${EXTRA}/deployments.json.gz`,
    `${EXTRA}/rolebindings.json`,
    `${EXTRA}/oc_cmds/clusteroperators`,
    `${EXTRA}/oc_cmds/machineconfigpools`,
    `${EXTRA}/pods/openshift-dns_dns-1_dns_previous.log`,
    `${EXTRA}/audit_logs/kube-apiserver/master-0-audit-2025-03-04T10-00-00.000.log`,
    `${EXTRA}/inspect/timestamp`,
    `${EXTRA}/inspect/namespaces/openshift-dns/core/events.yaml`,
    'artifacts/old/clusteroperators.json',
    'artifacts/old/events.json',
    'artifacts/old/container-logs/setup.log',
    'artifacts/old/must-gather/timestamp',
    'artifacts/old/must-gather/image/cluster-scoped-resources/core/nodes/master-0.yaml',
  ];
  const leftOut = [
    'podinfo.json',
    'artifacts/build-resources/pods.json',
    'artifacts/build-resources/events.json',
    'artifacts/e2e/gather-extra/finished.json',
    `${junit}/e2e-timelines_spyglass_20250304-100000.json`,
    `${junit}/e2e-intervals_operators_20250304-100000.json`,
    `${junit}/junit_e2e.xml`,
    `${EXTRA}/configmaps.json`,
    `${EXTRA}/oc_cmds/roles`,
    `${EXTRA}/metrics/prometheus.tar`,
    `${EXTRA}/metrics/prometheus-targets.json`,
    `${EXTRA}/nodes/master-0/audit`,
    `${EXTRA}/audit_logs/kube-apiserver.audit_logs_listing`,
    `${EXTRA}/inspect/namespaces/openshift-dns/core/secrets.yaml`,
    `${EXTRA}/network/multus_logs/must-gather.local.1/timestamp`,
  ];
  const all = [...read, ...leftOut];
  expect(all.filter(createRunFileFilter(all))).toEqual(read);
});

it('pages through the list, keeps odd names off the disk, and counts what it leaves out', async () => {
  const names = ['../../../escaped', 'a b+c#d?e%20&é', '/rooted', ...range(8).map(String)].map(
    (name) => `pods/${name}.log`,
  );
  const files = Object.fromEntries(names.map((name) => [name, name]));
  await serveRun({ ...files, 'pods/': '', 'pods/empty.log.gz': '', 'report.html': '12345' });
  const parent = folder({ 'a/b/scratch/keep': '' });
  const run = await fetchFrom({ scratch: join(parent, 'a/b/scratch') });
  const contents = run.inputFiles.map(({ path, file }) => [path, readFileSync(file, 'utf8')]);
  expect(contents).toEqual(names.map((name) => [`17/${name}`, name]));
  expect(run.leftOut).toEqual({ files: 2, bytes: 25 });
  const created = readdirSync(parent, { recursive: true, encoding: 'utf8' });
  expect(created.filter((path) => !/^a(\/b(\/scratch(\/keep|\/run-\w+(\/\d+)?)?)?)?$/.test(path))).toEqual([]);
});

it('downloads eight files at a time', async () => {
  const storage = await serveRun(Object.fromEntries(range(12).map((index) => [`pods/${index}.log`, 'x'])));
  const held = [];
  interceptFirst(storage, 9, (exchange) => held.push(exchange));
  const fetching = fetchFrom();
  await eventually(() => held.length).toBe(8);
  held[0].response.end(held[0].object.bytes);
  await eventually(() => held.length).toBe(9);
  for (const { response, object } of held.slice(1)) response.end(object.bytes);
  expect((await fetching).fetched).toEqual({ files: 12, bytes: 12 });
});

it('fetches only the named parts, and any file that is named itself', async () => {
  await serveRun({ ...ONE_LOG, 'finished.json': '{}', 'a/pods/x.log': 'x', 'ab/pods/y.log': 'y', 'c/own.txt': 'z' });
  expect((await fetchFrom({ paths: ['a', 'c/own.txt'] })).inputFiles).toMatchObject([
    { path: '17/finished.json', foundInFolder: true },
    { path: '17/a/pods/x.log', foundInFolder: true },
    { path: '17/c/own.txt', foundInFolder: false },
  ]);
  await expect(fetchFrom({ paths: ['c'] })).rejects.toThrow('17/c: it has no file that Flapscope fetches');
  await expect(fetchFrom({ paths: ['d'] })).rejects.toThrow('17/d: the run has no such file or folder');
});

it('warns of a run that has not finished, and of a file that CI has emptied', async () => {
  await serveRun({
    'must-gather.tar': 'This file contained potentially sensitive information and has been removed.\n',
  });
  expect((await fetchFrom()).warnings).toEqual([
    expect.stringContaining('17/must-gather.tar: CI has removed'),
    expect.stringContaining('may still be running'),
  ]);
});

it('follows the renames of the bucket, and says what each answered', async () => {
  const closed = { 'origin-ci-test': [], 'test-platform-results': 401 };
  await serveRun(ONE_LOG, closed, 'test-platform-results-public');
  expect((await fetchFrom({ bucket: 'origin-ci-test' })).source).toBe(`gs://test-platform-results-public/${RUN}`);
  await serveRun(ONE_LOG, closed);
  await expect(fetchFrom({ bucket: 'origin-ci-test' })).rejects.toThrow(
    /origin-ci-test: it has no such run\n.*results: the answer was 401.*\n.*public: the answer was 404/,
  );
});

describe('a download', () => {
  it.each([
    ['408', ({ response }) => refuse(response, 408)],
    ['429', ({ response }) => refuse(response, 429, { 'retry-after': '0' })],
    ['503', ({ response }) => refuse(response, 503)],
    ['cannot be reached', ({ response }) => response.destroy()],
    [
      'checksum',
      ({ response, object }) => response.setHeader('content-encoding', 'gzip').end(Buffer.alloc(object.bytes.length)),
    ],
    ['more bytes', ({ response }) => response.setHeader('content-encoding', 'gzip').end(LOG)],
    ['another part', ({ response }) => response.writeHead(206, { 'content-range': 'bytes 5-6/7' }).end('ab')],
    ['only 0 of', ({ response }) => response.setHeader('content-encoding', 'gzip').end()],
  ])('is repeated after "%s", and fails the run if that lasts', async (cause, answer) => {
    const storage = await serveRun(ONE_LOG);
    const onProgress = vi.fn();
    interceptFirst(storage, 5, answer);
    expect(String(gunzipSync(readOnlyFile(await fetchFrom({ onProgress }))))).toBe(LOG);
    expect(onProgress).toHaveBeenCalledWith(expect.objectContaining({ retryCause: expect.stringContaining(cause) }));
    const [{ done, total }] = onProgress.mock.lastCall;
    expect(done).toBe(total);
    interceptFirst(storage, 6, answer);
    await expect(fetchFrom()).rejects.toThrow(new RegExp(`17/build-log.txt cannot be fetched: .*${cause}.*6 attempts`));
  });

  it.each([403, 404, 302])('is not repeated after %i, and ends the others', async (status) => {
    const storage = await serveRun({ ...ONE_LOG, 'pods/never-answered.log': 'x' });
    storage.intercept = ({ object, response }) => object && (!object.contentEncoding || refuse(response, status));
    await expect(fetchFrom()).rejects.toThrow(`build-log.txt cannot be fetched: the answer was ${status}`);
    expect(listDownloads(storage).filter(({ name }) => name.endsWith('.txt'))).toHaveLength(1);
  });

  it('goes on where it broke off, however often', async () => {
    const storage = await serveRun(ONE_LOG);
    interceptFirst(storage, 8, cutOff);
    expect(String(gunzipSync(readOnlyFile(await fetchFrom())))).toBe(LOG);
    expect(listDownloads(storage).at(-1).range).toBe('bytes=400-');
  });

  it.each([
    ['range', (bytes) => String(gunzipSync(bytes))],
    ['accept-encoding', (bytes) => String(bytes)],
  ])('begins again if a proxy drops the header %s', async (header, unpack) => {
    const storage = await serveRun(ONE_LOG);
    storage.intercept = (exchange) => {
      if (!exchange.object) return false;
      const isFirst = listDownloads(storage).length === 1;
      if (isFirst) cutOff(exchange);
      else delete exchange.request.headers[header];
      return isFirst;
    };
    expect(unpack(readOnlyFile(await fetchFrom()))).toBe(LOG);
  });

  it('is repeated after silence, before the answer or within it', async () => {
    const storage = await serveRun(ONE_LOG);
    interceptFirst(storage, 2, ({ response }) => listDownloads(storage).length === 2 && response.write('x'));
    expect(String(gunzipSync(readOnlyFile(await fetchFrom({ maxSilenceMs: 500 }))))).toBe(LOG);
  });
});

it('repeats a page of the list, and refuses an answer that is no list or never ends', async () => {
  const storage = await serveRun(ONE_LOG);
  const answerListings = (count, answer) => interceptFirst(storage, count, answer, { listings: true });
  answerListings(2, ({ response }) => refuse(response, 500));
  expect((await fetchFrom()).fetched.files).toBe(1);
  answerListings(1, ({ response }) => response.end('<html>Log in to the network</html>'));
  await expect(fetchFrom()).rejects.toThrow('cannot be listed: the answer was not a list of objects');
  answerListings(9, ({ response }) => response.end('{"nextPageToken":"same"}'));
  await expect(fetchFrom()).rejects.toThrow('repeats a page');
});

it('reports the refusal of a proxy, and a stand-in or a proxy that is no URL', async () => {
  const { port } = await serveRun(ONE_LOG);
  const proxy = createServer().on('connect', ({ headers }, socket) => {
    if (!headers['proxy-authorization']) return void socket.end('HTTP/1.1 407 Log in\r\n\r\n');
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const proxyHost = `127.0.0.1:${await listenOnLoopback(proxy)}`;
  // Only the proxy knows this name, and it leads every tunnel to the stand-in.
  vi.stubEnv('STORAGE_EMULATOR_HOST', 'storage.invalid:80');
  setProxyVariables({ HTTP_PROXY: `http://ann:secret@${proxyHost}` });
  expect((await fetchFrom()).fetched.files).toBe(1);
  setProxyVariables({ HTTP_PROXY: proxyHost });
  await expect(fetchFrom()).rejects.toThrow(/through the proxy: .*407/);
  setProxyVariables({ HTTP_PROXY: `ftp://${proxyHost}` });
  await expect(fetchFrom()).rejects.toThrow('is not an http://');
  vi.stubEnv('STORAGE_EMULATOR_HOST', `ftp://${proxyHost}`);
  await expect(fetchFrom()).rejects.toThrow('STORAGE_EMULATOR_HOST must be');
});
