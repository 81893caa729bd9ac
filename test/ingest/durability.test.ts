// Tests that what the webhook acknowledges is stored exactly once, whatever happens to the process or the disk.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Random, clusterOperator } from '../../server/demo/simulation';
import { buildWritesLog, eventList, eventually, fetchWriteCounts, sendAudit } from '../support/live';
import { describeWith, folder, serve } from '../support/product';

const ROUNDS = Number(process.env.KILL_ROUNDS ?? 4);
const BATCH_SIZE = 50;

/** Starts a webhook request, and leaves its body unsent. */
function beginAudit({ url }, length) {
  const headers = { 'content-length': length, expect: '100-continue' };
  return http
    .request(`${url}/api/v1/clusters/lab/audit`, { method: 'POST', headers, agent: false })
    .on('error', () => {});
}

it(
  `loses no acknowledged event and counts none twice in ${ROUNDS} rounds of kill -9`,
  { timeout: ROUNDS * 60_000 },
  async () => {
    const args = ['--data', folder()];
    const random = new Random(1);
    const acknowledged = {};
    // Each batch has a manager of its own, so that the report accounts for every one.
    const unanswered = new Map();
    let batches = 0;
    let cutOff = 0;
    const send = async (server, name) => {
      const response = await sendAudit(server, 'lab', unanswered.get(name)).catch(() => null);
      if (!response) return false;
      expect(response.status).toBe(200);
      acknowledged[name] = BATCH_SIZE;
      return unanswered.delete(name);
    };
    for (let round = 0; ; round++) {
      const server = await serve(args);
      // A batch that was cut off is there whole or not at all. Like an API server, the test then sends it again.
      const stored = await fetchWriteCounts(server, 'lab');
      const storedAnyway = [...unanswered.keys()].filter((name) => name in stored).map((name) => [name, BATCH_SIZE]);
      expect(stored).toEqual({ ...acknowledged, ...Object.fromEntries(storedAnyway) });
      cutOff += unanswered.size;
      await Promise.all([...unanswered.keys()].map((name) => send(server, name)));
      if (round === ROUNDS) {
        expect(await fetchWriteCounts(server, 'lab')).toEqual(acknowledged);
        const { rows } = await server.get('/api/v1/clusters/lab/writes?by=resource');
        expect(rows).toMatchObject([{ writes: batches * BATCH_SIZE }]);
        return console.info(`${batches * BATCH_SIZE} events in ${batches} batches, of which ${cutOff} were cut off`);
      }
      let onAcknowledged;
      const firstAcknowledged = new Promise((resolve) => (onAcknowledged = resolve));
      const sendUntilKilled = async () => {
        while (true) {
          batches += 1;
          const name = `batch${batches}`;
          unanswered.set(name, eventList(buildWritesLog(name, BATCH_SIZE)));
          if (!(await send(server, name))) return;
          onAcknowledged();
        }
      };
      const senders = Promise.all([sendUntilKilled(), sendUntilKilled(), sendUntilKilled()]);
      await Promise.race([firstAcknowledged, senders]);
      await sleep(random.between(0, 300));
      await server.stop('SIGKILL');
      await senders;
    }
  },
);

it('answers 429 while its backlog is full, and takes the batch afterwards', async () => {
  const server = await serve();
  const large = Array.from({ length: 3 }, () => beginAudit(server, 30 << 20));
  await Promise.all(large.map((request) => once(request, 'continue')));
  await eventually(async () => (await fetch(`${server.url}/metrics`)).text()).toContain(`backlog_bytes ${90 << 20}`);
  const batch = eventList(buildWritesLog('patient', 5));
  const refused = await sendAudit(server, 'lab', batch);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  expect(await fetchWriteCounts(server, 'lab')).toEqual({});
  for (const request of large) request.destroy();
  await eventually(async () => (await sendAudit(server, 'lab', batch)).status).toBe(200);
  expect(await fetchWriteCounts(server, 'lab')).toEqual({ patient: 5 });
});

it('finishes a running request on SIGTERM, and takes no new one', async () => {
  const args = ['--data', folder()];
  const server = await serve(args);
  const batch = eventList(buildWritesLog('slow', 5));
  const request = beginAudit(server, batch.length);
  await once(request, 'continue');
  const ended = server.stop('SIGTERM');
  await eventually(() => fetch(`${server.url}/healthz`).catch(() => 'refused')).toBe('refused');
  const [response] = await once(request.end(batch), 'response');
  expect([response.resume().statusCode, (await ended).code]).toEqual([200, 0]);
  expect(await fetchWriteCounts(await serve(args), 'lab')).toEqual({ slow: 5 });
});

it('takes what forwarders send, and refuses what is not an audit event', async () => {
  const server = await serve();
  const status = async (...sent) => (await sendAudit(server, ...sent)).status;
  const gzip = { 'content-encoding': 'gzip' };
  expect(await status('lab', buildWritesLog('lines', 2))).toBe(200);
  expect(await status('lab', `[${buildWritesLog('array', 2).trim().replace('\n', ',')}]`)).toBe(200);
  expect(await status('lab', gzipSync(eventList(buildWritesLog('packed', 2))), gzip)).toBe(200);
  expect(await status('lab', '{"kind":"EventList","apiVersion":"audit.k8s.io/v1","items":[]}')).toBe(200);
  expect(await status('lab', buildWritesLog('half', 2).slice(0, -50))).toBe(400);
  expect(await fetchWriteCounts(server, 'lab')).toEqual({ lines: 2, array: 2, packed: 2, half: 1 });

  const operator = JSON.stringify(clusterOperator('dns', { version: '1', since: 1e15 }));
  for (const body of ['', 'hello', '{"items":[1]}', operator]) expect(await status('other', body)).toBe(400);
  expect(await status('other', 'not packed', gzip)).toBe(400);
  expect(await status('other', gzipSync(Buffer.alloc(80 << 20)), gzip)).toBe(413);
  expect(await status('..%2Fother', buildWritesLog('lost', 1))).toBe(400);
  expect(await server.get('/api/v1/clusters')).toMatchObject([{ name: 'lab' }]);
});

/** Sends until the store is full, and again once `makeRoom` has run. */
async function survivesFullDisk(server, data, makeRoom) {
  const acknowledged = {};
  let refused;
  for (let index = 0; !refused; index++) {
    expect(index).toBeLessThan(500);
    const name = `batch${index}`;
    const batch = eventList(buildWritesLog(name, 400));
    const response = await sendAudit(server, 'lab', batch);
    if (response.ok) acknowledged[name] = 400;
    else refused = { name, batch, status: response.status, ...(await response.json()) };
  }
  expect(refused).toMatchObject({ status: 507, error: expect.stringContaining('disk is full') });
  expect((await sendAudit(server, 'lab', refused.batch)).status).toBe(507);
  expect(Object.keys(acknowledged)).not.toEqual([]);
  expect(await fetchWriteCounts(server, 'lab')).toEqual(acknowledged);
  expect((await server.get('/api/v1/clusters/lab/overview')).collectors).toMatchObject([
    { name: 'webhook', ok: false },
  ]);
  makeRoom();
  expect((await sendAudit(server, 'lab', refused.batch)).status).toBe(200);
  await server.stop('SIGKILL');
  const restarted = await serve(['--data', data]);
  expect(await fetchWriteCounts(restarted, 'lab')).toEqual({ ...acknowledged, [refused.name]: 400 });
  await restarted.stop();
}

describeWith(['prlimit'], 'a full disk', () => {
  it('gives errors and no damage under a file size limit', async () => {
    const data = folder();
    const server = await serve(['--data', data]);
    const limit = (size) => execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${size}:`]);
    limit(1 << 20);
    await survivesFullDisk(server, data, () => limit('unlimited'));
  });

  it('gives errors and no damage on a small file system', async ({ skip }) => {
    const data = folder();
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', data]).status !== 0) skip('mounting needs root');
    try {
      writeFileSync(join(data, 'ballast'), Buffer.alloc(7 << 20));
      await survivesFullDisk(await serve(['--data', data]), data, () => rmSync(join(data, 'ballast')));
    } finally {
      spawnSync('umount', ['--lazy', data]);
    }
  });
});
