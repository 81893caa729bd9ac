// Which rows the timelines of a cluster have, and what they say, from the bytes of its data.
import { range } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { clusterOperator, clusterVersion } from '../../server/demo/simulation';
import { buildOverview } from '../../server/queries/overview';
import { buildConditionRows } from '../../shared/charts/condition-sections';
import { findIncidentTime } from '../../shared/charts/incident-time';
import { describeRow } from '../../shared/charts/row-state';
import { buildVersionSection } from '../../shared/charts/version-section';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/lib/time';
import { openCluster, operatorTable } from '../support/captures';
import { T0, auditOf, blipsOf } from '../support/stories';

const operator = (name, { version = '4.19.1', conditions = {} } = {}) =>
  clusterOperator(name, { version, since: T0 - DAY, conditions });
const healthy = (count, fields) => range(count).map((index) => operator(`healthy-${index}`, fields));
const down = (name) =>
  operator(name, { conditions: { Available: ['False', T0 - HOUR, 'RouteDown'], Upgradeable: ['True', T0 - DAY] } });

/** Each capture is a text, or the time at which some objects were saved and those objects. */
async function overviewOf(captures, window = {}) {
  const cluster = await openCluster();
  for (const capture of captures) {
    if (typeof capture === 'string') await cluster.add(capture);
    else
      await cluster.add(capture.objects.map((object) => JSON.stringify(object)).join('\n'), { capturedAt: capture.at });
  }
  return buildOverview(await cluster.evaluate(window));
}

const listRows = (overview, filter) => buildConditionRows(overview, overview.report.incidents[0], filter);
const summarise = (rows) => rows.map(({ name, lanes }) => `${name}: ${lanes.length}`);

describe('conditions', () => {
  it('gives troubled operators a lane for each condition, and folds the healthy ones', async () => {
    const overview = await overviewOf([{ at: T0, objects: [...healthy(20), down('a'), down('b'), down('c')] }]);
    const rows = listRows(overview);
    expect(summarise(rows)).toEqual(['a: 4', 'b: 4', 'c: 4', '20 other operators: 1']);
    expect(rows[0].lanes.map(({ name }) => name)).toEqual(['Available', 'Progressing', 'Degraded', 'Upgradeable']);
    expect(summarise(listRows(overview, '=healthy-1'))).toEqual(['healthy-1: 3']);
  });

  it('is never empty for a healthy cluster, and shows first an operator that is doing something', async () => {
    const busy = operator('z', { conditions: { Progressing: ['True', T0 - MINUTE] } });
    const rows = listRows(await overviewOf([{ at: T0, objects: [...healthy(20), busy] }]));
    expect([rows[0].name, rows.at(-1).name, rows.length]).toEqual(['z', '13 other operators', 9]);
  });

  it('gives the object of a fight a row, which a filter keeps and which has not ended before it began', async () => {
    const overview = await overviewOf([auditOf({ fight: true }), { at: T0, objects: healthy(2) }]);
    const [row] = listRows(overview, '=healthy-1');
    expect([row.name, row.lanes[0].bars.map(({ label }) => label)]).toEqual(['packageserver', ['Write fight']]);
    expect(describeRow(row, { from: T0, to: T0 + SECOND }, overview.window.to).text).toBe('No fault seen');
  });

  it('opens on the time of a recent incident, even if no source saw it begin', async () => {
    const changed = operator('dns', { conditions: { Progressing: ['True', T0 + 5 * HOUR] } });
    const overview = await overviewOf([
      { at: T0, objects: [down('a'), operator('dns')] },
      { at: T0 + 6 * HOUR, objects: [down('a'), changed] },
    ]);
    expect(overview.focus.from).toBeLessThan(T0 - HOUR);
  });

  it('tells the state at the end of the visible time', async () => {
    const overview = await overviewOf([blipsOf()]);
    const [row] = listRows(overview);
    const describeUntil = (to) => describeRow(row, { from: T0, to }, overview.window.to);
    expect(describeUntil(T0 + MINUTE)).toMatchObject({ text: 'Available', details: [] });
    expect(describeUntil(T0 + 2 * MINUTE + SECOND)).toMatchObject({
      text: 'Unavailable',
      details: ['1 s so far', '1 transition'],
    });
    expect(describeUntil(T0 + 15 * MINUTE)).toMatchObject({ text: 'Recovered', details: ['6 transitions'] });
  });

  it('says when a state was last seen, and that an operator was not seen yet', async () => {
    const overview = await overviewOf([{ at: T0, objects: [down('a')] }, auditOf({ start: T0 + HOUR })]);
    const describeIn = (from, to) => describeRow(listRows(overview)[0], { from, to }, overview.window.to);
    expect(describeIn(T0, T0 + HOUR)).toMatchObject({ text: 'Unavailable', lastSeen: T0 });
    expect(describeIn(T0 - 3 * DAY, T0 - 2 * DAY).text).toBe('Not seen');
  });

  it('takes a table without times for the latest state, but not for an earlier one', async () => {
    const overview = await overviewOf([
      { at: T0, objects: [operator('console')] },
      operatorTable(['console', 'False']),
    ]);
    const describeUntil = (to) => describeRow(listRows(overview)[0], { from: T0 - DAY, to }, overview.window.to).text;
    expect([describeUntil(T0 - HOUR), describeUntil(overview.window.to)]).toEqual(['Available', 'Unavailable']);
  });
});

describe('what was not seen', () => {
  const describeAtEnd = (overview, row) =>
    describeRow(row, { from: T0 - HOUR, to: overview.window.to }, overview.window.to);

  it('is not vouched for by one operator of a folded row', async () => {
    const overview = await overviewOf([
      { at: T0, objects: [...healthy(15), down('a'), down('b'), down('c')] },
      { at: T0 + 6 * HOUR, objects: healthy(1) },
    ]);
    expect(describeAtEnd(overview, listRows(overview).at(-1))).toMatchObject({ details: ['1 of 15 seen'] });
    const { rows, progress } = buildVersionSection(overview, overview.operators, overview.window);
    expect([progress, ...rows.map(({ name }) => name)]).toEqual([
      '18 of 18 at 4.19.1 when last seen',
      'healthy-0',
      '17 operators',
    ]);
  });

  it('is not called broken once it has been deleted', async () => {
    const deleted = { ...down('gone'), metadata: { name: 'gone', deletionTimestamp: '2025-03-04T10:00:00Z' } };
    const events = [
      { type: 'ADDED', object: down('gone') },
      { type: 'DELETED', object: deleted },
    ];
    const overview = await overviewOf([events.map((event) => JSON.stringify(event)).join('\n')]);
    expect(describeAtEnd(overview, listRows(overview)[0]).text).toBe('Deleted');
  });

  it('leaves the start of a fight open unless the log covers enough time before it', async () => {
    const hasUnknownStart = async (...logs) => {
      const overview = await overviewOf(logs);
      return findIncidentTime(overview, overview.report.incidents[0]).startUnknown;
    };
    expect(await hasUnknownStart(auditOf({ fight: true }))).toBe(true);
    expect(await hasUnknownStart(auditOf({ start: T0 - HOUR, minutes: 60 }), auditOf({ fight: true }))).toBe(false);
  });
});

describe('versions', () => {
  const listSection = (overview, axis = overview.window) => buildVersionSection(overview, overview.operators, axis);
  const listBars = ({ lanes }) =>
    lanes[0].bars.map(({ label, from, to }) => [label, (from - T0) / MINUTE, (to - T0) / MINUTE]);
  const savesAt = (...minutes) => minutes.map((minute) => ({ at: T0 + minute * MINUTE, objects: [operator('dns')] }));

  it('draws no version between two looks that lie far apart', async () => {
    expect(listBars(listSection(await overviewOf(savesAt(0, 1, 2, 600))).rows[0])).toEqual([
      ['4.19.1', 0, 2],
      ['4.19.1', 600, 600],
    ]);
  });

  it('does not carry a version to the end of a window because it was seen again later', async () => {
    const overview = await overviewOf(savesAt(0, 600), { to: T0 + HOUR });
    expect(overview.operators[0].versions).toMatchObject([{ from: T0, to: T0, unseen: [] }]);
  });

  it("ends the cluster's version where the ClusterVersion was last seen", async () => {
    const version = clusterVersion([['4.19.1', T0 - 2 * HOUR, T0 - HOUR]]);
    const overview = await overviewOf([{ at: T0, objects: [version] }, auditOf({ start: T0 + DAY })]);
    expect(listBars(listSection(overview).rows[0])).toEqual([
      ['4.19.1', -60, 0],
      ['Installing 4.19.1', -120, -60],
    ]);
  });

  it('calls a version behind only from the time of its finding', async () => {
    const update = clusterVersion([
      ['4.19.2', T0 + HOUR, T0 + 2 * HOUR],
      ['4.19.1', T0 - 2 * DAY, T0 - DAY],
    ]);
    const overview = await overviewOf([...savesAt(0), { at: T0 + 5 * HOUR, objects: [operator('dns'), update] }]);
    expect(listBars(listSection(overview).rows[1])).toEqual([
      ['4.19.1', 0, 0],
      ['4.19.1, behind', 300, 300],
    ]);
  });

  it('groups operators by their version at the end of the visible time', async () => {
    const update = clusterVersion([
      ['4.19.2', T0 + MINUTE],
      ['4.19.1', T0 - 2 * DAY, T0 - DAY],
    ]);
    const overview = await overviewOf([
      { at: T0, objects: [...healthy(5), operator('last')] },
      { at: T0 + 10 * MINUTE, objects: [...healthy(5, { version: '4.19.2' }), operator('last'), update] },
    ]);
    const summariseUntil = (to) => {
      const { rows, progress } = listSection(overview, { from: T0 - MINUTE, to });
      return [progress, ...rows.map(({ name }) => name)];
    };
    expect(summariseUntil(T0 + 10 * MINUTE)).toEqual(['5 of 6 at 4.19.2', 'ClusterVersion', 'last', '5 operators']);
    expect(summariseUntil(T0)).toEqual(['0 of 6 at 4.19.2', 'ClusterVersion', '6 operators']);
  });
});
