// An object with many writes is scanned in parts. These tests make the parts small, and compare with one scan of all.
import { chunk, median, omit, partition, range, uniqBy } from 'es-toolkit';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { Random } from '../../server/demo/simulation';
import { PART_SIZES } from '../../server/evaluate/scans/part-plan';
import { SliceScanner, describeTooBusyObjects } from '../../server/evaluate/time-slices';
import { joinParts } from '../../server/rules/parts/scan-parts';
import { DEFAULT_THRESHOLDS } from '../../server/rules/registry';
import { mergeEpisodes, scanWrites } from '../../server/rules/scan-writes';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { applyRetention } from '../../server/store/retention';
import { Spool } from '../../server/store/spool';
import { hashLeaf } from '../../shared/domain/writes/body-shapes';
import { ALL_TIME, DAY, HOUR, MILLISECOND as MS, MINUTE, SECOND } from '../../shared/lib/time';
import { folder } from '../support/product';

/** A slice begins at noon, and everything here happens within it unless a test says otherwise. */
const START = Date.UTC(2025, 2, 4, 13, 10) * MS;
const OBJECT = 'configmaps/shop/cart';
const SMALL_PARTS = { ...PART_SIZES, maxWrites: 300, marginWrites: 100 };
const SEEDS = range(1, 1 + Number(process.env.BUSY_OBJECT_SEEDS ?? 2));

const store = await EmbeddedStore.open(folder());
afterAll(() => store.close());

/** Plays the steps against one object. A step's `data` changes the body, and a step without any changes nothing. */
function play(steps, hasBodies) {
  const bodies = { '': {}, status: {} };
  let version = 1;
  return steps
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, by, data: change, code = 200, verb = 'update', object = OBJECT, subresource = '' }, index) => {
      const data = bodies[subresource];
      const [sent, sentVersion] = [{ ...data, ...change }, String(version)];
      if (code < 300 && JSON.stringify(sent) !== JSON.stringify(data))
        [bodies[subresource], version] = [sent, version + 1];
      const texts = Object.entries(sent).map(([name, value]) => ({
        object,
        leaf: hashLeaf(name, String(value)),
        name,
        value: String(value),
      }));
      const shape = hasBodies && verb === 'update' ? texts.map(({ leaf }) => leaf).join(' ') : null;
      const request = {
        at: START + at,
        latency: 1,
        auditId: `${index}`,
        request: index + 1,
        verb,
        user: by,
        manager: by,
      };
      const outcome = { code, sentVersion: verb === 'update' ? sentVersion : null, resultVersion: null, shape };
      const write = {
        ...request,
        object,
        subresource,
        ...outcome,
        partial: false,
        heartbeat: false,
        path: 'log',
        line: index + 1,
      };
      return { write, texts: shape ? texts : [] };
    });
}

async function commit(name, records) {
  const spool = new Spool(folder());
  for (const { write } of records) spool.write(write);
  const texts = uniqBy(
    records.flatMap((record) => record.texts),
    ({ leaf }) => leaf,
  );
  const rows = `SELECT unnest(from_json(?, '[{"object":"VARCHAR","leaf":"VARCHAR","name":"VARCHAR","value":"VARCHAR"}]'), recursive := true)`;
  await store.db.query(`INSERT INTO fields BY NAME SELECT ? AS cluster, * FROM (${rows})`, [
    name,
    JSON.stringify(texts),
  ]);
  await store.commitLive(name, { spools: [spool.close()], sources: ['log'], inputs: [], foundLabels: {} });
}

let clusterCount = 0;
async function createCluster(records) {
  const name = `c${++clusterCount}`;
  await commit(name, records);
  return name;
}

const scan = async (name, slices, sizes = SMALL_PARTS) =>
  new SliceScanner(store, await store.findCluster(name), DEFAULT_THRESHOLDS, sizes).scanAll(slices);

const toComparable = (episodes) =>
  mergeEpisodes(episodes, [])
    .map((episode) => omit(episode, ['isOfWholeHistory']))
    .toSorted((a, b) =>
      JSON.stringify([a.ruleKind, a.writers, a.detail]).localeCompare(
        JSON.stringify([b.ruleKind, b.writers, b.detail]),
      ),
    );
const listEpisodes = (slices) => toComparable(slices.flatMap(({ episodes }) => episodes));

async function scanAtOnce(name) {
  const [writes, texts] = [
    await store.listObjectWrites(name, [OBJECT], ALL_TIME),
    await store.listFieldTexts(name, [OBJECT]),
  ];
  return toComparable([...scanWrites(writes, 'slice', texts, DEFAULT_THRESHOLDS)].flat());
}

/** Times from `from` to `to` whose gaps vary by a third. */
function every(random, period, from = 0, to = 20 * MINUTE) {
  const times = [];
  for (let at = from; (at += random.between(0.7 * period, 1.3 * period)) < to;) times.push(Math.round(at));
  return times;
}

const fight = (random, times, [initiator, reverter] = ['red', 'blue']) =>
  times.flatMap((at, round) => [
    { at, by: initiator, data: { k: 'a' } },
    ...(round % 7 === 3 ? [{ at: at + 5 * MS, by: reverter, data: { k: 'b' }, code: 409 }] : []),
    { at: at + random.between(15 * MS, 25 * MS), by: reverter, data: { k: 'b' } },
  ]);
const counter = (times, by) => times.map((at, count) => ({ at, by, data: { [by]: count } }));
const toggler = (times, by) => times.map((at, count) => ({ at, by, data: { [by]: count % 2 } }));
const busyWriter = (random) => counter(every(random, 600 * MS), 'busy');

/** `finds` is a rule that must find something. Without one, none may. */
const STORIES = {
  'a quick fight': { finds: 'write-fight', play: (random) => fight(random, every(random, SECOND)) },
  'a fight in which each answers the other': {
    finds: 'write-fight',
    play: (random) =>
      every(random, 400 * MS).map((at, turn) => ({ at, by: turn % 2 ? 'blue' : 'red', data: { k: turn % 2 } })),
  },
  'a quick fight that turns slow, beside a busy writer': {
    finds: 'write-fight',
    play: (random) => [
      ...busyWriter(random),
      ...fight(random, [...every(random, SECOND, 0, 5 * MINUTE), ...every(random, MINUTE, 5 * MINUTE)]),
    ],
  },
  'a fight of any pace beside a busy writer': {
    finds: 'write-fight',
    // Its rounds may be rare in some parts only, and the two kinds of scan then each sample their own.
    mayCiteOthers: true,
    play: (random) => [...busyWriter(random), ...fight(random, every(random, random.between(3 * SECOND, 30 * SECOND)))],
  },
  'a slow fight beside two busy writers that toggle their own fields': {
    finds: 'write-fight',
    play: (random) => [
      ...toggler(every(random, SECOND), 'one'),
      ...toggler(every(random, 700 * MS), 'two'),
      ...fight(random, every(random, 3 * MINUTE)),
    ],
  },
  'a slow fight between two busy writers': {
    finds: 'write-fight',
    needsBodies: true,
    play: (random) => [
      ...counter(every(random, SECOND), 'red'),
      ...counter(every(random, SECOND), 'blue'),
      ...fight(random, every(random, 3 * MINUTE)),
    ],
  },
  'a slow and innocent writer beside a busy one': {
    play: (random) => [...busyWriter(random), ...counter(every(random, MINUTE), 'slow')],
  },
  'a quick fight among writers at random': {
    finds: 'write-fight',
    play: (random) => [
      ...fight(random, every(random, SECOND)),
      ...['one', 'two'].flatMap((by) =>
        counter(
          range(1500).map(() => random.between(0, 20 * MINUTE)),
          by,
        ),
      ),
    ],
  },
  'a quick and a slow hot loop': {
    finds: 'hot-loop',
    play: (random) => [
      ...every(random, 600 * MS).map((at) => ({ at, by: 'quick' })),
      ...every(random, MINUTE).map((at) => ({ at, by: 'slow' })),
    ],
  },
  'a writer that slowly undoes its own writes, beside a busy status': {
    finds: 'hot-loop',
    needsBodies: true,
    play: (random) => [
      ...counter(every(random, 200 * MS), 'busy').map((step) => ({ ...step, subresource: 'status' })),
      ...toggler(every(random, 80 * SECOND), 'slow'),
    ],
  },
  'a busy writer that now and then changes nothing': {
    finds: 'hot-loop',
    play: (random) => [...busyWriter(random), ...every(random, MINUTE).map((at) => ({ at, by: 'busy' }))],
  },
  'a busy writer that goes through three values, beside a slow status': {
    needsBodies: true,
    play: (random) => [
      ...every(random, 600 * MS).map((at, count) => ({ at, by: 'busy', data: { k: count % 3 } })),
      ...counter(every(random, 30 * SECOND), 'slow').map((step) => ({ ...step, subresource: 'status' })),
    ],
  },
  'slow conflicts': {
    finds: 'conflict-storm',
    play: (random) => [
      ...busyWriter(random),
      ...every(random, 50 * SECOND).map((at) => ({ at, by: 'stale', code: 409 })),
    ],
  },
  'quick and slow refusals, until a success': {
    finds: 'refused-writes',
    play: (random) => [
      ...every(random, 500 * MS, 0, 15 * MINUTE).map((at) => ({ at, by: 'quick', code: 403 })),
      ...every(random, 40 * SECOND, 0, 15 * MINUTE).map((at) => ({ at, by: 'slow', code: 422 })),
      ...busyWriter(random),
      { at: 19 * MINUTE, by: 'slow', data: { k: 1 } },
    ],
  },
  'refusals that successes interrupt': {
    play: (random) => [
      ...every(random, 500 * MS).map((at) => ({ at, by: 'quick', code: 403 })),
      ...counter(every(random, 5 * MINUTE), 'quick'),
    ],
  },
  'a slow loop of deleting and creating': {
    finds: 'recreate-loop',
    play: (random) => [
      ...busyWriter(random),
      ...every(random, 4 * MINUTE).flatMap((at) => [
        { at, by: 'pruner', verb: 'delete' },
        { at: at + 2 * MINUTE, by: 'owner', verb: 'create', code: 201 },
      ]),
    ],
  },
};

describe('a scan in parts finds what one scan of all the writes does', () => {
  it.each(Object.keys(STORIES))('for %s', async (title) => {
    const story = STORIES[title];
    for (const seed of SEEDS) {
      const name = await createCluster(play(story.play(new Random(seed)), story.needsBodies ?? seed % 2 === 0));
      const [slices, expected] = [await scan(name), await scanAtOnce(name)];
      if (story.finds) expect(expected.map(({ ruleKind }) => ruleKind)).toContain(story.finds);
      else expect(expected).toEqual([]);
      expect(slices[0].busyObjects[0].parts.length).toBeGreaterThan(5);
      const select = (episodes) => episodes.map((episode) => omit(episode, story.mayCiteOthers ? ['evidence'] : []));
      expect(select(listEpisodes(slices)), `seed ${seed}`).toEqual(select(expected));
    }
  });
});

describe('new writes to a busy object', () => {
  const createRecords = (seed) => {
    const random = new Random(seed);
    return play(
      [
        ...fight(random, every(random, SECOND)),
        ...fight(random, every(random, MINUTE), ['one', 'two']).map((step) => ({ ...step, data: { j: step.by } })),
      ],
      seed % 2 === 0,
    );
  };

  it.each(SEEDS)('give the same result in any order, with better records among them (seed %i)', async (seed) => {
    const [random, records] = [new Random(seed), createRecords(seed)];
    const pieces = range(6).map(() => []);
    for (const [index, record] of records.entries()) {
      const isLate = random.next() < 0.003;
      pieces[isLate ? 4 : Math.floor((4 * index) / records.length)].push(record);
      if (random.next() < 0.003)
        pieces[5].push({ ...record, write: { ...record.write, at: record.write.at - 1, path: 'other' } });
    }
    const name = await createCluster(pieces[0]);
    let slices = await scan(name);
    for (const piece of pieces.slice(1)) {
      await commit(name, piece);
      slices = await scan(name, slices);
    }
    const expected = await scanAtOnce(name);
    expect(listEpisodes(slices)).toEqual(expected);
    // This scan begins with what was cached, as after a restart.
    expect(listEpisodes(await scan(name))).toEqual(expected);
  });

  it('have only their own parts read again, also after a restart', async () => {
    const records = createRecords(1);
    const [late] = records.splice(1003, 1);
    const name = await createCluster(records.slice(0, -1));
    await scan(name);
    await commit(name, [late, records.at(-1)]);
    const spy = vi.spyOn(store, 'listObjectWrites');
    await scan(name);
    expect(spy.mock.calls.length).toBeLessThanOrEqual(5);
    spy.mockRestore();
  });
});

describe('the parts of one fight differ', () => {
  const findRounds = async (steps, hasBodies) =>
    listEpisodes(await scan(await createCluster(play(steps, hasBodies)))).find(
      ({ detail }) => detail.type === 'rounds',
    );

  it('in their roles, and those of most rounds are reported', async () => {
    const random = new Random(1);
    const early = fight(random, every(random, SECOND, 0, 3 * MINUTE), ['blue', 'red']);
    const { writers, durations } = await findRounds(
      [...early, ...fight(random, every(random, SECOND, 4 * MINUTE))],
      true,
    );
    expect(writers.map(({ user }) => user)).toEqual(['red', 'blue']);
    expect(median(durations)).toBeLessThan(25 * MS);
  });

  it('in their confidence, and the rounds of all are counted', async () => {
    const [random, times] = [new Random(1), range(0, 50 * MINUTE, 2 * SECOND)];
    const steps = times.flatMap((at) => [
      { at, by: 'red', data: { k: 'a' } },
      { at: at + random.between(95 * MS, 105 * MS), by: 'blue', data: { k: 'b' } },
    ]);
    expect((await findRounds(steps, false)).times).toHaveLength(times.length);
  });
});

it('keeps a fight that all parts suspect, though a few of them find it likely', () => {
  const times = range(0, 100 * SECOND, SECOND);
  const writers = ['red', 'blue'].map((name) => ({ user: name, manager: name }));
  const common = { ruleKind: 'write-fight', object: OBJECT, durations: [], samples: [] };
  const parts = chunk(times, 10).map((own, index) => ({
    ...common,
    writers,
    times: own,
    detail: { type: 'rounds', confidence: index === 4 ? 'likely' : 'suspected', flips: [], subresources: [] },
  }));
  const sent = writers.map((writer, delay) => ({
    ...common,
    writers: [writer],
    times: times.map((at) => at + delay),
    detail: { type: 'sent', isOfStatus: false },
  }));
  const [fightFound] = joinParts([...parts, ...sent], DEFAULT_THRESHOLDS);
  expect(fightFound).toMatchObject({ times, detail: { confidence: 'suspected' } });
});

it('scans new writes although retention has brought the count of changes back to the cached one', async () => {
  const random = new Random(1);
  const quiet = counter(every(random, 6 * SECOND), 'quiet').map((step) => ({ ...step, object: `${OBJECT}-other` }));
  const records = play(
    [
      ...quiet,
      ...fight(
        random,
        [21, 22, 23].map((minute) => minute * MINUTE),
      ),
    ],
    true,
  );
  const [early, late] = partition(records, ({ write }) => write.object !== OBJECT);
  const name = await createCluster(early);
  // Each record that replaces another counts as two changes, until retention merges the counts.
  const better = early.slice(0, late.length / 2);
  await commit(
    name,
    better.map(({ write, texts }) => ({ texts, write: { ...write, at: write.at - 1, path: 'other' } })),
  );
  expect(listEpisodes(await scan(name))).toEqual([]);
  await commit(name, late);
  await applyRetention(store, name, START - DAY);
  expect(listEpisodes(await scan(name)).map(({ ruleKind }) => ruleKind)).toContain('write-fight');
});

it('says so if an object has too many rare writes to scan together, and still counts each round once', async () => {
  const random = new Random(1);
  const name = await createCluster(play([...busyWriter(random), ...fight(random, every(random, 20 * SECOND))], true));
  const slices = await scan(name, undefined, { ...SMALL_PARTS, maxRareWrites: 400 });
  expect(describeTooBusyObjects(slices)).toEqual([expect.stringContaining('might not show on configmaps/shop/cart')]);
  expect(listEpisodes(slices).map(({ times }) => times)).toEqual((await scanAtOnce(name)).map(({ times }) => times));
});

it('needs no more queries for a sparse year than for a sparse month', async () => {
  async function countQueries(days) {
    const random = new Random(1);
    const name = await createCluster(play(fight(random, every(random, 2 * HOUR, 0, days * DAY)), true));
    const [queries, transactions] = [vi.spyOn(store.db, 'query'), vi.spyOn(store.db, 'transaction')];
    const rounds = listEpisodes(await scan(name, undefined, PART_SIZES)).find(({ detail }) => detail.type === 'rounds');
    expect(rounds.times.length).toBeGreaterThan(days * 11);
    const counts = [queries.mock.calls.length, transactions.mock.calls.length];
    vi.restoreAllMocks();
    return counts;
  }
  expect(await countQueries(365)).toEqual(await countQueries(30));
});
