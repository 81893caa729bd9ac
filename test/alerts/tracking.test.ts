// Feeds a store as a watch and a webhook would, and judges it after each step as the schedule does. Times are seconds.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { Evaluator } from '../../server/evaluate/evaluator';
import { judgeLiveCluster } from '../../server/evaluate/tracking/track-incidents';
import { markTaken, toPostableAlert } from '../../server/http/alerts/alert-delivery';
import { updateAlerts } from '../../server/http/alerts/incident-alerts';
import { LiveQueue } from '../../server/ingest/live-queue';
import { queryTrackedIncident } from '../../server/queries/tracked-incident-view';
import { addPin } from '../../server/store/cluster-edits';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { addStoredIssue, removeStoredIssue } from '../../server/store/known-issue-rows';
import { applyRetention } from '../../server/store/retention';
import { loadTrackingRows, toTrackingRows } from '../../server/store/tracking-rows';
import { CLUSTER_OPERATORS, CLUSTER_SERVICE_VERSIONS } from '../../shared/domain/object-keys';
import { NODES, PODS } from '../../shared/domain/subject-kinds';
import { DAY, parseTime } from '../../shared/lib/time';
import { START, at as time, csv, stamp } from '../support/fixtures';
import { folder } from '../support/product';
import { crashingPod, node, pod } from '../support/subjects';

const operator = (name, conditions = {}) => clusterOperator(name, { version: '1', since: START - DAY, conditions });
const unavailable = (name, since) => operator(name, { Available: ['False', time(since), 'NoPods'] });
const available = (name, since) => operator(name, { Available: ['True', time(since)] });
const degraded = (name, since, message) => operator(name, { Degraded: ['True', time(since), 'Broken', message] });

let store, liveQueue;
let clusterCount = 0;
beforeAll(async () => {
  store = await EmbeddedStore.open(folder());
  liveQueue = new LiveQueue(store);
});
afterAll(() => store.close());

/** A cluster that is first judged at the time `since`. */
function createCluster(since = 0) {
  const name = `lab-${++clusterCount}`;
  let [now, watchedUntil, version, batches] = [0, 0, 0, 0];
  const lab = {
    name,
    evaluator: new Evaluator(store),
    tracking: { since: time(since), findingEnds: {}, incidents: [] },
    alerts: [],
    isAlertmanagerUp: true,

    /** The watch has run until `at`, and then reports the objects. */
    async watch(at, ...objects) {
      const events = objects.map((object) => {
        const metadata = { ...object.metadata, resourceVersion: String(++version) };
        return JSON.stringify({ type: 'MODIFIED', object: { ...object, metadata } });
      });
      const watched = {
        from: time(watchedUntil),
        to: time(at),
        resources: [CLUSTER_OPERATORS, CLUSTER_SERVICE_VERSIONS, NODES, PODS],
      };
      [now, watchedUntil] = [at, at];
      await liveQueue.enqueue(name, {
        path: 'watch',
        data: Buffer.from(events.join('\n')),
        receivedAt: time(at),
        watched,
      });
    },

    /** The watch begins again after a gap. */
    rewatch(at, ...objects) {
      watchedUntil = at;
      return lab.watch(at, ...objects);
    },

    /** The audit log has a write every five seconds, which with `isFighting` are the turns of a fight. */
    async audit(from, to, isFighting = false) {
      const requests = Array.from({ length: (to - from) / 5 + 1 }, (_, step) => {
        const [at, side] = [time(from + 5 * step), step % 2 ? 'left' : 'right'];
        const object = `configmaps/shop/${isFighting ? 'cart' : `other-${at}`}`;
        return { at, by: serviceAccount('shop', side), object, body: isFighting ? { data: { side } } : undefined };
      });
      now = to;
      await liveQueue.enqueue(name, { path: 'webhook', data: Buffer.from(auditLog(requests, ++batches)) });
    },

    /** Returns what is posted, as `STATE SEVERITY OBJECT`. */
    async judge() {
      const before = lab.tracking.incidents;
      lab.tracking = await judgeLiveCluster(lab.evaluator, name, lab.tracking);
      const { incidents, ...state } = lab.tracking;
      await store.saveCachedResults(toTrackingRows(name, state, incidents));
      lab.alerts = updateAlerts(lab.alerts, name, { before, after: incidents }, time(now));
      lab.posted = lab.alerts.map((alert) => toPostableAlert(alert, '', time(now)));
      if (lab.isAlertmanagerUp) lab.alerts = lab.alerts.flatMap((alert) => markTaken(alert, true, time(now)) ?? []);
      return lab.posted.map(
        ({ labels, endsAt }) =>
          `${parseTime(endsAt) > time(now) ? 'firing' : 'resolved'} ${labels.severity} ${labels.object}`,
      );
    },

    async step(at, ...objects) {
      await lab.watch(at, ...objects);
      return lab.judge();
    },

    /** The incident that an alert's link opens. */
    async open({ labels }) {
      const { view } = await queryTrackedIncident(lab.evaluator, name, labels.incident);
      if (!view) return null;
      const { report } = await lab.evaluator.evaluate(name, {
        from: parseTime(view.from),
        to: parseTime(view.to) ?? undefined,
      });
      return report.incidents.find(({ id }) => id === view.incident);
    },
  };
  return lab;
}

const [DNS, ETCD] = ['clusteroperator/dns', 'clusteroperator/etcd'];

it('keeps one alert and its link while an incident gets another start, ends and returns', async () => {
  const lab = createCluster();
  expect(await lab.step(0, operator('etcd'), operator('dns'), node('master-1'))).toEqual([]);
  expect(await lab.step(10, degraded('etcd', 10, 'No quorum'))).toEqual([`firing warning ${ETCD}`]);
  const [first] = lab.posted;
  expect(first).toMatchObject({ startsAt: stamp(10), labels: { cluster: lab.name, operator: 'etcd' } });

  const named = 'Nothing was heard from master-1';
  await lab.step(20, node('master-1', { notReadySince: 20 }), degraded('etcd', 10, named), degraded('dns', 20, named));
  expect(lab.posted).toMatchObject([
    { labels: first.labels, startsAt: stamp(10), annotations: { summary: expect.stringMatching(/^Node master-1/) } },
  ]);
  expect(await lab.open(first)).toMatchObject({ start: 'nodes/master-1', ongoing: true });

  const recovered = (name) => operator(name, { Degraded: ['False', time(60)] });
  await lab.watch(60, recovered('etcd'), recovered('dns'));
  expect(await lab.step(65, node('master-1'))).toEqual([`resolved warning ${ETCD}`]);
  expect(lab.posted[0].endsAt).toBe(stamp(60));
  expect(await lab.open(first)).toMatchObject({ start: 'nodes/master-1', ongoing: false });

  expect(await lab.step(120, degraded('etcd', 120, 'No quorum'))).toEqual([`firing warning ${ETCD}`]);
  expect(lab.posted).toMatchObject([{ labels: first.labels, startsAt: stamp(120) }]);
  await lab.step(130, operator('etcd', { Degraded: ['False', time(130)] }));
  await lab.step(500);
  await lab.step(900);
  expect(await lab.step(5000)).toEqual([]);
  await lab.step(5010, degraded('etcd', 5010, 'No quorum'));
  expect(lab.posted[0].labels.incident).not.toBe(first.labels.incident);
  expect(await lab.open(first)).toMatchObject({ ongoing: false });
});

it('goes on as the older of two incidents that merge, and gives the other its ID back when they split', async () => {
  const lab = createCluster();
  await lab.step(0, operator('etcd'), operator('dns'));
  await lab.step(10, degraded('etcd', 10, 'No quorum'));
  expect(await lab.step(20, degraded('dns', 20, 'Slow'))).toEqual([`firing warning ${ETCD}`, `firing warning ${DNS}`]);
  const labels = lab.posted.map((alert) => alert.labels);
  const merged = await lab.step(30, degraded('dns', 20, 'clusteroperator/etcd is degraded'));
  expect(merged).toEqual([`firing warning ${ETCD}`, `resolved warning ${DNS}`]);
  expect(lab.posted[1].annotations.description).toContain(labels[0].incident);
  expect((await lab.open(lab.posted[1])).members).toHaveLength(2);

  expect(await lab.step(40, degraded('dns', 20, 'Slow'))).toEqual([`firing warning ${ETCD}`, `firing warning ${DNS}`]);
  expect(lab.posted.map((alert) => alert.labels)).toEqual(labels);
});

it('replaces a warning by a critical alert when time alone passes the threshold', async () => {
  const lab = createCluster();
  await lab.step(0, operator('dns'));
  await lab.step(10, unavailable('dns', 10));
  expect(await lab.step(300)).toEqual([`firing warning ${DNS}`]);
  expect(await lab.step(310)).toEqual([`resolved warning ${DNS}`, `firing critical ${DNS}`]);
  expect(lab.posted[1].labels.incident).toBe(lab.posted[0].labels.incident);
  expect(await lab.step(320, available('dns', 320))).toEqual([`resolved warning ${DNS}`, `resolved critical ${DNS}`]);
});

it('sends nothing for what ended before the first judgement, or for a standing notice', async () => {
  const lab = createCluster(100);
  await lab.watch(0, operator('dns'), operator('etcd', { Upgradeable: ['False', time(0), 'AdminAck'] }));
  await lab.watch(10, unavailable('dns', 10));
  await lab.watch(20, available('dns', 20));
  expect(await lab.step(110)).toEqual([]);
  expect(await lab.step(120)).toEqual([]);
});

it('resolves an incident that becomes known, and fires again when that is taken back', async () => {
  const lab = createCluster();
  await lab.step(0, operator('dns'));
  await lab.step(10, unavailable('dns', 10));
  const { id } = await addStoredIssue(store, { kind: 'unavailable', subject: DNS, bug: 'BUG-1' });
  expect(await lab.judge()).toEqual([`resolved warning ${DNS}`]);
  await removeStoredIssue(store, id);
  expect(await lab.judge()).toEqual([`firing warning ${DNS}`]);
});

it('applies known issues to a finding that has not been observed for over an hour', async () => {
  const lab = createCluster();
  await lab.step(0, node('w2', { notReadySince: -400 }));
  for (const at of [5000, 10_000]) {
    await lab.audit(at, at + 10);
    expect(await lab.judge()).toEqual(['firing warning nodes/w2']);
  }
  const issue = { kind: 'node-not-ready', subject: 'nodes/w2', reason: 'NodeStatusUnknown', bug: 'BUG-2' };
  await addStoredIssue(store, issue);
  expect(await lab.judge()).toEqual(['resolved warning nodes/w2']);
  await addStoredIssue(store, { ...issue, expires: '2020-01-01' });
  expect(await lab.judge()).toEqual(['firing warning nodes/w2']);
});

it('fires late for a fault beside a known issue, unless that fault has become known too', async () => {
  const lab = createCluster();
  const subject = 'clusteroperator/ingress';
  const ingress = (status, since) =>
    operator('ingress', { Degraded: ['True', time(0), 'Broken'], Available: [status, time(since)] });
  await addStoredIssue(store, { kind: 'degraded', subject, bug: 'BUG-3' });
  expect(await lab.step(5, ingress('True', -1000))).toEqual([]);
  lab.isAlertmanagerUp = false;
  await lab.step(10, ingress('False', 10));
  await lab.step(70, ingress('True', 70));
  lab.isAlertmanagerUp = true;
  expect(await lab.step(80)).toEqual([`firing warning ${subject}`]);
  expect(await lab.step(200)).toEqual([`resolved warning ${subject}`]);

  lab.isAlertmanagerUp = false;
  expect(await lab.step(210, ingress('False', 210))).toEqual([`firing warning ${subject}`]);
  await addStoredIssue(store, { kind: 'unavailable', subject, bug: 'BUG-4' });
  expect(await lab.judge()).toEqual([`resolved warning ${subject}`]);
});

it('fires once, for as long as it lasted, for an incident that Alertmanager or the schedule missed', async () => {
  const lab = createCluster();
  await lab.step(0, operator('dns'), operator('etcd'));
  lab.isAlertmanagerUp = false;
  await lab.step(10, unavailable('dns', 10));
  await lab.step(70, available('dns', 70));
  await lab.watch(80, unavailable('etcd', 80));
  await lab.watch(81, available('etcd', 81));
  await lab.step(8000);
  lab.isAlertmanagerUp = true;
  expect(await lab.step(8010)).toEqual([`firing warning ${DNS}`, `firing warning ${ETCD}`]);
  expect(await lab.step(8030)).toEqual([`firing warning ${DNS}`, `resolved warning ${ETCD}`]);
  expect(await lab.step(8080)).toEqual([`resolved warning ${DNS}`, `resolved warning ${ETCD}`]);
  expect(lab.posted[0]).toMatchObject({ startsAt: stamp(10), endsAt: stamp(70) });
});

it('takes no lost watch for a recovery, although the audit log goes on', async () => {
  const lab = createCluster();
  await lab.step(0, node('w1', { notReadySince: -200 }));
  expect(await lab.step(110)).toEqual(['firing warning nodes/w1']);
  for (const at of [200, 3000, 5000]) {
    await lab.audit(at, at + 10);
    expect(await lab.judge()).toEqual(['firing warning nodes/w1']);
  }
  expect(lab.posted[0].annotations.description).toContain('No data since');
  await lab.rewatch(5100, node('w1'));
  expect(await lab.step(5110)).toEqual(['resolved warning nodes/w1']);
});

it('ends a fight only once the audit log has gone on without it', async () => {
  const lab = createCluster();
  const firing = ['firing warning configmaps/shop/cart'];
  await lab.audit(0, 60, true);
  expect(await lab.judge()).toEqual(firing);
  await lab.audit(600, 610);
  expect(await lab.judge()).toEqual(firing);
  await lab.audit(615, 700);
  expect(await lab.judge()).toEqual(['resolved warning configmaps/shop/cart']);
});

it('ends a fight that only the watch shows', async () => {
  const lab = createCluster();
  for (let turn = 0; turn < 10; turn++) {
    const manager = turn % 2 ? 'left' : 'right';
    const fieldsV1 = { 'f:metadata': { 'f:labels': { 'f:owner': {} } } };
    const managedFields = [{ manager, operation: 'Update', time: stamp(turn), fieldsV1 }];
    await lab.watch(turn, { ...operator('dns'), metadata: { name: 'dns', labels: { owner: manager }, managedFields } });
  }
  expect(await lab.judge()).toEqual([`firing warning ${DNS}`]);
  expect(await lab.step(100)).toEqual([`resolved warning ${DNS}`]);
});

it('goes on firing between the reinstalls of an install loop', async () => {
  const lab = createCluster();
  const phases = [0, 60, 120, 180].flatMap((at) => [
    [at, 'Installing'],
    [at + 10, 'Succeeded'],
  ]);
  await lab.watch(190, csv('widget.v1', phases));
  expect(await lab.step(230)).toEqual([expect.stringMatching(/^firing .*widget/)]);
  expect(await lab.step(260)).toEqual([expect.stringMatching(/^firing .*widget/)]);
  expect(await lab.step(400)).toEqual([expect.stringMatching(/^resolved .*widget/)]);
});

it('deletes an incident with its data, unless it is open or pinned', async () => {
  const lab = createCluster();
  await lab.step(0, ...['dns', 'etcd', 'console'].map((name) => operator(name)));
  for (const [name, at] of [
    ['dns', 10],
    ['etcd', 100],
  ]) {
    await lab.step(at, unavailable(name, at));
    await lab.step(at + 10, available(name, at + 10));
  }
  await lab.step(200, unavailable('console', 200));
  await addPin(store, lab.name, { from: time(90), to: time(120), text: '' });
  await applyRetention(store, lab.name, time(1000));
  const { state, incidents } = await loadTrackingRows(store, lab.name);
  expect(incidents.map(({ start }) => start)).toEqual([ETCD, 'clusteroperator/console']);
  expect(state.since).toBe(START);
  expect(await lab.open(lab.posted[0])).toBeNull();
});

it('keeps one alert for a crash loop whose pod is Ready between its crashes', async () => {
  const lab = createCluster();
  const path = 'openshift-dns/resolver';
  const crashing = (since) => crashingPod(path, { notReadySince: since });
  const ready = (since) => pod(path, { conditions: { Ready: ['True', since] } });
  const [alert] = await lab.step(10, crashing(10));
  expect(alert).toMatch(/^firing warning .*resolver/);
  expect(await lab.step(40, ready(40))).toEqual([alert]);
  expect(await lab.step(100, crashing(100))).toEqual([alert]);
  expect(await lab.step(130, ready(130))).toEqual([alert]);
  expect(await lab.step(500)).toEqual([alert.replace('firing', 'resolved')]);
});
