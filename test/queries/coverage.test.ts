// "Fixed" and "could have shown it" need data that covers the subject, and not only the time.
import { describe, expect, it } from 'vitest';
import { compareReports } from '../../server/queries/compare';
import { buildFleet } from '../../server/queries/fleet';
import { HOUR_S, intervals, listOutcomes, mustGather, openCluster, useCluster } from '../support/captures';
import {
  MIN,
  at,
  audit,
  changeEvent,
  event,
  every,
  fight,
  lines,
  operator,
  savedAt,
  toggling,
} from '../support/fixtures';
import { reportOn } from '../support/judge';

const compare = async (before, after) => compareReports(await reportOn(before), await reportOn(after));
const writesTo = (object, minutes) =>
  audit(every(MIN, minutes + 1, HOUR_S).map((time) => ({ time, object: `${object}${time}`, verb: 'create' })));

describe('a fight over a Deployment', () => {
  const before = audit(fight(every(5 * MIN, 8)));
  const oauth = writesTo('identities.user.openshift.io/-/user', 40);

  it('is not shown by the log of another API server, whatever the file is called', async () => {
    const comparison = await compare(before, { 'audit.log': oauth });
    expect(comparison.findings).toMatchObject([
      { status: 'not-shown', note: expect.stringMatching(/no audit log of the kube-apiserver/) },
    ]);
    expect(comparison.after.verdict.headline).toContain('most writes');
    expect(comparison.rates.find(({ manager }) => manager === 'bob').after).toBeNull();
  });

  it("is fixed only if the kube-apiserver's own log is long enough", async () => {
    const after = (minutes) => ({ 'oauth.log': oauth, 'kube.log': writesTo('configmaps/ns/map', minutes) });
    expect(listOutcomes(await compare(before, after(2)))).toEqual(['not-shown write-fight']);
    expect(listOutcomes(await compare(before, after(40)))).toEqual(['fixed write-fight']);
  });
});

describe('CI intervals that never name the operator', () => {
  const quietRun = intervals(
    0,
    HOUR_S,
    ['etcd', 'Progressing', 'True', MIN],
    ['etcd', 'Progressing', 'False', 2 * MIN],
  );
  const blip = intervals(0, HOUR_S, ['console', 'Available', 'False', MIN], ['console', 'Available', 'True', 2 * MIN]);
  const lasting = lines(operator('console', { Available: ['False', 0] }), savedAt(20 * MIN));

  it('show that a blip is fixed, and nothing about an outage that lasted', async () => {
    expect(listOutcomes(await compare(blip, quietRun))).toEqual(['fixed unavailable']);
    expect(listOutcomes(await compare(lasting, quietRun))).toEqual(['not-shown unavailable']);
    const namesAnotherCondition = intervals(0, HOUR_S, ['console', 'Progressing', 'False', MIN]);
    expect(listOutcomes(await compare(lasting, namesAnotherCondition))).toEqual(['not-shown unavailable']);
  });

  it("count the same in the fleet's table of findings and in its table of runs", async () => {
    const { store, evaluator } = await openCluster();
    const runs = [blip, blip, lasting, quietRun, quietRun, quietRun];
    for (const [index, run] of runs.entries()) await useCluster(store, `run-${index}`).add(run);
    const fleet = buildFleet(await evaluator.listSummaries(), {});
    const countRuns = (index, letters) => fleet.runs.filter(({ showed }) => letters.includes(showed[index])).length;
    const counted = fleet.findings.map((_, index) => [countRuns(index, 'y'), countRuns(index, 'yn')]);
    expect(counted).toEqual(fleet.findings.map(({ share }) => [share.hits, share.runs]));
    expect(counted.toSorted(([a], [b]) => a - b)).toEqual([
      [1, 3],
      [2, 5],
    ]);
    expect(
      fleet.runs
        .map(({ cells }) => cells[fleet.operators.indexOf('console')])
        .toSorted()
        .join(''),
    ).toBe('cqqqww');
  });
});

it("does not take another operator's events for a watch of all operators", async () => {
  const blip = lines(changeEvent(0, 'console', 'Available', 'False'), changeEvent(MIN, 'console', 'Available', 'True'));
  const message = 'Status for clusteroperator/dns changed: Degraded message changed from "a" to "b"';
  const after = lines(every(5 * MIN, 12, HOUR_S).map((time) => event(time, message)));
  expect(listOutcomes(await compare(blip, after))).toEqual(['not-shown unavailable']);
});

it('calls one flapping condition fixed and another new', async () => {
  const flaps = (type) => lines(toggling('dns', type, every(30, 4, MIN)));
  const after = { 'watch.json': flaps('Progressing'), 'intervals.json': intervals(0, HOUR_S) };
  const outcomes = listOutcomes(await compare(flaps('Degraded'), after));
  expect(outcomes.filter((outcome) => outcome.endsWith('flapping'))).toEqual(['fixed flapping', 'new flapping']);
});

it('does not take a status from before a window for one that was seen in it', async () => {
  const cluster = await openCluster();
  await cluster.add(mustGather('gather', 0, operator('console', { Available: ['False', -20 * MIN] })));
  await cluster.add(writesTo('configmaps/ns/map', 10));
  expect(listOutcomes(await cluster.compare({ to: at(0) }, { from: at(HOUR_S) }))).toEqual(['not-shown unavailable']);
});
