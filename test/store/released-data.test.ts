// What a released version stored must open whole. A fact's ID is a hash of its JSON, so importing the same files again
// also shows whether a stored property was renamed or reordered.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { flapscope, folder, serve } from '../support/product';

const IMPORTS = [
  ...['bodies', 'formats', 'gathered', 'metadata', 'olm', 'watch'].map((name) => [`input/${name}`, '--cluster', name]),
  ['input/formats/operator.log', '--cluster', 'dated', '--at', '2024-06-01'],
];
/** The webhook's events are older than the default retention. */
const KEEP_LIVE_DATA = ['--retention', '50y'];

function unpackReleasedData() {
  const root = folder();
  execFileSync('tar', ['-xJf', 'test/fixtures/released/format-1.tar.xz', '-C', root]);
  return root;
}

async function expectReleasedReports(server, root) {
  const files = readdirSync(join(root, 'reports')).toSorted();
  const listed = await server.get('/api/v1/clusters');
  expect(listed.map(({ name }) => `${name}.json`).toSorted()).toEqual(files);
  for (const file of files) {
    const released = JSON.parse(readFileSync(join(root, 'reports', file), 'utf8'));
    expect(await server.get(`/api/v1/clusters/${released.cluster.name}/report`), file).toMatchObject(released);
    expect(listed.find(({ name }) => name === released.cluster.name).verdict).toEqual(released.verdict);
  }
  expect((await server.get('/api/v1/clusters/olm/report')).cluster.name).toBe('renamed');
  expect((await server.get('/api/v1/clusters/bodies/overview')).pins).toMatchObject([{ text: 'The fight begins.' }]);
}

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
  });
});
