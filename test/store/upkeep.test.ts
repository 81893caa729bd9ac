// The maintenance of a store: names, labels, deletion, backups and formats.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { importFiles } from '../../server/ingest/import-files';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { MIGRATIONS } from '../../server/store/schema';
import { toInputFiles } from '../support/judge';
import { buildWritesLog, fetchWriteCounts, sendAudit } from '../support/live';
import { flapscope, folder, serve } from '../support/product';

it('renames, relabels and deletes a cluster', async () => {
  const server = await serve();
  const change = async (method, name, body) =>
    (await fetch(`${server.url}/api/v1/clusters/${name}`, { method, body: JSON.stringify(body) })).status;
  await sendAudit(server, 'first', buildWritesLog('before', 2));
  await server.upload('bystander', buildWritesLog('other', 1));
  expect(await change('PATCH', 'first', { name: 'second', labels: { release: '4.19' } })).toBe(200);
  // Links and senders may go on using the old name.
  await sendAudit(server, 'first', buildWritesLog('after', 3));
  for (const name of ['first', 'second']) expect(await fetchWriteCounts(server, name)).toEqual({ before: 2, after: 3 });
  expect(await server.get('/api/v1/clusters')).toMatchObject([
    { name: 'bystander' },
    { name: 'second', labels: { release: '4.19' } },
  ]);

  expect(await change('PATCH', 'bystander', { name: 'first' })).toBe(409);
  expect(await change('PATCH', 'absent', {})).toBe(404);
  for (const bad of [
    { name: '../up' },
    { labels: { a: 'b,c' } },
    { labels: { 'a=b': 'c' } },
    { labels: [] },
    undefined,
  ])
    expect(await change('PATCH', 'second', bad), JSON.stringify(bad)).toBe(400);

  expect([await change('DELETE', 'second'), await change('DELETE', 'first')]).toEqual([200, 404]);
  await server.upload('first', buildWritesLog('anew', 1));
  expect([await fetchWriteCounts(server, 'first'), await fetchWriteCounts(server, 'bystander')]).toEqual([
    { anew: 1 },
    { other: 1 },
  ]);
  expect(await server.get('/api/v1/clusters/first/overview')).toMatchObject({ live: false, collectors: [] });
});

const NEWER_MIGRATIONS = [...MIGRATIONS, `ALTER TABLE writes ADD COLUMN note VARCHAR DEFAULT 'migrated'`];

async function createStore(migrations) {
  const data = folder();
  const store = await EmbeddedStore.open(data, migrations);
  await importFiles(store, 'lab', toInputFiles(buildWritesLog('kept', 3)));
  await store.close();
  return data;
}

describe('a backup', () => {
  it('is consistent when it is taken under load, and is restored with or without a running server', async () => {
    const [data, file] = [folder(), join(folder(), 'backup')];
    const server = await serve(['--data', data]);
    await sendAudit(server, 'lab', buildWritesLog('first', 50));
    let done = false;
    const backup = flapscope(['backup', file, '--data', data]).finally(() => (done = true));
    for (let index = 0; !done; index++)
      expect((await sendAudit(server, 'lab', buildWritesLog(`m${index}`, 50))).status).toBe(200);
    expect(await backup).toMatchObject({ code: 0 });
    await sendAudit(server, 'lab', buildWritesLog('afterwards', 50));
    await server.upload('extra', buildWritesLog('extra', 1));
    expect(await fetchWriteCounts(server, 'lab')).toHaveProperty('afterwards');

    expect(await flapscope(['restore', file, '--server', server.url])).toMatchObject({ code: 0 });
    const restored = await fetchWriteCounts(server, 'lab');
    expect(restored).toHaveProperty('first');
    expect(restored).not.toHaveProperty('afterwards');
    const { rows } = await server.get('/api/v1/clusters/lab/writes');
    expect(rows.map(({ writes }) => writes)).toEqual(Object.keys(restored).map(() => 50));
    expect(await server.get('/api/v1/clusters')).toMatchObject([{ name: 'lab' }]);
    await sendAudit(server, 'lab', buildWritesLog('again', 1));
    expect(await fetchWriteCounts(server, 'lab')).toEqual({ ...restored, again: 1 });

    const elsewhere = folder();
    expect(await flapscope(['restore', file, '--data', elsewhere])).toMatchObject({ code: 0 });
    expect(await fetchWriteCounts(await serve(['--data', elsewhere]), 'lab')).toEqual(restored);
  });

  it('is refused if it is something else, damaged or newer, and nothing changes', async () => {
    const server = await serve();
    await server.upload('lab', buildWritesLog('kept', 2));
    const good = Buffer.from(await (await fetch(`${server.url}/api/v1/backup`)).arrayBuffer());
    const newer = readFileSync(join(await createStore(NEWER_MIGRATIONS), 'flapscope.duckdb'));
    for (const body of [
      '',
      'text',
      good.subarray(0, good.length / 2),
      Buffer.from(good).fill(1, good.length / 2),
      newer,
    ]) {
      const response = await fetch(`${server.url}/api/v1/restore`, { method: 'POST', body });
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('Nothing was changed')]);
    }
    expect(await fetchWriteCounts(server, 'lab')).toEqual({ kept: 2 });
  });
});

describe('a store', () => {
  const readFiles = (data) =>
    readdirSync(data).map((name) => [name, readFileSync(join(data, name)).toString('base64')]);

  it('is migrated with its data, or not at all', async () => {
    const data = await createStore(MIGRATIONS);
    await expect(EmbeddedStore.open(data, [...NEWER_MIGRATIONS, 'SELECT broken'])).rejects.toThrow('cannot be opened');
    const store = await EmbeddedStore.open(data, NEWER_MIGRATIONS);
    expect(await store.db.query('SELECT DISTINCT note, format FROM writes, meta')).toEqual([
      { note: 'migrated', format: NEWER_MIGRATIONS.length },
    ]);
    expect((await new Evaluator(store).evaluate('lab')).report.writes).toBe(3);
    await store.close();
  });

  it.each([
    ['a newer version', () => createStore(NEWER_MIGRATIONS), 'use a newer Flapscope'],
    ['another program', () => folder({ 'flapscope.duckdb': 'notes' }), 'cannot be opened as a store'],
  ])('of %s is refused, untouched', async (_, make, cause) => {
    const data = await make();
    const before = readFiles(data);
    expect(await flapscope(['serve', '--port', '0', '--data', data])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
    expect(readFiles(data)).toEqual(before);
  });

  it('works again, with all that it held, after a checkpoint has failed', async () => {
    const store = await EmbeddedStore.open(folder());
    await importFiles(store, 'lab', toInputFiles(buildWritesLog('before', 2)));
    await expect(store.db.query(`SET debug_checkpoint_abort = 'before_header'; CHECKPOINT`)).rejects.toThrow('FATAL');
    await importFiles(store, 'lab', toInputFiles(buildWritesLog('after', 3)));
    expect((await new Evaluator(store).evaluate('lab')).report.writes).toBe(5);
    await store.close();
  });

  it('that was left empty is created again, and has one server at a time', async () => {
    const data = folder();
    writeFileSync(join(data, 'flapscope.duckdb'), '');
    const { url } = await serve(['--data', data]);
    await expect(serve(['--data', data])).rejects.toThrow('in use by another Flapscope');
    expect(readFileSync(join(data, 'server.json'), 'utf8')).toContain(url);
  });
});
