import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { clusterOperator } from '../../server/demo/simulation';
import { renderPanelSvg } from '../../server/export/pictures/panel-pictures';
import { renderDocument } from '../../server/export/render-document';
import { queryCountedWrites } from '../../server/queries/counted-writes';
import { ALL_TIME, MINUTE, parseTime, toRfc3339 } from '../../shared/lib/time';
import { openCluster } from '../support/captures';
import { reportOn } from '../support/judge';
import { buildWritesLog } from '../support/live';
import { requestCount } from '../support/request-counts';

const at = (dayAndTime) => parseTime(`2025-03-${dayAndTime}:00Z`);
const ROBOT = 'system:serviceaccount:shop:robot';
const FOLDER = 'cluster-scoped-resources/apiserver.openshift.io/apirequestcounts';
const OPERATOR = JSON.stringify(clusterOperator('dns', { version: '4.19.1', since: at('01T00:00') }));
const NIGHT = {
  23: { [ROBOT]: { update: 10, get: 999, watch: 5 } },
  0: { [ROBOT]: { patch: 20 }, alice: { create: 1, delete: 2, deletecollection: 3, list: 50 } },
  1: { [ROBOT]: { update: 4 } },
};
const CONFIG_MAPS = requestCount('configmaps.v1', 1, NIGHT, { creationTimestamp: '2025-01-01T07:00:00Z' });
const NIGHT_WRITES = 80;

const gather = (name, time, ...objects) => ({
  [`${name}/timestamp`]: `2025-03-${time.replace('T', ' ')}:00 +0000 UTC m=+0.1\n`,
  [`${name}/cluster-scoped-resources/dns.json`]: OPERATOR,
  ...Object.fromEntries(
    objects.map((object) => [`${name}/${FOLDER}/${object.metadata.name}.yaml`, dump(object, { noRefs: true })]),
  ),
});

async function openWith(...imports) {
  const cluster = await openCluster();
  for (const files of imports) await cluster.add(files);
  const query = async (filter = {}, zoom = null) =>
    queryCountedWrites((await cluster.evaluate()).analysis.model, ALL_TIME, filter, zoom);
  const listHours = async () =>
    (await query()).hours.map(({ from, to }) => [from, to].map((time) => toRfc3339(time).slice(8, 16)).join(' '));
  return { ...cluster, query, listHours };
}

describe('the hours of APIRequestCounts', () => {
  it('counts the write verbs of every node and API version, and not currentHour again', async () => {
    const versions = ['v1', 'v1beta1'].map((version) =>
      requestCount(`cronjobs.${version}.batch`, 1, { 1: { bob: { update: 50 } } }),
    );
    const report = await reportOn(gather('mg', '04T01:20', CONFIG_MAPS, ...versions));
    expect(report).toMatchObject({
      countedWrites: NIGHT_WRITES + 200,
      writes: 0,
      writers: [],
      signals: { writeSeconds: null },
    });
    expect(report.countedWriters).toEqual([
      { user: 'bob', writes: 200, busiestResource: 'cronjobs.batch' },
      { user: ROBOT, writes: 68, busiestResource: 'configmaps' },
      { user: 'alice', writes: 12, busiestResource: 'configmaps' },
    ]);
  });

  it('dates a ring across midnight, and ends the last hour with the capture', async () => {
    const cluster = await openWith(gather('mg', '04T01:20', CONFIG_MAPS));
    expect(await cluster.listHours()).toEqual(['03T23:00 04T00:00', '04T00:00 04T01:00', '04T01:00 04T01:20']);
  });

  it('does not put an hour that began while the must-gather ran on the day before', async () => {
    const cluster = await openWith(gather('mg', '04T00:58', CONFIG_MAPS));
    expect((await cluster.listHours()).at(-1)).toBe('04T01:00 04T02:00');
  });

  it('takes the time from managedFields, with nothing to assume', async () => {
    const managedFields = [{ subresource: 'status', time: '2025-03-09T01:05:00Z' }];
    const cluster = await openWith(JSON.stringify(requestCount('configmaps.v1', 1, NIGHT, { managedFields })));
    expect((await cluster.listHours()).at(-1)).toBe('09T01:00 09T01:05');
    expect(await cluster.report()).toMatchObject({
      assumptions: [],
      verdict: { level: 'no-signal' },
      range: { from: '2025-03-08T23:00:00Z' },
    });
  });

  it('says that it guessed the day of a file without a time, until the time is corrected', async () => {
    const cluster = await openWith(JSON.stringify({ kind: 'List', items: [CONFIG_MAPS] }));
    expect(await cluster.report()).toMatchObject({
      countedWrites: NIGHT_WRITES,
      assumptions: [expect.stringContaining('may be the wrong day')],
    });
    await cluster.setTime(1, at('04T01:20'));
    expect((await cluster.listHours()).at(-1)).toBe('04T01:00 04T01:20');
    expect((await cluster.report()).assumptions).toEqual([]);
  });

  it('counts an hour once, at its largest, whatever the order of captures and copies', async () => {
    const later = requestCount('configmaps.v1', 2, {
      ...NIGHT,
      1: { [ROBOT]: { update: 9 } },
      2: { alice: { patch: 1 } },
    });
    const first = gather('first', '04T01:20', CONFIG_MAPS);
    const copies = { 'a.json': JSON.stringify(CONFIG_MAPS), 'b.json': JSON.stringify(later) };
    for (const imports of [[first, gather('second', '04T02:30', later)], [copies, first], [first, copies], [copies]]) {
      const cluster = await openWith(...imports);
      expect((await cluster.report()).countedWrites).toBe(NIGHT_WRITES + 10 + 2);
    }
  });

  it('adds equal counts of another day', async () => {
    const nextDay = requestCount('configmaps.v1', 1, NIGHT, { resourceVersion: '9000' });
    const cluster = await openWith(gather('first', '04T01:20', CONFIG_MAPS), gather('second', '05T01:20', nextDay));
    expect((await cluster.report()).countedWrites).toBe(2 * NIGHT_WRITES);
    expect((await cluster.report({ to: at('04T01:20') })).countedWrites).toBe(NIGHT_WRITES);
  });

  it('counts only the hours that lie wholly in the window', async () => {
    const cluster = await openWith(gather('mg', '04T01:20', CONFIG_MAPS));
    const count = async (from, to) => (await cluster.report({ from: at(from), to: at(to) })).countedWrites;
    expect(await count('04T00:00', '04T01:00')).toBe(52);
    expect(await count('04T00:30', '04T01:30')).toBe(8);
    expect(await count('02T00:00', '03T00:00')).toBe(0);
  });

  it('changes no time and no finding', async () => {
    const files = { 'dns.json': OPERATOR };
    const managedFields = [{ subresource: 'status', time: '2025-03-09T01:05:00Z' }];
    const counts = JSON.stringify(requestCount('pods.v1', 1, NIGHT, { managedFields }));
    const [without, withCounts] = [await reportOn(files), await reportOn({ ...files, counts })];
    expect(withCounts).toMatchObject({
      range: without.range,
      findings: without.findings,
      captures: [{ time: without.captures[0].time }],
    });
    expect(without.verdict.headline).toContain('write rates');
    expect(withCounts.verdict.headline).toContain('individual writes');
    expect(withCounts.verdict.blindSpots.at(-1).command).toContain('gather_audit_logs');
  });

  it.each([
    [requestCount('pods', 1, NIGHT), 'metadata.name must be'],
    [{ ...CONFIG_MAPS, status: { last24h: 'many' } }, 'at most 24 hours'],
    [requestCount('pods.v1', 1, { 0: { alice: { update: -1 } } }), 'last24h[0] has a requestCount'],
  ])('names what is wrong with a bad object', async (object, cause) => {
    const { inputs, countedWrites } = await reportOn({ 'counts.json': JSON.stringify(object), 'dns.json': OPERATOR });
    expect(inputs[0].problems).toEqual([{ line: 1, message: expect.stringContaining(cause) }]);
    expect(countedWrites).toBe(0);
  });
});

describe('the views of counted writes', () => {
  const leases = requestCount('leases.v1.coordination.k8s.io', 1, { 0: { kubelet: { update: 500 } } });
  const files = gather('mg', '04T01:20', CONFIG_MAPS, leases);

  it('applies the filters that it can, and says which it cannot', async () => {
    const { query } = await openWith(files);
    const listUsers = async (...args) => (await query(...args)).users.map(({ name, writes }) => `${name} ${writes}`);
    expect(await listUsers()).toEqual([`${ROBOT} 68`, 'alice 12']);
    expect(await listUsers({ heartbeats: true, resource: 'leases' })).toEqual(['kubelet 1000']);
    expect(await listUsers({ manager: '!robot-program' })).toEqual(['alice 12']);
    expect(await listUsers({}, { from: at('03T23:10'), to: at('03T23:20') })).toEqual([`${ROBOT} 20`]);
    expect(await query({ namespace: 'shop' })).toMatchObject({ series: [], inapplicableFilters: ['namespace'] });
  });

  it('leaves out the hours that an audit log covers, and never adds the two', async () => {
    const log = Array.from({ length: 13 }, (_, index) =>
      buildWritesLog('tool', 1, at('04T00:00') + index * 5 * MINUTE),
    );
    const cluster = await openWith(files, { 'audit.log': log.join('\n') });
    expect(await cluster.listHours()).toEqual(['03T23:00 04T00:00', '04T01:00 04T01:20']);
    expect(await cluster.report()).toMatchObject({ writes: 13, countedWrites: NIGHT_WRITES + 1000 });
    expect(await renderDocument(await cluster.evaluate(), { format: 'text' })).not.toContain('Busiest users');
  });

  it('lists the busiest users in documents and pictures, and masks them', async () => {
    const windowReport = await (await openWith(files)).evaluate();
    for (const format of ['text', 'markdown'])
      expect(await renderDocument(windowReport, { format })).toMatch(
        /Busiest users.*incomplete.*kubelet.*1,000.*shop:robot.*alice/s,
      );
    for (const format of ['text', 'markdown', 'json', 'html'])
      expect(/\balice\b/.test(await renderDocument(windowReport, { format, mask: true }))).toBe(false);
    const zoom = '2025-03-03T23:00:00Z~2025-03-04T02:00:00Z';
    expect(await renderPanelSvg(windowReport, 'writes', { zoom })).toMatch(/>robot<.*>≥ 68<.*Hourly and incomplete/s);
  });
});
