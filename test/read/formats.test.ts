import { describe, expect, it } from 'vitest';
import { compareText } from '../../shared/lib/lists';
import { MINUTE, parseTime, toRfc3339 } from '../../shared/lib/time';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const notes = ({ facts }) =>
  facts.filter(({ kind }) => kind === 'note').map(({ topic, object, count }) => `${topic} ${object} ${count}`);
const writes = (result) =>
  result.writes.map(({ user, verb, object, code, at }) => [user, verb, object, code, toRfc3339(at)].join(' '));
const WRITES = [
  'red update configmaps/shop/cart 200 2025-03-04T10:00:01.004Z',
  'blue update configmaps/shop/cart 409 2025-03-04T10:00:03.004Z',
];
const transitions = async (text) => (await reportOn(text)).operators[0].transitions;

describe('objects', () => {
  const both = ['console 4.16.3 Available=False', 'dns 4.16.3 Available=True'];
  const { items } = JSON.parse(SAMPLES['operators.json']);
  const documents = SAMPLES['operators.yaml']
    .split('\n')
    .slice(2, -2)
    .map((line) => line.slice(2))
    .join('\n');

  it.each([
    ['a JSON list', SAMPLES['operators.json']],
    ['a YAML list', SAMPLES['operators.yaml']],
    ['a bare array', JSON.stringify(items)],
    ['JSON back to back', items.map((item) => JSON.stringify(item, null, 4)).join('')],
    ['YAML back to back', documents],
    ['several YAML documents', documents.replaceAll('apiVersion', '---\napiVersion')],
    ['objects without a kind', JSON.stringify({ items: items.map(({ metadata, status }) => ({ metadata, status })) })],
    ['YAML with a bullet below it', `${documents}\n- is this bad?`],
  ])('reads %s', async (_, text) => {
    const result = await read(text);
    expect([describeStatuses(result), result.problems]).toEqual([both, []]);
  });

  it('gives each item its own line', async () => {
    const lines = async (name) =>
      (await read(SAMPLES[name])).facts.filter((f) => f.kind === 'status').map((f) => f.line);
    expect([await lines('operators.yaml'), await lines('operators.json')]).toEqual([
      [3, 18],
      [4, 29],
    ]);
  });

  it('reads YAML whose status comes first', async () => {
    const [head, status] = documents.split('\napiVersion')[0].split('\nstatus:');
    expect(describeStatuses(await read(`status:${status}\n${head}\n`))).toEqual([both[0]]);
  });

  it('orders a watch within one second', async () => {
    expect(await transitions(SAMPLES['watch.jsonl'])).toEqual({ Available: 2 });
  });

  it('takes changes of status from an event, and no change of message', async () => {
    expect(describeStatuses(await read(SAMPLES['event.yaml']))).toEqual(['dns Degraded=True']);
  });
});

describe('terminal text', () => {
  it('reads operators by column, and dates only Available', async () => {
    const result = await read(SAMPLES['operators.txt']);
    expect(describeStatuses(result)).toEqual([
      'authentication none Available=False Progressing=True Degraded=False',
      'console 4.16.3 Available=True Progressing=False Degraded=False',
      'dns none',
      'ingress 4.16.3 Available=True Degraded=True',
      'storage 4.16.3 Available=True Progressing=False Degraded=False',
    ]);
    expect(result.facts[3].conditions).toMatchObject([
      { age: 47 * MINUTE, message: '' },
      { age: undefined, message: 'The "default" ingress controller is degraded' },
    ]);
  });

  it('bounds a watch with the dates around it', async () => {
    const report = await reportOn(SAMPLES['watch.txt']);
    expect(listWarnings(report)).toContain('flapping clusteroperator/console');
    expect(report.range).toMatchObject({ to: '2025-03-04T10:05:00Z' });
  });

  it('keeps the order of one row asked for again and again', async () => {
    const asked = (state) => `$ oc get co | grep dns\ndns   4.16.3   ${state}   False   False   1s\n`;
    expect(await transitions(['True', 'False', 'True', 'False'].map(asked).join(''))).toMatchObject({ Available: 3 });
  });

  it('takes the target of an update from the text', async () => {
    expect(describeStatuses(await read(SAMPLES['clusterversion.txt']))).toEqual([
      'version 4.17.1 Available=True Progressing=True',
    ]);
    expect(describeStatuses(await read(SAMPLES['upgrade.txt']))).toEqual([
      'version Failing=True',
      'version 4.17.1 Progressing=True',
    ]);
  });

  it('reads CSVs, and knows that the list is whole', async () => {
    expect((await read(SAMPLES['csv.txt'])).facts).toMatchObject([
      { phases: [{ phase: 'Replacing' }] },
      { object: 'clusterserviceversions.operators.coreos.com/shop/cart.v1.1.0', phases: [{ phase: 'Failed' }] },
      { kind: 'listing', namespace: 'shop', names: ['cart.v1.0.0', 'cart.v1.1.0'] },
    ]);
  });

  it('reads events with their repeats', async () => {
    const result = await read(SAMPLES['events.txt']);
    expect([describeStatuses(result), notes(result)[0]]).toEqual([['dns Degraded=True'], 'event pods/shop/cart-1 25']);
  });

  it('turns a description back into its object', async () => {
    const result = await read(SAMPLES['describe.txt']);
    expect(describeStatuses(result)).toEqual(['dns 4.16.3 Degraded=True Available=True']);
    expect(result.facts[0].conditions[0]).toMatchObject({
      reason: 'NoPods',
      message: 'No DNS pods are ready\nReason: this is still the message',
    });
  });

  it('gives detached conditions to the operator that the command names, and to no other', async () => {
    expect(describeStatuses(await read(SAMPLES['conditions.txt']))).toEqual([
      'dns Available=True',
      'dns Degraded=True',
    ]);
    const later = await read(SAMPLES['conditions.txt'].replace('\n2025', '\nAnd another one has:\n2025'));
    expect([describeStatuses(later), later.problems[0]]).toEqual([[], expect.stringMatching(/^3: nothing says whose/)]);
  });

  it('hands each block of a paste to its reader, with true lines', async () => {
    const names = [
      'operators.yaml',
      'describe.txt',
      'csv.txt',
      'operators.json',
      'operator.log',
      'operators.txt',
      'upgrade.txt',
    ];
    const alone = await Promise.all(names.map((name) => read(SAMPLES[name])));
    const blocks = names.map((name) => `Then I saw this.\n${SAMPLES[name]}`);
    const before = (index) => blocks.slice(0, index).join('').split('\n').length;
    const placed = (facts, shift) => facts.map(({ kind, object, line }) => `${kind} ${object} ${line + shift}`);
    expect(placed((await read(blocks.join(''))).facts, 0).toSorted(compareText)).toEqual(
      alone.flatMap(({ facts }, index) => placed(facts, before(index))).toSorted(compareText),
    );
  });

  it.each([
    'Tue Mar  4 10:00:00 UTC 2025',
    'Tue Mar  4 05:00:00 AM EST 2025',
    'Tue 04 Mar 2025 11:00:00 AM CET',
    'Tue  4 Mar 10:00:00 GMT 2025',
    'Tue, 04 Mar 2025 15:30:00 +0530',
    'Tuesday, March 4, 2025 10:00:00 AM',
    '2025-03-04T10:00:00+00:00',
    'Every 2.0s: oc get co      bastion: Tue Mar  4 10:00:00 2025',
  ])('dates a table by %s', async (date) => {
    const { facts } = await read(`${date}\n${SAMPLES['clusterversion.txt']}`);
    expect(toRfc3339(facts.find(({ kind }) => kind === 'status').at)).toBe('2025-03-04T10:00:00Z');
  });
});

describe('audit logs', () => {
  const lines = SAMPLES['audit.jsonl'].trim().split('\n');
  const wrapLines = (wrap) => lines.map((line) => JSON.stringify(wrap(line))).join('\n');
  const bare = lines.map((line) => ({ ...JSON.parse(line), kind: undefined, apiVersion: undefined }));

  it.each([
    ['JSON lines', SAMPLES['audit.jsonl']],
    ['an EventList', JSON.stringify({ kind: 'EventList', apiVersion: 'audit.k8s.io/v1', items: bare })],
    ['node-logs', lines.map((line) => `master-0.example.com ${line}`).join('\n')],
    ['lines from grep', lines.map((line) => `audit.log:${line}`).join('\n')],
    ['lines behind a time', lines.map((line) => `2025-03-04T10:00:09.000Z stream-1 ${line}`).join('\n')],
    ['lines that ran together', `I found ${lines.join(' ')} in the log`],
    ['EKS', JSON.stringify({ events: lines.map((message) => ({ timestamp: 1, message })) }, null, 2)],
    ['Logs Insights', wrapLines((line) => ({ '@message': JSON.parse(line) }))],
    ['AKS', wrapLines((log) => ({ category: 'kube-audit', properties: { log } }))],
    [
      'Loki',
      JSON.stringify({ data: { resultType: 'streams', result: [{ values: lines.map((line) => ['1', line]) }] } }),
    ],
    ['logcli', wrapLines((line) => ({ labels: {}, line }))],
    ['a forwarder', wrapLines((line) => ({ log_type: 'audit', ...JSON.parse(line) }))],
    ['columns from jq', SAMPLES['audit-columns.txt']],
    ['columns that ran together', SAMPLES['audit-columns.txt'].replaceAll('\n', ' ')],
  ])('reads %s, and counts a conflict once', async (_, text) => {
    const result = await read(text);
    expect([writes(result), notes(result), result.problems]).toEqual([WRITES, [], []]);
  });

  it('reads GKE', async () => expect(writes(await read(SAMPLES['audit-gke.json']))).toEqual([WRITES[1]]));

  it('names a broken line and reads on', async () => {
    const result = await read([lines[0], lines[1].slice(0, 90), lines[2]].join('\n'));
    expect([writes(result), result.problems]).toEqual([WRITES, ['2: the JSON is cut off']]);
  });
});

describe('logs', () => {
  const conflict = 'conflict configmaps/shop/cart 1';
  const lines = SAMPLES['operator.log'].trim().split('\n');
  const stamped = (logLines, second) =>
    logLines.map((line, index) => `2025-03-04T10:00:0${second(index)}.000000001Z ${line}`).join('\n');

  it.each([
    ['as printed', SAMPLES['operator.log'], 'input'],
    ['with --timestamps', stamped(lines, (index) => index), 'input'],
    ['in a must-gather', stamped(lines, (index) => index), 'namespaces/shop/pods/cart-1/cart/cart/logs/current.log'],
  ])('reads logrus, klog and JSON lines %s', async (_, text, path) => {
    const result = await read(text, path);
    expect(notes(result)).toEqual([conflict, conflict, conflict, 'rewrite deployments.apps/shop/cart 1']);
    expect(describeStatuses(result)).toEqual(['dns Available=False']);
  });

  it('counts a conflict once that two loggers print in one instant', async () => {
    expect(notes(await read(stamped(lines.slice(0, 2), () => 1)))).toEqual([conflict]);
  });

  it('takes no object in a pod log for cluster state', async () => {
    expect((await read(SAMPLES['operators.json'], 'pods/cart-1/logs/current.log')).facts).toEqual([]);
  });

  it("reads the installer's summary", async () => {
    expect(describeStatuses(await read(SAMPLES['installer.txt']))).toEqual([
      'dns Degraded=True',
      'insights Disabled=False',
    ]);
  });
});

describe('CI intervals and metrics', () => {
  const { items } = JSON.parse(SAMPLES['intervals.json']);
  const tags = (pairs) =>
    Object.entries(pairs)
      .map((pair) => pair.join('/'))
      .join(' ');
  const old = ({ locator, message, source, ...rest }) => ({
    ...rest,
    locator: tags(locator.keys),
    message: `${tags(message.annotations)} ${source === 'OperatorState' ? '' : 'changed: '}${message.humanMessage}`,
  });
  const temporary = (item) => ({
    ...old(item),
    tempSource: item.source,
    tempStructuredLocator: item.locator,
    tempStructuredMessage: item.message,
  });

  describe.each([
    ['structured', (item) => item],
    ['tempStructured', temporary],
    ['string', old],
  ])('%s locators', (_, form) => {
    const file = (intervals) => JSON.stringify({ items: intervals.map(form) }, null, 2);

    it('takes an instant and a span for one blip', async () => {
      const { operators, findings } = await reportOn(file(items));
      expect(operators[0].transitions).toEqual({ Available: 2 });
      expect(findings[0]).toMatchObject({
        kind: 'unavailable',
        from: '2025-03-04T10:05:00Z',
        to: '2025-03-04T10:05:19Z',
      });
    });

    it.each([[[0, 1, 3, 2]], [[0, 2]]])('ends a blip that fits in one second, given as items %j', async (order) => {
      const { operators } = await reportOn(file(order.map((index) => items[index])).replaceAll('05:19', '05:00'));
      expect(operators[0]).toMatchObject({
        conditions: { Available: { status: 'True' } },
        transitions: { Available: 2 },
      });
    });

    it.each([null, items[0].to])('sees no recovery in a span that ends at %s', async (to) => {
      expect(describeStatuses(await read(file([items[0], { ...items[2], to }])))).toEqual(['dns Available=False']);
    });
  });

  it('reads the text form', async () => {
    const { operators } = await reportOn(SAMPLES['intervals.txt']);
    expect(operators).toMatchObject([{ name: 'dns', version: '4.17.1', transitions: { Available: 2 } }]);
  });

  it('says so when a query gave no metric that it knows', async () => {
    const { problems } = await read(SAMPLES['prometheus.json'].replace('cluster_operator_conditions', 'up'));
    expect(problems).toEqual([expect.stringContaining('no series is named')]);
  });

  it('reads a range query', async () => {
    expect(describeStatuses(await read(SAMPLES['prometheus.json']))).toEqual([
      'dns Degraded=False',
      'dns Degraded=True',
      'dns Degraded=False',
    ]);
  });
});

describe('a missing year', () => {
  const findStart = async (files, at) => {
    const { findings, assumptions } = await reportOn(files, { at: parseTime(at) ?? undefined });
    return [findings.find(({ subject }) => subject.endsWith('dns')).from, assumptions.join(' ')];
  };
  const text = SAMPLES['intervals.txt'];

  it('comes from the data around it before --at', async () => {
    expect(await findStart({ text, audit: SAMPLES['audit.jsonl'] }, '2019-03-05T00:00:00Z')).toEqual([
      '2025-03-04T10:05:00.558Z',
      expect.stringContaining('2025, UTC, from the other inputs'),
    ]);
  });

  it('comes from --at, across New Year too', async () => {
    expect(await findStart(text.replaceAll('Mar 04', 'Dec 31'), '2020-01-01T08:00:00Z')).toEqual([
      '2019-12-31T10:05:00.558Z',
      expect.stringContaining('2019, UTC, from --at'),
    ]);
  });

  it('comes from the newest of the saved objects', async () => {
    const saved = (name, year) =>
      JSON.stringify({ kind: 'Service', metadata: { name, creationTimestamp: `${year}-03-01T00:00:00Z` } });
    const [from] = await findStart({ text, a: saved('a', 2021), b: saved('b', 2021), c: saved('c', 2024) });
    expect(from).toMatch(/^2024-/);
  });
});
