// Tests that a kubeconfig means what it means to client-go.
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { KubeClient } from '../../server/ingest/collectors/kube-client';
import { findProxyInEnvironment } from '../../server/ingest/collectors/proxy-environment';
import { kubeconfig } from '../support/kubernetes';
import { certificate, eventually } from '../support/live';
import { listenOnLoopback, setProxyVariables } from '../support/loopback-servers';
import { describeWith } from '../support/product';

const EXEC_VERSION = 'client.authentication.k8s.io/v1';
const never = () => new AbortController().signal;
const connect = (cluster, user = {}) => KubeClient.create(kubeconfig({ lab: [cluster, user] }), undefined, never());
const ask = async (client, query = {}) => json(await client.get('/api', query, never()));

/** Says who the caller is, with the status and the Retry-After that the query asks for. */
let requestCount = 0;
function echo({ url, headers, socket }, response) {
  requestCount += 1;
  const { status = 200, retryAfter, times = Infinity } = Object.fromEntries(new URLSearchParams(url.split('?')[1]));
  response.writeHead(requestCount > times ? 200 : Number(status), retryAfter ? { 'retry-after': retryAfter } : {});
  response.end(JSON.stringify({ authorization: headers.authorization, hasCertificate: socket.authorized }));
}

beforeEach(() => {
  setProxyVariables();
  requestCount = 0;
});

describe('a server without TLS', () => {
  let server;
  beforeAll(async () => void (server = `http://127.0.0.1:${await listenOnLoopback(http.createServer(echo))}`));

  it.each([{ token: 'secret' }, { username: 'a', password: 'secret' }, { exec: { command: './missing' } }])(
    'is reached, and gets no credentials from %j',
    async (user) => expect(await ask(await connect({ server }, user))).toEqual({}),
  );

  it('is told apart from one that refuses the credentials', async () => {
    await expect(ask(await connect({ server }, { token: 'a' }), { status: '401' })).rejects.toThrow('never sent');
  });

  it.each([
    [{ status: '429', retryAfter: '1', times: '1' }, 200, 2],
    [{ status: '503', retryAfter: '0', times: '3' }, 200, 4],
    [{ status: '429', retryAfter: '0' }, 429, 11],
    [{ status: '429', retryAfter: '60' }, 429, 1],
    [{ status: '503' }, 503, 1],
    [{ status: '403', retryAfter: '0' }, 403, 1],
  ])('that answers %j gives %i after %i requests', async (query, status, count) => {
    const response = await (await connect({ server })).get('/api', query, never());
    expect([response.resume().statusCode, requestCount]).toEqual([status, count]);
  });

  it('needs a URL, as does its proxy, whose password is not shown', async () => {
    await expect(connect({ server: '127.0.0.1:1' })).rejects.toThrow('is not an https:// or http:// URL');
    await expect(connect({ server, 'proxy-url': 'ftp://a:secret@127.0.0.1' })).rejects.toThrow(/: proxy-url is not an/);
  });
});

describeWith(['openssl'], 'a server with TLS', () => {
  let port, cluster, tls;
  beforeAll(async () => {
    const files = certificate();
    tls = { cert: readFileSync(files.cert, 'utf8'), key: readFileSync(files.key, 'utf8') };
    const options = { ...tls, ca: tls.cert, requestCert: true, rejectUnauthorized: false };
    port = await listenOnLoopback(https.createServer(options, echo));
    cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': files.cert };
  });

  describe('behind a proxy', () => {
    /** Only the proxies here know this name, and they lead every tunnel to the test's server. */
    const hidden = () => ({ ...cluster, server: 'https://api.lab.invalid:6443', 'tls-server-name': 'test' });
    function tunnel(socket) {
      const upstream = net.connect(port, '127.0.0.1').on('error', () => {});
      socket.on('error', () => {});
      socket.pipe(upstream).pipe(socket);
    }
    async function startProxy() {
      const tunnels = [];
      const server = http.createServer().on('connect', ({ url }, socket) => {
        tunnels.push(url);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        tunnel(socket);
      });
      return { tunnels, url: `http://127.0.0.1:${await listenOnLoopback(server)}` };
    }

    it('is reached through HTTPS_PROXY, unless it is on loopback or has a proxy-url', async () => {
      const [general, own] = [await startProxy(), await startProxy()];
      setProxyVariables({ HTTPS_PROXY: general.url });
      expect(await ask(await connect(hidden(), { token: 'a' }))).toMatchObject({ authorization: 'Bearer a' });
      await ask(await connect(cluster));
      setProxyVariables({ HTTPS_PROXY: general.url, NO_PROXY: '*' });
      await ask(await connect({ ...cluster, 'proxy-url': own.url }));
      expect([general.tunnels, own.tunnels]).toEqual([['api.lab.invalid:6443'], [`127.0.0.1:${port}`]]);
    });

    it('leaves its name to a SOCKS proxy', async () => {
      let target;
      const proxy = net.createServer(async (socket) => {
        await once(socket, 'data');
        socket.write(Buffer.of(5, 0));
        [target] = await once(socket, 'data');
        socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        tunnel(socket);
      });
      await ask(await connect({ ...hidden(), 'proxy-url': `socks5://127.0.0.1:${await listenOnLoopback(proxy)}` }));
      expect(String(target)).toContain('api.lab.invalid');
    });

    it('hangs up on a silent proxy when the request is cancelled', async () => {
      const proxy = net.createServer();
      const client = await connect({ ...cluster, 'proxy-url': `http://127.0.0.1:${await listenOnLoopback(proxy)}` });
      const cancel = new AbortController();
      const outcome = client.get('/api', {}, cancel.signal).catch(({ name }) => name);
      const [socket] = await once(proxy, 'connection');
      await once(socket, 'data');
      cancel.abort();
      await once(socket, 'close');
      expect(await outcome).toBe('AbortError');
    });
  });

  describe('and a credential plugin', () => {
    /** The plugin lies beside the kubeconfig, and logs each run. `RUN` in its output becomes the run's number. */
    async function connectWithPlugin(
      status,
      { exec = {}, user = {}, last = '', stop = never(), extensions = [] } = {},
    ) {
      const env = [{ name: 'OUTPUT', value: JSON.stringify({ apiVersion: EXEC_VERSION, status }) }];
      const settings = { apiVersion: EXEC_VERSION, command: 'bin/login', env, ...exec };
      const file = kubeconfig({
        lab: [
          { ...cluster, extensions },
          { ...user, exec: settings },
        ],
      });
      const [plugin, log] = [join(dirname(file), 'bin/login'), join(dirname(file), 'runs')];
      const script = [
        '#!/bin/sh',
        `printf '%s\\n' "$KUBERNETES_EXEC_INFO" >> '${log}'`,
        `printf %s "$OUTPUT" | sed "s/-RUN/-$(grep -c . '${log}')/"`,
        last,
      ];
      mkdirSync(dirname(plugin));
      writeFileSync(plugin, script.join('\n'));
      chmodSync(plugin, 0o755);
      const listLines = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
      const listRuns = () => listLines().map((line) => JSON.parse(line));
      return { client: await KubeClient.create(file, undefined, stop), listRuns };
    }
    const askAtOnce = (client, query) => Promise.all([1, 2, 3, 4].map(() => ask(client, query)));

    it.each([undefined, '2100-01-01T00:00:00Z'])(
      'runs it once, and once more after a refusal, if the token expires at %s',
      async (expirationTimestamp) => {
        const { client, listRuns } = await connectWithPlugin({ token: 'token-RUN', expirationTimestamp });
        await askAtOnce(client);
        await askAtOnce(client, { status: '403' });
        expect(await ask(client)).toMatchObject({ authorization: 'Bearer token-1' });
        expect(listRuns()).toEqual([
          { kind: 'ExecCredential', apiVersion: EXEC_VERSION, spec: { interactive: false } },
        ]);
        await askAtOnce(client, { status: '401' });
        await askAtOnce(client);
        expect(await ask(client)).toMatchObject({ authorization: 'Bearer token-2' });
      },
    );

    it('runs it again once the token has expired', async () => {
      const { client } = await connectWithPlugin({ token: 'token-RUN', expirationTimestamp: '2020-01-01T00:00:00Z' });
      await ask(client);
      expect(await ask(client)).toMatchObject({ authorization: 'Bearer token-2' });
    });

    it('tells it about the cluster on request, and takes a certificate', async () => {
      const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'lab' } }];
      const status = { clientCertificateData: tls.cert, clientKeyData: tls.key };
      const { client, listRuns } = await connectWithPlugin(status, { exec: { provideClusterInfo: true }, extensions });
      expect(await ask(client)).toEqual({ hasCertificate: true });
      expect(listRuns()[0].spec.cluster).toEqual({
        server: cluster.server,
        'certificate-authority-data': btoa(tls.cert),
        config: { audience: 'lab' },
      });
    });

    it('looks for a bare command in PATH', async () => {
      const exec = { command: 'echo', args: [JSON.stringify({ status: { token: 'echoed' } })] };
      const { client } = await connectWithPlugin({}, { exec });
      expect(await ask(client)).toMatchObject({ authorization: 'Bearer echoed' });
    });

    it('does not run it for a user who has a token', async () => {
      const { client, listRuns } = await connectWithPlugin({ token: 'unused' }, { user: { token: 'own' } });
      expect([(await ask(client)).authorization, listRuns()]).toEqual(['Bearer own', []]);
    });

    it.each([
      [{ exec: { command: './gone', installHint: 'Install it\nfirst.' } }, 'gone was not found. Install it first.'],
      [{ exec: { args: ['secret'] }, last: 'echo Log in first >&2; exit 3' }, 'failed with exit code 3: Log in first'],
      [{ last: 'echo more' }, 'printed no ExecCredential'],
      [{ exec: { interactiveMode: 'Always' } }, 'no terminal'],
    ])('says what is wrong with %j, and shows no secret', async (options, problem) => {
      const { client } = await connectWithPlugin({ token: 'secret' }, options);
      const { message } = await ask(client).catch((error) => error);
      expect(message).toContain(problem);
      expect(message).not.toContain('secret');
    });

    it('ends one that hangs when the server stops', async () => {
      const stop = new AbortController();
      const { client, listRuns } = await connectWithPlugin({}, { last: 'exec sleep 600', stop: stop.signal });
      const outcome = ask(client).catch(() => 'ended');
      await eventually(listRuns).toHaveLength(1);
      stop.abort();
      expect(await outcome).toBe('ended');
    });
  });
});

describe('the proxy variables', () => {
  const find = (server, environment) => findProxyInEnvironment(new URL(server), environment);

  it.each([
    ['https://api.lab.test', 'lab.test', true],
    ['https://lab.test', 'other, LAB.test ', true],
    ['https://api.lab.test', '.lab.test', true],
    ['https://api.lab.test', '*.lab.test', true],
    ['https://lab.test', '.lab.test', false],
    ['https://api.mylab.test', 'lab.test', false],
    ['https://api.lab.test', 'lab.test:443', true],
    ['https://api.lab.test:6443', 'lab.test:443', false],
    ['https://api.lab.test', '*', true],
    ['https://api.lab.test', ',,192.0.2.0/24', false],
    ['https://192.0.2.7', '192.0.2.0/24', true],
    ['https://192.0.2.7', '192.0.2.0/30,192.0.2.0/99,2.7', false],
    ['https://192.0.2.7:6443', '192.0.2.7:6443', true],
    ['https://[2001:db8::1]', '2001:db8::/32', true],
    ['https://[2001:db8::1]', '2001:db8:0::1', true],
    ['https://[2001:db8::1]:6443', '[2001:db8::1]:6443', true],
    ['https://localhost', '', true],
    ['https://[::1]', '', true],
  ])('%s with NO_PROXY=%s is reached directly: %s', (server, exceptions, isDirect) => {
    const proxy = find(server, { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: exceptions });
    expect(proxy).toBe(isDirect ? undefined : 'http://proxy.test:3128');
  });

  it("are chosen by the server's scheme, and capitals come first", () => {
    const environment = { HTTPS_PROXY: 'http://a.test', https_proxy: 'http://b.test', http_proxy: 'http://c.test' };
    expect(find('https://lab.test', environment)).toBe('http://a.test');
    expect(find('http://lab.test', environment)).toBe('http://c.test');
    expect(find('https://lab.test', { HTTP_PROXY: 'http://c.test' })).toBeUndefined();
  });
});
