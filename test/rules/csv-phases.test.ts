// A CSV's phases from olm-operator's log, from events and from the rows of a watch.
import { describe, expect, it } from 'vitest';
import { listWarnings, reportOn } from '../support/judge';

const LOOP = ['install-loop clusterserviceversions/shop/cart.v1'];
const CYCLE = [
  ['Failed', 'Warning', 'ComponentUnhealthy', 'deployment not available'],
  ['Pending', 'Normal', 'NeedsReinstall', 'deployment not available'],
  ['InstallReady', 'Normal', 'AllRequirementsMet', 'all requirements found, attempting install'],
  ['Installing', 'Normal', 'InstallSucceeded', 'waiting for install components to report healthy'],
  ['Succeeded', 'Normal', 'InstallSucceeded', 'install strategy completed with no errors'],
];
const time = (second) => new Date(Date.parse('2025-03-04T10:00:00Z') + second * 1000).toISOString();
/** The steps of a relapse at each of these minutes. */
const relapses = (...minutes) =>
  minutes.flatMap((minute) =>
    CYCLE.map(([phase, type, reason, message], step) => ({ phase, type, reason, message, second: minute * 60 + step })),
  );

const toLog = (steps) =>
  steps
    .map(
      ({ type, reason, message, second, version = 1000 + second }) =>
        `${time(second)} I0304 10:00:00.000000 1 event.go:1] Event(v1.ObjectReference{Kind:"ClusterServiceVersion", Namespace:"shop", Name:"cart.v1", ResourceVersion:"${version}"}): type: '${type}' reason: '${reason}' ${message}\n`,
    )
    .join('');
const toEvents = (steps) =>
  steps
    .map(({ type, reason, message, second, count = 1, duration = 0 }) => {
      const involvedObject = { kind: 'ClusterServiceVersion', namespace: 'shop', name: 'cart.v1' };
      const times = { firstTimestamp: time(second - duration), lastTimestamp: time(second) };
      return `${JSON.stringify({ involvedObject, type, reason, message, count, ...times })}\n`;
    })
    .join('');
const toCsv = (steps, metadata = {}) => {
  const conditions = steps.map(({ phase, reason, second }) => ({ phase, reason, lastTransitionTime: time(second) }));
  const status = { ...conditions.at(-1), conditions };
  return JSON.stringify({
    kind: 'ClusterServiceVersion',
    metadata: { namespace: 'shop', name: 'cart.v1', ...metadata },
    status,
  });
};
const HEADER = 'NAME      DISPLAY   VERSION   REPLACES   PHASE\n';
const toRows = (steps) => steps.map(({ phase }) => `cart.v1   Cart      1.0.0                ${phase}\n`).join('');
const toWatch = (steps) => `$ oc get csv -n shop -w\n${HEADER}${toRows(steps)}`;
const merged = (count, duration) => relapses(30).map((step) => ({ ...step, count, duration }));

const findLoop = async (files, options?) =>
  (await reportOn(files, options)).findings.find(({ kind }) => kind === 'install-loop');

describe.each([
  ['the log', toLog, 'proven'],
  ['events', toEvents, 'likely'],
  ['a watch', toWatch, 'likely'],
  ['a watch without its header', (steps) => toWatch(steps).replace(HEADER, ''), 'likely'],
])('%s', (_, write, confidence) => {
  it('shows an install loop', async () => {
    const report = await reportOn(write(relapses(0, 5, 10)));
    expect([listWarnings(report), report.findings]).toMatchObject([LOOP, [{ count: 3, confidence }]]);
  });

  it('shows none in two relapses, even if it is given twice', async () => {
    const text = write(relapses(0, 5));
    expect((await reportOn({ a: text, b: `\n\n${text}` })).findings).toEqual([]);
  });
});

describe('reinstalls', () => {
  it('are not added up across sources', async () => {
    const inAllSources = (steps) => ({
      log: toLog(steps),
      events: toEvents(steps),
      csv: toCsv(steps),
      watch: toWatch(steps),
    });
    expect(await findLoop(inAllSources(relapses(0, 5)))).toBeUndefined();
    expect(await findLoop(inAllSources(relapses(0, 5, 10)))).toMatchObject({ count: 3, confidence: 'proven' });
  });

  it('are no loop if they are hours apart', async () => {
    const steps = relapses(0, 120, 240);
    const rows = ['5h', '3h', '1h'].map(
      (age) => `${age}  Normal  NeedsReinstall  clusterserviceversion/cart.v1  ${age}\n`,
    );
    const datedWatch = `${time(0)}\n${toWatch(steps)}${time(15_000)}\n`;
    for (const text of [toLog(steps), toEvents(steps), rows.join(''), datedWatch])
      expect(await findLoop(text)).toBeUndefined();
  });

  it("do not include OLM's retries", async () => {
    const retried = relapses(0).flatMap((step) =>
      [0, 20, 40].map((delay) => ({ ...step, version: 1000 + step.second, second: step.second + delay })),
    );
    expect(await findLoop(toLog(retried.toSorted((a, b) => a.second - b.second)))).toBeUndefined();
    expect(await findLoop(toEvents(merged(9, 2)))).toBeUndefined();
    const twiceWithRetries = merged(2, 600).map((step) => (step.phase === 'Pending' ? { ...step, count: 5 } : step));
    expect(await findLoop(toEvents(twiceWithRetries))).toBeUndefined();
  });

  it('are counted in merged events, unless the CSV itself shows fewer', async () => {
    const events = toEvents(merged(5, 1200));
    expect(
      await findLoop({
        events,
        earlier: toEvents(merged(4, 900).map((step) => ({ ...step, second: step.second - 300 }))),
      }),
    ).toMatchObject({ count: 5 });
    expect(await findLoop({ events, csv: toCsv(relapses(10, 30)) })).toBeUndefined();
  });

  it('are seen in a log that grep has left only their own lines', async () => {
    expect(await findLoop(toLog(relapses(0, 5, 10).filter(({ phase }) => phase === 'Pending')))).toMatchObject({
      count: 3,
    });
  });

  it("are found in a window before the CSV's last change, beside a log of other times", async () => {
    const files = { log: toLog(relapses(0)), csv: toCsv(relapses(100, 105, 110, 300)) };
    expect(await findLoop(files, { window: { to: Date.parse(time(120 * 60)) * 1000 } })).toMatchObject({ count: 3 });
  });
});

describe('the present phase', () => {
  const [failed] = relapses(0);

  it("is the log's last one", async () => {
    const { findings } = await reportOn(toLog([{ ...failed, reason: 'OwnerConflict' }]));
    expect(findings).toMatchObject([{ kind: 'owner-conflict', confidence: 'likely' }]);
  });

  it("is the saved CSV's, which keeps its owners", async () => {
    const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'a', uid: '1' };
    const csv = toCsv(relapses(0), { ownerReferences: [owner, owner] });
    const { findings } = await reportOn({ csv, log: toLog([failed]) });
    expect(findings.map(({ kind }) => kind)).toEqual(['duplicate-owner']);
  });

  it('did not last from one warning to the next, since the events between may be left out', async () => {
    expect(listWarnings(await reportOn(toEvents([failed, { ...failed, second: 1200, message: 'other' }])))).toEqual([]);
  });

  it('is not taken from prose after a table', async () => {
    const text = `${toWatch(relapses(0))}the cart operator 1.0.0 is often Pending\n`;
    expect((await reportOn(text)).findings).toEqual([]);
  });

  it("is not taken from another controller's event", async () => {
    expect((await reportOn(toEvents([{ ...failed, reason: 'PolicyViolation' }]))).findings).toEqual([]);
  });
});
