// Asks a server what became of an import, cancels one by its ID, and holds one to an existing or a new cluster.
import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, expect, it } from 'vitest';
import { importStateSchema } from '../../shared/api/import-responses';
import { ImportTracker } from '../../server/ingest/import-tracker';
import { eventually } from '../support/live';
import { serve } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';

let server;
beforeAll(async () => {
  server = await serve();
});
const askFor = async (id, method = 'GET') =>
  importStateSchema.parse(await server.get(`/api/v1/imports/${id}`, { method }));

/** Sends the start of an upload, and resolves to the request once the server is waiting for the rest. */
async function startStalledUpload(id, headers = {}) {
  const upload = request(`${server.url}/api/v1/clusters/${id}/imports?id=${id}`, { method: 'POST', headers });
  upload.on('error', () => {}).write('--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n{');
  await eventually(() => askFor(id)).toMatchObject({ state: 'running', progress: { step: 'uploading' } });
  return upload;
}

it('reports a stored import and a failed one, and neither can be cancelled or have its ID used again', async () => {
  const result = await server.upload('stored', blipsOf(), '?id=good');
  const { error } = await server.upload('failed', 'Only prose', '?id=bad');
  for (const method of ['GET', 'DELETE']) {
    expect(await askFor('good', method)).toEqual({ state: 'stored', result });
    expect(await askFor('bad', method)).toEqual({ state: 'failed', error });
  }
  expect((await server.upload('stored', blipsOf(), '?id=good')).error).toContain('belongs to another import');
});

it.each([
  ['raw', {}],
  ['form', { 'content-type': 'multipart/form-data; boundary=b' }],
])('cancels a stalled %s upload', async (id, headers) => {
  const upload = await startStalledUpload(id, headers);
  const closed = once(upload, 'error');
  expect(await askFor(id, 'DELETE')).toEqual({ state: 'cancelled' });
  await closed;
});

it('reports an import whose sender has gone as cancelled', async () => {
  (await startStalledUpload('gone')).destroy();
  await eventually(() => askFor('gone')).toEqual({ state: 'cancelled' });
});

it('does not claim to remember as far back as an import that it has forgotten', async () => {
  const tracker = new ImportTracker();
  const run = (id) => tracker.run(id, { signal: new AbortController().signal }, async () => ({}));
  const sentAtMs = performance.now();
  await run('first');
  for (let count = 0; tracker.findState('first').state === 'stored'; count++) await run(`later-${count}`);
  expect(tracker.findState('first').rememberedMs).toBeLessThan(performance.now() - sentAtMs);
});

it('adds to an existing cluster only if there is one', async () => {
  expect((await server.upload('kept', blipsOf(), '?target=existing')).error).toContain('There is no cluster "kept"');
  await server.upload('kept', blipsOf());
  expect(await server.upload('kept', auditOf({}), '?target=existing')).toMatchObject({ cluster: 'kept' });
});

it('gives each of several new clusters of one name a name of its own', async () => {
  const results = await Promise.all([1, 2, 3].map(() => server.upload('twin', blipsOf(), '?target=new')));
  expect(results.map(({ cluster }) => cluster).toSorted((a, b) => a.localeCompare(b))).toEqual([
    'twin',
    'twin-2',
    'twin-3',
  ]);
  expect(results.map(({ notice }) => notice)).toEqual([null, null, null]);
});

it('refuses a fifth import until one of four has been cancelled', async () => {
  const ids = ['one', 'two', 'three', 'four'];
  for (const id of ids) await startStalledUpload(id);
  expect((await server.upload('fifth', blipsOf())).error).toContain('4 imports are running');
  for (const id of ids) await askFor(id, 'DELETE');
  expect(await server.upload('fifth', blipsOf())).toMatchObject({ cluster: 'fifth' });
});
