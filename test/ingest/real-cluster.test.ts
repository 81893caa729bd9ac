// Tests the built product against a real API server: the watch with the shipped RBAC, and the server's audit webhook.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { WATCHED_RESOURCES } from '../../server/ingest/collectors/watched-resources';
import { spanContains, wallClock } from '../../shared/lib/time';
import { KUBERNETES, kubeconfig, startKubernetes } from '../support/kubernetes';
import { eventually, freePorts } from '../support/live';
import { describeWith, findProgram, folder, serve } from '../support/product';

const env = { FLAPSCOPE_READ_TOKEN: 'read-0123456789abcdef', FLAPSCOPE_INGEST_TOKEN: 'ingest-0123456789abcdef' };
const headers = { authorization: `Bearer ${env.FLAPSCOPE_READ_TOKEN}` };

describeWith([...KUBERNETES, 'chromium'], 'a real API server', () => {
  let kubernetes, server, startServer;
  const get = (cluster, path) => server.get(`/api/v1/clusters/${cluster}/${path}`, { headers });
  const findOperator = async (cluster, name) =>
    (await get(cluster, 'report')).operators.find((operator) => operator.name === name);
  const collectors = async (cluster) =>
    Object.fromEntries((await get(cluster, 'overview')).collectors.map(({ name, message }) => [name, message || 'ok']));
  const watchedUntil = async (cluster) => (await get(cluster, 'overview')).coverage.watch.at(-1)?.to ?? 0;

  // "both" has the watch and the audit log, "watched" only the watch, and "denied" an account with no role.
  beforeAll(async () => {
    const [port] = await freePorts(1);
    const hook = `http://apiserver:${env.FLAPSCOPE_INGEST_TOKEN}@127.0.0.1:${port}/api/v1/clusters/both/audit`;
    const args = ['--port', String(port), '--data', folder()];
    server = await serve(args, { env });
    kubernetes = await startKubernetes([{ server: hook }, {}]);
    await kubernetes.kubectl('create', 'serviceaccount', 'nobody', '--namespace', 'flapscope');
    const reader = [kubernetes.cluster, await kubernetes.account('flapscope')];
    const contexts = {
      both: reader,
      watched: reader,
      denied: [kubernetes.cluster, await kubernetes.account('nobody')],
    };
    args.push('--kubeconfig', kubeconfig(contexts), ...Object.keys(contexts).flatMap((name) => ['--context', name]));
    startServer = async () => (server = await serve(args, { env }));
    await server.stop();
    await startServer();
  });

  async function addOperator(name) {
    const setAvailable = await kubernetes.addOperator(name);
    for (const cluster of ['both', 'watched'])
      await eventually(async () => (await findOperator(cluster, name))?.conditions.Available?.status).toBe('True');
    return setAvailable;
  }

  it('accepts the manifests under the restricted pod security level', () => {
    expect(kubernetes.applied).toMatchObject({ code: 0, stderr: '' });
    expect(kubernetes.applied.stdout).toContain('deployment.apps/flapscope created');
  });

  it('gives the account nothing but list and watch on the resources that are watched', async () => {
    const rights = async (account) => {
      const as = `--as=system:serviceaccount:flapscope:${account}`;
      return (await kubernetes.kubectl('auth', 'can-i', '--list', as)).stdout
        .split('\n')
        .map((line) => line.split(/ {2,}/).join(' '));
    };
    const everyone = await rights('nobody');
    expect((await rights('flapscope')).filter((line) => !everyone.includes(line)).toSorted()).toEqual(
      WATCHED_RESOURCES.map(
        ({ resource, isPolled }) => `${resource} [] [] [${isPolled ? 'list' : 'list watch'}]`,
      ).toSorted(),
    );
  });

  it('explains a missing CRD or permission, and goes on with the rest', async () => {
    await eventually(() => collectors('watched')).toEqual({
      'list apirequestcounts': expect.stringContaining('has no apirequestcounts API'),
      'watch clusteroperators': 'ok',
      'watch clusterversions': 'ok',
      'watch clusterserviceversions': expect.stringContaining('has no clusterserviceversions API'),
      'watch events': 'ok',
      'watch nodes and workloads': expect.stringContaining(
        'no machineconfigpools, subscriptions or catalogsources API',
      ),
    });
    await eventually(() => collectors('denied')).toMatchObject({
      'watch clusteroperators': expect.stringContaining('flapscope-reader'),
    });
    expect((await get('denied', 'report')).verdict.level).toBe('no-signal');
    const metrics = (await (await fetch(`${server.url}/metrics`, { headers })).text()).split('\n');
    expect(
      metrics.filter((line) => /^flapscope_(collector_up|unwatched)\{cluster="watched"/.test(line)).toSorted(),
    ).toEqual([
      ...['clusteroperators', 'clusterversions', 'events', 'nodes and workloads'].map(
        (name) => `flapscope_collector_up{cluster="watched",collector="watch ${name}"} 1`,
      ),
      ...['apirequestcounts', 'catalogsources', 'clusterserviceversions', 'machineconfigpools', 'subscriptions'].map(
        (name) => `flapscope_unwatched{cluster="watched",resource="${name}"} 1`,
      ),
    ]);
    await kubernetes.define('operators.coreos.com', 'v1alpha1', 'ClusterServiceVersion', 'Namespaced');
  });

  it('counts 100 blips of 200 ms as exactly 200 transitions', async () => {
    const setAvailable = await addOperator('blinking');
    for (let blip = 0; blip < 100; blip++) {
      await setAvailable('False');
      await sleep(200);
      await setAvailable('True');
    }
    const key = 'clusteroperators.config.openshift.io/-/blinking';
    await eventually(async () => (await get('both', `writes?by=object&object=${key}`)).rows[0]?.writes).toBe(202);
    for (const cluster of ['both', 'watched']) {
      await eventually(() => findOperator(cluster, 'blinking')).toMatchObject({ transitions: { Available: 200 } });
      const { operators, findings } = await get(cluster, 'report');
      expect(operators.find(({ name }) => name === 'blinking').unseenTransitions.Available ?? 0).toBe(0);
      expect(findings).toContainEqual(
        expect.objectContaining({ kind: 'flapping', subject: 'clusteroperator/blinking' }),
      );
    }
  });

  it('names a fight and its field, from the watch alone as a lower bound', async () => {
    await addOperator('contested');
    await kubernetes.fight('contested', 30);
    const findFight = async (cluster) =>
      (await get(cluster, 'report')).findings.find(({ kind }) => kind === 'write-fight');
    const fight = {
      subject: 'clusteroperator/contested',
      severity: 'warning',
      flips: [{ field: expect.stringContaining('labels.owner'), values: expect.any(Array) }],
    };
    await eventually(() => findFight('both')).toMatchObject({
      ...fight,
      actors: expect.arrayContaining(['left', 'right']),
      confidence: 'proven',
    });
    await eventually(() => findFight('watched')).toMatchObject({
      ...fight,
      actors: expect.arrayContaining(['left-operator', 'right-operator']),
    });
    const view = `object?key=${(await findFight('watched')).object}`;
    expect([(await get('watched', view)).lowerBound, (await get('both', view)).lowerBound]).toEqual([true, false]);
    expect((await get('watched', 'rates')).lowerBound).toBe(true);
  });

  it('shows a change and a missing permission in a browser, without a reload', async () => {
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ extraHTTPHeaders: headers });
    await page.goto(`${server.url}/clusters/denied`);
    await page.getByText('The account may not watch clusteroperators').waitFor();
    expect(await page.getAttribute('[data-verdict]', 'data-verdict')).toBe('no-signal');

    await page.goto(`${server.url}/clusters/watched`);
    await page.locator('[data-operator="blinking"]').waitFor();
    const notice = page.getByText('This cluster has no machineconfigpools').locator('..');
    expect(await notice.getByRole('img').getAttribute('aria-label')).toBe('info');
    let loads = 0;
    page.on('load', () => loads++);
    const setAvailable = await addOperator('newcomer');
    const lane = page.locator('[data-operator="newcomer"]');
    await page.getByLabel('Filter operators').fill('newcomer');
    await lane.getByRole('img', { name: /: Available$/ }).waitFor();
    await setAvailable('False');
    await lane.getByRole('img', { name: /: Unavailable$/ }).waitFor();
    expect(await lane.innerText()).toContain('1 transition');
    expect(loads).toBe(0);
  });

  it('takes up a CRD that appeared later', async () => {
    await eventually(() => collectors('watched')).toMatchObject({ 'watch clusterserviceversions': 'ok' });
    await kubernetes.call('POST', '/apis/operators.coreos.com/v1alpha1/namespaces/default/clusterserviceversions', {
      apiVersion: 'operators.coreos.com/v1alpha1',
      kind: 'ClusterServiceVersion',
      metadata: { name: 'widget.v1' },
    });
    await eventually(async () => (await get('watched', 'report')).signals.resources.join()).toContain(
      'clusterserviceversions',
    );
  });

  it('makes one incident of a node that is not ready and the operators that name it, and ends it', async () => {
    const setNodeReady = await kubernetes.addNode('master-1');
    const names = ['etcd', 'kube-apiserver', 'kube-scheduler'];
    const setters = await Promise.all(names.map(addOperator));
    const setDegraded = (...state) => Promise.all(setters.map((set) => set('True', { Degraded: state })));
    const subjects = names.map((name) => `clusteroperator/${name}`);
    /** The incidents that have a finding on the node or one of these operators. */
    async function listIncidents(cluster) {
      const { incidents, findings } = await get(cluster, 'report');
      const own = findings.filter(({ subject }) => [...subjects, 'nodes/master-1'].includes(subject));
      return incidents
        .filter((incident) => own.some(({ id }) => incident.findings.includes(id)))
        .map(({ start, title, ongoing, ties }) => ({
          start,
          title,
          ongoing,
          tied: ties.map(({ from }) => from).toSorted(),
        }));
    }

    await setNodeReady('Unknown', wallClock());
    // The message names the node in no known wording, so only the watch of nodes shows that it is unhealthy.
    await setDegraded('True', wallClock(), 'NodeController_MasterNodesReady', 'Nothing was heard from master-1');
    const incident = { start: 'nodes/master-1', tied: subjects };
    for (const cluster of ['both', 'watched'])
      await eventually(() => listIncidents(cluster)).toEqual([
        { ...incident, ongoing: true, title: expect.stringMatching(/^Node master-1 is not ready; 3 operators/) },
      ]);

    await setNodeReady('True', wallClock());
    await setDegraded('False', wallClock());
    for (const cluster of ['both', 'watched'])
      await eventually(() => listIncidents(cluster)).toEqual([
        { ...incident, ongoing: false, title: expect.stringMatching(/^Node master-1 was not ready/) },
      ]);
  });

  it.each([
    ['the API server', () => kubernetes.down(), () => kubernetes.up()],
    ['Flapscope', () => server.stop('SIGKILL'), () => startServer()],
  ])('leaves a gap and no false transition when %s restarts', async (_, down, up) => {
    const transitions = async (cluster) =>
      (await get(cluster, 'report')).operators.map((operator) => [
        operator.name,
        operator.transitions,
        operator.unseenTransitions,
      ]);
    const before = await transitions('watched');
    await down();
    await sleep(1000);
    const gapTime = wallClock();
    await up();
    for (const cluster of ['both', 'watched']) {
      await eventually(() => watchedUntil(cluster)).toBeGreaterThan(gapTime);
      const { coverage } = await get(cluster, 'overview');
      expect(coverage.watch[0].from).toBeLessThan(gapTime);
      expect(coverage.conditions.filter((span) => spanContains(span, gapTime))).toEqual([]);
      expect(await transitions(cluster)).toEqual(before);
    }
  });

  it('only reads, and logs no credential', async () => {
    const { writers, inputs } = await get('both', 'report');
    expect(writers.filter(({ manager }) => manager === 'flapscope')).toEqual([]);
    expect(inputs.flatMap(({ problems }) => problems)).toEqual([]);
    const { code, stderr } = await server.stop();
    expect(code).toBe(0);
    expect(stderr).not.toMatch(/0123456789abcdef|eyJ/);
  });
});
