// An upload that has fallen silent gives its place to another import. One that is only slow keeps it.
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { buildWritesLog, eventually } from '../support/live';
import { folder, serve } from '../support/product';

/** The server counts silence in ticks of an interval, so this makes its half minute pass in three seconds. */
const QUICK_INTERVALS = `const { setInterval } = globalThis;
globalThis.setInterval = (tick, ms, ...args) => setInterval(tick, ms / 10, ...args);`;
const env = { NODE_OPTIONS: `--require ${folder({ 'quick.cjs': QUICK_INTERVALS })}/quick.cjs` };

const FORM = {
  headers: { 'content-type': 'multipart/form-data; boundary=b' },
  start: '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n',
  end: '\r\n--b--\r\n',
};
const RAW = { headers: {}, start: '', end: '' };

async function beginUpload(server, id, { headers, start, end }) {
  const upload = request(`${server.url}/api/v1/clusters/${id}/imports?id=${id}`, { method: 'POST', headers });
  const answer = once(upload, 'response').then(async ([response]) => [response.statusCode, await json(response)]);
  upload.write(start + buildWritesLog(id, 2));
  await eventually(() => server.get(`/api/v1/imports/${id}`)).toMatchObject({ state: 'running' });
  const finish = () => upload.end(end) && answer;
  return { upload, answer, finish };
}

it.each([
  ['raw', RAW],
  ['form', FORM],
])('ends only as many silent %s uploads as it needs places', async (_, kind) => {
  const server = await serve([], { env });
  // The slow upload is the oldest, so it would be the first to go if it were taken for silent.
  const slow = await beginUpload(server, 'slow', kind);
  let isTrickling = true;
  const trickle = async () => {
    for (; isTrickling; await sleep(50)) slow.upload.write('\n');
  };
  const trickling = trickle();
  const first = await beginUpload(server, 'first', kind);
  await sleep(500);
  const paused = [await beginUpload(server, 'second', kind), await beginUpload(server, 'third', kind)];

  await eventually(() => server.upload('fifth', buildWritesLog('fifth', 2))).toMatchObject({ cluster: 'fifth' });
  const error = 'The upload sent nothing for 30 s, and another import needed its place. Nothing was stored.';
  expect(await first.answer).toEqual([408, { error }]);
  expect(await server.get('/api/v1/imports/first')).toEqual({ state: 'failed', error });

  isTrickling = false;
  await trickling;
  for (const { finish } of [slow, ...paused]) expect(await finish()).toMatchObject([200, { added: { writes: 2 } }]);
});
