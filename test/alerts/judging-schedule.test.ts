// Runs single rounds of the schedule on a real store, with the evaluator in this thread.
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { Evaluator } from '../../server/evaluate/evaluator';
import { judgeLiveCluster } from '../../server/evaluate/tracking/track-incidents';
import { JudgingSchedule } from '../../server/http/alerts/judging-schedule';
import { LiveQueue } from '../../server/ingest/live-queue';
import { removeCapture } from '../../server/store/captures/capture-edits';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { loadTrackingRows } from '../../server/store/tracking-rows';
import { CLUSTER_OPERATORS } from '../../shared/domain/object-keys';
import { DAY, wallClock } from '../../shared/lib/time';
import { folder } from '../support/product';

async function createLab() {
  const store = await EmbeddedStore.open(folder());
  onTestFinished(() => store.close());
  const [liveQueue, evaluator] = [new LiveQueue(store), new Evaluator(store)];
  const lab = { store, liveQueue, beforeJudging: undefined };
  async function call(_name, cluster, previous) {
    await lab.beforeJudging?.();
    return judgeLiveCluster(evaluator, cluster, previous);
  }
  const schedule = new JudgingSchedule(lab, { call }, pino({ enabled: false }), new AbortController().signal);
  function sendOutage() {
    const at = wallClock();
    const body = clusterOperator('dns', { version: '1', since: at - DAY, conditions: { Available: ['False', at] } });
    const write = { at, by: serviceAccount('lab', 'dns'), object: `${CLUSTER_OPERATORS}/-/dns`, subresource: 'status' };
    return liveQueue.enqueue('lab', { path: 'webhook', data: Buffer.from(auditLog([{ ...write, body }])) });
  }
  return Object.assign(lab, { schedule, sendOutage });
}

it('leaves no alert in the store to fire again once the live data has been removed', async () => {
  const { store, schedule, sendOutage } = await createLab();
  await sendOutage();
  await schedule.runRound();
  expect((await loadTrackingRows(store, 'lab')).incidents).toHaveLength(1);
  const { captures } = await store.findCluster('lab');
  await removeCapture(store, 'lab', String(captures[0].id));
  await schedule.runRound();
  expect(await loadTrackingRows(store, 'lab')).toEqual({ state: undefined, incidents: [] });
});

it('is not shown as down for good after a cluster was deleted while it was judged', async () => {
  const lab = await createLab();
  const { store, liveQueue, schedule, sendOutage } = lab;
  await sendOutage();
  lab.beforeJudging = () => store.deleteCluster('lab');
  await schedule.runRound();
  lab.beforeJudging = undefined;
  await schedule.runRound();
  await sendOutage();
  await schedule.runRound();
  expect(liveQueue.collectorStatuses(await store.findCluster('lab'))).toMatchObject([{ ok: true }]);
});
