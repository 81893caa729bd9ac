import { describe, expect, it } from 'vitest';
import { operatorKey } from '../../shared/domain/object-keys';
import {
  MIN,
  at,
  audit,
  changeEvent,
  every,
  findingOf,
  lines,
  operator,
  savedAt,
  stamp,
  toggling,
} from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

/** The latest status of dns's Available, and its counted and unseen transitions. */
function summariseAvailable({ operators }) {
  const { conditions, transitions, unseenTransitions } = operators.find(({ name }) => name === 'dns');
  return [conditions.Available.status, transitions.Available, unseenTransitions.Available];
}

const dnsObject = (status, since, revision) => operator('dns', { Available: [status, since] }, { revision });
const dnsEvent = (time, status, overrides = {}) => changeEvent(time, 'dns', 'Available', status, overrides);
const dnsWrite = (time, status, since) => ({
  time,
  object: operatorKey('dns'),
  subresource: 'status',
  body: dnsObject(status, since),
});

it('does not count the first observation', async () => {
  expect(summariseAvailable(await reportOn(lines(dnsObject('False', 0, 1))))).toEqual(['False', 0, 0]);
});

describe('a blip within one second', () => {
  it('is ordered by resourceVersion, whatever the order of the objects', async () => {
    const report = await reportOn(
      lines(dnsObject('True', 0, 12), dnsObject('False', 0, 11), dnsObject('True', -60, 9)),
    );
    expect(summariseAvailable(report)).toEqual(['True', 2, 0]);
    expect(report.findings).toMatchObject([{ summary: 'dns was Available=False once for under 1 s (AsExpected).' }]);
  });

  it('is ordered by the from and to values of its events', async () => {
    expect(
      summariseAvailable(await reportOn(lines(dnsEvent(-60, 'True'), dnsEvent(0, 'True'), dnsEvent(0, 'False')))),
    ).toEqual(['True', 3, 0]);
  });

  it('keeps its milliseconds in an audit log', async () => {
    const report = await reportOn(
      audit(dnsWrite(-60, 'True', -99), dnsWrite(0.25, 'False', 0), dnsWrite(0.45, 'True', 0)),
    );
    expect(findingOf(report, 'unavailable')).toMatchObject({ from: stamp(0.25), to: stamp(0.45) });
  });
});

describe('changes that no source shows', () => {
  it('are proved by a newer lastTransitionTime, and make no flap', async () => {
    const report = await reportOn(lines(every(10, 4).map((time) => dnsObject('True', time, time + 1))));
    expect(summariseAvailable(report)).toEqual(['True', 0, 6]);
    expect(listWarnings(report)).toEqual([]);
  });

  it("are proved by a merged event's count", async () => {
    const merged = (first, last, status) => dnsEvent(last, status, { firstTimestamp: stamp(first), count: 5 });
    expect(summariseAvailable(await reportOn(lines(merged(0, 100, 'False'), merged(10, 110, 'True'))))).toEqual([
      'True',
      4,
      6,
    ]);
  });
});

it('counts one change once, in however many inputs, and dates it by the finest', async () => {
  const report = await reportOn({
    objects: lines(dnsObject('True', -99, 40_001), dnsObject('False', 10, 40_004), dnsObject('True', 30, 40_007)),
    events: lines(dnsEvent(11, 'False'), dnsEvent(30, 'True')),
    log: `Mar 04 10:00:10.731 E clusteroperator/dns condition/Available status/False reason/Down changed: down
Mar 04 10:00:30.402 W clusteroperator/dns condition/Available status/True reason/Up changed: up\n`,
  });
  expect(summariseAvailable(report)).toEqual(['True', 2, 0]);
  expect(findingOf(report, 'unavailable')).toMatchObject({ count: 1, from: stamp(10.731), to: stamp(30.402) });
});

describe('an object against events', () => {
  const mustGather = (...objects) => ({
    'must-gather/timestamp': '2025-03-04 10:20:00.5 +0000 UTC m=+0.1\n',
    'must-gather/objects.json': lines(...objects),
  });

  it('wins over an event from before the capture time', async () => {
    const report = await reportOn(mustGather(dnsObject('True', 0, 5), dnsEvent(5 * MIN, 'False')));
    expect(summariseAvailable(report)).toEqual(['True', 0, 0]);
    expect(report.findings).toEqual([]);
  });

  it('wins over events of its own second', async () => {
    expect(
      summariseAvailable(
        await reportOn(mustGather(dnsObject('True', 0, 5), dnsEvent(0, 'True'), dnsEvent(0, 'False'))),
      )[0],
    ).toBe('True');
  });

  it('holds until the capture time', async () => {
    const report = await reportOn(mustGather(dnsObject('False', 0, 5)));
    expect(findingOf(report, 'unavailable')).toMatchObject({ severity: 'critical', to: stamp(20 * MIN + 0.5) });
  });

  it('gives way to an event from after the capture time', async () => {
    expect(
      summariseAvailable(await reportOn(mustGather(dnsObject('True', 0, 5), dnsEvent(30 * MIN, 'False')))),
    ).toEqual(['False', 1, 0]);
  });
});

describe('a gap in the data', () => {
  it('is not counted as watched, nor as part of an outage', async () => {
    const report = await reportOn(
      audit(dnsWrite(0, 'False', 0), { time: MIN }, { time: 100 * MIN }, dnsWrite(101 * MIN, 'True', 100 * MIN)),
    );
    expect(report.signals).toMatchObject({ writeSeconds: 2 * MIN, conditionSeconds: 2 * MIN });
    expect(findingOf(report, 'unavailable').summary).toContain('once for at least 60 s');
  });

  it('does not make two outages of one', async () => {
    const values = [...every(30, 5), ...every(30, 5, 30 * MIN)].map((time) => [at(time) / 1e6, '0']);
    const result = [{ metric: { __name__: 'cluster_operator_up', name: 'dns' }, values }];
    const report = await reportOn(JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } }));
    expect(summariseAvailable(report)).toEqual(['False', 0, 0]);
    expect(findingOf(report, 'unavailable').count).toBe(1);
  });
});

describe('a window', () => {
  const data = lines(toggling('dns', 'Available', [0, 10, 20, 30, 60 * MIN, 80 * MIN]), savedAt(100 * MIN));
  const between = (from, to) => reportOn(data, { window: { from: at(from), to: at(to) } });

  it('counts only its own transitions', async () => {
    const report = await between(15, 30 * MIN);
    expect(summariseAvailable(report)).toEqual(['True', 2, 0]);
    expect(listWarnings(report)).toEqual(['unavailable clusteroperator/dns']);
    expect((await between(MIN, 30 * MIN)).findings).toEqual([]);
  });

  it('knows how long an outage had lasted at its end, and nothing later', async () => {
    expect((await between(65 * MIN, 70 * MIN)).findings).toMatchObject([
      { severity: 'critical', from: stamp(60 * MIN), to: stamp(70 * MIN) },
    ]);
  });

  it('has no signal outside the data', async () => {
    expect((await between(200 * MIN, 300 * MIN)).verdict.level).toBe('no-signal');
  });
});
