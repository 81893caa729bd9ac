// The watch against a real API server, through a relay that fails as networks do. The server's webhook uses TLS here.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { watchClusters } from '../../server/ingest/collectors/watch-cluster';
import { LiveQueue } from '../../server/ingest/live-queue';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { spanContains } from '../../shared/lib/spans';
import { wallClock } from '../../shared/lib/time';
import { KUBERNETES, OPERATORS, kubeconfig, startKubernetes } from '../support/kubernetes';
import { certificate, eventually } from '../support/live';
import { describeWith, folder, serve } from '../support/product';

const TOKEN = 'ingest-0123456789abcdef';

async function relayTo(port) {
  const sockets = new Set();
  let state = 'open';
  const server = createServer((near) => {
    if (state === 'cut') return near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (data) => state === 'open' && to.write(data)).on('error', () => {});
      from.on('close', () => sockets.delete(from) && state !== 'silent' && to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const set = (next) => {
    state = next;
    if (next !== 'silent') for (const socket of sockets) socket.destroy();
  };
  return { port: server.address().port, set };
}

describeWith(KUBERNETES, 'a watch that is disturbed', () => {
  const stop = new AbortController();
  let kubernetes, relay, store, inbox, workspace, watching, receiver, config;
  const scene = () => workspace.evaluate('lab', {}, true);
  const operator = async (name) => (await scene()).report.operators.find((each) => each.name === name);
  const health = async () =>
    inbox.collectorStatuses(await store.findCluster('lab')).find(({ name }) => name === 'watch clusteroperators')
      ?.message;
  const covered = async (at) => (await scene()).model.coverage.conditions.some((span) => spanContains(span, at));
  const caughtUp = (now = wallClock()) =>
    eventually(async () => (await scene()).model.coverage.watch.at(-1)?.to).toBeGreaterThan(now);

  beforeAll(async () => {
    const { cert, key } = certificate();
    receiver = await serve(['--tls-cert', cert, '--tls-key', key], { env: { FLAPSCOPE_INGEST_TOKEN: TOKEN } });
    const server = `${receiver.url}/api/v1/clusters/lab/audit`;
    kubernetes = await startKubernetes([{ server, 'certificate-authority': cert }, { token: TOKEN }]);
    relay = await relayTo(kubernetes.port);
    store = await EmbeddedStore.open(folder());
    [inbox, workspace] = [new LiveQueue(store), new Evaluator(store)];
    config = kubeconfig({
      lab: [{ ...kubernetes.cluster, server: `https://127.0.0.1:${relay.port}` }, { token: 'expired' }],
    });
    watching = await watchClusters(config, [], inbox, stop.signal, { cycleSeconds: 3, graceSeconds: 4 });
  });

  afterAll(async () => {
    stop.abort();
    await watching?.done;
    await store?.close();
  });

  async function addOperator(name) {
    const set = await kubernetes.addOperator(name);
    await eventually(async () => (await operator(name))?.conditions.Available?.status).toBe('True');
    return set;
  }

  it('takes the bearer token of a webhook over TLS', () =>
    eventually(() => receiver.output.stderr).toContain('"source":"webhook","msg":"collecting"'));

  it('says that the credentials are refused, and takes up a new login', async () => {
    await eventually(health).toContain('refuses');
    const token = readFileSync((await kubernetes.account('flapscope')).tokenFile, 'utf8').trim();
    writeFileSync(config, readFileSync(config, 'utf8').replace('expired', token));
    await eventually(health).toBe('');
  });

  it.each([
    ['silent', 'stalled'],
    ['cut', 'broke off'],
  ])('notices a %s connection, replays what it missed, and leaves the time a gap', async (state, told) => {
    const set = await addOperator(state);
    relay.set(state);
    await eventually(health).toContain(told);
    await set('False');
    const unseen = wallClock();
    await set('True');
    relay.set('open');
    await eventually(() => operator(state)).toMatchObject({ transitions: { Available: 2 } });
    await caughtUp();
    expect(await covered(unseen)).toBe(false);
    expect(await health()).toBe('');
  });

  it('starts afresh after 410 Gone, and invents nothing for the time that is lost', async () => {
    const set = await addOperator('forgotten');
    relay.set('cut');
    await eventually(health).toContain('broke off');
    const { resourceVersion } = JSON.parse(await set('False')).metadata;
    await set('True');
    await set('False');
    const unseen = wallClock();
    // A new API server has no history to resume from.
    await kubernetes.down();
    await kubernetes.up();
    const resumed = `${OPERATORS}?watch=true&timeoutSeconds=1&resourceVersion=${resourceVersion}`;
    await eventually(() => kubernetes.call('GET', resumed)).toContain('"code":410');
    relay.set('open');
    await eventually(() => operator('forgotten')).toMatchObject({ transitions: { Available: 1 } });
    await set('True');
    await eventually(() => operator('forgotten')).toMatchObject({ transitions: { Available: 2 } });
    expect(await covered(unseen)).toBe(false);
  });

  it('sees unchanged operators again after their records were deleted', async () => {
    await addOperator('steady');
    await store.deleteCluster('lab');
    inbox.markDataRemoved(['lab']);
    await eventually(() => operator('steady')).toBeDefined();
  });
});
