// The times of log lines and of rows of events, and what depends on them.
import { describe, expect, it } from 'vitest';
import { listWarnings, reportOn } from '../support/judge';
import { SAMPLES, read } from './support';

const CONFLICT = 'Operation cannot be fulfilled on configmaps "cart": the object has been modified';
const AT = Date.parse('2025-03-04T10:00:00.5Z') * 1000;
const readNotes = async (text, path?) => (await read(text, path)).facts.filter(({ kind }) => kind === 'note');
const lines = (count, toLine) => Array.from({ length: count }, (_, index) => `${toLine(index)}\n`).join('');

describe("a log line's time", () => {
  it.each([
    '1.7410824005e+09',
    '1.7410824005e+12',
    '1741082400.5',
    '1741082400500000000',
    'cart-1 manager 2025-03-04T11:00:00.500+0100',
    'shop cart-1 manager 1.7410824005e+09',
    'cart-1 manager 03-04 10:00:01 2025-03-04T10:00:00.5Z',
    '[pod/cart-1/manager] 1.7410824005e+09',
    'logs/cart-1.log:2025-03-04T10:00:00.5Z',
    'logs/cart-1.log:17:1.7410824005e+09',
    'logs/cart-1.log-17-2025-03-04T10:00:00.5Z',
  ])('is read from %s', async (start) => {
    for (const path of ['input', 'pods/cart-1/0.log'])
      expect(await readNotes(`${start}\tERROR\t${CONFLICT}\n`, path)).toMatchObject([{ at: AT }]);
  });

  it.each(['1741082400.5', '1741082400500', '1741082400500000000'])('is read from "ts":%s', async (time) => {
    expect(await readNotes(`cart-1 manager {"ts":${time},"msg":${JSON.stringify(CONFLICT)}}\n`)).toMatchObject([
      { at: AT },
    ]);
  });

  it.each(['request 1741082400 failed:', 'the lease, last renewed (by cart) at 2025-03-04T10:00:00Z is lost:'])(
    'is not taken from "%s"',
    async (start) => expect(await readNotes(`${start} ${CONFLICT}\n`)).toMatchObject([{ at: null }]),
  );

  it("gives klog its year from the time behind grep's file name", async () => {
    const text = lines(
      10,
      (index) => `a.log:2019-03-04T10:00:0${index}Z E0304 10:00:0${index}.000000 1 a.go:1] ${CONFLICT}`,
    );
    expect((await reportOn(text)).findings).toMatchObject([{ from: expect.stringMatching(/^2019-03-04T10:00:00/) }]);
  });

  it.each([
    [5, ['conflict-storm configmaps/cart']],
    [7200, []],
  ])('decides whether conflicts %i s apart are a storm', async (gap, warnings) => {
    const text = lines(
      12,
      (index) => `${(1741082400 + index * gap).toExponential().replace('+', '+0')}\tERROR\t${CONFLICT}`,
    );
    expect(listWarnings(await reportOn(text))).toEqual(warnings);
  });
});

describe('rows of events without their header', () => {
  const change = (age, from, to) =>
    `${age}   Normal   OperatorStatusChanged   deployment/dns-operator   Status for clusteroperator/dns changed: Available changed from ${from} to ${to} ("${age}")\n`;
  const blips = (...ages) =>
    ages.map((age, index) => (index % 2 ? change(age, 'False', 'True') : change(age, 'True', 'False'))).join('');

  it('keep their ages, so blips that are hours apart are no flap', async () => {
    expect(listWarnings(await reportOn(blips('171m', '170m', '20m', '19m')))).toEqual([
      'unavailable clusteroperator/dns',
    ]);
    expect(listWarnings(await reportOn(blips('24m', '23m', '20m', '19m')))).toContain('flapping clusteroperator/dns');
  });

  it('are all read where the line breaks were lost, and behind a file name', async () => {
    const text = blips('9m', '8m');
    for (const changed of [text.replaceAll(/\s+/g, ' '), text.replaceAll(/^(?=.)/gm, 'events.txt:')])
      expect((await read(changed)).facts.filter(({ kind }) => kind === 'status').map(({ ago }) => ago)).toEqual([
        540e6, 480e6,
      ]);
  });

  it('take the namespace from their first cell', async () => {
    expect((await readNotes(SAMPLES['rows-without-header.txt'])).map(({ object }) => object)).toEqual([
      'deployments.apps/openshift-dns-operator/dns-operator',
      'clusterserviceversions.operators.coreos.com/shop/cart.v1.0.0',
    ]);
  });

  it('are not seen in prose', async () => {
    expect((await read('5m Normal operation resumed after the restart\n')).facts).toEqual([]);
  });

  it.each([
    ['2m (x25 over 5m)', '', 1],
    ['2m (x25 over 20h)', '', 0],
    ['2m (x25 over 20h)', 'Tue Mar  4 10:00:00 UTC 2025\n', 0],
  ])('spread the conflicts of %s over that time', async (lastSeen, date, storms) => {
    const report = await reportOn(`${date}${lastSeen}   Warning   Failed   pod/cart   ${CONFLICT}\n`);
    expect(listWarnings(report)).toHaveLength(storms);
  });

  it.each([
    ['a source and a subobject', 'spec.containers{app}   kubelet, node-1   '],
    ['a source', '   cart-operator   '],
    ['neither', '      '],
  ])('keep the count of -o wide, with %s', async (_, cells) => {
    const row = (firstSeen) =>
      `2m   Warning   Failed   pod/cart   ${cells}${CONFLICT}   ${firstSeen}   25   cart.17b9a8c4e1f2a3b4\n`;
    expect(await readNotes(row('5m'))).toMatchObject([
      { message: CONFLICT, count: 25, duration: 180e6 },
      { message: CONFLICT, count: 25 },
    ]);
    expect(listWarnings(await reportOn(row('5m')))).toEqual(['conflict-storm configmaps/cart']);
    expect(listWarnings(await reportOn(row('20h')))).toEqual([]);
  });

  it('take no count from the end of a plain message', async () => {
    const message = 'waited   5m   25   times.more';
    expect(await readNotes(`2m   Warning   Failed   pod/cart   ${message}\n`)).toMatchObject([{ message, count: 1 }]);
  });

  it('count once if their table is printed again a little later', async () => {
    const row = (lastSeen) => `${lastSeen}   Warning   Failed   pod/cart   ${CONFLICT}\n`;
    const [first, second] = [row('20s (x6 over 2m)'), row('50s (x7 over 2m30s)')];
    const singles = (count, age) => lines(count, (index) => row(`${age + 7 * index}s`).trim());
    for (const input of [first + second, { first, second }, { first: singles(6, 1), second: singles(6, 31) }])
      expect(listWarnings(await reportOn(input))).toEqual([]);
    for (const input of [first + row('5s (x12 over 3m)'), singles(12, 1)])
      expect((await reportOn(input)).findings).toMatchObject([{ kind: 'conflict-storm', count: 12 }]);
  });

  it('show that single conflicts were hours apart', async () => {
    const text = lines(12, (index) => `${index + 3}h   Warning   Failed   pod/cart-${index}   ${CONFLICT}`);
    expect(listWarnings(await reportOn(text))).toEqual([]);
  });
});

describe("the cluster-version operator's rewrites", () => {
  it.each([
    ['ClusterOperator metadata dns due to diff: labels', 'clusteroperators.config.openshift.io/-/dns'],
    ['ClusterOperator metadata dns with empty diff: possible hotloop', 'clusteroperators.config.openshift.io/-/dns'],
    ['Namespace metadata due to diff: labels', 'namespaces/-/metadata'],
  ])('include "Updating %s"', async (message, object) => {
    const notes = await readNotes(`I0304 10:00:00.000000 1 a.go:1] Updating ${message}\n`);
    expect(notes).toMatchObject([{ topic: 'rewrite', object }]);
  });
});
