// Each field of a CandidateFilter, on both sides of its limit.
import { afterAll, expect, it } from 'vitest';
import { Random } from '../../server/demo/simulation';
import { hotLoop } from '../../server/rules/writes/hot-loop';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { Spool } from '../../server/store/spool';
import { hashLayout } from '../../shared/domain/patches/body-layout';
import { resolvePatches } from '../../shared/domain/patches/resolve-patches';
import { hashLeaf } from '../../shared/domain/writes/body-shapes';
import { ALL_TIME, MILLISECOND } from '../../shared/lib/time';
import { commitSpool } from '../support/judge';
import { folder } from '../support/product';

const START = Date.UTC(2025, 2, 4, 12) * MILLISECOND;
const OBJECT = 'configmaps/shop/settings';
const LAYOUT = hashLayout('{}');
const UPDATE = {
  latency: null,
  auditId: '',
  verb: 'update',
  user: 'alice',
  manager: 'kubectl',
  object: OBJECT,
  subresource: '',
  code: 200,
  sentVersion: null,
  resultVersion: null,
  shape: null,
  partial: false,
  heartbeat: false,
  path: 'audit.log',
  line: 1,
};

const store = await EmbeddedStore.open(folder());
afterAll(() => store.close());

let writeCount = 0;
/** Commits one batch, in which each entry of `changes` says how a write differs from `UPDATE`. */
async function commit(cluster, changes) {
  const spool = new Spool(folder());
  for (const change of changes) {
    writeCount += 1;
    spool.write({ ...UPDATE, at: START + writeCount, request: writeCount, ...change });
  }
  await commitSpool(store, cluster, spool);
}

async function findCandidates(filters, changes) {
  const cluster = `cluster-${writeCount}`;
  await commit(cluster, changes);
  return store.findCandidateObjects(cluster, ALL_TIME, filters);
}

// Each row has a filter, two writes that pass it, and two that do not.
it.each([
  [{}, [{}, {}], [{}, { object: 'configmaps/shop/other' }]],
  [{}, [{}, {}], [{}, { heartbeat: true }]],
  [{}, [{}, {}], [{ object: 'configmaps/shop/-' }, { object: 'configmaps/shop/-' }]],
  [{ verbs: ['update', 'patch'] }, [{}, { verb: 'patch' }], [{}, { verb: 'delete' }]],
  [{ subresources: ['', 'scale'] }, [{}, { subresource: 'scale' }], [{}, { subresource: 'status' }]],
  [{ codes: { min: 200, max: 299 } }, [{}, { code: 299 }], [{}, { code: 300 }]],
  [{ codes: { min: 200, max: 299 } }, [{}, {}], [{}, { code: 199 }]],
  [
    {
      codes: [
        { min: 403, max: 403 },
        { min: 500, max: 599 },
      ],
    },
    [{ code: 403 }, { code: 500 }],
    [{ code: 403 }, { code: 404 }],
  ],
  [{ exceptResources: ['pods'] }, [{}, {}], [{ object: 'pods/shop/a' }, { object: 'pods/shop/a' }]],
  [{ withBody: true }, [{ shape: 'a' }, { shape: 'b' }], [{ shape: 'a' }, {}]],
  [{ severalWriters: true }, [{}, { user: 'bob' }], [{}, {}]],
  [{ severalWriters: true }, [{}, { manager: 'helm' }], [{}, {}]],
  [{ minRepeatedVersions: 1 }, [{ sentVersion: '1' }, { resultVersion: '1' }], [{}, {}]],
  [
    { minRepeatedVersions: 1 },
    [{ sentVersion: '1' }, { sentVersion: '1' }],
    [{ sentVersion: '1' }, { sentVersion: '2' }],
  ],
  [
    { minRepeatedVersions: 1 },
    [{ sentVersion: '1' }, { sentVersion: '1' }],
    [{ sentVersion: '1' }, { sentVersion: '2' }, { sentVersion: '1', object: 'configmaps/shop/other' }],
  ],
  [{ withBody: true, mayRepeatState: true }, [{ shape: 'a' }, { shape: 'a' }], [{ shape: 'a' }, { shape: 'b' }]],
  [{ mayRepeatState: true }, [{ shape: 'a' }, { shape: 'a' }], [{ shape: 'a' }, { shape: 'b' }]],
  [
    { mayRepeatState: true },
    [{ shape: `${LAYOUT} a` }, { shape: 'a' }],
    [{ shape: `${LAYOUT} a` }, { shape: `${LAYOUT} b` }],
  ],
  [{ mayRepeatState: true }, [{}, { shape: 'a', partial: true }], [{}, { partial: true }]],
  [
    { mayRepeatState: true },
    [{}, { sentVersion: '1', resultVersion: '1' }],
    [{ resultVersion: '1' }, { sentVersion: '1' }],
  ],
  [
    { mayRepeatState: true },
    [{ resultVersion: '1' }, { resultVersion: '1' }],
    [{ resultVersion: '1' }, { resultVersion: '2' }],
  ],
  [
    { mayRepeatState: true },
    [{ sentVersion: '1' }, { sentVersion: '1', resultVersion: '2' }],
    [{ sentVersion: '1' }, { sentVersion: '1', code: 409 }],
  ],
])('with minWrites 2 and %j, selects %j but not %j', async (fields, passing, failing) => {
  const filters = [{ minWrites: 2, ...fields }];
  expect(await findCandidates(filters, passing)).toMatchObject([{ object: OBJECT, writes: 2 }]);
  expect(await findCandidates(filters, failing)).toEqual([]);
});

it('says how long the shapes of a candidate are in all', async () => {
  const candidates = await findCandidates([{ minWrites: 2 }], [{ shape: 'abc' }, {}, { shape: 'de' }]);
  expect(candidates).toEqual([{ object: OBJECT, writes: 3, shapeLength: 5 }]);
});

it('rules out no object in which a write repeats a state', async () => {
  const random = new Random(1);
  const version = () => (random.next() < 0.5 ? null : String(random.between(0, 12)));
  const leaves = () => ['a', 'b'].map((name) => hashLeaf(name, String(random.between(0, 4)))).toSorted();
  const shape = () => (random.next() < 0.2 ? null : [...random.pick([[], [LAYOUT]]), ...leaves()].join(' '));
  const histories = Array.from({ length: 400 }, (_, index) =>
    Array.from({ length: 4 }, () => ({
      ...UPDATE,
      object: `${OBJECT}-${index}`,
      code: random.pick([200, 200, 200, 409]),
      sentVersion: version(),
      resultVersion: version(),
      shape: shape(),
      partial: random.next() < 0.1,
    })),
  );
  const candidates = await findCandidates([{ minWrites: 1, mayRepeatState: true }], histories.flat());
  const ruledOut = histories.filter(([{ object }]) => !candidates.some((candidate) => candidate.object === object));
  expect(ruledOut.length).toBeGreaterThan(100);
  const thresholds = { ...hotLoop.thresholds, writes: 1 };
  const findLoops = (history) => {
    const { writes, fields } = resolvePatches(history, []);
    return hotLoop.scan.findEpisodes(writes, thresholds, fields);
  };
  expect(histories.flatMap(findLoops).length).toBeGreaterThan(50);
  expect(ruledOut.flatMap(findLoops)).toEqual([]);
});

it('looks for several writers only among the writes that meet the other conditions', async () => {
  const filter = { minWrites: 2, verbs: ['update'], severalWriters: true };
  expect(await findCandidates([filter], [{}, {}, { verb: 'delete', user: 'bob' }])).toEqual([]);
});

it('selects an object that passes any of the filters, and none if there are no filters', async () => {
  const filters = [{ minWrites: 5 }, { minWrites: 1, verbs: ['delete'] }];
  expect(await findCandidates(filters, [{}, { verb: 'delete' }])).toMatchObject([{ object: OBJECT, writes: 2 }]);
  expect(await findCandidates([], [{}, {}])).toEqual([]);
});

it('selects only objects that were written to after a batch, but counts their earlier writes too', async () => {
  const untouched = { object: 'configmaps/shop/other' };
  await commit('batches', [{}, untouched, untouched]);
  await commit('batches', [{}]);
  const candidates = await store.findCandidateObjects('batches', ALL_TIME, [{ minWrites: 2 }], { afterBatch: 1 });
  expect(candidates).toMatchObject([{ object: OBJECT, writes: 2 }]);
});
