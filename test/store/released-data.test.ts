// What a released version stored must open whole. A fact's ID is a hash of its JSON, so importing the same files again
// also shows whether a stored property was renamed or reordered.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { flapscope, folder, serve } from '../support/product';
import { expectOneCapturePerImport, expectReleasedReports, unpackReleasedData } from '../support/released';

const IMPORTS = [
  ...['bodies', 'formats', 'gathered', 'metadata', 'olm', 'watch'].map((name) => [`input/${name}`, '--cluster', name]),
  ['input/formats/operator.log', '--cluster', 'dated', '--at', '2024-06-01'],
];
/** The webhook's events are older than the default retention. */
const KEEP_LIVE_DATA = ['--retention', '50y'];

async function expectNothingNew(root, destination) {
  for (const args of IMPORTS) {
    const { stdout, stderr } = await flapscope(['import', ...args, ...destination], { cwd: root });
    expect(stdout.split('\n')[0], stderr).toMatch(/: nothing new$/);
  }
}

describe('data written by the first release', () => {
  it('opens as a store, and gains nothing from the same files and events', async () => {
    const root = unpackReleasedData();
    const server = await serve(['--data', join(root, 'store'), ...KEEP_LIVE_DATA]);
    await expectReleasedReports(server, root);
    await expectNothingNew(root, ['--server', server.url]);
    await expectReleasedReports(server, root);

    const { writes } = await server.get('/api/v1/clusters/webhook/report');
    const body = readFileSync(join(root, 'input/webhook/audit.log'));
    expect(await server.get('/api/v1/clusters/webhook/audit', { method: 'POST', body })).toEqual({ records: 57 });
    expect((await server.get('/api/v1/clusters/webhook/report')).writes).toBe(writes);
  });

  it('is restored from a backup, and gains nothing from the same files', async () => {
    const [root, data] = [unpackReleasedData(), folder()];
    expect(await flapscope(['restore', join(root, 'backup.duckdb'), '--data', data])).toMatchObject({ code: 0 });
    await expectNothingNew(root, ['--data', data]);
    await expectReleasedReports(await serve(['--data', data, ...KEEP_LIVE_DATA]), root);
  });

  it('opens as a lake, and gains nothing from the same files', async () => {
    const root = unpackReleasedData();
    await expectNothingNew(root, ['--lake', join(root, 'lake')]);
    await expectReleasedReports(await serve(['--lake', join(root, 'lake')]), root);
    expect(existsSync(join(root, 'lake/v2'))).toBe(false);
  });
});

describe('clusters to which the first release added several imports', () => {
  it('have one capture for each, which can be removed or replaced', async () => {
    const root = unpackReleasedData('format-1-imports');
    const server = await serve(['--data', join(root, 'store'), ...KEEP_LIVE_DATA]);
    await expectOneCapturePerImport(server);
    await server.get('/api/v1/clusters/gathers/captures/1', { method: 'DELETE' });
    expect((await server.get('/api/v1/clusters/gathers/report')).signals.operators).toHaveLength(2);
    await server.get('/api/v1/clusters/logs/captures/2', { method: 'DELETE' });
    expect(await server.get('/api/v1/clusters/logs/report')).toMatchObject({
      writes: 20,
      inputs: [{ path: 'input/early.log' }, { path: 'webhook' }],
    });
    await server.upload('cut', readFileSync(join(root, 'input/whole.tar.gz')));
    expect((await server.get('/api/v1/clusters/cut/report')).verdict.headline).toMatch(/^Nothing wrong/);
  });

  it('have them in a restored backup, and in a lake that has been judged again', async () => {
    const [root, data] = [unpackReleasedData('format-1-imports'), folder()];
    await flapscope(['restore', join(root, 'backup.duckdb'), '--data', data]);
    await expectOneCapturePerImport(await serve(['--data', data, ...KEEP_LIVE_DATA]));
    expect((await flapscope(['lake', 'refresh', join(root, 'lake')])).stdout).toContain(
      '0 of 3 clusters were up to date',
    );
    await expectOneCapturePerImport(await serve(['--lake', join(root, 'lake')]));
  });
});
