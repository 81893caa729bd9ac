// library-go's `clusteroperator/NAME diff {…}` lines, alone and beside the other records of the same changes.
import { describe, expect, it } from 'vitest';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const time = (second) => new Date(Date.parse('2021-03-04T10:00:00Z') + second * 1000).toISOString();
const klog = (second, text) => `I0304 ${time(second).slice(11, 23)}000       1 a.go:1] ${text}\n`;
const condition = (status, since, message = `is ${status}`) => ({
  lastTransitionTime: `${time(Math.floor(since)).slice(0, 19)}Z`,
  message,
  reason: status === 'True' ? 'AsExpected' : 'NoPods',
  status,
  type: 'Available',
});
const diff = (second, status, since = second, message?) =>
  klog(
    second,
    `clusteroperator/dns diff ${JSON.stringify({ status: { conditions: [condition(status, since, message)] } })}`,
  );
const changed = (status) =>
  `Status for clusteroperator/dns changed: Available changed from ${status === 'True' ? 'False' : 'True'} to ${status} ("is ${status}")`;
const event = (second, status) => klog(second, `Event(v1.ObjectReference{}): ${changed(status)}`);
const refusal = (second) => klog(second, 'StatusSyncer_dns reconciliation failed: connection refused');

const HEALTHY = diff(-600, 'True', -9000);
const BLIP = diff(0, 'False') + diff(40, 'True');
const OUTAGE = ['unavailable clusteroperator/dns'];

async function judge(files) {
  const report = await reportOn(files);
  const [dns] = report.operators;
  const [transitions, { status }] = [dns.transitions.Available, dns.conditions.Available];
  return { transitions, status, warnings: listWarnings(report), finding: report.findings[0] };
}

describe('a diff', () => {
  it('gives the conditions, and the version if it has one', async () => {
    expect(describeStatuses(await read(SAMPLES['status-diffs.log'])).toSorted()).toEqual([
      'dns 4.16.3 Available=True',
      'dns Available=False',
      'dns Available=False',
    ]);
  });

  it('shows an outage with its reason, its length and its year', async () => {
    expect(await judge(HEALTHY + BLIP)).toMatchObject({
      transitions: 2,
      warnings: OUTAGE,
      finding: {
        reasons: ['NoPods'],
        from: expect.stringMatching(/^2021-03-04T10:00:00/),
        to: expect.stringMatching(/10:00:40/),
      },
    });
  });

  it('is no change if it only rewords a message, and few of those are stored', async () => {
    const text = Array.from({ length: 100 }, (_, index) => diff(index, 'True', -9000, `try ${index}`)).join('');
    expect(await judge(text)).toMatchObject({ transitions: 0, warnings: [] });
    expect(describeStatuses(await read(text))).toHaveLength(2);
  });

  it('does not make an outage of two days into one of years', async () => {
    const { finding } = await judge(diff(0, 'False', -2 * 86_400));
    expect(finding).toMatchObject({ from: '2021-03-02T10:00:00Z', to: '2021-03-04T10:00:00Z' });
  });

  it('may quote the log of a container', async () => {
    const result = await read(diff(0, 'False', 0, 'exited: E0304 09:59:00.000000 1 main.go:1] {') + diff(9, 'True'));
    expect([describeStatuses(result), result.problems]).toEqual([['dns Available=False', 'dns Available=True'], []]);
  });

  it('is reported if it is cut off', async () => {
    expect((await read(diff(0, 'False').slice(0, -30))).problems).toEqual([
      '1: the diff of clusteroperator/dns is cut off or damaged',
    ]);
  });
});

describe('a change counts once', () => {
  const withEvents = diff(0, 'False') + event(0.1, 'False') + diff(40, 'True') + event(40.1, 'True');
  const savedEvents = [0, 40].map((second) =>
    JSON.stringify({ lastTimestamp: time(second), reason: 'Changed', message: changed(second ? 'True' : 'False') }),
  );
  const saved = JSON.stringify({
    kind: 'ClusterOperator',
    metadata: { name: 'dns' },
    status: { conditions: [condition('True', 40)] },
  });

  it.each([
    ['beside its logged event', withEvents],
    ['if the write is slow', diff(0, 'False') + event(5, 'False') + diff(5.01, 'True') + event(9, 'True')],
    ['if the event is logged late', diff(0, 'False') + diff(1, 'True') + event(1.1, 'False') + event(1.2, 'True')],
    ['if it is tried again', diff(0, 'False') + diff(3, 'False') + diff(40, 'True')],
    [
      'beside a diff of an outdated copy',
      diff(0, 'False') + event(0.1, 'False') + diff(0.2, 'True', -9000, 'old') + diff(40, 'True'),
    ],
  ])('%s', async (_, text) => {
    expect(await judge(HEALTHY + text)).toMatchObject({
      transitions: 2,
      warnings: OUTAGE,
      finding: { reasons: ['NoPods'] },
    });
  });

  it.each([
    ['a filtered copy of the log', { a: HEALTHY + withEvents, b: BLIP }],
    ['saved events', { a: HEALTHY + BLIP, b: savedEvents.join('\n') }],
    ['the saved operator', { a: HEALTHY + BLIP, b: saved }],
    ['its event, where both lost their times', (HEALTHY + withEvents).replaceAll(/^.*?\] /gm, '')],
  ])('beside %s', async (_, files) => {
    expect(await judge(files)).toMatchObject({ transitions: 2, status: 'True', warnings: OUTAGE });
  });
});

describe('a status that was never written', () => {
  it.each([
    ['the next line says so', diff(0, 'False') + refusal(0.1)],
    ['a later diff still has the old time', diff(0, 'False') + diff(90, 'True', -9000)],
  ])('is no outage if %s', async (_, text) => {
    expect(await judge(HEALTHY + text)).toMatchObject({ transitions: 0, status: 'True', warnings: [] });
  });

  it('is not confused with one before a later failure', async () => {
    expect(await judge(HEALTHY + diff(0, 'False') + refusal(300))).toMatchObject({ status: 'False' });
  });
});
