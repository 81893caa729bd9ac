// Helpers for the tests of live data.
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { MILLISECOND, wallClock } from '../../shared/lib/time';
import { folder } from './product';

/** Calls `ask` repeatedly until its result is as expected. */
export const eventually = (ask, timeout = 60_000) => expect.poll(ask, { timeout, interval: 200 });

/** Repeats the work until it succeeds. Unlike `eventually`, it may run in a hook. */
export const retried = (work) => vi.waitFor(work, { timeout: 200_000, interval: 200 });

/** These ports are below the range that the system assigns, so a server can restart on the port that it had. */
export async function freePorts(count) {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(15_000, 32_000);
    const server = createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) ports.add(port);
    await new Promise((resolve) => server.close(resolve));
  }
  return [...ports];
}

/** A self-signed certificate for 127.0.0.1, or for another name such as `DNS:example.com`. */
export function certificate(altName = 'IP:127.0.0.1') {
  const home = folder();
  const cert = join(home, 'tls.crt');
  const key = join(home, 'tls.key');
  const command = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=${altName}`;
  execFileSync('openssl', [...command.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  return { cert, key };
}

/** Each log gets its own random seed, so that its audit IDs differ from those of other logs. */
let seed = 1000;

/** An audit log of writes by one manager, a millisecond apart, which are in no other log. */
export function buildWritesLog(manager, count, at = wallClock()) {
  const request = (_, index) => ({
    at: at + index * MILLISECOND,
    by: serviceAccount('test', manager),
    object: `configmaps/test/${manager}-${index}`,
  });
  seed += 7919;
  return auditLog(Array.from({ length: count }, request), seed);
}

/** Converts an audit log to the EventList that an API server's webhook sends. */
export function eventList(log) {
  const items = log
    .trim()
    .split('\n')
    .map((line) => ({ ...JSON.parse(line), kind: undefined, apiVersion: undefined }));
  return JSON.stringify({ kind: 'EventList', apiVersion: 'audit.k8s.io/v1', metadata: {}, items });
}

export const sendAudit = ({ url }, cluster, body, headers = {}) =>
  fetch(`${url}/api/v1/clusters/${cluster}/audit?timeout=30s`, { method: 'POST', body, headers });

/** The stored writes of each manager. */
export async function fetchWriteCounts(server, cluster) {
  const { writers = [] } = await server.get(`/api/v1/clusters/${cluster}/report`);
  return Object.fromEntries(writers.map(({ manager, writes }) => [manager, writes]));
}
