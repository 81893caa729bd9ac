// Each capture has its own time, and no other capture moves it.
import { describe, expect, it } from 'vitest';
import { LiveQueue } from '../../server/ingest/live-queue';
import { buildOverview } from '../../server/queries/overview';
import { queryWriteRates } from '../../server/queries/write-rates';
import { ALL_TIME, MINUTE, parseTime } from '../../shared/lib/time';
import {
  DAY_S,
  HOUR_S,
  listOutcomes,
  mustGather,
  openCluster,
  operatorTable,
  withClusterId,
} from '../support/captures';
import {
  INSTALLED,
  MIN,
  at,
  audit,
  changeEvent,
  csv,
  every,
  findingOf,
  lines,
  operator,
  release,
  savedAt,
  stamp,
} from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const down = (name, since, revision = 0) => operator(name, { Available: ['False', since, 'Down'] }, { revision });
const leases = (from, count = 10, step = 30) =>
  audit(every(step, count, from).map((time) => ({ time, object: 'leases.coordination.k8s.io/ns/lock' })));

describe('saved objects without a time', () => {
  it('keep their findings in a linked window when a later audit log is added', async () => {
    const cluster = await openCluster();
    await cluster.add(lines(release(), operator('dns'), operator('samples', {}, { version: null }), savedAt(0)));
    const before = await cluster.report();
    expect(listWarnings(before)).toEqual(['version-missing clusteroperator/samples']);
    await cluster.add({ 'audit.log': leases(HOUR_S) });
    expect(await cluster.report({ from: parseTime(before.range.from), to: parseTime(before.range.to) })).toEqual(
      before,
    );
    expect((await cluster.report()).findings).toEqual(before.findings);
  });

  it('keep their own time beside a file that is 75 days newer, and the report says how to give the real one', async () => {
    const files = {
      'operators.json': lines(
        release([['4.19.2', -10 * MIN], INSTALLED]),
        down('registry', -20 * MIN),
        operator('dns', { Progressing: ['True', 0] }),
      ),
      'later.json': lines(savedAt(75 * DAY_S)),
    };
    const report = await reportOn(files);
    expect(listWarnings(report)).toEqual(['unavailable clusteroperator/registry']);
    expect(report.findings[0].summary).toContain('at least 20 min');
    expect(report.assumptions).toContainEqual(
      expect.stringMatching(/operators\.json is over a day before.*--captured-at/),
    );
    expect(findingOf(await reportOn(files, { capturedAt: at(75 * DAY_S) }), 'unavailable').summary).toContain('75 d');
  });

  it('are read as of a corrected time, while a link keeps the time that it was made with', async () => {
    const cluster = await openCluster();
    await cluster.add(lines(down('console', -MIN), savedAt(0)));
    const { report: before, analysis } = await cluster.evaluate();
    await cluster.setTime(1, at(2 * HOUR_S));
    const corrected = await cluster.report();
    expect(corrected.findings[0]).toMatchObject({ severity: 'critical', to: stamp(2 * HOUR_S) });
    expect(corrected.captures).toMatchObject([{ time: stamp(2 * HOUR_S), timeBasis: 'given' }]);
    expect(await cluster.evaluate({ revision: analysis.cluster.revision })).toMatchObject({
      report: before,
      changes: { hasNewerData: true },
    });
    await cluster.setTime(1, null);
    expect(await cluster.report()).toEqual(before);
  });
});

describe('two must-gathers of one cluster, two days apart', () => {
  const first = mustGather('monday', 0, release(), down('console', -20 * MIN, 10), operator('dns'));
  const windows = [{ to: at(DAY_S) }, { from: at(DAY_S) }];
  const cases: [string, object][] = [
    ['fixed', operator('console', { Available: ['True', 10 * MIN] }, { revision: 20 })],
    ['fixed', operator('console', { Available: ['True', 1.5 * DAY_S] }, { revision: 20 })],
    ['unchanged', down('console', -20 * MIN, 10)],
  ];

  it.each(cases)('compare as %s, whether they are added together or in either order', async (status, console) => {
    const second = mustGather('wednesday', 2 * DAY_S, release(), console, operator('dns'));
    for (const imports of [[first, second], [second, first], [{ ...first, ...second }]]) {
      const cluster = await openCluster();
      for (const files of imports) await cluster.add(files);
      expect(listOutcomes(await cluster.compare(...windows))).toEqual([`${status} unavailable`]);
      expect((await cluster.report()).captures.map(({ name, timeBasis }) => `${name} ${timeBasis}`).toSorted()).toEqual(
        ['monday stated', 'wednesday stated'],
      );
    }
  });

  it('show between them what the later one says about time that the first did not see', async () => {
    const cluster = await openCluster();
    await cluster.add(mustGather('monday', 0, release(), operator('dns', {}, { revision: 1 })));
    await cluster.add(mustGather('wednesday', 2 * DAY_S, release(), down('dns', DAY_S, 2)));
    expect(listWarnings(await cluster.report({ to: at(0) }))).toEqual([]);
    expect(listWarnings(await cluster.report({ to: at(1.5 * DAY_S) }))).toEqual(['unavailable clusteroperator/dns']);
  });

  it("keep the first one's reasons in a window that ends between them", async () => {
    const cluster = await openCluster();
    const objects = [operator('dns', { Available: ['True', -MIN] }), changeEvent(-MIN, 'dns', 'Available', 'True')];
    await cluster.add(mustGather('monday', 0, objects));
    const { findings } = await cluster.report({ to: at(HOUR_S) });
    await cluster.add(mustGather('wednesday', 2 * DAY_S, objects[0]));
    expect((await cluster.report({ to: at(HOUR_S) })).findings).toEqual(findings);
  });

  it('do not carry a CSV that has been replaced into the later window', async () => {
    const cluster = await openCluster();
    await cluster.add(mustGather('monday', 0, csv('app.v1.0.0', [[-HOUR_S, 'Failed', 'Broken']])));
    await cluster.add(mustGather('wednesday', 2 * DAY_S, csv('app.v1.0.1', [[1.5 * DAY_S, 'Succeeded']])));
    expect(listOutcomes(await cluster.compare(...windows))).toEqual(['fixed csv-failed']);
  });
});

describe('a paste without a time', () => {
  const [broken, healthy] = ['False', 'True'].map((status) => ({
    paste: operatorTable(['console', status], ['dns', 'True']),
  }));

  it('is a current outage on top of a must-gather, with the order marked as assumed', async () => {
    const cluster = await openCluster();
    // Gathering takes a while, so an object can be newer than the must-gather's own time.
    await cluster.add(mustGather('gather', -MIN, release(), operator('console'), operator('dns'), savedAt(0)));
    await cluster.add(broken);
    const { report, model } = await cluster.evaluate();
    expect(report.findings).toMatchObject([{ kind: 'unavailable', severity: 'critical', confidence: 'likely' }]);
    expect(report.findings[0].summary).toMatch(/^console has been Available=False for at least 20 min\. .* assumed/);
    expect(report.operators[0].conditions.Available.status).toBe('False');
    expect(model.operators[0].conditions[0].intervals.at(-1)).toMatchObject({ status: 'False', assumed: true });
    expect(report.captures[1]).toMatchObject({ time: null, timeBasis: 'assumed' });
    // A link names the report's range, which must include the paste. The must-gather's own window must not.
    expect((await cluster.report({ to: parseTime(report.range.to) })).findings).toEqual(report.findings);
    expect(listWarnings(await cluster.report({ to: at(0) }))).toEqual([]);

    await cluster.add(mustGather('next', DAY_S, release(), operator('console'), operator('dns')));
    expect((await cluster.report()).operators[0].conditions.Available.status).toBe('True');
  });

  it('ends an outage only as an assumption', async () => {
    const cluster = await openCluster();
    await cluster.add(mustGather('gather', 0, down('console', -20 * MIN)));
    await cluster.add(healthy);
    expect(findingOf(await cluster.report(), 'unavailable')).toMatchObject({
      confidence: 'likely',
      summary: expect.stringMatching(/was Available=False.*its end has no time/),
    });
  });

  it('is another observation at each time that it is given', async () => {
    const cluster = await openCluster();
    for (const [hour, files] of [broken, healthy, broken].entries())
      await cluster.add(files, { capturedAt: at(hour * HOUR_S) });
    expect(findingOf(await cluster.report(), 'unavailable')).toMatchObject({ severity: 'critical', count: 2 });
    expect(listOutcomes(await cluster.compare({ to: at(MIN) }, { from: at(45 * MIN) }))).toEqual([
      'unchanged unavailable',
    ]);
  });

  it('counts again after a different one, and no other repeat adds anything', async () => {
    const cluster = await openCluster();
    const isNew = async (files) => (await cluster.add(files)).added.facts > 0;
    const dated = { 'co.json': lines(operator('etcd')) };
    const results = [];
    for (const files of [broken, broken, dated, broken, healthy, broken, broken, dated])
      results.push(await isNew(files));
    expect(results).toEqual([true, false, true, false, true, true, false, false]);
    expect(findingOf(await cluster.report(), 'unavailable').summary).toMatch(
      /^console has been Available=False.*after 1 earlier spell/,
    );
  });

  it('leaves the time between two dated watches unobserved', async () => {
    const watch = (from, ...statuses) =>
      `${stamp(from)}\n${operatorTable(...statuses.map((status) => ['dns', status]))}${stamp(from + 10 * MIN)}\n`;
    const report = await reportOn({ 'a.txt': watch(0, 'True', 'False'), 'b.txt': watch(5 * HOUR_S, 'True', 'True') });
    expect(findingOf(report, 'unavailable').to).toBe(stamp(10 * MIN));
  });

  it('adds nothing when a folder of two tables is imported again', async () => {
    const cluster = await openCluster();
    const files = { 'a.txt': broken.paste, 'b.txt': healthy.paste, ...mustGather('gather', 0, operator('console')) };
    await cluster.add(files);
    expect((await cluster.add(files)).added).toEqual({ writes: 0, facts: 0 });
  });
});

describe('files with two cluster IDs', () => {
  const west = release([['4.12.0', -400 * DAY_S, -399 * DAY_S]]);
  const objects = {
    east: [withClusterId(release(), 'id-east'), operator('dns')],
    west: [withClusterId(west, 'id-west'), operator('etcd', {}, { version: '4.12.0' })],
  };
  const layouts = {
    'must-gathers': { ...mustGather('a', 0, objects.east), ...mustGather('b', 0, objects.west) },
    lists: { 'east.json': lines(objects.east), 'west.json': lines(objects.west) },
    'files named after their cluster': Object.fromEntries(
      Object.entries(objects).flatMap(([name, [version, co]]) => [
        [`co-${name}.json`, lines(co)],
        [`cv-${name}.json`, lines(version)],
      ]),
    ),
  };

  it.each(Object.keys(layouts))('become two clusters without a warning: %s', async (layout) => {
    const cluster = await openCluster();
    const result = await cluster.add(layouts[layout]);
    expect(result.clusters).toMatchObject([
      { name: 'test', clusterId: 'id-east' },
      { name: 'test-2', clusterId: 'id-west' },
    ]);
    expect(result.notice).toMatch(/different clusters/);
    for (const [name, operatorName] of [
      ['test', 'dns'],
      ['test-2', 'etcd'],
    ]) {
      const { report } = await cluster.evaluator.evaluate(name);
      expect([listWarnings(report), report.operators.map((own) => own.name)]).toEqual([[], [operatorName]]);
    }
    expect((await cluster.add(layouts[layout])).added).toEqual({ writes: 0, facts: 0 });
  });

  it('are kept apart when the second is added later, and a file that fits neither goes to neither', async () => {
    const cluster = await openCluster();
    await cluster.add(lines(objects.east));
    expect(await cluster.add(lines(objects.west))).toMatchObject({
      cluster: 'test-2',
      notice: expect.stringMatching(/another cluster than test/),
    });
    const { clusters } = await cluster.add({ ...layouts.lists, 'audit.log': leases(0) });
    expect(clusters.map(({ name, added }) => [name, added.writes])).toEqual([
      ['test', 0],
      ['test-2', 0],
      ['test-unassigned', 10],
    ]);
  });
});

it('gives a log its own write rate beside a must-gather that is four years older', async () => {
  const cluster = await openCluster();
  await cluster.add(
    mustGather('gather', -4 * 365 * DAY_S, operator('dns', { Progressing: ['False', -5 * 365 * DAY_S] })),
  );
  await cluster.add({
    'audit.log': audit(every(0.3, 2000).map((time) => ({ time, object: `configmaps/ns/${time}` }))),
  });
  const windowReport = await cluster.evaluate();
  expect(windowReport.report.writers[0].perMinute).toBeCloseTo(200, 0);
  expect(buildOverview(windowReport).focus.from).toBe(at(0));
  for (const window of [ALL_TIME, windowReport.model.range]) {
    const { series, covered } = await queryWriteRates(windowReport.analysis, window, {});
    const busiest = series[0].counts.indexOf(Math.max(...series[0].counts));
    expect(Math.abs((series[0].counts[busiest] * MINUTE) / covered[busiest] - 200)).toBeLessThan(10);
  }
});

it('never takes a bucket of write rates to be covered for longer than it lasts', async () => {
  const cluster = await openCluster();
  await cluster.add(leases(0, 20, 0.1));
  const { bucket, covered } = await queryWriteRates((await cluster.evaluate()).analysis, ALL_TIME, {
    heartbeats: true,
  });
  expect(new Set(covered)).toEqual(new Set([bucket]));
});

describe('a watch that reports DELETED', () => {
  const watchEvent = (type, object, resourceVersion, deletedAt?) => {
    const deletionTimestamp = deletedAt === undefined ? undefined : stamp(deletedAt);
    return { type, object: { ...object, metadata: { ...object.metadata, resourceVersion, deletionTimestamp } } };
  };
  const threeHoursLater = watchEvent('ADDED', savedAt(3 * HOUR_S), '90');

  it('ends a failed CSV there', async () => {
    const failed = csv('widget.v1.0.0', [[0, 'Failed', 'Broken']]);
    const judge = (deletedAt, window?) =>
      reportOn(
        lines(watchEvent('ADDED', failed, '10'), watchEvent('DELETED', failed, '11', deletedAt), threeHoursLater),
        { window },
      );
    expect(listWarnings(await judge(undefined))).toEqual([]);
    expect((await judge(10 * MIN)).findings).toMatchObject([
      { to: stamp(10 * MIN), summary: expect.stringMatching(/10 min.*deleted/) },
    ]);
    expect((await judge(10 * MIN, { from: at(HOUR_S) })).findings).toEqual([]);
  });

  it('ends them when a live watch received it, although the watch goes on', async () => {
    const cluster = await openCluster();
    const queue = new LiveQueue(cluster.store);
    const objects = [down('dns', 0), csv('widget.v1.0.0', [[0, 'Failed', 'Broken']])];
    const receive = (from, to, events) =>
      queue.enqueue('test', {
        path: 'watch',
        data: Buffer.from(events),
        receivedAt: at(to),
        watched: { from: at(from), to: at(to) },
      });
    await receive(0, 0, lines(objects.map((object) => watchEvent('ADDED', object, '10'))));
    await receive(0, 10 * MIN, lines(objects.map((object) => watchEvent('DELETED', object, '11'))));
    await receive(10 * MIN, 3 * HOUR_S, '');
    expect((await cluster.report()).findings.map(({ severity, to }) => [severity, to])).toEqual([
      ['warning', stamp(10 * MIN)],
      ['warning', stamp(10 * MIN)],
    ]);
    expect((await cluster.report({ last: 60 * MINUTE })).findings).toEqual([]);
  });

  it('ends an outage of an operator there, and does not end that of its successor', async () => {
    const events = [
      watchEvent('ADDED', down('dns', 0), '10'),
      watchEvent('DELETED', down('dns', 0), '11', 10 * MIN),
      threeHoursLater,
    ];
    expect(findingOf(await reportOn(lines(events)), 'unavailable')).toMatchObject({
      severity: 'warning',
      to: stamp(10 * MIN),
    });
    expect((await reportOn(lines(events), { window: { from: at(HOUR_S) } })).operators).toEqual([]);
    const createdAgain = await reportOn(lines(events, watchEvent('ADDED', down('dns', 2 * HOUR_S), '50')));
    expect(findingOf(createdAgain, 'unavailable')).toMatchObject({
      severity: 'critical',
      count: 2,
      to: stamp(3 * HOUR_S),
    });
  });
});
