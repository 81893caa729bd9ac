// A file that an older release read less well counts once when it is imported again.
import { describe, expect, it } from 'vitest';
import { Spool } from '../../server/store/spool';
import { openCluster } from '../support/captures';
import { commitSpool, reportOn } from '../support/judge';
import { folder } from '../support/product';
import { SAMPLES, read } from '../read/support';

const summarise = ({ findings, operators }) => ({
  findings: findings.map(({ kind, severity, summary, count }) => ({ kind, severity, summary, count })),
  transitions: operators.map(({ transitions }) => transitions),
});

/** `asReleased` turns each fact of the text into those that the release stored for it. */
async function importAgain(text, asReleased) {
  const cluster = await openCluster();
  const spool = new Spool(folder());
  for (const fact of (await read(text, 'old')).facts.flatMap(asReleased)) spool.fact(fact);
  await commitSpool(cluster.store, 'test', spool);
  await cluster.add({ input: text });
  return summarise(await cluster.report());
}

const changed = (index) => (index % 2 ? 'True to False' : 'False to True');
const EVENT_ROWS = [9, 8]
  .map(
    (age, index) =>
      `${age}m   Normal   OperatorStatusChanged   deployment/a   Status for clusteroperator/dns changed: Degraded changed from ${changed(index)} ("${age}")\n`,
  )
  .join('');
const CONFLICTS = SAMPLES['zap.log'].toString().repeat(6);
const withoutTimes = (fact) =>
  fact.kind === 'status' || fact.topic === 'conflict'
    ? { ...fact, ...(fact.via && { via: 'log' }), at: null, ago: undefined, ...(!fact.via && { order: fact.line }) }
    : [];

const installerLog = (...statuses) =>
  statuses
    .map((status) => `level=info msg="Cluster operator dns Degraded is ${status} with NoPods: pod \\"a\\" is gone"\n`)
    .join('');
const withQuotes = (fact) =>
  fact.kind === 'status'
    ? { ...fact, batch: `old ${fact.batch}`, conditions: [{ ...fact.conditions[0], message: 'pod \\"a\\" is gone"' }] }
    : [];

describe('a file that is imported again', () => {
  it.each([
    ['rows of events without their ages', EVENT_ROWS, withoutTimes],
    ['conflicts without their times', CONFLICTS, withoutTimes],
    ["the installer's messages with their quotes", installerLog('True', 'False', 'True'), withQuotes],
    [
      'only the events of a log whose diffs give the year',
      SAMPLES['status-diffs.log'],
      (fact) => (fact.conditions?.[0].change ? fact : []),
    ],
  ])('counts once where the release stored %s', async (_, text, asReleased) => {
    expect(await importAgain(text, asReleased)).toEqual(summarise(await reportOn(text)));
  });

  it('is told from a later paste that has the same words in the same line', async () => {
    const cluster = await openCluster();
    for (const status of ['True', 'False', 'True'])
      await cluster.add({ input: `level=info msg=Cluster operator dns Degraded is ${status} with NoPods: pod "a"\n` });
    expect(summarise(await cluster.report()).transitions).toEqual([{ Degraded: 2 }]);
  });
});
