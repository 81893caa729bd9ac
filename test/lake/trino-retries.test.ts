// Tests the answers of a load balancer in front of Trino, which Trino itself never gives.
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, it } from 'vitest';
import { TrinoClient } from '../../server/lake/trino-client';
import { parseRetryAfterMs } from '../../shared/lib/retry-after';
import { eventually } from '../support/live';
import { listenOnLoopback, setProxyVariables } from '../support/loopback-servers';

beforeEach(() => setProxyVariables());

/** Answers the requests with these statuses in turn, and all later ones with the last. */
async function startBalancer(statuses, { retryAfter = '0', timeoutSeconds = 60 } = {}) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    requests.push(`${request.method} ${await text(request)}`.trim());
    const status = statuses[requests.length - 1] ?? statuses.at(-1);
    const rows = { columns: [{ name: 'n' }], data: [[requests.length]] };
    response.writeHead(status, status === 429 ? { 'retry-after': retryAfter } : {});
    response.end(JSON.stringify(request.method === 'POST' ? { nextUri: `${url}/next` } : rows));
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return { requests, run: () => new TrinoClient({ url, catalog: 'lake', timeoutSeconds }).run('SELECT 1', 'schema') };
}

it.each([429, 502, 503, 504])('sends the statement and the request for rows again after %i', async (status) => {
  const { run, requests } = await startBalancer([status, 200, status, status, 200]);
  expect(await run()).toEqual([{ n: 5 }]);
  expect(requests).toEqual(['POST SELECT 1', 'POST SELECT 1', 'GET', 'GET', 'GET']);
});

it.each([401, 500])('takes %i as the end of the query', async (status) => {
  const { run, requests } = await startBalancer([status, 200]);
  await expect(run()).rejects.toThrow(String(status));
  expect(requests).toHaveLength(1);
});

it('gives up on a Trino that stays down, and names the status', async () => {
  const { run } = await startBalancer([502]);
  await expect(run()).rejects.toMatchObject({ status: 503, message: expect.stringContaining('status code 502') });
});

it('waits as Retry-After asks, and cancels the query if the time is up before', async () => {
  const { run, requests } = await startBalancer([200, 429, 200], { retryAfter: '200', timeoutSeconds: 3 });
  await expect(run()).rejects.toMatchObject({ status: 504 });
  await eventually(() => requests).toEqual(['POST SELECT 1', 'GET', 'DELETE']);
});

it.each([
  ['2', 2000],
  ['86400', 300_000],
  ['Wed, 21 Oct 2015 07:28:00 GMT', 0],
  ['Fri, 01 Jan 2100 00:00:00 GMT', 300_000],
  ['-1', undefined],
  ['soon', undefined],
  [undefined, undefined],
])('reads Retry-After: %s', (header, waitMs) => expect(parseRetryAfterMs(header)).toBe(waitMs));
