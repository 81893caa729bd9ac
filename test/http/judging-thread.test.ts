// A server judges in a thread of its own, which must neither delay its other work nor change its answers.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { JudgingThread } from '../../server/http/judging/judging-thread';
import { createMainThreadFunctions } from '../../server/http/judging/main-thread-functions';
import { requestCancellation } from '../../server/lake/request-cancellation';
import { DiskFullError, StoreDamagedError } from '../../server/store/storage-errors';
import { Store } from '../../server/store/store';
import { UserError } from '../../shared/lib/errors';
import { openCluster } from '../support/captures';
import { buildWritesLog, eventually, fetchWriteCounts, sendAudit } from '../support/live';
import { BIN, folder, serve, start } from '../support/product';

const HELD = 'The thread is held.';
/** Stands in for data that is hard to judge: the judging thread misbehaves when it reads the record of these clusters. */
const MISBEHAVE = `const { existsSync, writeSync } = require('node:fs');
const { parse } = JSON;
if (require('node:worker_threads').workerData?.settings) JSON.parse = (text) => {
  const value = parse(text);
  if (value?.key === 'slow' && writeSync(2, '${HELD}'))
    while (!existsSync(__dirname + '/release')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  if (value?.key === 'greedy') for (const kept = []; ; ) kept.push(new Array(100_000).fill(0.5));
  return value;
};`;

function prepareMisbehaviour() {
  const home = folder({ 'misbehave.cjs': MISBEHAVE });
  const env = { NODE_OPTIONS: `--max-old-space-size=150 --require "${join(home, 'misbehave.cjs')}"`, TMPDIR: folder() };
  return { env, release: () => writeFileSync(join(home, 'release'), '') };
}

describe('a server', () => {
  it('answers /healthz and stores batches while a judgement is pending', async () => {
    const { env, release } = prepareMisbehaviour();
    const server = await serve([], { env });
    await sendAudit(server, 'slow', buildWritesLog('first', 2));
    const counts = fetchWriteCounts(server, 'slow');
    await eventually(() => server.output.stderr).toContain(HELD);
    expect(await server.get('/healthz')).toEqual({ ok: true });
    expect((await sendAudit(server, 'other', buildWritesLog('second', 3))).status).toBe(200);
    expect(await Promise.race([counts, Promise.resolve('pending')])).toBe('pending');
    release();
    expect([await counts, await fetchWriteCounts(server, 'other')]).toEqual([{ first: 2 }, { second: 3 }]);
  });

  it('says that it ran out of memory, and then judges and draws again', async () => {
    const server = await serve([], prepareMisbehaviour());
    for (const cluster of ['greedy', 'lab']) await sendAudit(server, cluster, buildWritesLog(cluster, 2));
    // The scheduled judging fails in the same way, and then leaves the cluster alone for a while.
    await eventually(() => server.output.stderr).toMatch(/"scheduled judging".*ran out of memory/);
    const draw = async () => (await fetch(`${server.url}/embed/clusters/lab/writes.png`)).arrayBuffer();
    const picture = Buffer.from(await draw());
    const response = await fetch(`${server.url}/api/v1/clusters/greedy/report`);
    expect([response.status, await response.text()]).toEqual([503, expect.stringContaining('ran out of memory')]);
    expect(await fetchWriteCounts(server, 'lab')).toEqual({ lab: 2 });
    expect(picture.equals(Buffer.from(await draw()))).toBe(true);
    expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.stringContaining('judging thread has ended') });
  });

  it('stops in order during a judgement for which nobody waits', async () => {
    const { env } = prepareMisbehaviour();
    const server = await serve([], { env });
    await sendAudit(server, 'slow', buildWritesLog('first', 2));
    const caller = new AbortController();
    const report = server.get('/api/v1/clusters/slow/report', { signal: caller.signal });
    await eventually(() => server.output.stderr).toContain(HELD);
    caller.abort();
    await expect(report).rejects.toThrow(/abort/);
    expect([(await server.stop()).code, readdirSync(env.TMPDIR)]).toEqual([0, []]);
  });

  it('ends on a signal while it judges the files that it was started with', async () => {
    const { env } = prepareMisbehaviour();
    const log = join(folder({ log: buildWritesLog('first', 2) }), 'log');
    const { child, output, stop } = start(process.execPath, [BIN, 'serve', log, '--cluster', 'slow'], { env });
    await eventually(() => output.stderr).toContain(HELD);
    await stop('SIGTERM');
    expect([child.signalCode, output.stdout, readdirSync(env.TMPDIR)]).toEqual(['SIGTERM', '', []]);
  });
});

describe('between the threads', () => {
  function startThread(store) {
    const thread = new JudgingThread({ store }, DEFAULT_SETTINGS, () => {});
    onTestFinished(() => thread.stop());
    return thread;
  }

  it.each([
    new UserError('The lake cannot be read.', 502),
    new DiskFullError('the store', '/data', new Error('No space left')),
    new StoreDamagedError('/data/file', new Error('Corrupt database file')),
    Object.assign(new Error('Too many open files'), { code: 'EMFILE' }),
  ])('an error stays what it is: $message', async (error) => {
    const thread = startThread(new Store({ query: () => Promise.reject(error) }));
    await expect(thread.refreshSummary('lab')).rejects.toStrictEqual(error);
  });

  it("a request's cancellation reaches the engine, and no other request's", async () => {
    const signals = [];
    const query = () =>
      new Promise((_, reject) => {
        const signal = requestCancellation.getStore();
        signals.push(signal);
        signal.addEventListener('abort', () => reject(signal.reason));
      });
    const [thread, caller, reason] = [
      startThread(new Store({ query })),
      new AbortController(),
      new UserError('No.', 499),
    ];
    const cancelled = requestCancellation.run(caller.signal, () => thread.refreshSummary('one'));
    const other = thread.refreshSummary('two').catch((error) => error.message);
    await eventually(() => signals).toHaveLength(2);
    caller.abort(reason);
    await expect(cancelled).rejects.toStrictEqual(reason);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
    await thread.stop();
    expect([await other, signals[1].aborted]).toEqual(['The server is stopping.', true]);
  });

  it('a large result goes in parts, whole and in order', async () => {
    const { store } = await openCluster();
    const parts = [];
    const receiver = { sendRows: (_, rows) => parts.push(rows), ended: new AbortController().signal };
    const sql = `SELECT range AS n, repeat('é', 500) AS text, NULL AS nothing FROM range(5000) ORDER BY n DESC`;
    parts.push(await createMainThreadFunctions({ store }, receiver).query({ id: 1, sql }));
    expect(parts.length).toBeGreaterThan(5);
    expect(parts.flat()).toEqual(await store.db.query(sql));
  });
});
