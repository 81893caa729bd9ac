// The times of log lines and of rows of events, and what depends on them.
import { describe, expect, it } from 'vitest';
import { dropRereadLines } from '../../server/model/captures/reread-lines';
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

  it('show that single conflicts were hours apart', async () => {
    const text = lines(12, (index) => `${index + 3}h   Warning   Failed   pod/cart-${index}   ${CONFLICT}`);
    expect(listWarnings(await reportOn(text))).toEqual([]);
  });
});

describe('a file that an older release stored without times', () => {
  it.each(['zap.log', 'rows-without-header.txt'])('counts once if it is imported again: %s', async (name) => {
    const all = (await read(SAMPLES[name])).facts.map((fact) => ({ ...fact, capture: 2 }));
    const facts = all.filter(({ kind, topic }) => kind === 'status' || topic === 'conflict');
    const old = facts.map((fact) => ({ ...fact, capture: 1, path: 'old', at: null, ago: undefined }));
    const otherLines = old.map((fact) => ({ ...fact, line: fact.line + 10 }));
    expect(dropRereadLines([...old, ...otherLines, ...facts])).toEqual([...otherLines, ...facts]);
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
