// A store whose file has a damaged block says so, to a probe as well as to a person.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { DuckDb } from '../../server/store/duckdb';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { addStoredIssue } from '../../server/store/known-issue-rows';
import { buildWritesLog, eventually, fetchWriteCounts } from '../support/live';
import { flapscope, folder, serve } from '../support/product';

const HEADERS_BYTES = 3 * 4096;
const BLOCK_BYTES = 256 * 1024;
const DAMAGED = expect.stringContaining('The store is damaged.');

/** A copy of the store's file, with one bit changed in the last block of a table. */
async function damageTable(file, table) {
  const db = new DuckDb(file);
  const [{ block }] = await db.query(`SELECT max(block_id) AS block FROM pragma_storage_info('${table}')`);
  await db.close();
  const bytes = readFileSync(file);
  bytes[HEADERS_BYTES + block * BLOCK_BYTES + 100] ^= 1;
  return bytes;
}

let whole;
let damaged;
beforeAll(async () => {
  const data = folder();
  await flapscope(['import', '-', '--cluster', 'lab', '--data', data], { input: buildWritesLog('kept', 50) });
  const file = join(data, 'flapscope.duckdb');
  damaged = await damageTable(file, 'writes');
  whole = readFileSync(file);
});

async function ask({ url }, path, init) {
  const response = await fetch(url + path, init);
  return [response.status, await response.json()];
}

it('fails /healthz though nobody has asked for the damaged rows, and not /livez', async () => {
  const server = await serve(['--data', folder({ 'flapscope.duckdb': damaged })]);
  await eventually(() => ask(server, '/healthz')).toEqual([503, { error: DAMAGED }]);
  expect(await ask(server, '/livez')).toEqual([200, { ok: true }]);
  expect(await ask(server, '/api/v1/clusters/lab/writes?by=resource')).toEqual([500, { error: DAMAGED }]);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toContain('flapscope_store_damaged 1');
  expect(server.output.stderr).toContain('checksum');
});

it('refuses to be backed up over a good backup', async () => {
  const [data, backup] = [folder({ 'flapscope.duckdb': damaged }), join(folder(), 'backup')];
  writeFileSync(backup, whole);
  expect(await flapscope(['backup', backup, '--data', data])).toMatchObject({ code: 2, stderr: DAMAGED });
  expect(readFileSync(backup).equals(whole)).toBe(true);
});

it('is healthy again after a restore', async () => {
  const args = ['--data', folder({ 'flapscope.duckdb': damaged })];
  const server = await serve(args);
  await eventually(() => ask(server, '/healthz')).toEqual([503, { error: DAMAGED }]);
  expect(await ask(server, '/api/v1/restore', { method: 'POST', body: whole })).toEqual([200, { ok: true }]);
  expect(await ask(server, '/healthz')).toEqual([200, { ok: true }]);
  await server.stop();
  expect(await fetchWriteCounts(await serve(args), 'lab')).toEqual({ kept: 50 });
});

it('is mended by a restore if its known issues are damaged', async () => {
  const data = folder();
  const store = await EmbeddedStore.open(data);
  await addStoredIssue(store, { kind: 'degraded', subject: '*', bug: 'BUG-1' });
  await store.close();
  const file = join(data, 'flapscope.duckdb');
  const server = await serve(['--data', folder({ 'flapscope.duckdb': await damageTable(file, 'known_issues') })]);
  await eventually(() => ask(server, '/healthz')).toEqual([503, { error: DAMAGED }]);
  expect(await ask(server, '/api/v1/restore', { method: 'POST', body: readFileSync(file) })).toEqual([
    200,
    { ok: true },
  ]);
  expect(await ask(server, '/api/v1/known-issues')).toMatchObject([200, [{ bug: 'BUG-1' }]]);
});

it('is not blamed for a damaged backup', async () => {
  const server = await serve(['--data', folder({ 'flapscope.duckdb': whole })]);
  expect(await ask(server, '/api/v1/restore', { method: 'POST', body: damaged })).toEqual([
    400,
    { error: 'This backup is damaged or cut off. Nothing was changed.' },
  ]);
  expect(await ask(server, '/healthz')).toEqual([200, { ok: true }]);
});
