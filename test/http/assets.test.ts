// The client's files are loaded once, when the first of them is asked for.
import express from 'express';
import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { loadClientAssets } from '../../server/export/client-assets';
import { serveAssets } from '../../server/http/serve-pages';

vi.mock('../../server/export/client-assets', { spy: true });

it('loads the files again after a failure, and not after a success', async () => {
  vi.mocked(loadClientAssets)
    .mockRejectedValueOnce(new Error('Too many open files'))
    .mockResolvedValueOnce(new Map([['app.js', { plain: Buffer.from('script'), gzipped: Buffer.alloc(0) }]]));
  const server = express().get('/assets/:name', serveAssets()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/assets/app.js`;
  const fetchStatus = async () => (await fetch(url, { headers: { 'accept-encoding': 'identity' } })).status;
  expect([await fetchStatus(), await fetchStatus(), await fetchStatus()]).toEqual([500, 200, 200]);
  expect(loadClientAssets).toHaveBeenCalledTimes(2);
});
