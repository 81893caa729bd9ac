// Tests the watch against a real API server, through a TCP relay that can fail. The server's webhook uses TLS here.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { watchClusters } from '../../server/ingest/collectors/watch-cluster';
import { LiveQueue } from '../../server/ingest/live-queue';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { spanContains, wallClock } from '../../shared/lib/time';
import { KUBERNETES, OPERATORS, kubeconfig, startKubernetes } from '../support/kubernetes';
import { certificate, eventually } from '../support/live';
import { describeWith, folder, serve } from '../support/product';

const TOKEN = 'ingest-0123456789abcdef';

/** The relay is `open`, `cut` (it closes connections) or `silent` (it keeps them open but drops their data). */
async function startRelay(port) {
  const sockets = new Set();
  let state = 'open';
  const server = createServer((client) => {
    if (state === 'cut') return client.destroy();
    const upstream = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on('data', (data) => state === 'open' && to.write(data)).on('error', () => {});
      from.on('close', () => sockets.delete(from) && state !== 'silent' && to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const setState = (next) => {
    state = next;
    if (next !== 'silent') for (const socket of sockets) socket.destroy();
  };
  return { port: server.address().port, setState };
}

describeWith(KUBERNETES, 'a watch that is disturbed', () => {
  const stop = new AbortController();
  let kubernetes, relay, store, liveQueue, evaluator, watches, receiver, config;
  const evaluate = () => evaluator.evaluate('lab', {}, true);
  const findOperator = async (name) => (await evaluate()).report.operators.find((operator) => operator.name === name);
  const watchProblem = async () =>
    liveQueue.collectorStatuses(await store.findCluster('lab')).find(({ name }) => name === 'watch clusteroperators')
      ?.message;
  const isCovered = async (at) => (await evaluate()).model.coverage.conditions.some((span) => spanContains(span, at));
  const waitUntilCaughtUp = (now = wallClock()) =>
    eventually(async () => (await evaluate()).model.coverage.watch.at(-1)?.to).toBeGreaterThan(now);

  beforeAll(async () => {
    const { cert, key } = certificate();
    receiver = await serve(['--tls-cert', cert, '--tls-key', key], { env: { FLAPSCOPE_INGEST_TOKEN: TOKEN } });
    const server = `${receiver.url}/api/v1/clusters/lab/audit`;
    kubernetes = await startKubernetes([{ server, 'certificate-authority': cert }, { token: TOKEN }]);
    relay = await startRelay(kubernetes.port);
    store = await EmbeddedStore.open(folder());
    liveQueue = new LiveQueue(store);
    evaluator = new Evaluator(store);
    config = kubeconfig({
      lab: [{ ...kubernetes.cluster, server: `https://127.0.0.1:${relay.port}` }, { token: 'expired' }],
    });
    watches = await watchClusters(config, [], liveQueue, stop.signal, { cycleSeconds: 3, graceSeconds: 4 });
  });

  afterAll(async () => {
    stop.abort();
    await watches?.stopped;
    await store?.close();
  });

  async function addOperator(name) {
    const setAvailable = await kubernetes.addOperator(name);
    await eventually(async () => (await findOperator(name))?.conditions.Available?.status).toBe('True');
    return setAvailable;
  }

  it('takes the bearer token of a webhook over TLS', () =>
    eventually(() => receiver.output.stderr).toContain('"source":"webhook","msg":"collecting"'));

  it('says that the credentials are refused, and takes up a new login', async () => {
    await eventually(watchProblem).toContain('refuses');
    const token = readFileSync((await kubernetes.account('flapscope')).tokenFile, 'utf8').trim();
    writeFileSync(config, readFileSync(config, 'utf8').replace('expired', token));
    await eventually(watchProblem).toBe('');
  });

  it.each([
    ['silent', 'stalled'],
    ['cut', 'broke off'],
  ])('notices a %s connection, replays what it missed, and leaves the time a gap', async (state, message) => {
    const setAvailable = await addOperator(state);
    relay.setState(state);
    await eventually(watchProblem).toContain(message);
    await setAvailable('False');
    const gapTime = wallClock();
    await setAvailable('True');
    relay.setState('open');
    await eventually(() => findOperator(state)).toMatchObject({ transitions: { Available: 2 } });
    await waitUntilCaughtUp();
    expect(await isCovered(gapTime)).toBe(false);
    expect(await watchProblem()).toBe('');
  });

  it('starts afresh after 410 Gone, and invents nothing for the time that is lost', async () => {
    const setAvailable = await addOperator('forgotten');
    relay.setState('cut');
    await eventually(watchProblem).toContain('broke off');
    const { resourceVersion } = JSON.parse(await setAvailable('False')).metadata;
    await setAvailable('True');
    await setAvailable('False');
    const gapTime = wallClock();
    // A new API server has no history to resume from.
    await kubernetes.down();
    await kubernetes.up();
    const resumed = `${OPERATORS}?watch=true&timeoutSeconds=1&resourceVersion=${resourceVersion}`;
    await eventually(() => kubernetes.call('GET', resumed)).toContain('"code":410');
    relay.setState('open');
    await eventually(() => findOperator('forgotten')).toMatchObject({ transitions: { Available: 1 } });
    await setAvailable('True');
    await eventually(() => findOperator('forgotten')).toMatchObject({ transitions: { Available: 2 } });
    expect(await isCovered(gapTime)).toBe(false);
  });

  it('sees unchanged operators again after their records were deleted', async () => {
    await addOperator('steady');
    await store.deleteCluster('lab');
    liveQueue.markDataRemoved(['lab']);
    await eventually(() => findOperator('steady')).toBeDefined();
  });
});
