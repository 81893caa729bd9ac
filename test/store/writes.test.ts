// How writes are stored, deduplicated and counted.
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { Random, auditLog, serviceAccount } from '../../server/demo/simulation';
import { Evaluator } from '../../server/evaluate/evaluator';
import { importFiles } from '../../server/ingest/import-files';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { Spool } from '../../server/store/spool';
import { ALL_TIME, HOUR, MILLISECOND, MINUTE, SECOND } from '../../shared/lib/time';
import { commitSpool, listWarnings, toInputFiles } from '../support/judge';
import { folder } from '../support/product';

/** Writes are scanned in slices of six hours, and one of them begins here. */
const NOON = Date.UTC(2025, 2, 4, 12) * MILLISECOND;
const [LEFT, RIGHT] = [serviceAccount('shop', 'left'), serviceAccount('shop', 'right')];
const OBJECT = 'configmaps/shop/settings';

const store = await EmbeddedStore.open(folder());
const evaluator = new Evaluator(store);
afterAll(() => store.close());

let clusterCount = 0;
/** Returns the name of a new cluster, which has one import for each log. */
async function createCluster(...logs) {
  const name = `c${++clusterCount}`;
  for (const log of logs) await importFiles(store, name, toInputFiles(log));
  return name;
}
const getReport = async (name) => (await evaluator.evaluate(name, {}, true)).report;
const listWrites = (name) => store.listObjectWrites(name, [OBJECT], ALL_TIME);
/** An audit log of one update. The same seed gives the same auditID. */
const update = (change = {}, seed = 1) => auditLog([{ at: NOON, by: LEFT, object: OBJECT, ...change }], seed);
const fight = (from, to, object = OBJECT) =>
  new Random(2).periodicTimes(from, to, 200 * SECOND).flatMap((at) => [
    { at, by: LEFT, object },
    { at: at + 25 * MILLISECOND, by: RIGHT, object },
  ]);
const commit = (name, spool) => commitSpool(store, name, spool);

describe('one write', () => {
  it.each([
    ['a line that is repeated', update() + update(), 1],
    ['a request that an aggregated server logs too', update() + update({ at: NOON + 3 * MILLISECOND }), 1],
    ['an auditID that is used again a minute later', update() + update({ at: NOON + MINUTE }), 2],
    ['an auditID that another user has too', update() + update({ by: RIGHT }), 2],
    ['an auditID on two objects', update() + update({ object: 'configmaps/shop/other' }), 2],
    ['two requests in one microsecond', update() + update({}, 2), 2],
    ['a refused request', update({ code: 409 }) + update({ code: 403 }, 2), 2],
    ['a dry run', update({ query: 'dryRun=All' }), 0],
    ['a manager named dryRun', update({ query: 'fieldManager=dryRun' }), 1],
    ['a read', update({ verb: 'get' }), 0],
    ['the stages of a request', update().replace('ResponseComplete', 'RequestReceived') + update(), 1],
    ['a request that never completed', update().replace('ResponseComplete', 'Panic'), 0],
  ])('%s', async (_, log, writes) => {
    const lines = log.split(/(?<=\n)/);
    for (const imports of [[log], lines, lines.toReversed()])
      expect((await getReport(await createCluster(...imports))).writes).toBe(writes);
  });

  it('is its earliest record, in either order of import, also across a minute', async () => {
    const logs = [update({ at: NOON - MILLISECOND }), update({ at: NOON + MILLISECOND })];
    for (const imports of [logs, logs.toReversed()]) {
      const name = await createCluster(...imports);
      expect(await listWrites(name)).toMatchObject([{ at: NOON - MILLISECOND }]);
      expect(await store.countWritesPerWriter(name, { from: NOON - HOUR, to: NOON - 1 }, {})).toMatchObject([
        { writes: 1 },
      ]);
      expect(await store.countWritesPerWriter(name, { from: NOON, to: NOON + HOUR }, {})).toEqual([]);
    }
  });

  it('is evaluated again when its record with a body replaces the one without', async () => {
    const requests = fight(NOON + HOUR, NOON + 2 * HOUR);
    const name = await createCluster(auditLog(requests));
    expect((await getReport(name)).findings).toMatchObject([{ kind: 'write-fight', confidence: 'likely' }]);
    const withBodies = requests.map((request) => ({ ...request, body: { data: { mode: request.by.agent } } }));
    await importFiles(store, name, toInputFiles(auditLog(withBodies)));
    expect(await getReport(name)).toMatchObject({ writes: requests.length, findings: [{ confidence: 'proven' }] });
  });

  it('comes back from the store as it was read, whatever its text', async () => {
    const text = fc.oneof(
      { weight: 12, arbitrary: fc.string() },
      fc.constantFrom(' ', '"', '""', '\\N', 'NULL', '#', 'x'.repeat(40_000)),
      fc.constantFrom('a\tb', 'a\nb', '\r', '\0', 'é😀'),
    );
    const version = fc.option(text.filter(Boolean));
    const write = fc.record({
      auditId: text,
      verb: text,
      user: text,
      manager: text,
      subresource: text,
      path: text,
      sentVersion: version,
      resultVersion: version,
      shape: fc.option(text),
      partial: fc.boolean(),
      heartbeat: fc.boolean(),
      code: fc.nat(999),
      line: fc.maxSafeNat(),
      latency: fc.option(fc.oneof(fc.maxSafeInteger(), fc.constantFrom(0, 9, 10, 1e8 - 1, 1e8, 1e9 + 1))),
    });
    const writes = fc
      .sample(write, { seed: 3, numRuns: 1000 })
      .map((sample, index) => ({ ...sample, at: NOON + index, request: 2 ** 53 - 1 - index, object: OBJECT }));
    const spool = new Spool(folder());
    for (const sample of writes) spool.write(sample);
    expect(Object.keys(spool.close().files).toSorted()).toEqual(['plain writes', 'writes']);
    await commit('texts', spool);
    expect(await listWrites('texts')).toEqual(writes);
  });
});

describe('the per-minute counts', () => {
  it('equal the writes in any window', async () => {
    const edges = [0, 1, 2, 3, 4, 5].flatMap((minute) =>
      [-1, 0, 1, 30 * SECOND].map((offset) => NOON + minute * MINUTE + offset),
    );
    const requests = edges.map((at, index) => ({ at, by: LEFT, object: OBJECT, code: index % 3 ? 200 : 409 }));
    const name = await createCluster(auditLog(requests.slice(0, 15)), auditLog(requests));
    const edge = fc.constantFrom(...edges);
    for (const ends of fc.sample(fc.tuple(edge, edge), { seed: 4, numRuns: 80 })) {
      const window = { from: Math.min(...ends), to: Math.max(...ends) };
      const inside = requests.filter(({ at }) => at >= window.from && at <= window.to);
      const expected = { writes: inside.length, conflicts: inside.filter(({ code }) => code === 409).length };
      expect(await store.countWritesPerWriter(name, window, {})).toMatchObject([expected]);
      expect(await store.countWritesPerBucket(name, window, {}, 24 * HOUR)).toMatchObject([expected]);
    }
  });
});

describe('an import', () => {
  const log = auditLog(fight(NOON, NOON + HOUR).map((request) => ({ ...request, body: { data: request.by } })));
  const laterLog = auditLog(fight(NOON + HOUR, NOON + 2 * HOUR), 2);
  const dumpTables = async () => {
    const tables = await store.db.query(
      `SELECT table_name AS name FROM duckdb_tables() WHERE name <> 'derived' ORDER BY 1`,
    );
    return Promise.all(tables.map(({ name }) => store.db.query(`FROM ${name} ORDER BY ALL`)));
  };

  it('changes nothing when it is repeated, also under another name', async () => {
    const name = await createCluster(log);
    const before = await dumpTables();
    for (const files of [log, { copy: log }])
      expect((await importFiles(store, name, toInputFiles(files))).added).toEqual({ writes: 0, facts: 0 });
    expect(await dumpTables()).toEqual(before);
  });

  it('stores nothing when one of its files cannot be read', async () => {
    const name = await createCluster(log);
    const before = await dumpTables();
    const gone = { path: 'gone.log', file: `${folder()}/gone.log`, size: 1 };
    for (const target of [name, 'new'])
      await expect(importFiles(store, target, [...toInputFiles(laterLog), gone])).rejects.toThrow('gone.log');
    expect(await dumpTables()).toEqual(before);
  });

  it.each(['reading', 'storing'])('stores nothing when it is cancelled while %s', async (when) => {
    const name = await createCluster(log);
    const before = await dumpTables();
    const cancel = new AbortController();
    const onProgress = ({ step }) => step === when && cancel.abort(new Error('cancelled'));
    await expect(
      importFiles(store, name, toInputFiles(laterLog), { signal: cancel.signal, onProgress }),
    ).rejects.toThrow('cancelled');
    expect(await dumpTables()).toEqual(before);
    expect((await importFiles(store, name, toInputFiles(laterLog))).added.writes).toBeGreaterThan(0);
  });
});

describe('a scan in slices', () => {
  it('sees a fight across an edge whole, though neither side has enough rounds', async () => {
    const requests = fight(NOON - 350 * SECOND, NOON + 350 * SECOND);
    const { findings } = await getReport(await createCluster(auditLog(requests)));
    expect(findings).toMatchObject([{ kind: 'write-fight', severity: 'warning', count: requests.length / 2 }]);
  });

  it('finds the same when the log arrives piece by piece and out of order', async () => {
    const log = auditLog([
      ...fight(NOON - 2 * HOUR, NOON + 2 * HOUR),
      ...fight(NOON - 5 * HOUR, NOON - 4 * HOUR, 'services/shop/early'),
    ]);
    const lines = log.split(/(?<=\n)/);
    const name = await createCluster();
    for (const piece of [0, 2, 4, 1, 3]) {
      // Empty lines stand for the rest, so that line numbers agree.
      const pieceLines = lines.map((line, index) => (Math.floor((index * 5) / lines.length) === piece ? line : '\n'));
      await importFiles(store, name, toInputFiles(pieceLines.join('')));
      await getReport(name);
    }
    const whole = await getReport(await createCluster(log));
    expect(listWarnings(whole)).toEqual(['write-fight services/shop/early', `write-fight ${OBJECT}`]);
    expect((await getReport(name)).findings).toEqual(whole.findings);
  });
});
