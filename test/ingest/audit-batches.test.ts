// Tests the batches that OpenShift Logging and a busy API server send to the audit route.
import { snappyCompress } from 'hysnappy';
import { readFileSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, it } from 'vitest';
import { reportOn } from '../support/judge';
import { buildWritesLog, eventList, eventually, fetchWriteCounts, sendAudit } from '../support/live';
import { folder, serve } from '../support/product';

const FORWARDED = readFileSync('test/fixtures/read/audit-forwarded.jsonl', 'utf8');
const RECORDS = FORWARDED.trim().split('\n');
const FROM_WORKER = `[${RECORDS.filter((record) => record.includes('worker-')).join(',')}]`;
const snappy = (text) => snappyCompress(Buffer.from(text));

const scratch = folder();
let server;
beforeAll(async () => void (server = await serve([], { env: { TMPDIR: scratch } })));

async function send(cluster, body, encoding) {
  const response = await sendAudit(server, cluster, body, encoding && { 'content-encoding': encoding });
  return { status: response.status, ...(await response.json()) };
}
const fetchCollector = async (cluster) => (await server.get(`/api/v1/clusters/${cluster}/overview`)).collectors[0];

it('passes over the records of auditd and OVN, and counts them', async () => {
  expect(await send('mixed', FROM_WORKER)).toEqual({ status: 200, records: 0, nodeAuditRecords: 4 });
  for (const body of [FORWARDED, `[${RECORDS.join(',')}]`])
    expect(await send('mixed', body)).toEqual({ status: 200, records: 1, nodeAuditRecords: 4 });
  await send('mixed', FROM_WORKER);
  expect(await server.get('/api/v1/clusters/mixed/report')).toMatchObject({
    writes: 1,
    inputs: [{ skipped: 0, problems: [], nodeAuditRecords: 16 }],
    assumptions: expect.arrayContaining(['16 records from webhook came from auditd or OVN, and did not count.']),
  });
  expect(await fetchCollector('mixed')).toMatchObject({ name: 'webhook', ok: true });
});

it('does the same in a saved file', async () => {
  expect(await reportOn(FORWARDED)).toMatchObject({ writes: 1, inputs: [{ problems: [], nodeAuditRecords: 4 }] });
});

it.each([
  ["an API server's event that is cut off", { log_type: 'audit', log_source: 'kubeAPI', message: '{"kind":"Ev' }],
  ['the same without a source', { log_type: 'audit', message: '{"kind":"Ev' }],
  ["an application's log", { log_type: 'application', message: 'type=X msg=audit(1.0:1): hello' }],
])('does not pass over %s', async (_, record) => {
  expect(await send('alike', `${RECORDS[1]}\n${JSON.stringify(record)}\n`)).toMatchObject({ status: 400 });
});

it.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['snappy', snappy],
])('unpacks %s, and stores nothing of a body that is cut off', async (encoding, pack) => {
  expect(await send(encoding, pack(eventList(buildWritesLog('whole', 300))), encoding)).toMatchObject({ status: 200 });
  const packed = pack(eventList(buildWritesLog('cut', 300)));
  for (const missing of [1, 2, 3, 20, 1000])
    expect(await send(encoding, packed.subarray(0, -missing), encoding)).toEqual({
      status: 400,
      error: expect.stringContaining('cannot be unpacked'),
    });
  expect(await fetchWriteCounts(server, encoding)).toEqual({ whole: 300 });
  expect(await fetchCollector(encoding)).toMatchObject({ ok: false, message: expect.stringContaining('not stored') });
});

it('unpacks a snappy block that was written by hand', async () => {
  // The size 56, a literal of 52 bytes, and a copy of 4 bytes from 1 byte back.
  const literal = '{"kind":"EventList","apiVersion":"audit.k8s.io/v1"} ';
  const block = Buffer.concat([Buffer.of(56, 51 << 2), Buffer.from(literal), Buffer.of(1, 1)]);
  expect(await send('by-hand', block, 'snappy')).toEqual({ status: 200, records: 0 });
});

it('refuses what unpacks to too much, and an encoding that it does not know', async () => {
  expect(await send('refused', deflateSync(Buffer.alloc(80 << 20)), 'deflate')).toMatchObject({ status: 413 });
  expect(await send('refused', Buffer.of(255, 255, 255, 255, 15, 0), 'snappy')).toMatchObject({ status: 413 });
  expect(await send('refused', Buffer.alloc(33 << 20), 'snappy')).toMatchObject({ status: 413 });
  expect(await send('refused', brotliCompressSync(FORWARDED), 'br')).toEqual({
    status: 415,
    error: expect.stringContaining('"br"'),
  });
  expect(await (await fetch(`${server.url}/metrics`)).text()).toContain('backlog_bytes 0\n');
});

it('takes plain JSON from a sender that calls its character set an encoding', async () => {
  expect(await send('charset', buildWritesLog('plain', 2), 'UTF-8')).toEqual({ status: 200, records: 2 });
});

it('stores nothing of a sender that hangs up, says so, and counts its batch once when it comes again', async () => {
  await send('hung-up', buildWritesLog('first', 1));
  // Half of it is already too large to be kept in memory.
  const body = buildWritesLog('second', 12_000);
  const sender = request(`${server.url}/api/v1/clusters/hung-up/audit`, { method: 'POST' }).on('error', () => {});
  sender.write(body.slice(0, body.length / 2));
  const listBatches = () => readdirSync(scratch, { recursive: true }).filter((path) => path.endsWith('batch'));
  await eventually(listBatches).toHaveLength(1);
  sender.destroy();
  await eventually(() => fetchCollector('hung-up')).toMatchObject({ message: expect.stringContaining('hung up') });
  expect([listBatches(), await fetchWriteCounts(server, 'hung-up')]).toEqual([[], { first: 1 }]);
  await send('hung-up', body);
  expect(await fetchWriteCounts(server, 'hung-up')).toEqual({ first: 1, second: 12_000 });
});

it("takes an API server's 400 events with large bodies, in one line that is longer than a file's may be", async () => {
  const list = JSON.parse(eventList(buildWritesLog('large', 400)));
  // Both the strings and the objects inside an event have what looks like the start of the next event.
  const data = { text: '},{"kind":"é"},{'.repeat(2500), ending: '},{' };
  const parts = Array.from({ length: 50 }, (_, index) => ({ name: `part-${index}`, filler: 'x'.repeat(1000) }));
  for (const event of list.items) {
    const object = { kind: 'ConfigMap', apiVersion: 'v1', metadata: { name: event.objectRef.name }, data, parts };
    Object.assign(event, { requestObject: object, responseObject: object });
  }
  const body = JSON.stringify(list);
  expect(body.length).toBeGreaterThan(64 << 20);
  expect(await send('large', body)).toEqual({ status: 200, records: 400 });
  expect(await send('large', gzipSync(body, { level: 1 }), 'gzip')).toEqual({ status: 200, records: 400 });
  expect(await fetchWriteCounts(server, 'large')).toEqual({ large: 400 });
  const leftOver = readdirSync(scratch, { recursive: true });
  expect(leftOver.filter((path) => path.endsWith('batch'))).toEqual([]);
});
