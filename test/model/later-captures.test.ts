// Properties that hold for any captures: later data changes no earlier finding, and removal undoes an addition.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { queryObjectView } from '../../server/queries/object-view';
import { buildOverview } from '../../server/queries/overview';
import { queryWriteRates } from '../../server/queries/write-rates';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { operatorKey } from '../../shared/domain/object-keys';
import { HOUR_S, intervals, mustGather, operatorTable, useCluster } from '../support/captures';
import {
  APP,
  INSTALLED,
  MIN,
  at,
  audit,
  changeEvent,
  csv,
  every,
  fight,
  lines,
  operator,
  release,
  savedAt,
} from '../support/fixtures';
import { folder } from '../support/product';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 30);
const name = fc.constantFrom('console', 'dns', 'etcd');
const minutes = (max) => fc.integer({ min: 0, max }).map((count) => count * MIN);
const status = fc.constantFrom('True', 'False');
const alternate = (index) => (index % 2 ? 'True' : 'False');

// Each arbitrary gives a function from a time to the files of a capture. No dated record is before that time, but a
// `lastTransitionTime` may be hours before it.
const objects = fc
  .record({
    operators: fc.uniqueArray(fc.tuple(name, status, status, minutes(300), fc.constantFrom('4.19.1', '4.19.0', null)), {
      selector: ([own]) => own,
      minLength: 1,
    }),
    history: fc.constantFrom('none', 'installed', 'installing', 'updating'),
    failedFor: fc.option(minutes(300)),
  })
  .map(({ operators, history, failedFor }) => (time) => [
    ...operators.map(([own, available, progressing, age, version]) =>
      operator(
        own,
        { Available: [available, time - age], Progressing: [progressing, time - age / 2] },
        { version, revision: 1e6 + time },
      ),
    ),
    ...{
      none: [],
      installed: [release()],
      installing: [release([['4.19.1', time - 6 * HOUR_S, time]])],
      updating: [release([['4.19.2', time - 4 * HOUR_S], INSTALLED])],
    }[history],
    ...(failedFor === null ? [] : [csv('app.v1', [[time - failedFor, 'Failed', 'Broken']])]),
  ]);
const dated = fc.oneof(
  objects.map((list) => (time) => mustGather(`gather${time}`, time, list(time))),
  objects.map((list) => (time) => ({ 'saved.json': lines(list(time), savedAt(time)) })),
  fc
    .tuple(fc.boolean(), fc.integer({ min: 2, max: 8 }), fc.constantFrom(0.03, 20))
    .map(([bodies, rounds, reply]) => (time) => ({
      'audit.log': audit(fight(every(100, rounds, time), { bodies, reply })),
    })),
  fc.tuple(name, fc.integer({ min: 1, max: 6 }), minutes(200)).map(([own, count, age]) => (time) => {
    const body = (seconds, index) =>
      operator(own, { Available: [alternate(index), index === 0 ? seconds - age : seconds] });
    const write = (seconds, index) => ({
      time: seconds,
      object: operatorKey(own),
      subresource: 'status',
      body: body(seconds, index),
    });
    return { 'audit.log': audit(every(70, count, time).map(write)) };
  }),
  fc.tuple(name, fc.integer({ min: 1, max: 6 })).map(([own, count]) => (time) => ({
    'events.json': lines(
      every(70, count, time).map((seconds, index) => changeEvent(seconds, own, 'Available', alternate(index))),
    ),
  })),
  name.map((own) => (time) => ({
    'intervals.json': intervals(time, time + 20 * MIN, [own, 'Available', 'False', time + MIN]),
  })),
);
const anyCapture = fc.oneof(
  { weight: 6, arbitrary: dated },
  fc.tuple(name, status).map((row) => () => ({ paste: operatorTable(row) })),
);
const earlier = fc.array(fc.tuple(anyCapture, minutes(120)), { minLength: 1, maxLength: 3 });
const window = fc.tuple(minutes(140), minutes(300)).map(([to, length]) => ({ from: to - length, to }));

let store;
let clusterCount = 0;
beforeAll(async () => void (store = await EmbeddedStore.temporary(folder())));
afterAll(() => store.close());

async function buildCluster(captures) {
  const cluster = useCluster(store, `cluster-${++clusterCount}`);
  for (const [build, time] of captures) await cluster.add(build(time));
  return cluster;
}

it('a later snapshot, or records dated after a window, change no finding that the window had', async () => {
  let findingCount = 0;
  const later = fc.array(fc.tuple(dated, fc.integer({ min: 1, max: 3 * HOUR_S })), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(earlier, window, later, async (captures, { from, to }, additions) => {
    const cluster = await buildCluster(captures);
    for (const [build, delay] of additions) {
      const { findings } = await cluster.report({ from: at(from), to: at(to) });
      await cluster.add(build(to + delay));
      const after = await cluster.report({ from: at(from), to: at(to) });
      expect(after.findings.filter(({ id }) => findings.some((old) => old.id === id))).toEqual(findings);
      findingCount += findings.length;
    }
  });
  await fc.assert(property, { seed: 12, numRuns: RUNS });
  expect(findingCount).toBeGreaterThan(RUNS);
});

async function collectAnswers(cluster, query) {
  const windowReport = await cluster.evaluate(query);
  const { revision: _revision, changes: _changes, report, ...overview } = buildOverview(windowReport);
  const rates = await queryWriteRates(windowReport.analysis, windowReport.window, {});
  // A cluster's labels are always its current ones.
  const labels = query.revision ? undefined : report.cluster.labels;
  return {
    overview,
    rates,
    object: await queryObjectView(windowReport, APP),
    report: { ...report, cluster: { ...report.cluster, labels } },
  };
}

it('a link keeps its answers whatever is added, and adding and then removing a capture changes nothing at all', async () => {
  const property = fc.asyncProperty(
    earlier,
    window,
    anyCapture,
    minutes(120),
    async (captures, { from, to }, build, time) => {
      const cluster = await buildCluster(captures);
      const { revision } = (await cluster.evaluate()).analysis.cluster;
      const collect = (extra) =>
        Promise.all(
          [{}, { from: at(from), to: at(to) }].map((query) => collectAnswers(cluster, { ...query, ...extra })),
        );
      const [before, linked] = [await collect({}), await collect({ revision })];
      const { clusters } = await cluster.add(build(time));
      await cluster.report();
      expect(await collect({ revision })).toEqual(linked);
      if (clusters[0].captures.length > 0) await cluster.remove((await cluster.report()).captures.at(-1).id);
      expect(await collect({})).toEqual(before);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: RUNS });
});
