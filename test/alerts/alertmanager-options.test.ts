// Tests what OpenShift puts in front of its Alertmanager, TLS and a token, with a small server in the place of that proxy.
import { readFileSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { DAY, wallClock } from '../../shared/lib/time';
import { certificate, eventually, freePorts, sendAudit } from '../support/live';
import { listenOnLoopback } from '../support/loopback-servers';
import { describeWith, flapscope, folder, serve } from '../support/product';

it.each([
  [['--alertmanager', 'http://127.0.0.1:1', '--lake', '.'], 'only live clusters raise alerts, and a lake has none'],
  [['--alertmanager', 'me:hunter2@127.0.0.1:1'], '--alertmanager needs an http or https URL'],
  [['--alertmanager', 'http://127.0.0.1:1', '--alertmanager-token-file', 'absent'], 'token-file cannot be read'],
  [['--alertmanager-ca-file', 'ca.crt'], 'need --alertmanager'],
])('refuses %j', async (flags, message) => {
  const { code, stderr } = await flapscope(['serve', '--port', '0', ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain('hunter2');
});

describeWith(['openssl'], 'an Alertmanager behind TLS and a token', () => {
  it('gets one alert across a new token, a rename, a restore and a linked bug, until the cluster is deleted', async () => {
    const { cert, key } = certificate();
    let alerts = [];
    const proxy = https.createServer(
      { cert: readFileSync(cert), key: readFileSync(key) },
      async (request, response) => {
        const isAllowed =
          request.headers.authorization === 'Bearer new-secret' && request.url === '/main/api/v2/alerts';
        if (isAllowed) alerts = await json(request);
        response.writeHead(isAllowed ? 200 : 401).end(request.headers.authorization);
      },
    );
    const address = `https://127.0.0.1:${await listenOnLoopback(proxy)}/main`;
    const closed = `127.0.0.1:${(await freePorts(1))[0]}`;
    const tokenFile = join(folder({ token: 'old-secret\n' }), 'token');
    const server = await serve([
      `--alertmanager=${address}/`,
      `--alertmanager=http://me:url-secret@${closed}?key=query-secret`,
      `--alertmanager-token-file=${tokenFile}`,
      `--alertmanager-ca-file=${cert}`,
      '--public-url=https://flapscope.example.com/',
    ]);
    const readMetrics = async () => (await fetch(`${server.url}/metrics`)).text();
    const listCollectors = async () => (await server.get('/api/v1/clusters/lab/overview')).collectors;

    const at = wallClock();
    const body = clusterOperator('dns', { version: '1', since: at - DAY, conditions: { Available: ['False', at] } });
    const object = 'clusteroperators.config.openshift.io/-/dns';
    await sendAudit(
      server,
      'lab',
      auditLog([{ at, by: serviceAccount('lab', 'dns'), object, subresource: 'status', body }]),
    );
    const backup = await (await fetch(`${server.url}/api/v1/backup`)).arrayBuffer();
    await eventually(listCollectors).toMatchObject([
      { name: `alertmanager http://${closed}`, ok: false, message: expect.stringContaining('ECONNREFUSED') },
      { name: `alertmanager ${address}`, ok: false, message: expect.stringContaining('401 Unauthorized') },
      { name: 'webhook' },
    ]);
    const shownWhileRefused = JSON.stringify(await listCollectors()) + (await readMetrics());
    expect(shownWhileRefused).toContain(`flapscope_collector_up{cluster="lab",collector="alertmanager ${address}"} 0`);

    writeFileSync(tokenFile, 'new-secret\n');
    await eventually(() => alerts).toHaveLength(1);
    const [{ labels, generatorURL }] = alerts;
    expect(generatorURL).toBe(`https://flapscope.example.com/clusters/lab/incidents/${labels.incident}`);
    expect(await readMetrics()).toContain(
      `flapscope_ongoing_findings{cluster="lab",kind="unavailable",severity="warning",object="clusteroperator/dns",incident="${labels.incident}",link="${generatorURL}"} 1`,
    );

    expect(await server.get('/api/v1/restore', { method: 'POST', body: backup })).toEqual({ ok: true });
    await server.get('/api/v1/clusters/lab', { method: 'PATCH', body: '{"name": "prod"}' });
    alerts = [];
    await eventually(() => alerts).toMatchObject([{ labels }]);
    expect(Date.parse(alerts[0].endsAt)).toBeGreaterThan(Date.now());
    await eventually(
      async () => (await server.get(`/api/v1/clusters/lab/incidents/${labels.incident}`)).view,
    ).toBeTruthy();

    const isResolved = () => Date.parse(alerts[0].endsAt) <= Date.now();
    const issue = JSON.stringify({ kind: 'unavailable', subject: labels.object, bug: 'BUG-1' });
    const { id } = await server.get('/api/v1/known-issues', { method: 'POST', body: issue });
    await eventually(isResolved).toBe(true);
    expect(await readMetrics()).not.toContain('flapscope_ongoing_findings{');
    await server.get(`/api/v1/known-issues/${id}`, { method: 'DELETE' });
    await eventually(isResolved).toBe(false);

    await server.get('/api/v1/clusters/prod', { method: 'DELETE' });
    await eventually(isResolved).toBe(true);
    const { code, stderr } = await server.stop();
    expect([code, stderr]).toEqual([0, expect.stringContaining('401 Unauthorized')]);
    expect(stderr + shownWhileRefused).not.toContain('secret');
  });
});
