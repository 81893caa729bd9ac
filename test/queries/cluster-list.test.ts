// The rows of the home page, from bytes through the stored summary.
import { range } from 'es-toolkit';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { buildStripBackground } from '../../server/evaluate/health-strip';
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { describeCluster } from '../../server/queries/cluster-list';
import { clusterSummarySchema } from '../../shared/api/home-responses';
import { countLabelValues } from '../../shared/domain/filter-values';
import { intervals, mustGather, openCluster, operatorTable, wholeAndCutArchive } from '../support/captures';
import { INSTALLED, MIN, at, audit, every, fight, lines, operator, release, stamp } from '../support/fixtures';
import { flapscope, serve } from '../support/product';
import { unpackReleasedData } from '../support/released';

const healthyOperators = (count) => range(count).map((index) => operator(`operator-${index}`));
/** The edges of an outage of `console`, for `intervals`. */
const outage = (from, to) => [
  ['console', 'Available', 'False', from],
  ['console', 'Available', 'True', to],
];
const slotsOf = (...parts) => parts.map(([letter, count]) => letter.repeat(count)).join('');

/** The row as a second evaluator makes it, which has only what the first one stored. */
async function describeStored(imports, settings = {}) {
  const cluster = await openCluster();
  for (const files of imports) await cluster.add(files);
  await cluster.evaluator.refreshSummary('test');
  const [summary] = await new Evaluator(cluster.store, { ...DEFAULT_SETTINGS, ...settings }).listSummaries();
  return clusterSummarySchema.parse(describeCluster(summary));
}

describe('the health strip', () => {
  it('marks each outage, however short, and not the time between them', async () => {
    const changes = [...outage(10 * MIN + 5, 10 * MIN + 6), ...outage(30 * MIN, 32 * MIN)];
    const row = await describeStored([{ 'e2e.json': intervals(0, 40 * MIN, ...changes) }]);
    const slots = slotsOf(['o', 10], ['w', 1], ['o', 19], ['w', 2], ['o', 8]);
    expect(row.strip).toEqual({ from: at(0), to: at(40 * MIN), slots });
    expect(row).toMatchObject({ source: 'ci', incident: { ongoing: false, from: stamp(10 * MIN + 5), others: 0 } });
  });

  it('leaves the time between two recordings unseen', async () => {
    const { strip } = await describeStored([
      { 'first.json': intervals(0, 10 * MIN, ...outage(2 * MIN, 3 * MIN)) },
      { 'second.json': intervals(30 * MIN, 40 * MIN) },
    ]);
    expect(strip.slots).toBe(slotsOf(['o', 2], ['w', 1], ['o', 7], ['-', 20], ['o', 10]));
  });

  it("does not call the time before a snapshot's last transition fine", async () => {
    const down = operator('console', { Available: ['False', 0, 'RouteDown'] });
    const row = await describeStored([mustGather('gather', 38 * MIN, healthyOperators(12), down)]);
    expect(row.strip.slots).toMatch(/^-+c+$/);
    expect(row).toMatchObject({
      health: 'critical',
      incident: { title: 'Operator console is unavailable', ongoing: true, from: stamp(0) },
    });
  });

  it('leaves a break in a live watch unseen, although no condition changed in it', async () => {
    const cluster = await openCluster();
    await cluster.add(mustGather('gather', 40 * MIN, healthyOperators(12)));
    const judgement = await cluster.evaluate();
    const watch = [0, 30 * MIN].map((start) => ({ from: at(start), to: at(start + 10 * MIN) }));
    const model = { ...judgement.model, coverage: { writes: [], conditions: watch, watch } };
    expect(buildStripBackground({ ...judgement, model }).slots).toBe(slotsOf(['o', 10], ['-', 20], ['o', 10]));
  });

  it('shows the rounds of a fight, and nothing as fine, in an audit log without conditions', async () => {
    const { strip } = await describeStored([{ 'audit.log': audit(fight(every(2 * MIN, 8))) }]);
    expect(strip.slots).toMatch(/^(w+-+){7}w$/);
  });

  it('follows the known issues of the server that reads it', async () => {
    const knownIssues = [{ kind: 'unavailable', subject: '*', bug: 'https://bugs.example/1' }];
    const files = { 'e2e.json': intervals(0, 40 * MIN, ...outage(2 * MIN, 3 * MIN)) };
    expect(await describeStored([files], { knownIssues })).toMatchObject({
      health: 'clear',
      incident: null,
      strip: { slots: slotsOf(['o', 2], ['k', 1], ['o', 37]) },
    });
  });

  it('is left out of data without times', async () => {
    const row = await describeStored([{ 'paste.txt': operatorTable(['console', 'False']) }]);
    expect(row).toMatchObject({ strip: null, incident: { ongoing: true, from: null } });
  });
});

describe('a cluster in which nothing was found', () => {
  it.each([
    [10, 'clear', null],
    [9, 'unknown', 'The data shows the status of only 9 operators.'],
  ])('with %i operators is %s', async (count, health, missing) => {
    const row = await describeStored([{ 'co.json': lines(healthyOperators(count)) }]);
    expect(row).toMatchObject({ health, missing, verdict: { level: 'clear' } });
  });

  it('is unknown with only writes', async () => {
    const row = await describeStored([{ 'audit.log': audit({ time: 0 }, { time: MIN }) }]);
    expect(row).toMatchObject({ health: 'unknown', strip: { slots: '-'.repeat(40) } });
  });

  it('is unknown if its archive is cut off', async () => {
    const files = mustGather('gather', 0, healthyOperators(14));
    const { cut } = await wholeAndCutArchive(files, 'gather/cluster-scoped-resources/13.json');
    const row = await describeStored([{ 'gather.tar.gz': cut }]);
    expect(row).toMatchObject({ health: 'unknown', missing: 'A file is cut off or damaged.' });
  });

  it('is unknown once its live sources have stopped', async () => {
    const cluster = await openCluster();
    await cluster.add(mustGather('gather', 0, healthyOperators(12)));
    const live = { ...(await cluster.evaluator.listSummaries())[0], live: true };
    expect(describeCluster(live, at(89))).toMatchObject({ source: 'live', stale: false, health: 'clear' });
    expect(describeCluster(live, at(90))).toMatchObject({ stale: true, health: 'unknown' });
  });
});

it('says how far an update is', async () => {
  const updated = operator('dns', {}, { version: '4.19.2' });
  const updating = release([['4.19.2', 0], INSTALLED]);
  const { update } = await describeStored([mustGather('gather', 5 * MIN, healthyOperators(2), updated, updating)]);
  expect(update).toEqual({
    from: '4.19.1',
    to: '4.19.2',
    state: 'progressing',
    updated: 1,
    total: 3,
    counted: 'operator',
  });
});

it('lists a lake of the first release without strips, until it is judged again', async () => {
  const lake = join(unpackReleasedData('format-1-imports'), 'lake');
  const list = async () =>
    clusterSummarySchema.array().parse(await (await serve(['--lake', lake])).get('/api/v1/clusters'));
  expect((await list()).map(({ strip }) => strip)).toEqual([null, null, null]);
  await flapscope(['lake', 'refresh', lake]);
  expect((await list()).map(({ strip }) => strip.slots.length)).toEqual([40, 40, 40]);
});

it('offers the values of labels in the order of their numbers, unless there are too many', () => {
  const clusters = range(41).map((index) => ({
    labels: { release: index === 0 ? '4.10' : '4.9', build: String(index), 'cluster-id': 'a' },
  }));
  const values = [
    { value: '4.9', count: 40 },
    { value: '4.10', count: 1 },
  ];
  expect(countLabelValues(clusters)).toMatchObject([
    { key: 'release', values, isOffered: true },
    { key: 'build', isOffered: false },
  ]);
});
