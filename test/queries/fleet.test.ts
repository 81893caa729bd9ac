import { beforeAll, describe, expect, it } from 'vitest';
import { buildCiRunArtifact } from '../../server/demo/demo-clusters';
import { buildFleet } from '../../server/queries/fleet';
import { fisherExactGreater, wilsonInterval } from '../../server/queries/statistics';
import { listDayTicks, listTrendDates } from '../../shared/charts/run-dates';
import { describeUnmatchedLabels } from '../../shared/format/fleet-text';
import { HOUR } from '../../shared/lib/time';
import { openCluster } from '../support/captures';
import { lines, operator, savedAt } from '../support/fixtures';
import { flapscope, folder, serve } from '../support/product';
import { T0, auditOf } from '../support/stories';

describe('statistics', () => {
  it("agree with the published values of Fisher's tea tasting", () => {
    expect(fisherExactGreater(4, 4, 0, 4)).toBeCloseTo(1 / 70, 12);
    expect(fisherExactGreater(3, 4, 1, 4)).toBeCloseTo(17 / 70, 12);
  });

  it("agree with Fisher's table of twins' convictions, as R's fisher.test gives it", () => {
    expect(fisherExactGreater(10, 13, 2, 17)).toBeCloseTo(0.0004652, 7);
  });

  it("agree with Newcombe's examples of the score interval", () => {
    expect(wilsonInterval(81, 263)).toEqual({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
    expect(wilsonInterval(0, 20)).toEqual({ low: 0, high: expect.closeTo(0.1611, 4) });
  });
});

it('ranks 7 of 30 above 1 of 1', async () => {
  const summarise = async (name, conditions) => {
    const cluster = await openCluster();
    await cluster.add(lines(operator(name, conditions), savedAt(0)));
    return (await cluster.evaluator.listSummaries())[0];
  };
  const degraded = { Degraded: ['True', -3600] };
  const kinds = [await summarise('console', degraded), await summarise('dns', degraded), await summarise('dns', {})];
  const runs = [1, 7, 23].flatMap((count, kind) => Array.from({ length: count }, () => ({ ...kinds[kind] })));
  expect(buildFleet(runs, {}).findings.map(({ share }) => `${share.hits} of ${share.runs}`)).toEqual([
    '7 of 30',
    '1 of 1',
  ]);
});

it('dates the columns of runs as far as there is room, with the year where it changes', () => {
  const runs = [null, '2025-12-30', '2025-12-30', '2025-12-31', '2026-01-01'].map((at) => ({ at }));
  expect(listDayTicks(runs, 100).map(({ x }) => x)).toEqual([0, 100, 300, 400]);
  expect(listDayTicks(runs, 44).map(({ label }) => label)).toEqual(['no date', '31 Dec 2025']);
});

describe('a fleet of 400 runs', () => {
  let server, imported;
  const rowOf = async (kind, query) =>
    (await server.get(`/api/v1/fleet?${query}`)).findings.find((row) => row.kind === kind);
  beforeAll(async () => {
    const runs = Array.from({ length: 400 }, (_, index) => {
      const faults =
        index < 200
          ? { unversioned: index % 40 === 7 ? 'openshift-samples' : undefined }
          : { degraded: index % 10 === 0 ? 'ingress' : undefined };
      return [
        `fix=${index < 200 ? 'before' : 'after'}/${index}/artifacts/operators.json`,
        buildCiRunArtifact('4.19.0', T0 + index * HOUR, faults),
      ];
    });
    const data = folder();
    const input = folder({
      ...Object.fromEntries(runs),
      'fix=before/audit-only/audit.log': auditOf({}),
      'fix=after/broken/notes.txt': 'nothing',
    });
    imported = await flapscope(['import', '--runs', input, '--label', 'job=e2e', '--data', data]);
    server = await serve(['--data', data]);
  }, 900_000);

  it('is imported by one command, which names the run that it could not read', async () => {
    expect([imported.code, imported.stderr]).toEqual([2, expect.stringContaining('after-broken: Nothing readable')]);
    const { runs, labels } = await server.get('/api/v1/fleet');
    expect([runs.length, labels]).toEqual([401, { fix: ['after', 'before'], job: ['e2e'], release: ['4.19'] }]);
  });

  it('gives a rate among the runs that could have shown it', async () => {
    expect((await rowOf('version-missing', 'labels=fix=before')).share).toEqual({
      hits: 5,
      runs: 200,
      low: expect.closeTo(0.0107, 4),
      high: expect.closeTo(0.0572, 4),
    });
    expect((await rowOf('version-missing', '')).trend.map((share) => share > 0)).toEqual([
      true,
      true,
      true,
      true,
      true,
      false,
      false,
      false,
      false,
      false,
    ]);
  });

  it('dates each point of a trend by the runs that it counts', async () => {
    const { runs, findings } = await server.get('/api/v1/fleet?labels=fix=after');
    const { points } = listTrendDates(runs, findings[0].trend.length);
    expect([points[0], points[9]]).toEqual(['12 Mar – 13 Mar', '20 Mar – 21 Mar']);
    const picture = await (await fetch(`${server.url}/embed/fleet.svg?labels=fix=after`)).text();
    expect(picture).toMatch(/>12 Mar<.*>21 Mar</);
  });

  it.each([
    ['labels=job=e2e,fix=afer', 'No run matches fix=afer.'],
    ['labels=fix=after,fix=later,os=*', 'No run matches fix=later or os=*.'],
    ['labels=fix=after&base=fix=before', 'In the base: none of the selected runs matches fix=before.'],
    ['base=fix=before&sample=release=4.2', 'In the sample: none of the selected runs matches release=4.2.'],
  ])('names the label of %s that matches no run', async (query, sentence) => {
    const { unmatchedLabels } = await server.get(`/api/v1/fleet?${query}`);
    expect(unmatchedLabels.map(describeUnmatchedLabels)).toEqual([sentence]);
    expect(await (await fetch(`${server.url}/embed/fleet.svg?${query}`)).text()).toContain(sentence);
  });

  it('finds 2.5% to none significant, and too small for a mark', async () => {
    const { change } = await rowOf('version-missing', 'base=fix=before&sample=fix=after');
    const exact = (200 * 199 * 198 * 197 * 196) / (400 * 399 * 398 * 397 * 396);
    expect(change).toMatchObject({
      p: expect.closeTo(exact, 10),
      significant: true,
      mark: 'none',
      text: 'Significant improvement (p = 0.030), but not over 5 points',
    });
  });

  it('leaves out the runs that ended after a pinned time', async () => {
    expect((await rowOf('version-missing', 'to=2025-03-08T13:59:00Z')).share).toMatchObject({ hits: 3, runs: 100 });
  });

  it('marks none to 10% as a regression, and the reverse as an improvement', async () => {
    expect((await rowOf('degraded', 'base=fix=before&sample=fix=after')).change.mark).toBe('regression');
    expect((await rowOf('degraded', 'base=fix=after&sample=fix=before')).change.mark).toBe('improvement');
  });
});
