// Tests the watch with answers that a real API server cannot be made to give at will.
import http from 'node:http';
import { beforeEach, expect, it } from 'vitest';
import { clusterOperator } from '../../server/demo/simulation';
import { OPERATORS, kubeconfig } from '../support/kubernetes';
import { eventually } from '../support/live';
import { listenOnLoopback, setProxyVariables } from '../support/loopback-servers';
import { serve } from '../support/product';

beforeEach(() => setProxyVariables());

function buildOperator(name, resourceVersion) {
  const operator = clusterOperator(name, { version: '1', since: 1e15 });
  return { ...operator, metadata: { ...operator.metadata, resourceVersion } };
}

/** Starts Flapscope on a cluster that has only ClusterOperators. */
async function watchOperators(answer) {
  const apiServer = http.createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === OPERATORS) answer(Object.fromEntries(searchParams), response);
    else response.writeHead(404).end();
  });
  const cluster = { server: `http://127.0.0.1:${await listenOnLoopback(apiServer)}` };
  return serve(['--kubeconfig', kubeconfig({ lab: [cluster, {}] })]);
}

it('says that an event has an unknown type, and goes on from a new list', async () => {
  const [watchedFrom, items] = [[], [buildOperator('dns', '1')]];
  const server = await watchOperators(({ watch, resourceVersion }, response) => {
    if (!watch) return response.end(JSON.stringify({ metadata: { resourceVersion: String(items.length) }, items }));
    watchedFrom.push(resourceVersion);
    response.write(`${JSON.stringify({ type: 'BOOKMARK', object: { metadata: { resourceVersion } } })}\n`);
    items[1] = buildOperator('console', '2');
    if (resourceVersion === '1') response.write(`${JSON.stringify({ type: 'REPLACED', object: items[1] })}\n`);
  });
  await eventually(() => watchedFrom.slice(0, 2)).toEqual(['1', '2']);
  const { operators } = await server.get('/api/v1/clusters/lab/report');
  expect(operators.map(({ name }) => name).toSorted()).toEqual(['console', 'dns']);
  const { stderr } = await server.stop();
  expect(stderr.match(/unknown type [\\"\w]+/g)).toEqual(['unknown type \\"REPLACED\\"']);
});

it('says that the API server is busy, and leaves it alone for as long as it asks', async () => {
  const askedAt = [];
  const server = await watchOperators((_, response) => {
    askedAt.push(performance.now());
    response.writeHead(429, { 'retry-after': '6' }).end();
  });
  await eventually(() => askedAt.length).toBeGreaterThan(1);
  // A slow machine only makes the pause longer.
  expect(askedAt[1] - askedAt[0]).toBeGreaterThan(5900);
  expect((await server.stop()).stderr).toContain('answered 429, and asks to be tried again later');
});
