// Follows one fault from a real API server through Flapscope and a real Alertmanager to a receiver and a browser.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { beforeAll, expect, it } from 'vitest';
import { wallClock } from '../../shared/lib/time';
import { useBrowser } from '../support/browser';
import { KUBERNETES, kubeconfig, startKubernetes } from '../support/kubernetes';
import { eventually, freePorts, retried } from '../support/live';
import { listenOnLoopback } from '../support/loopback-servers';
import { describeWith, findProgram, folder, serve, start } from '../support/product';

const ALERTMANAGER = 'prometheus-alertmanager';
const env = { FLAPSCOPE_READ_TOKEN: 'read-0123456789abcdef' };
const headers = { authorization: `Bearer ${env.FLAPSCOPE_READ_TOKEN}` };

/** `notifications` has each alert of which the receiver was told. */
async function prepareAlertmanager(port) {
  const notifications = [];
  const receiver = createServer(async (request, response) => {
    notifications.push(...(await json(request)).alerts);
    response.end();
  });
  const config = {
    route: { receiver: 'test', group_by: ['cluster', 'incident'], group_wait: '1s', group_interval: '1s' },
    receivers: [{ name: 'test', webhook_configs: [{ url: `http://127.0.0.1:${await listenOnLoopback(receiver)}` }] }],
  };
  const cwd = folder({ 'config.yaml': JSON.stringify(config) });
  const flags = [
    '--config.file=config.yaml',
    '--storage.path=data',
    `--web.listen-address=127.0.0.1:${port}`,
    '--cluster.listen-address=',
  ];
  const url = `http://127.0.0.1:${port}`;
  const listAlerts = async () => (await fetch(`${url}/api/v2/alerts`)).json();
  let running;
  async function up() {
    running = start(findProgram(ALERTMANAGER), flags, { cwd });
    await retried(listAlerts);
  }
  return { url, notifications, listAlerts, up, down: () => running.stop() };
}

describeWith([...KUBERNETES, ALERTMANAGER, 'chromium'], 'a real Alertmanager', () => {
  const open = useBrowser();
  let kubernetes, alertmanager, server, startServer;

  beforeAll(async () => {
    const [port, alertmanagerPort] = await freePorts(2);
    kubernetes = await startKubernetes();
    alertmanager = await prepareAlertmanager(alertmanagerPort);
    await alertmanager.up();
    const config = kubeconfig({ prod: [kubernetes.cluster, await kubernetes.account('flapscope')] });
    const args = [
      '--port',
      String(port),
      '--data',
      folder(),
      '--kubeconfig',
      config,
      '--alertmanager',
      alertmanager.url,
    ];
    startServer = async () => (server = await serve(args, { env }));
    await startServer();
  });

  const getOverview = () => server.get('/api/v1/clusters/prod/overview', { headers });
  const findStatus = async () => (await getOverview()).collectors.find(({ name }) => name.startsWith('alertmanager'));
  async function restartServer() {
    await server.stop('SIGKILL');
    await startServer();
  }
  async function readIncident(link) {
    const page = await open(link, { extraHTTPHeaders: headers });
    return page.locator('[data-incident]').first().innerText();
  }

  it(
    'gets one alert for a fault, whose link opens it, and resolves it, across restarts',
    { timeout: 300_000 },
    async () => {
      const { notifications } = alertmanager;
      const setNodeReady = await kubernetes.addNode('master-1');
      const [setEtcd, setDns] = await Promise.all(['etcd', 'dns'].map(kubernetes.addOperator));
      await eventually(async () => (await getOverview()).operators).toHaveLength(2);
      await eventually(findStatus).toMatchObject({ ok: true });

      const since = wallClock();
      await setEtcd('True', { Degraded: ['True', since, 'NoQuorum', 'A member is missing'] });
      await eventually(() => notifications).toMatchObject([
        {
          status: 'firing',
          labels: { cluster: 'prod', severity: 'warning', object: 'clusteroperator/etcd', operator: 'etcd' },
          annotations: { summary: 'Operator etcd is degraded' },
        },
      ]);
      const [{ fingerprint, generatorURL: link, startsAt }] = notifications;
      expect(Math.abs(Date.parse(startsAt) - since / 1000)).toBeLessThan(1000);
      expect(await readIncident(link)).toMatch(/Ongoing.*etcd is degraded/s);

      await restartServer();
      await alertmanager.down();
      await alertmanager.up();
      await setNodeReady('Unknown', wallClock());
      const namesNode = { Degraded: ['True', since, 'NoQuorum', 'Nothing was heard from master-1'] };
      await setEtcd('True', namesNode);
      await eventually(alertmanager.listAlerts).toMatchObject([
        { fingerprint, annotations: { summary: expect.stringMatching(/^Node master-1 is not ready/) } },
      ]);
      expect(await readIncident(link)).toMatch(/Ongoing.*master-1 is not ready/s);

      await alertmanager.down();
      await setEtcd('True', { Degraded: ['False', wallClock()] });
      await setNodeReady('True', wallClock());
      await setDns('False');
      await setDns('True');
      await eventually(async () => (await getOverview()).report.incidents).toMatchObject([
        { ongoing: false },
        { ongoing: false },
      ]);
      await eventually(findStatus).toMatchObject({ ok: false, message: expect.stringContaining('cannot be reached') });
      await restartServer();
      await alertmanager.up();
      const listStatuses = (name) =>
        notifications.filter(({ labels }) => labels.operator === name).map(({ status }) => status);
      await eventually(() => ['etcd', 'dns'].map(listStatuses)).toEqual([
        ['firing', 'resolved'],
        ['firing', 'resolved'],
      ]);
      expect(notifications).toHaveLength(4);
      expect(await alertmanager.listAlerts()).toEqual([]);
      expect(await readIncident(link)).toMatch(/Ended.*master-1 was not ready/s);
    },
  );
});
