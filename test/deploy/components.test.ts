// Applies the optional components to a real API server, and runs the dashboard's queries on a real Prometheus.
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { HOUR, wallClock } from '../../shared/lib/time';
import { KUBERNETES, kubeconfig, startKubernetes } from '../support/kubernetes';
import { buildWritesLog, certificate, eventList, eventually, freePorts, retried } from '../support/live';
import { describeWith, findProgram, folder, serve, start } from '../support/product';

const HOST = 'flapscope.apps.lab.example.org';
const SERVICE_HOST = 'flapscope.flapscope.svc';
const env = { FLAPSCOPE_READ_TOKEN: 'read-0123456789abcdef', FLAPSCOPE_INGEST_TOKEN: 'ingest-0123456789abcdef' };
const dashboard = JSON.parse(readFileSync('deploy/grafana-dashboard.json', 'utf8'));

/** A copy of deploy/ with the edits that the manual asks for. */
function enableComponents() {
  const copy = folder();
  cpSync('deploy', copy, { recursive: true });
  const edit = (name, change) => writeFileSync(join(copy, name), change(readFileSync(join(copy, name), 'utf8')));
  edit('kustomization.yaml', (text) => text.replaceAll('# - ', '- '));
  edit('oauth-proxy/route.yaml', (text) => text.replace('flapscope.apps.example.com', HOST));
  edit('oauth-proxy/sidecar.yaml', (text) => text.replace(/^# (?=- op| {2})/gm, ''));
  return copy;
}

const readFlags = ({ args }) => Object.fromEntries(args.map((arg) => /^-*([^=]+)=?(.*)/.exec(arg).slice(1)));

describeWith([...KUBERNETES, 'prometheus'], 'the optional components', () => {
  let kubernetes, applied, pod;
  const get = async (...args) =>
    JSON.parse((await kubernetes.kubectl('get', ...args, '--namespace=flapscope', '--output=json')).stdout);
  const findPort = (container, { spec }) => container.ports.find(({ name }) => name === spec.ports[0].targetPort);

  // The plain deployment is applied first, to a cluster without these CRDs.
  beforeAll(async () => {
    kubernetes = await startKubernetes();
    await kubernetes.define('monitoring.coreos.com', 'v1', 'ServiceMonitor', 'Namespaced');
    await kubernetes.define('route.openshift.io', 'v1', 'Route', 'Namespaced');
    await kubernetes.define('console.openshift.io', 'v1', 'ConsoleLink');
    applied = await kubernetes.kubectl('apply', '--kustomize', enableComponents(), '--warnings-as-errors');
    pod = (await get('deployment/flapscope')).spec.template.spec;
  });

  it('can be added to the plain deployment, under the restricted pod security level', () => {
    expect([kubernetes.applied, applied]).toMatchObject([
      { code: 0, stderr: '' },
      { code: 0, stderr: '' },
    ]);
  });

  it('lead from the console through the Route to the proxy, and from there over loopback to Flapscope', async () => {
    const [server, proxy] = pod.containers;
    const [link, route, account] = (await get('consolelink/flapscope', 'route/flapscope-login', 'sa/flapscope')).items;
    expect([link.spec.href, route.spec.host]).toEqual([`https://${HOST}/clusters/local`, HOST]);
    expect(server.env).toEqual([{ name: 'ROUTE_HOST', value: HOST }]);
    const redirect = account.metadata.annotations['serviceaccounts.openshift.io/oauth-redirectreference.flapscope'];
    expect(JSON.parse(redirect).reference).toEqual({ kind: 'Route', name: route.metadata.name });

    const service = await get('service', route.spec.to.name);
    const flags = readFlags(proxy);
    expect(service.spec.ports[0].name).toBe(route.spec.port.targetPort);
    expect(flags['https-address']).toBe(`:${findPort(proxy, service).containerPort}`);
    expect(flags.upstream).toBe(`https://${SERVICE_HOST}:${readFlags(server).port}`);
    expect(pod.hostAliases).toEqual([{ ip: '127.0.0.1', hostnames: [SERVICE_HOST] }]);
    // On a path without a login, oauth-proxy would pass on any name that a client claims.
    expect(Object.keys(flags).filter((name) => /^(?:skip|bypass)-auth/.test(name))).toEqual([]);
  });

  it('let a user add a note and the webhook send events, and give every query of the dashboard data', async () => {
    const [{ spec: monitor }] = (await get('servicemonitors')).items;
    const [endpoint] = monitor.endpoints;
    const selector = new URLSearchParams(monitor.selector.matchLabels).toString();
    const services = (await get('services', `--selector=${decodeURIComponent(selector)}`)).items;
    expect(services).toMatchObject([{ metadata: { name: 'flapscope' }, spec: { ports: [{ name: endpoint.port }] } }]);
    expect(findPort(pod.containers[0], services[0])).toBeDefined();

    const setConsole = await kubernetes.addOperator('console');
    await setConsole('True', { Available: ['False', wallClock() - HOUR, 'NoPods'] });
    const { cert, key } = certificate(`DNS:${SERVICE_HOST}`);
    const accessArgs = pod.containers[0].args.filter((arg) => /^--(?:proxy|public)-/.test(arg));
    const watched = kubeconfig({ local: [kubernetes.cluster, await kubernetes.account('flapscope')] });
    const args = [...accessArgs.map((arg) => arg.replace('$(ROUTE_HOST)', HOST)), '--kubeconfig', watched];
    const server = await serve([...args, '--tls-cert', cert, '--tls-key', key], { env });
    async function post(path, headers, body) {
      const options = { method: 'POST', headers, ca: readFileSync(cert), servername: SERVICE_HOST };
      const request = https.request(`${server.url}/api/v1/clusters/local/${path}`, options).end(body);
      const [response] = await once(request, 'response');
      return response.resume().statusCode;
    }
    const asWebhook = { authorization: `Bearer ${env.FLAPSCOPE_INGEST_TOKEN}` };
    const asUser = { host: HOST, origin: `https://${HOST}`, 'x-forwarded-email': 'bob@cluster.local' };
    const [batch, note] = [eventList(buildWritesLog('writer', 3)), JSON.stringify({ at: new Date(), text: 'Seen' })];
    expect(await post('audit', asWebhook, batch)).toBe(200);
    expect(await post('audit', asUser, batch)).toBe(403);
    expect(await post('pins', asUser, note)).toBe(200);
    expect(await post('pins', { ...asUser, origin: 'https://other.example.org' }, note)).toBe(403);

    // Beside the outage of console, which is critical, dns flaps and two users fight over it.
    await eventually(() => server.output.stderr).toContain('watch clusteroperators');
    const setAvailable = await kubernetes.addOperator('dns');
    for (let round = 0; round < 5; round++) for (const status of ['False', 'True']) await setAvailable(status);
    await kubernetes.fight('dns', 10);

    const scrape = {
      job_name: 'flapscope',
      scrape_interval: '2s',
      scheme: endpoint.scheme,
      metrics_path: endpoint.path,
      authorization: { credentials: env.FLAPSCOPE_READ_TOKEN },
      tls_config: { ca_file: cert, server_name: endpoint.tlsConfig.serverName },
      static_configs: [{ targets: [new URL(server.url).host] }],
    };
    const address = `127.0.0.1:${(await freePorts(1))[0]}`;
    const cwd = folder({ 'prometheus.yml': JSON.stringify({ scrape_configs: [scrape] }) });
    start(findProgram('prometheus'), [`--web.listen-address=${address}`], { cwd });
    await retried(async () => expect((await fetch(`http://${address}/-/ready`)).status).toBe(200));
    async function query(expression, cluster = 'local') {
      const filled = expression.replaceAll('$cluster', cluster).replaceAll('$__rate_interval', '1m');
      const answer = await (await fetch(`http://${address}/api/v1/query?query=${encodeURIComponent(filled)}`)).json();
      if (answer.error) throw new Error(`${expression}: ${answer.error}`);
      return answer.data.result;
    }

    const targets = dashboard.panels.flatMap((panel) => panel.targets);
    const variable = dashboard.templating.list.find(({ name }) => name === 'cluster');
    const [, metric, label] = /^label_values\((\w+), (\w+)\)$/.exec(variable.query);
    // Each selector is also run alone, since a query that falls back to 0 would hide a wrong name.
    const selectors = targets.flatMap(({ expr }) => expr.match(/flapscope_\w+(?:\{[^}]*\})?/g));
    async function listEmptyQueries() {
      const expressions = [...targets.map(({ expr }) => expr), ...selectors];
      const results = await Promise.all(expressions.map((expression) => query(expression)));
      return expressions.filter((_, index) => results[index].length === 0);
    }
    await eventually(listEmptyQueries).toEqual([]);
    expect((await query(metric)).map((series) => series.metric[label])).toEqual(['local']);
    for (const { expr, legendFormat } of targets) {
      const [series] = await query(expr, variable.allValue);
      const legendLabels = legendFormat.match(/(?<=\{\{)\w+/g) ?? [];
      expect(Object.keys(series.metric).toSorted(), expr).toEqual(legendLabels.toSorted());
      // A cluster of which nothing is known must not look healthy.
      if (expr.includes('$cluster')) expect(await query(expr, 'absent'), expr).toEqual([]);
    }
  });
});
