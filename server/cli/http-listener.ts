// Opens the server's HTTP or HTTPS port, and closes it gracefully.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { UserError, errorMessage } from '../../shared/lib/errors';

export type ListenOptions = { port: number; host: string; tlsCert?: string; tlsKey?: string };

/** A request has no overall timeout, because an upload of gigabytes may take any length of time. */
const TIMEOUTS_MS = { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 95_000 };
const MAX_SOCKET_IDLE_MS = 600_000;
/** This is less than the 30 s that Kubernetes allows by default between SIGTERM and SIGKILL. */
const MAX_DRAIN_MS = 25_000;
const DRAIN_POLL_MS = 50;

function formatUrlHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return host.includes(':') ? `[${host}]` : host;
}

export async function listen(app: http.RequestListener, { port, host, tlsCert, tlsKey }: ListenOptions) {
  try {
    const tls = tlsCert && tlsKey ? { cert: await readFile(tlsCert), key: await readFile(tlsKey) } : null;
    const server = tls ? https.createServer({ ...TIMEOUTS_MS, ...tls }, app) : http.createServer(TIMEOUTS_MS, app);
    await once(server.setTimeout(MAX_SOCKET_IDLE_MS).listen(port, host), 'listening');
    const address = server.address() as AddressInfo;
    return { server, url: `${tls ? 'https' : 'http'}://${formatUrlHost(host)}:${address.port}` };
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    if (isTaken) throw new UserError(`Port ${port} is taken. Choose another with --port.`);
    throw new UserError(`Cannot listen on ${host}:${port}: ${errorMessage(error)}`);
  }
}

/** Stops accepting connections, and lets the running requests finish. */
export async function drainServer(server: http.Server): Promise<void> {
  const poll = setInterval(() => server.closeIdleConnections(), DRAIN_POLL_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), MAX_DRAIN_MS);
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  await new Promise((resolve) => server.close(resolve));
  clearInterval(poll);
  clearTimeout(deadline);
}
