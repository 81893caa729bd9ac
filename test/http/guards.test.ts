// The checks that come before any token: start-up options, host names, origins, framing, proxies and TLS.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { buildWritesLog, certificate } from '../support/live';
import { describeWith, flapscope, folder, serve } from '../support/product';

/** This does not use fetch, which cannot set the Host header. */
async function sendRequest(url, options = {}, body?) {
  const [response] = await once((url.startsWith('https') ? https : http).request(url, options).end(body), 'response');
  return response.resume();
}

const fetchStatus = async (...request) => (await sendRequest(...request)).statusCode;

// A certificate that is not there keeps the server from listening even if its refusal should fail.
const NO_TLS = ['--tls-cert', 'absent', '--tls-key', 'absent'];

it.each([
  [['--host', '0.0.0.0', ...NO_TLS], {}, 'Refusing to listen on 0.0.0.0 without authentication'],
  [['--host', '::', ...NO_TLS], { FLAPSCOPE_READ_TOKEN: ' , ' }, 'without authentication'],
  [[], { FLAPSCOPE_ADMIN_TOKEN: 'hunter2' }, 'at least 16 characters'],
  [[], { FLAPSCOPE_GRANT_SECRET: 'hunter2' }, 'at least 16 characters'],
  [[], { FLAPSCOPE_LOG_LEVEL: 'loud' }, 'must be debug'],
  [['--tls-cert', 'tls.crt'], {}, 'go together'],
  [['--proxy-admin', 'ada'], {}, 'need --proxy-header'],
  [['--proxy-header', 'X-User', '--proxy-address', '127.0.0.0/8'], {}, 'one IP address'],
  [['--embed-origin', 'https://wiki.example.com; script-src *'], {}, 'expected an origin'],
  [
    ['--kubeconfig', join(folder({ config: 'users:\n- token: hunter2\n  x: [\n' }), 'config')],
    {},
    'not a usable kubeconfig',
  ],
  [['--kubeconfig', join(folder({ config: 'kind: Config' }), 'config'), '--context', 'prod'], {}, 'no context "prod"'],
])('refuses to start with %j and %j', async (args, env, cause) => {
  const { code, stderr } = await flapscope(['serve', '--port', '0', '--data', folder(), ...args], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('hunter2');
});

it('answers only to its own names, and takes changes only from its own pages', async () => {
  const { url, get } = await serve([
    '--public-url',
    'https://flapscope.example.com',
    '--allow-host',
    'Inner.example.com',
  ]);
  for (const [host, status] of Object.entries({
    'localhost:1': 200,
    '[::1]:1': 200,
    'flapscope.example.com': 200,
    'inner.example.com:8080': 200,
    'elsewhere.example.com': 403,
    'localhost.example.com': 403,
  }))
    expect(await fetchStatus(`${url}/api/v1/clusters`, { headers: { host } }), host).toBe(status);

  const post = (name, headers) =>
    fetchStatus(`${url}/api/v1/clusters/${name}/imports`, { method: 'POST', headers }, buildWritesLog('a', 1));
  for (const headers of [
    { origin: 'https://elsewhere.example.com' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1', 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
  ])
    expect(await post('foreign', headers)).toBe(403);
  for (const headers of [{}, { origin: url }, { origin: 'https://flapscope.example.com' }])
    expect(await post('own', headers)).toBe(200);
  expect(await get('/api/v1/clusters')).toMatchObject([{ name: 'own' }]);
});

it('lets only embeds be framed, and only by the named sites', async () => {
  const { url, upload } = await serve(['--embed-origin', 'https://wiki.example.com']);
  await upload('lab', buildWritesLog('a', 1));
  const policy = async (path) => (await sendRequest(url + path)).headers['content-security-policy'];
  expect(await policy('/clusters/lab')).toContain("frame-ancestors 'none'");
  expect(await policy('/embed/clusters/lab/summary')).toContain("frame-ancestors 'self' https://wiki.example.com");
});

it("trusts a proxy's header from the proxy's address alone", async () => {
  const args = ['--proxy-header', 'X-Forwarded-User', '--proxy-admin', 'ada'];
  const [trusting, distrusting] = [await serve(args), await serve([...args, '--proxy-address', '127.0.0.2'])];
  const rights = async (server, user) =>
    (await server.get('/api/v1/server', { headers: { 'x-forwarded-user': user } })).rights;
  expect(await rights(trusting, 'ada')).toEqual(['read', 'ingest', 'admin']);
  expect(await rights(trusting, 'bob')).toEqual(['read']);
  expect(await rights(trusting, '')).toEqual([]);
  expect(await rights(distrusting, 'ada')).toEqual([]);
  expect(await fetchStatus(`${trusting.url}/api/v1/clusters`)).toBe(401);
});

describeWith(['openssl'], 'TLS', () => {
  it('is served with a certificate, also to the command line', async () => {
    const [{ cert, key }, token] = [certificate(), 'admin-0123456789abcdef'];
    const { url } = await serve(['--tls-cert', cert, '--tls-key', key], { env: { FLAPSCOPE_ADMIN_TOKEN: token } });
    expect(url).toMatch(/^https:/);
    expect(await fetchStatus(`${url}/api/v1/clusters`, { ca: readFileSync(cert) })).toBe(401);
    const send = (env) =>
      flapscope(['import', '-', '--cluster', 'lab', '--server', url], { input: buildWritesLog('a', 2), env });
    expect((await send({ FLAPSCOPE_TOKEN: token })).stderr).toContain('self-signed certificate');
    expect((await send({ NODE_EXTRA_CA_CERTS: cert })).stderr).toContain('FLAPSCOPE_TOKEN');
    expect((await send({ FLAPSCOPE_TOKEN: token, NODE_EXTRA_CA_CERTS: cert })).stdout).toContain('added 2 writes');
  });
});
