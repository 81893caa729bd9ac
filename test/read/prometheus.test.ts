import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { HOUR_S, openCluster } from '../support/captures';
import { MIN, at, every, findingOf, lines, release, stamp } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';
import { flapscope, folder } from '../support/product';
import { SAMPLES, describeStatuses, read } from './support';

const toUnix = (time) => at(time) / 1e6;
/** `value` may be a function of the time. */
const series = (name, labels, from, to, value, step = 30) => ({
  metric: { __name__: name, ...labels },
  values: every(step, Math.floor((to - from) / step) + 1, from).map((time) => [
    toUnix(time),
    String(typeof value === 'function' ? value(time) : value),
  ]),
});
const condition = (name, type, ...rest) => series('cluster_operator_conditions', { name, condition: type }, ...rest);
const up = (labels, ...rest) => series('cluster_operator_up', { name: 'dns', version: '4.19.1', ...labels }, ...rest);
const answer = (result, more = {}) =>
  JSON.stringify({ status: 'success', data: { resultType: 'matrix', result }, ...more });

describe('cluster_version', () => {
  const version = (type, to, ...rest) =>
    series('cluster_version', { type, version: to, from_version: '4.19.1' }, ...rest);
  const updating = (from, to) => [
    version('current', '4.19.2', from, to, 1),
    version('updating', '4.19.2', from, to, toUnix(-20)),
    condition('version', 'Progressing', from, to, 1),
    condition('version', 'Upgradeable', from, to, 0),
    up({}, from, to, 1),
  ];
  const completed = (from, to) => [
    version('current', '4.19.2', from, to, 1),
    version('completed', '4.19.2', from, to, toUnix(HOUR_S + 10)),
    condition('version', 'Progressing', from, to, 0),
    up({}, from, to, 1),
  ];

  it('shows a running update, in which an operator may wait its turn', async () => {
    const report = await reportOn(answer(updating(0, HOUR_S)));
    expect(report.update).toMatchObject({ from: '4.19.1', to: '4.19.2', started: stamp(-20), state: 'progressing' });
    expect(listWarnings(report)).toEqual([]);
  });

  it.each([
    ['one answer', answer([...updating(0, HOUR_S), ...completed(HOUR_S + 30, 3 * HOUR_S)])],
    [
      'several answers',
      { a: answer(updating(0, 600)), b: answer(updating(600, HOUR_S)), c: answer(completed(HOUR_S + 30, 3 * HOUR_S)) },
    ],
  ])('shows the end of an update in %s, after which an old version is late', async (_, files) => {
    const report = await reportOn(files);
    expect([report.update, report.cluster.version]).toEqual([null, '4.19.2']);
    expect(listWarnings(report)).toContain('version-lagging clusteroperator/dns');
    const during = await reportOn(files, { window: { from: at(0), to: at(50 * MIN) } });
    expect([during.update.started, listWarnings(during)]).toEqual([stamp(-20), []]);
  });

  it('continues the history of an older ClusterVersion', async () => {
    const cluster = await openCluster();
    await cluster.add({ 'version.json': lines(release()) });
    await cluster.add({ 'metrics.json': answer(updating(0, HOUR_S)) });
    const { model, report } = await cluster.evaluate();
    expect(model.clusterVersion.history.map((entry) => entry.version)).toEqual(['4.19.2', '4.19.1']);
    expect(report.update.state).toBe('progressing');
  });

  it('does not leave an update running once a later answer has another version', async () => {
    const later = answer([version('current', '4.19.5', 9 * HOUR_S, 10 * HOUR_S, 1)]);
    expect((await reportOn({ first: answer(updating(0, HOUR_S)), later })).update).toBeNull();
  });

  it('takes no install for an update', async () => {
    const install = series('cluster_version', { type: 'updating', version: '4.19.1' }, 0, 600, toUnix(0));
    const report = await reportOn(answer([install, condition('dns', 'Available', 0, 600, 0)]));
    expect([report.update, listWarnings(report)]).toEqual([null, []]);
  });
});

describe('cluster_operator_up at 0', () => {
  const down = answer([up({ reason: 'Why' }, 0, 600, 0)]);

  it('makes an outage only likely, since it may mean Unknown', async () => {
    expect(findingOf(await reportOn(down), 'unavailable')).toMatchObject({
      confidence: 'likely',
      summary: expect.stringContaining('does not tell Available=False from Unknown'),
    });
  });

  it('is proven by cluster_operator_conditions', async () => {
    const report = await reportOn({ down, conditions: answer([condition('dns', 'Available', 0, 600, 0)]) });
    expect(findingOf(report, 'unavailable')).toMatchObject({ confidence: 'proven', count: 1 });
  });

  it('is read beside other conditions than Available', async () => {
    const report = await reportOn(answer([up({}, 0, 600, 0), condition('dns', 'Degraded', 0, 600, 0)]));
    expect(listWarnings(report)).toEqual(['unavailable clusteroperator/dns']);
  });

  it('is no outage if the operator has no Available condition', async () => {
    const report = await reportOn(answer([up({ reason: 'NoAvailableCondition' }, 0, 600, 0)]));
    expect([report.operators[0].conditions.Available.status, listWarnings(report)]).toEqual(['Unknown', []]);
  });
});

it('takes the finer of two queries where they overlap, and the coarser elsewhere', async () => {
  const isUp = (time) => Number(!((time >= 630 && time < 720) || (time >= 3000 && time < 3600)));
  const report = await reportOn({
    fine: answer([condition('dns', 'Available', 300, 1500, isUp)]),
    coarse: answer([condition('dns', 'Available', 0, 2 * HOUR_S, isUp, 300)]),
  });
  expect(report.operators[0].transitions.Available).toBe(4);
  expect(findingOf(report, 'unavailable')).toMatchObject({ count: 2, from: stamp(630), to: stamp(3600) });
});

describe("an answer's warnings and infos", () => {
  const notices = { warnings: ['a store is down'], infos: ['not a counter'] };
  const expected = [expect.stringContaining('a store is down'), expect.stringContaining('not a counter')];

  it.each([
    ['series', answer([up({}, 0, 600, 1)], notices)],
    ['no series', answer([], notices)],
    ['alerts', JSON.stringify({ status: 'success', data: { alerts: [] }, ...notices })],
  ])('are reported beside %s', async (_, text) => {
    expect((await read(text)).problems).toEqual(expected);
  });

  it('are reported when history is fetched, even from a page without series', async () => {
    let pages = 0;
    const server = createServer((_, response) =>
      response.end(pages++ === 0 ? answer([], notices) : answer([up({}, 0, 600, 1)])),
    ).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const { stderr } = await flapscope([
      'import',
      '--prometheus',
      url,
      '--since',
      '7h',
      '--cluster',
      'a',
      '--data',
      folder(),
    ]);
    expect(stderr).toMatch(/a store is down.*not a counter/s);
  });
});

describe('JSON with one unindented series on each line', () => {
  const text = SAMPLES['prometheus-lines.json'];
  const statuses = ['dns Degraded=False', 'etcd Degraded=True'];

  it.each([
    ['commas at the ends of the lines', text, statuses],
    ['commas before the series', text.replace('},\n{', '}\n,{'), statuses],
    ['its last brackets after the last series', text.replace('\n]', ']'), statuses],
    ['a single series', text.replace(/\n.*,\n/, '\n'), statuses.slice(1)],
    ['an indented head', text.replace('"data"', '\n  "data"'), statuses],
  ])('is read with %s', async (_, saved, expected) => {
    const result = await read(saved);
    expect([describeStatuses(result), result.problems]).toEqual([expected, []]);
  });

  it.each([1, 2])('is not confused with a record that is cut off after a bracket, and %i more', async (count) => {
    const records = ['dns', 'etcd'].slice(0, count).map((name) => answer([condition(name, 'Degraded', 0, 60, 0)]));
    const result = await read([text.split('\n')[0], ...records].join('\n'));
    expect([describeStatuses(result).length, result.problems]).toEqual([count, ['1: the JSON is cut off']]);
  });
});
