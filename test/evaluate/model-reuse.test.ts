// Tests that a live batch that only extends an audit log builds no new model, and that the answers stay true.
import { expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { LiveQueue } from '../../server/ingest/live-queue';
import { buildOverview } from '../../server/queries/overview';
import { operatorKey } from '../../shared/domain/object-keys';
import { openCluster, operatorTable } from '../support/captures';
import { MIN, audit, every, fight, lines, operator, toggling } from '../support/fixtures';

/** Sends each log as a batch. Returns, for each but the first, whether the operators were taken from the last model. */
async function sendBatches(cluster, logs, afterFirst = () => Promise.resolve()) {
  const queue = new LiveQueue(cluster.store);
  const timelines = [];
  for (const log of logs) {
    await queue.enqueue('test', { path: 'webhook', data: Buffer.from(log) });
    if (timelines.length === 0) await afterFirst();
    const extended = await cluster.evaluate();
    const rebuilt = await new Evaluator(cluster.store).evaluate('test', {}, true);
    expect(buildOverview(extended)).toEqual(buildOverview(rebuilt));
    timelines.push(extended.analysis.model.operators);
  }
  return timelines.slice(1).map((operators, index) => operators === timelines[index]);
}

const LOGS = [0, 1, 10].map((minute) => audit(fight(every(5, 10, minute * MIN))));

it('keeps the model while batches add only coverage', async () => {
  const cluster = await openCluster();
  await cluster.add(lines(toggling('dns', 'Degraded', [-3 * MIN, -2 * MIN])));
  expect(await sendBatches(cluster, LOGS)).toEqual([true, true]);
});

it('builds it again if the log has shown a status, which lasts as long as the log', async () => {
  const body = operator('dns', { Degraded: ['True', 0] });
  const status = audit({ time: 0, object: operatorKey('dns'), subresource: 'status', body });
  expect(await sendBatches(await openCluster(), [status, ...LOGS])).toEqual([false, false, false]);
});

it('builds it again if a paste without a time is placed after the log', async () => {
  const cluster = await openCluster();
  const addPaste = () => cluster.add(operatorTable(['dns', 'False']));
  expect(await sendBatches(cluster, LOGS, addPaste)).toEqual([false, false]);
});
