// Small servers on loopback, for the answers that a real service cannot be made to give at will.
import { once } from 'node:events';
import { afterAll, vi } from 'vitest';

const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

const open = new Set();
afterAll(() => {
  for (const close of open) close();
});

/** Returns the server's port. The server is closed after the test file. */
export async function listenOnLoopback(server) {
  server.on('connection', (socket) => open.add(() => socket.destroy()));
  open.add(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Replaces whatever proxy variables the machine has, also for the programs that the test starts. */
export function setProxyVariables(variables = {}) {
  for (const name of PROXY_VARIABLES) vi.stubEnv(name, variables[name]);
}
