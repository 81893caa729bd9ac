import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { searchRuns } from '../../server/queries/fleet/search-runs';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { describeUnmatchedLabels } from '../../shared/format/fleet-text';
import { DAY_S, useCluster } from '../support/captures';
import { at, audit, event, every, lines, operator, savedAt, stamp } from '../support/fixtures';
import { folder } from '../support/product';
import { ODD_MESSAGE, SEARCHED_FILES } from '../support/search';

const degraded = (name, message) => operator(name, { Degraded: ['True', -3600, 'Broken', message] });
const podEvent = (name, message) =>
  event(0, message, { type: 'Warning', involvedObject: { apiVersion: 'v1', kind: 'Pod', namespace: 'ns', name } });
const logLine = (time, message) => `time="${stamp(time)}" level=info msg="${message}"\n`;
const toLetters = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit]);

describe('a search across runs', () => {
  let store, evaluator;
  const search = (q, query = {}) => searchRuns(evaluator, { q, ...query });
  const findRuns = async (q, query?) => (await search(q, query)).runs.map(({ name }) => name);
  beforeAll(async () => {
    store = await EmbeddedStore.temporary(folder());
    evaluator = new Evaluator(store);
    const add = (name, files, labels = {}) => useCluster(store, name).add(files, { labels });
    for (const day of every(1, 8)) {
      const message = `First line\nNo answer from 10.0.0.${day} after ${day}s\nLast line`;
      const dns = day >= 4 ? degraded('dns', message) : operator('dns');
      const files = lines(dns, degraded('storage', 'ÉCHEC du   volume'), savedAt(day * DAY_S));
      await add(`run-${day}`, files, { job: day % 2 ? 'odd' : 'even', day: String(day) });
    }
    await store.updateCluster('run-7', (run) => ({ ...run, name: 'renamed', names: [...run.names, 'renamed'] }));
    await add('lab', SEARCHED_FILES);
    await add('writes-only', audit({ time: 0, object: 'configmaps/ns/a' }));
    await add('noisy', {
      'events.json': lines(
        ['web-xkqpz', 'web-7d9bc', 'cache-0'].map((pod) => podEvent(pod, `Back-off restarting ${pod}`)),
        every(1, 103).map((index) => event(index, `Cannot mount a${toLetters(index)}`, { type: 'Warning' })),
      ),
      'install.log':
        logLine(0, 'Still waiting for the cluster to initialize: Cluster operator etcd is still updating') +
        logLine(1, 'failed to initialize the cluster: Cluster operator etcd is still updating'),
    });
  });
  afterAll(() => store.close());

  it('counts the runs with the text among those that have messages, day by day', async () => {
    const { share, selectedRuns, rate, runs } = await search('no answer from');
    expect([share.hits, share.runs, selectedRuns]).toEqual([4, 10, 11]);
    expect(runs.map(({ name }) => name)).toEqual(['run-4', 'run-5', 'run-6', 'renamed']);
    expect(rate.days.find(({ hits }) => hits > 0)).toEqual({ day: '2025-03-08', hits: 1, runs: 1 });
  });

  it('honours the labels and the time', async () => {
    const { share, messages } = await search('no answer', { labels: 'job=odd' });
    expect([share.hits, share.runs, messages[0].runs]).toEqual([2, 4, 2]);
    expect(await findRuns('no answer', { to: at(5 * DAY_S) })).toEqual(['run-4', 'run-5']);
    expect(await findRuns('no answer', { labels: 'day=7' })).toEqual(['renamed']);
    const unmatched = await search('no answer', { labels: 'job=od' });
    expect([unmatched.selectedRuns, unmatched.unmatchedLabels[0].terms]).toEqual([0, ['job=od']]);
  });

  it('names labels that match runs only one at a time', async () => {
    const { unmatchedLabels } = await search('no answer', { labels: 'job=odd,day=0' });
    expect(unmatchedLabels.map(describeUnmatchedLabels)).toEqual(['No run matches job=odd and day=0 together.']);
  });

  it.each([
    ['an earlier message of a condition', 'resolver timed out'],
    ['a reason', 'NoQuorum'],
    ['a phase of a CSV', 'Not checked yet'],
    ['a condition of any object', 'No ingress'],
    ['an event', 'image cannot be pulled'],
    ['a log line', 'cache is stale'],
    ['characters that mean something in JSON, SQL and patterns', ODD_MESSAGE],
  ])('finds and lists %s', async (_, text) => {
    const { runs, messages } = await search(text);
    expect(runs.map(({ name }) => name)).toEqual(['lab']);
    expect(messages[0].text).toContain(text);
  });

  it('ignores case, and how words are spaced or wrapped', async () => {
    expect(await findRuns(' échec DU\u00a0volume ')).toHaveLength(8);
    expect((await search('first line no answer')).messages[0].text).toBe(
      'First line\nNo answer from 10.0.0.7 after 7s',
    );
  });

  it.each([
    ['a property', 'conditions'],
    ['a property beside log lines', 'firstLine'],
    ['JSON', '"message":"'],
    ['the key of an object', 'clusteroperators.config.openshift.io/-/storage'],
    ['the letter of an escape', 'nNo answer'],
    ['the backslash of an escape', 'First line\\'],
    ['a wildcard of LIKE', 'No%from'],
    ['a wildcard for one character', 'N_ answer'],
    ['a pattern', 'No.answer'],
    ['words in another order', 'answer No'],
    ['nothing', ' '],
  ])('does not match %s', async (_, text) => {
    expect(await search(text)).toMatchObject({ runs: [], messages: [], findings: [] });
  });

  it('groups the matching lines that differ only in numbers and generated names', async () => {
    const object = 'clusteroperators.config.openshift.io/-/dns';
    const text = 'No answer from 10.0.0.7 after 7s';
    expect((await search('no answer from')).messages).toEqual([
      { text, kind: 'status', object, run: 'renamed', runs: 4, texts: 4, objects: 1 },
    ]);
    const { messages } = await search('back-off restarting');
    expect(messages.filter(({ run }) => run === 'noisy').map((group) => [group.object, group.objects])).toEqual([
      ['pods/ns/web-xkqpz', 2],
      ['pods/ns/cache-0', 1],
    ]);
  });

  it('lists each matching line of a log once', async () => {
    const { messages } = await search('is still updating');
    expect(messages.map(({ text }) => /msg="(\w+)/.exec(text)?.[1])).toEqual(['failed', 'Still']);
  });

  it('counts the messages that it does not list', async () => {
    const { messages, omittedMessages } = await search('cannot mount');
    expect([messages.length, omittedMessages]).toEqual([100, 3]);
  });

  it('names the findings that go with the text, and not those that all runs have', async () => {
    expect((await search('no answer from', { labels: 'job=*' })).findings).toMatchObject([
      { kind: 'degraded', subject: 'clusteroperator/dns', withText: { hits: 4, runs: 4 }, withoutText: { hits: 0 } },
    ]);
  });
});
