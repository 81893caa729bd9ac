import { omit } from 'es-toolkit';
import { beforeAll, describe, expect, it } from 'vitest';
import { Evaluator } from '../../server/evaluate/evaluator';
import { importFiles } from '../../server/ingest/import-files';
import { buildFleetFindingView } from '../../server/queries/fleet/finding-view';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { routeUrl } from '../../shared/api/routes';
import { operatorKey } from '../../shared/domain/object-keys';
import { renderFleetBugReport } from '../../shared/format/fleet-bug-report';
import { formatFleetFindingHeadline } from '../../shared/format/fleet-finding-text';
import { MINUTE, SECOND } from '../../shared/lib/time';
import { CANARY_MESSAGE, DEGRADED_INGRESS, buildIngressRuns } from '../support/fleet-stories';
import { toInputFiles } from '../support/judge';
import { flapscope, folder, serve } from '../support/product';
import { blipsOf } from '../support/stories';

describe('a finding across the runs of a lake', () => {
  let server;
  const view = (params = {}) => server.get(routeUrl('fleetFinding', { ...DEGRADED_INGRESS, ...params }));
  const headline = async (params) => formatFleetFindingHeadline(await view(params), params);
  const RELEASES = { base: 'release=4.18', sample: 'release=4.19' };
  beforeAll(async () => {
    const lake = folder();
    await flapscope(['import', '--runs', folder(buildIngressRuns()), '--lake', lake]);
    server = await serve(['--lake', lake]);
  });

  it("has the figures of its row in the fleet's table", async () => {
    const [row] = (await server.get(routeUrl('fleet', RELEASES))).findings;
    expect(row).toMatchObject({ ...DEGRADED_INGRESS, ended: false, share: (await view()).share });
    expect(await view(RELEASES)).toMatchObject({ change: row.change, scope: 'sample', share: { hits: 10, runs: 32 } });
  });

  it('says that it stopped, and which later runs are evidence of that', async () => {
    expect(await view()).toMatchObject({
      leftOut: 1,
      leftOutBecause: 'has no conditions of clusteroperator/ingress',
      leftOutSinceLastSeen: 1,
      daily: { sinceLastSeen: { cleanRuns: 15, stopped: true }, shifts: [{ day: '2025-03-09' }] },
    });
    expect(await headline({})).toBe('ingress: degraded in 40% of runs until it stopped on 9 Mar');
    expect((await view({ to: '2025-03-09T12:30:00Z' })).daily.sinceLastSeen).toMatchObject({
      cleanRuns: 2,
      stopped: false,
    });
  });

  it('is divided by label and by reason', async () => {
    const { byLabel, byReason } = await view(RELEASES);
    expect(byLabel).toMatchObject([
      {
        key: 'platform',
        values: [
          { value: 'aws', share: { hits: 10, runs: 16 }, base: { hits: 0, runs: 8 }, standsOut: true },
          { value: 'gcp', share: { hits: 0, runs: 16 }, base: null, standsOut: false },
        ],
      },
    ]);
    expect(byReason).toEqual([
      { reason: 'CanaryChecksFailing', runs: 9, soleRuns: 9, message: CANARY_MESSAGE },
      { reason: 'LoadBalancerPending', runs: 1, soleRuns: 1, message: CANARY_MESSAGE },
    ]);
  });

  it('lists each affected run with its finding, its duration and the most similar clean run', async () => {
    const { runs, medianDuration } = await view();
    const duration = { length: 20 * MINUTE, isLowerBound: true };
    expect([runs.length, medianDuration]).toEqual([10, duration]);
    expect(runs.at(-1)).toMatchObject({ name: 'aws-00', duration, cleanRun: 'aws-50' });
    const { finding } = await server.get(routeUrl('finding', { cluster: runs[0].name, id: runs[0].finding }));
    expect(finding).toMatchObject(DEGRADED_INGRESS);
  });

  it.each([
    [
      { base: 'platform=gcp', sample: 'platform=aws' },
      'ingress: degraded in 41.7% of runs in platform=aws, and none in platform=gcp',
    ],
    [
      { base: 'platform=aws', sample: 'platform=gcp' },
      'ingress: degraded in 41.7% of runs in platform=aws, and none in platform=gcp',
    ],
    [{ labels: 'platform=gcp' }, 'ingress: degraded in none of 16 runs'],
    [{ to: '2025-03-04T11:30:00Z' }, 'ingress: degraded in the one run that could show it'],
    [{ from: '2025-03-12T00:00:00Z' }, 'None of the selected runs could have shown it'],
    [{ labels: 'platform=none' }, 'No run matches the filter'],
    [{ object: operatorKey('dns') }, 'No stored run shows this finding'],
  ])('has a headline for %j', async (params, expected) => expect(await headline(params)).toBe(expected));

  it('keeps the affected runs in view when the sample has none', async () => {
    const { scope, runs } = await view({ base: 'platform=aws', sample: 'platform=gcp' });
    expect([scope, runs.length]).toEqual(['all', 10]);
  });

  it('refuses a kind that is no rule, and a missing object', async () => {
    expect((await view({ kind: 'degarded' })).error).toBe('There is no rule called "degarded".');
    expect((await view({ object: '' })).error).toMatch(/^object: /);
  });

  it('has a picture, and a bug report in which a message stays text', async () => {
    const picture = await fetch(`${server.url}/embed/fleet/finding.svg?${new URLSearchParams(DEGRADED_INGRESS)}`);
    expect(await picture.text()).toContain('It stopped on 9 Mar, from 10 of 25 runs (40%) to 0 of 15 runs (0%)');
    const report = renderFleetBugReport(
      await view(),
      {},
      { page: 'http://host/page', toRun: ({ name }) => `http://host/${name}` },
    );
    expect(report).toContain('- `CanaryChecksFailing` in 9 runs: `` Canary checks fail </script>');
    expect(report).toContain('- [aws-44](http://host/aws-44), 8 Mar 2025, ≥ 20 min');
  });
});

describe('outages that ended', () => {
  const query = { kind: 'unavailable', object: operatorKey('console'), ended: true };
  let summaries;
  beforeAll(async () => {
    const store = await EmbeddedStore.open(folder());
    await importFiles(store, 'blips', toInputFiles(blipsOf()), { labels: {} });
    summaries = await new Evaluator(store).listSummaries();
    await store.close();
  });

  it('last as long as they do together, and are counted apart from those that go on', () => {
    const [run] = buildFleetFindingView(summaries, query).runs;
    expect([run.duration, run.timeline.slots.length]).toEqual([{ length: 6 * SECOND, isLowerBound: false }, 3]);
    expect(buildFleetFindingView(summaries, { ...query, ended: false })).toMatchObject({
      runs: [],
      counterpartRuns: 1,
    });
  });

  it('are listed from the summaries of an older release, which lack the details', () => {
    const older = summaries.map((summary) => ({
      ...omit(summary, ['stripBackground', 'incidents', 'update']),
      findings: summary.findings.map((finding) =>
        omit(finding, ['slots', 'from', 'ongoing', 'during', 'duration', 'quote']),
      ),
    }));
    expect(buildFleetFindingView(older, query)).toMatchObject({
      medianDuration: null,
      byReason: [{ reason: 'RouteDown', runs: 1, message: null }],
      runs: [{ name: 'blips', began: null, duration: null, timeline: null }],
    });
  });
});
