// What a report may and may not say where the data shows only a part of a cluster, or only an earlier time.
import { describe, expect, it } from 'vitest';
import { formatCaptureCoverage } from '../../shared/format/capture-text';
import { mustGather, operatorTable } from '../support/captures';
import { MIN, conflictLine, every, findingOf, lines, operator, stamp } from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const logLine = (minutes, message) => `${stamp(minutes * MIN)} ${message}\n`;
const DNS_DEGRADED = 'Cluster operator dns is degraded';
const quoted = (fromMinute, count) =>
  every(5, count, fromMinute)
    .map((minutes) => logLine(minutes, DNS_DEGRADED))
    .join('');
const versionTable = (status) =>
  `NAME      VERSION   AVAILABLE   PROGRESSING   SINCE   STATUS\nversion   4.19.0    True        True          20m     ${status}\n`;

describe('a quote that dns is degraded', () => {
  const recovered = logLine(0, 'Status for clusteroperator/dns changed: Degraded changed from Unknown to False ("ok")');

  it.each([
    ['only its version', logLine(0, 'clusteroperator/dns version "operator" changed from "4.19.0" to "4.19.1"')],
    [
      'only another condition',
      `$ oc get co dns -o json | jq .status.conditions[0]\n${lines({ type: 'Available', status: 'True', reason: 'Fine', lastTransitionTime: stamp(0) })}`,
    ],
  ])('counts if the operator shows %s', async (_, own) => {
    const report = await reportOn({ own, quote: quoted(1, 1) });
    expect(findingOf(report, 'degraded')).toMatchObject({ confidence: 'likely', ongoing: true });
  });

  it.each([
    ['a log', { own: recovered }],
    ['a must-gather', mustGather('gather', 0, operator('dns'))],
  ])('counts for the time after %s that shows it healthy', async (_, own) => {
    const report = await reportOn({ ...own, 'cvo.log': quoted(60, 7) });
    expect(report.findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
      {
        kind: 'degraded',
        confidence: 'likely',
        from: stamp(60 * MIN),
        summary: expect.stringContaining("the operator's own condition is older"),
        evidence: [{ path: 'cvo.log', text: DNS_DEGRADED }],
      },
    ]);
  });

  it.each([
    ['is later', recovered, quoted(-60, 7)],
    ['is only minutes earlier', recovered, quoted(0, 2)],
    ['is in a file that may have been saved at any time', lines(operator('dns')), quoted(60, 7)],
    ['is in a table without a time', operatorTable(['dns', 'True']), quoted(60, 7)],
  ])('does not count if its healthy status %s', async (_, own, quote) => {
    expect(listWarnings(await reportOn({ own, quote }))).toEqual([]);
  });
});

describe("a must-gather's summary that is printed again", () => {
  const summary = (line) => `ClusterVersion: Stable at "4.19.1"\nClusterOperators:\n\t${line}\n\n`;
  const degraded = summary('clusteroperator/dns is degraded because no pods');

  it.each([
    ['ends a fault that it no longer lists', summary('All healthy and stable'), false],
    ['keeps a fault that it lists again', degraded, true],
  ])('%s', async (_, reprinted, ongoing) => {
    expect((await reportOn(degraded + reprinted)).findings).toMatchObject([{ kind: 'degraded', count: 1, ongoing }]);
  });
});

describe('an update', () => {
  it('is not counted by a few operators that are all updated', async () => {
    const countOperators = async (count) => {
      const rows = every(1, count).map((index) => [`op-${index}`, 'True']);
      const text = `${operatorTable(...rows)}\n${versionTable('Working towards 4.19.1: 6 of 8 done (75% complete)')}`;
      return (await reportOn(text)).update.operators;
    };
    expect(await countOperators(3)).toEqual({ updated: 0, total: 0 });
    expect(await countOperators(30)).toEqual({ updated: 30, total: 30 });
  });

  const health = (reason, ...faults) =>
    [
      '= Control Plane =',
      'Target Version:  4.19.1 (from 4.19.0)',
      '= Update Health =',
      ...faults.map((fault) => `50m   Error   API Availability   Cluster Operator ${fault} (NoPods)`),
      `3m   Warning   Update Stalled   Cluster Version version is failing to proceed with the update (${reason})\n`,
    ].join('\n');

  it.each([
    ['ClusterOperatorDegraded', ['dns is degraded'], [2]],
    ['ClusterOperatorNotAvailable', ['dns is unavailable', 'storage is degraded'], [2, 1]],
    ['ClusterOperatorDegraded', ['dns is unavailable'], [1, 1]],
    ['ClusterOperatorDegraded', ['dns is degraded', 'storage is degraded'], [1, 1, 1]],
    ['UpdatePayloadFailed', ['dns is degraded'], [1, 1]],
  ])('that fails with %s is tied only to the one operator with that fault: %j', async (reason, faults, sizes) => {
    const { incidents } = await reportOn(health(reason, ...faults));
    expect(incidents.map(({ members }) => members.length)).toEqual(sizes);
    expect(incidents[0].start).toBe('clusteroperator/dns');
  });
});

it("lists the ClusterVersion's table among what a capture covers", async () => {
  const { captures } = await reportOn(versionTable('Working towards 4.19.1'));
  expect(formatCaptureCoverage(captures[0])).toBe('1 other kind of object');
});

it('does not call a CSV healthy of which the data has only an old failure', async () => {
  const failed = `Event(v1.ObjectReference{Kind:"ClusterServiceVersion", Namespace:"shop", Name:"cart.v1.0.0", UID:"1"}): type: 'Warning' reason: 'OwnerConflict' conflict`;
  const reportAfter = (minutes) =>
    reportOn({ olm: logLine(0, failed), other: `${conflictLine(minutes * MIN, 'pods', 'a')}\n` });
  expect((await reportAfter(180)).verdict.level).toBe('no-signal');
  expect(listWarnings(await reportAfter(10))).toEqual(['owner-conflict clusterserviceversions/shop/cart.v1.0.0']);
});
