// What keeps the cost and the memory of live data level must not change any result.
import fc from 'fast-check';
import { sortBy } from 'es-toolkit';
import { expect, it } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { LiveQueue } from '../../server/ingest/live-queue';
import { countInBuckets } from '../../server/queries/bucket-counts';
import { ALL_TIME, MILLISECOND, MINUTE, SECOND } from '../../shared/lib/time';
import { openCluster } from '../support/captures';

const NOON = Date.UTC(2025, 2, 4, 12) * MILLISECOND;
const MANAGERS = ['left', 'right'];

async function openLiveCluster() {
  const cluster = await openCluster();
  const queue = new LiveQueue(cluster.store);
  /** The same seed gives the same audit IDs. */
  const send = (times, seed) => {
    const requests = times.map((at, index) => ({
      at,
      by: serviceAccount('shop', MANAGERS[index % 2]),
      object: 'configmaps/shop/settings',
      code: [200, 409, 403][index % 3],
    }));
    return queue.enqueue('test', { path: 'webhook', data: Buffer.from(auditLog(requests, seed)) });
  };
  return { ...cluster, send };
}

it('merges the rows of many batches, and keeps their counts and the mark of a replaced record', async () => {
  const { store, send, evaluator } = await openLiveCluster();
  await send([NOON + SECOND], 1);
  await send([NOON], 1);
  for (let batch = 3; batch <= 50; batch++) await send([NOON + batch * SECOND], batch * 7919);
  expect(await store.db.query('SELECT writes FROM rates ORDER BY 1')).toEqual([{ writes: -1 }, { writes: 50 }]);
  expect(await store.countWritesPerHour('test')).toEqual([{ ts: NOON, writes: 49, changes: 51 }]);

  await send([NOON + 10 * MINUTE], 2);
  const { facts, model } = await evaluator.analyse('test', {}, true);
  expect(facts.filter(({ kind }) => kind === 'coverage')).toHaveLength(2);
  expect(model.coverage.writes).toEqual([
    { from: NOON, to: NOON + 50 * SECOND },
    { from: NOON + 10 * MINUTE, to: NOON + 10 * MINUTE },
  ]);
});

it("remembers a chart's buckets only for as long as they are right", async () => {
  const { store, send } = await openLiveCluster();
  // Many of these are the first or the last moment of a minute.
  const time = fc
    .tuple(fc.integer({ min: 0, max: 10 }), fc.constantFrom(-1, 0, 1, 7 * SECOND))
    .map(([halfMinutes, offset]) => NOON + halfMinutes * 30 * SECOND + offset);
  const step = fc.record({
    times: fc.array(time, { minLength: 1, maxLength: 3 }),
    seed: fc.integer({ min: 1, max: 20 }),
    ends: fc.tuple(time, time),
    filter: fc.constantFrom({}, {}, { code: '200' }),
  });
  for (const { times, seed, ends, filter } of fc.sample(step, { numRuns: 40, seed: 1 })) {
    await send(times, seed * 7919);
    const cluster = await store.findCluster('test');
    for (const span of [
      { from: Math.min(...ends), to: Math.max(...ends) },
      { from: NOON, to: NOON + 5 * MINUTE },
    ]) {
      const count = async (live) => {
        const counts = await countInBuckets({ store, cluster: { ...cluster, live } }, span, filter, 10 * SECOND);
        return sortBy(counts, [(one) => JSON.stringify(one)]);
      };
      expect(await count(true)).toEqual(await count(false));
    }
  }
});

it('gives DuckDB less memory once live data arrives, unless a query needs more', async () => {
  const { store, send } = await openLiveCluster();
  const LIMIT = `current_setting('memory_limit') AS "limit",
    current_setting('allocator_bulk_deallocation_flush_threshold') AS threshold`;
  const [full] = await store.db.query(`SELECT ${LIMIT}`);
  await send([NOON], 1);
  const [low] = await store.db.query(`SELECT ${LIMIT}`);
  expect(parseFloat(low.limit)).toBeLessThan(parseFloat(full.limit));
  // A list cannot be spilled to the disk.
  const greedy = `SELECT ${LIMIT}, len(list(range)) AS length FROM range(12_000_000)`;
  expect(await store.db.query(greedy)).toEqual([{ ...full, length: 12_000_000 }]);
  expect(await store.db.query(`SELECT ${LIMIT}`)).toEqual([low]);
  expect(await store.countWritesPerWriter('test', ALL_TIME, {})).toHaveLength(1);
});
