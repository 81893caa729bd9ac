// Changes a cluster's labels through the API: all at once, one by one, and only if nobody else has.
import { beforeAll, expect, it } from 'vitest';
import { serve } from '../support/product';
import { blipsOf } from '../support/stories';

const CURRENT = { team: 'b', region: 'eu' };
const SEEN_EARLIER = { name: 'lab', labels: { team: 'a', region: 'eu', tier: '1' } };

let server;
beforeAll(async () => {
  server = await serve();
  await server.upload('lab', blipsOf());
});

const update = (body) => fetch(`${server.url}/api/v1/clusters/lab`, { method: 'PATCH', body: JSON.stringify(body) });

it.each([
  ['replaces all labels', { labels: { job: 'e2e' } }, 200, { job: 'e2e' }],
  ['sets and removes single labels', { labelChanges: { job: 'e2e', team: null } }, 200, { region: 'eu', job: 'e2e' }],
  ['refuses a change that is no label', { labelChanges: { job: 'a,b' } }, 400, CURRENT],
  ['accepts the change that another made too', { labelChanges: { team: 'b' }, seen: SEEN_EARLIER }, 200, CURRENT],
  ['refuses to remove a label that has changed', { labelChanges: { team: null }, seen: SEEN_EARLIER }, 412, CURRENT],
  ['refuses to set a label that was removed', { labelChanges: { tier: '2' }, seen: SEEN_EARLIER }, 412, CURRENT],
  ['refuses to put back all older labels', { labels: SEEN_EARLIER.labels, seen: SEEN_EARLIER }, 412, CURRENT],
])('%s', async (_, body, status, labels) => {
  await update({ labels: CURRENT });
  expect((await update(body)).status).toBe(status);
  expect((await server.get('/api/v1/clusters/lab/report')).cluster.labels).toEqual(labels);
});
