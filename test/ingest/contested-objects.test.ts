// Tests `--watch-contested` against a real API server whose audit log has no bodies.
import { range } from 'es-toolkit';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { Evaluator } from '../../server/evaluate/evaluator';
import { watchClusters } from '../../server/ingest/collectors/watch-cluster';
import { LiveQueue } from '../../server/ingest/live-queue';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { MILLISECOND, SECOND, wallClock } from '../../shared/lib/time';
import { KUBERNETES, kubeconfig, startKubernetes } from '../support/kubernetes';
import { eventually, freePorts } from '../support/live';
import { describeWith, folder, serve } from '../support/product';

const COLLECTOR = 'watch contested objects';
const CONFIG_MAPS = '/api/v1/namespaces/default/configmaps';
const SECRETS = '/api/v1/namespaces/default/secrets';
const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';

describeWith(KUBERNETES, 'the watch of contested objects', () => {
  let kubernetes, server, config;
  const get = (path) => server.get(`/api/v1/clusters/prod/${path}`);
  const getCollector = async () => (await get('overview')).collectors.find(({ name }) => name === COLLECTOR);
  const listFindings = async (subject) => (await get('report')).findings.filter((found) => found.subject === subject);

  beforeAll(async () => {
    const [port] = await freePorts(1);
    const hook = `http://127.0.0.1:${port}/api/v1/clusters/prod/audit`;
    const args = ['--port', String(port), '--data', folder()];
    server = await serve(args);
    kubernetes = await startKubernetes([{ server: hook }, {}], [{ level: 'Metadata' }]);
    config = kubeconfig({ prod: [kubernetes.cluster, await kubernetes.account('flapscope')] });
    await server.stop();
    server = await serve([...args, '--kubeconfig', config, '--watch-contested']);
  });

  /** Until the test ends, `left` writes about once a second and `right` answers at once. */
  function startFight(write, revert) {
    const stop = new AbortController();
    const fight = (async () => {
      while (!stop.signal.aborted) {
        await write();
        await revert();
        await sleep(1000 + 400 * Math.random());
      }
    })();
    onTestFinished(() => (stop.abort(), fight));
  }
  const patch = (path, body, user) => () => kubernetes.call('PATCH', path, body, user);

  it('says what to grant, then proves the same finding, and never reads a Secret', async () => {
    await kubernetes.create(CONFIG_MAPS, { metadata: { name: 'settings' }, data: { kept: 'yes' } });
    await kubernetes.create(SECRETS, { metadata: { name: 'login' } });
    // `right` only removes a field, so `managedFields` never names it.
    for (const path of [`${CONFIG_MAPS}/settings`, `${SECRETS}/login`])
      startFight(patch(path, { data: { mode: 'ZmFzdA==' } }, 'left'), patch(path, { data: { mode: null } }, 'right'));
    await eventually(getCollector).toMatchObject({
      ok: false,
      message:
        'The account may not watch configmaps/default/settings. Grant it the verbs list and watch on configmaps in the namespace default. secrets/default/login may hold secrets, and will not be watched.',
    });
    const [likely] = await listFindings('configmaps/default/settings');
    expect(likely).toMatchObject({ kind: 'write-fight', confidence: 'likely', flips: [] });

    const resources = ['--resource=configmaps,secrets', '--resource-name=settings', '--resource-name=login'];
    await kubernetes.kubectl('create', 'role', 'contested', '--verb=list,watch', ...resources);
    await kubernetes.kubectl(
      'create',
      'rolebinding',
      'contested',
      '--role=contested',
      '--serviceaccount=flapscope:flapscope',
    );
    const flips = [{ field: 'data.mode', values: ['ZmFzdA==', '(absent)'] }];
    await eventually(() => listFindings('configmaps/default/settings')).toMatchObject([
      { id: likely.id, confidence: 'proven', actors: ['left', 'right'], flips },
    ]);
    await eventually(getCollector).toMatchObject({
      ok: true,
      message: 'secrets/default/login may hold secrets, and will not be watched.',
    });
    expect(await listFindings('secrets/default/login')).toMatchObject([{ confidence: 'likely', flips: [] }]);
  });

  it('proves a fight over a Deployment with a writer of /scale, with the shipped role', async () => {
    const labels = { app: 'web' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: 'web:1' }] } };
    const spec = { replicas: 2, selector: { matchLabels: labels }, template };
    await kubernetes.create(DEPLOYMENTS, { metadata: { name: 'web' }, spec });
    startFight(
      patch(`${DEPLOYMENTS}/web/scale`, { spec: { replicas: 5 } }, 'left'),
      patch(`${DEPLOYMENTS}/web?fieldManager=argocd-controller`, { spec: { replicas: 2 } }, 'right'),
    );
    await eventually(() => listFindings('deployments/default/web')).toMatchObject([
      {
        confidence: 'proven',
        actors: ['left', 'right'],
        flips: [{ field: 'spec.replicas', values: ['5', '2'] }],
        remedies: [{ writer: 'Argo CD', snippet: expect.stringContaining('- /spec/replicas') }],
      },
    ]);
  });

  it('keeps to its limits and says so, and ends a watch after its fight', async () => {
    const store = await EmbeddedStore.open(folder());
    const [liveQueue, stop] = [new LiveQueue(store), new AbortController()];
    setMaxListeners(0, stop.signal);
    const contested = { judge: new Evaluator(store), limits: { watches: 1, versions: 2, linger: 5 * SECOND } };
    const { stopped } = await watchClusters(config, [], liveQueue, stop.signal, { cycleSeconds: 1 }, contested);
    onTestFinished(async () => {
      stop.abort();
      await stopped;
      await liveQueue.waitUntilEmpty();
      await store.close();
    });
    const getMessage = async () =>
      liveQueue.collectorStatuses(await store.findCluster('prod')).find(({ name }) => name === COLLECTOR)?.message;
    const start = wallClock() - 50 * SECOND;
    /** Logs both fights up to now. The rounds that were sent before count once. */
    function continueFights() {
      const requests = range(start, wallClock(), 3 * SECOND).flatMap((at) =>
        ['web', 'worker'].flatMap((name) =>
          ['left', 'right'].map((writer, index) => ({
            at: at + index * 20 * MILLISECOND,
            by: serviceAccount('default', writer),
            object: `deployments.apps/default/${name}`,
          })),
        ),
      );
      return liveQueue.enqueue('prod', { path: 'webhook', data: Buffer.from(auditLog(requests)) });
    }
    await eventually(() => continueFights().then(getMessage)).toBe(
      'Watching deployments/default/web to find the contested field. The limit of watches at once is 1, so deployments/default/worker must wait.',
    );
    let replicas = 10;
    await eventually(async () => {
      await kubernetes.call('PATCH', `${DEPLOYMENTS}/web`, { spec: { replicas: replicas++ } });
      return continueFights().then(getMessage);
    }).toBe(
      'Watching deployments/default/worker to find the contested field. The watch of deployments/default/web ended at the limit of 2 versions, without proof.',
    );
    await eventually(getMessage).toBe('');
  });
});
