// What several files, formats or imports show of one thing counts once, and real repeats still count.
import { describe, expect, it } from 'vitest';
import { HOUR_S, openCluster } from '../support/captures';
import { MIN, at, changeEvent, event, every, findingOf, lines, operator, stamp } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const summarise = ({ operators: [{ conditions, transitions }] }) => [conditions.Degraded.status, transitions.Degraded];

const testRun = (from, to) => ({
  source: 'E2ETest',
  locator: { keys: { 'e2e-test': 'a' } },
  message: { humanMessage: 'passed' },
  from: stamp(from),
  to: stamp(to),
});
const instant = (status, time) => ({
  source: 'ClusterOperatorMonitor',
  locator: { keys: { clusteroperator: 'dns' } },
  message: { reason: 'Why', humanMessage: 'why', annotations: { condition: 'Degraded', status } },
  from: stamp(time),
  to: stamp(time),
});
const span = (from, to) => ({ ...instant('True', from), source: 'OperatorState', to: stamp(to) });
const blip = (from, to = from) => [instant('True', from), span(from, to), instant('False', to)];
const timeline = (...items) => `${JSON.stringify({ items: items.flat() }, null, 2)}\n`;
/** The other intervals put the same changes on other lines. */
const run = (others, ...items) =>
  timeline(
    every(1, others).map((time) => testRun(time, HOUR_S)),
    ...items,
  );
const threeFiles = (...items) => ({
  'a.json': run(1, ...items),
  'b.json': run(5, ...items),
  'c.json': run(9, ...items),
});

describe('CI intervals', () => {
  it.each([
    ['one blip within a second', blip(600), 2],
    ['two blips within a second', [...blip(600), ...blip(600)], 4],
    ['a blip that begins in the second in which another ends', [...blip(590, 600), ...blip(600, 610)], 4],
  ])('count %s the same in any mix of copies', async (_, items, transitions) => {
    const files = threeFiles(items);
    const compact = JSON.stringify(JSON.parse(files['a.json']));
    for (const input of [files['a.json'], files, Object.values(files).join(''), compact, { ...files, compact }])
      expect(summarise(await reportOn(input))).toEqual(['False', transitions]);
    const cluster = await openCluster();
    for (const [path, text] of Object.entries(files)) await cluster.add({ [path]: text });
    expect(summarise(await cluster.report())).toEqual(['False', transitions]);
    await cluster.remove(1);
    expect(summarise(await cluster.report())).toEqual(['False', transitions]);
  });

  it('count the second blip that only a later, fuller file has', async () => {
    const cluster = await openCluster();
    await cluster.add({ 'part.json': run(1, blip(600)) });
    await cluster.add({ 'whole.json': run(1, blip(600), blip(600)) });
    expect(summarise(await cluster.report())).toEqual(['False', 4]);
  });

  it('count the blips of two files that lie a second apart', async () => {
    const report = await reportOn({ 'a.json': run(1, blip(600)), 'b.json': run(2, blip(601)) });
    expect(listWarnings(report)).toContain('flapping clusteroperator/dns');
  });

  it('count a blip once in JSON and in the build log, which dates it better', async () => {
    const log = `Mar 04 10:10:00.200 E clusteroperator/dns condition/Degraded status/True reason/Why changed: why
Mar 04 10:10:00.700 W clusteroperator/dns condition/Degraded status/False changed: fine\n`;
    const report = await reportOn({ ...threeFiles(blip(600)), 'build-log.txt': log });
    expect(summarise(report)).toEqual(['False', 2]);
    expect(findingOf(report, 'degraded')).toMatchObject({ count: 1, from: stamp(600.2), to: stamp(600.7) });
  });
});

describe('a span of the CI monitor', () => {
  const filtered = timeline(testRun(0, 58 * MIN), span(600, HOUR_S));

  it('that lasts to the end of a filtered timeline shows no recovery', async () => {
    const whole = timeline(testRun(0, HOUR_S), instant('True', 600), span(600, HOUR_S));
    const nextRun = timeline(testRun(HOUR_S + MIN, 2 * HOUR_S));
    const withLastEvent = timeline(testRun(0, HOUR_S + 1), span(600, HOUR_S));
    for (const input of [filtered, { filtered, whole }, { filtered, nextRun }, withLastEvent]) {
      const report = await reportOn(input);
      expect(summarise(report)).toEqual(['True', 1]);
      expect(findingOf(report, 'degraded')).toMatchObject({ severity: 'critical', ongoing: true });
    }
  });

  it.each([
    ['another file shows that the monitor ran on', timeline(testRun(0, 2 * HOUR_S))],
    ['the monitor recorded the change', timeline(testRun(0, 58 * MIN), blip(600, HOUR_S))],
  ])('ends in a recovery if %s', async (_, other) => {
    expect(summarise(await reportOn({ filtered, other }))).toEqual(['False', 2]);
  });

  it('ends in the recovery that a later import shows', async () => {
    const cluster = await openCluster();
    await cluster.add({ filtered });
    await cluster.add({ whole: timeline(testRun(0, 2 * HOUR_S), blip(600, HOUR_S)) });
    expect(summarise(await cluster.report())).toEqual(['False', 2]);
  });

  it('is taken to have ended if it is quoted alone, and the report says so', async () => {
    const report = await reportOn(timeline(span(600, 620)));
    expect(summarise(report)).toEqual(['False', 2]);
    expect(report.assumptions.join()).toContain('do not show when the monitor stopped');
  });
});

const statusEvent = (time, status) => changeEvent(time, 'dns', 'Degraded', status);
/** Each row is `[age, event]`. */
const eventTable = (...rows) =>
  [
    'NAMESPACE   LAST SEEN   TYPE      REASON                  OBJECT           MESSAGE',
    ...rows.map(
      ([age, { message }]) =>
        `ns          ${age.padEnd(12)}Normal    OperatorStatusChanged   deployment/app   ${message}`,
    ),
    '',
  ].join('\n');

describe('events', () => {
  const [bad, good] = [statusEvent(10, 'True'), statusEvent(70, 'False')];
  const json = lines(bad, good);
  const table = eventTable(['11m', bad], ['10m', good]);
  const importInTurn = async (...texts) => {
    const cluster = await openCluster();
    for (const [index, text] of texts.entries()) await cluster.add({ [`file-${index}`]: text });
    return cluster.report();
  };

  it('count once as JSON and as a table, and the report says so', async () => {
    const report = await reportOn({ json, table, object: lines(operator('dns', { Degraded: ['False', 70] })) });
    expect(summarise(report)).toEqual(['False', 2]);
    expect(report.assumptions.join()).toContain('taken to be the same events');
  });

  it.each([
    ['a date line', { json, table: `Tue Mar  4 10:11:40 UTC 2025\n${table}` }, {}],
    ['a given time that is some minutes off', { json, table }, { capturedAt: at(20 * MIN) }],
    ['both in one paste', json + table, {}],
    ['two tables that were printed minutes apart', { table, later: eventTable(['14m', bad], ['13m', good]) }, {}],
  ])('count once with %s', async (_, files, options) => {
    expect(summarise(await reportOn(files, options))).toEqual(['False', 2]);
  });

  it('count once whichever is imported first', async () => {
    expect(summarise(await importInTurn(json, table))).toEqual(['False', 2]);
    expect(summarise(await importInTurn(table, json))).toEqual(['False', 2]);
  });

  it.each([
    ['lacks the known recovery', eventTable(['5m', bad]), ['True', 3]],
    ['has other times between its rows', eventTable(['50m', bad], ['5m', good]), ['False', 4]],
    [
      'has one more row',
      eventTable(['11m', bad], ['10m', good], ['1m', { message: bad.message.replace('why', 'new') }]),
      ['True', 3],
    ],
  ])('in the same words are new in a later table that %s', async (_, later, expected) => {
    expect(summarise(await importInTurn(json, later))).toEqual(expected);
  });

  it('keep the recovery of a new fault, although it has the words of an earlier one', async () => {
    const later = eventTable(['5m', { message: bad.message.replace('why', 'new') }], ['4m', good]);
    expect(summarise(await importInTurn(json, later))).toEqual(['False', 4]);
  });

  it('keep their recovery if another input has only that', async () => {
    const report = await reportOn({ json: lines(good), table });
    expect(findingOf(report, 'degraded').ongoing).toBe(false);
  });

  it('count once as a table and as the diffs in a log', async () => {
    const diff = (time, status) => {
      const conditions = [{ type: 'Degraded', status, message: 'why', lastTransitionTime: stamp(time) }];
      return `${stamp(time)} clusteroperator/dns diff ${lines({ status: { conditions } })}`;
    };
    const log = diff(-60, 'False') + diff(10, 'True') + diff(70, 'False');
    expect(summarise(await reportOn({ log, table }))).toEqual(['False', 2]);
    const otherFault = table.replaceAll('why', 'new');
    expect(findingOf(await reportOn({ log, otherFault }), 'degraded').count).toBe(2);
  });

  it('that tell of conflicts are not added up from JSON and a table', async () => {
    const message = 'Operation cannot be fulfilled on configmaps "map": the object has been modified';
    const conflicts = event(60, message, { count: 30, firstTimestamp: stamp(0) });
    const report = await reportOn({ json: lines(conflicts), table: eventTable(['1m', conflicts]) });
    expect(findingOf(report, 'conflict-storm').count).toBe(30);
  });
});

describe('a log', () => {
  const klog = (time, text) =>
    `I0304 ${new Date(at(time) / 1000).toISOString().slice(11, 23)}000       1 a.go:1] ${text}\n`;
  const plain = (records) => records.map(([time, text]) => klog(time, text)).join('');
  const stamped = (records) => records.map(([time, text]) => `${stamp(time + 0.001)} ${klog(time, text)}`).join('');
  const changes = [0.1, 0.3, 0.5, 0.7].map((time, index) => [
    time,
    statusEvent(0, index % 2 ? 'False' : 'True').message,
  ]);

  it('counts once with and without --timestamps', async () => {
    const message = 'Operation cannot be fulfilled on configmaps "map": the object has been modified';
    const records = [...changes, ...every(2, 30, 1.5).map((time) => [time, message])];
    const report = await reportOn({ plain: plain(records), stamped: stamped(records) });
    expect(summarise(report)).toEqual(['False', 4]);
    expect(findingOf(report, 'conflict-storm').count).toBe(30);
  });

  it('that was rotated within a second keeps all its changes', async () => {
    const report = await reportOn({ first: stamped(changes.slice(0, 2)), second: stamped(changes.slice(2)) });
    expect(summarise(report)).toEqual(['False', 4]);
  });
});
