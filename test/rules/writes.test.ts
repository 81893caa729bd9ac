import { describe, expect, it } from 'vitest';
import {
  MIN,
  ann,
  audit,
  bob,
  conflictLine,
  every,
  fight,
  findingOf,
  found,
  lines,
  release,
  stamp,
} from '../support/fixtures';
import { listWarnings, reportOn } from '../support/judge';

const on = (name, requests) => requests.map((request) => ({ ...request, object: `configmaps/ns/${name}` }));
const each = (times, request) => times.map((time) => ({ time, ...request }));

describe('write-fight', () => {
  it.each([
    [false, 'likely'],
    [true, 'proven'],
  ])('takes three rounds (bodies: %s)', async (bodies, confidence) => {
    const rounds = (count) => on(`rounds-${count}`, fight(every(10 * MIN, count), { bodies }));
    const { findings } = await reportOn(audit(rounds(1), rounds(2), rounds(3)));
    expect(findings).toMatchObject([
      { subject: 'configmaps/ns/rounds-3', severity: 'warning', confidence, count: 3, actors: [ann.user, bob.user] },
      { subject: 'configmaps/ns/rounds-2', severity: 'info', confidence: 'suspected' },
    ]);
  });

  it('says who starts, the period, the reply time and the field, and cites each write', async () => {
    const log = audit(fight(every(20, 4), { bodies: true }));
    const [finding] = (await reportOn(log)).findings;
    expect(finding.summary).toBe(
      'ann and bob fight over deployments/ns/app: 4 rounds in 60 s. ann writes about every 20 s and bob answers within 30 ms. spec.replicas flips between "2" and "3".',
    );
    const events = log.trim().split('\n');
    expect(finding.evidence.map(({ line, auditId }) => [line, auditId])).toEqual(
      events.map((text, index) => [index + 1, JSON.parse(text).auditID]),
    );
  });

  it('finds a fight that crosses midnight once', async () => {
    const report = await reportOn(audit(fight(every(5 * MIN, 6, 14 * 3600 - 12 * MIN))));
    expect(report.findings).toMatchObject([{ kind: 'write-fight', count: 6 }]);
  });

  it('passes over heartbeats, also on a node that has other writes, and over dry runs', async () => {
    const times = every(10, 30);
    const routine = [
      'leases.coordination.k8s.io/ns/a',
      'events/ns/a',
      'configmaps/ns/a-lock',
      'endpoints/ns/leader-a',
      'tokenreviews.authentication.k8s.io/-/a',
    ];
    const report = await reportOn(
      audit(
        routine.flatMap((object) => fight(times, { object })),
        fight(times, { object: 'nodes/-/worker', subresource: 'status' }),
        each(every(7, 12, 400), { object: 'nodes/-/worker', code: 409 }),
        fight(times, { query: 'dryRun=All' }),
        on('leaderboard', fight(times)),
      ),
    );
    expect(listWarnings(report)).toEqual(['write-fight configmaps/ns/leaderboard', 'conflict-storm nodes/worker']);
  });

  it('is info during the install', async () => {
    const files = { log: audit(fight(every(MIN, 5))), cv: lines(release([['4.19.1', -MIN, 30 * MIN]])) };
    expect(found(await reportOn(files), 'write-fight')).toEqual(['info deployments/ns/app']);
  });
});

describe('write-fight from successive looks', () => {
  /** Each turn, one manager takes the field that it writes. */
  const looks = (turns) =>
    turns.map(([time, manager, field, value], index) => {
      const past = turns.slice(0, index + 1);
      const owners = Object.fromEntries(past.map((turn) => [turn[2], turn[1]]));
      const managedFields = [...new Set(past.map((turn) => turn[1]))].map((name) => ({
        manager: name,
        operation: 'Update',
        time: stamp(name === manager ? time : past.findLast((turn) => turn[1] === name)[0]),
        fieldsV1: {
          'f:data': Object.fromEntries(
            Object.keys(owners)
              .filter((key) => owners[key] === name)
              .map((key) => [`f:${key}`, {}]),
          ),
        },
      }));
      return {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'shared', namespace: 'ns', resourceVersion: String(10 + index), managedFields },
        data: { ...Object.fromEntries(past.map((turn) => turn.slice(2))), [field]: value },
      };
    });

  it('names the managers and the field, also where both write in one second', async () => {
    const turns = every(MIN, 4).flatMap((time) => [
      [time, 'helm', 'level', 'debug'],
      [time, 'tuner', 'level', 'info'],
    ]);
    const finding = findingOf(await reportOn(lines(looks(turns))), 'write-fight');
    expect(finding).toMatchObject({ severity: 'warning', confidence: 'proven', actors: ['helm', 'tuner'] });
    expect(finding.flips).toEqual([{ field: 'data.level', values: ['debug', 'info'] }]);
    expect(finding.summary).toContain('successive looks show at least');
  });

  it('leaves managers alone that keep to their own fields', async () => {
    const turns = every(MIN, 6).flatMap((time, round) => [
      [time, 'helm', 'level', String(round % 2)],
      [time + 1, 'tuner', 'size', String(round % 2)],
    ]);
    expect((await reportOn(lines(looks(turns)))).findings).toEqual([]);
  });
});

describe('hot-loop', () => {
  it('takes 20 no-ops in 5 min; 10 slower ones are info', async () => {
    const noOps = (name, times) => on(name, each(times, { noOp: true, body: { data: { same: 'always' } } }));
    const report = await reportOn(
      audit(
        noOps('hot', [...every(1, 19), 5 * MIN]),
        noOps('slower', [...every(1, 19), 5 * MIN + 1]),
        noOps('nineteen', every(1, 19, 1)),
        noOps('ten', every(MIN, 10, 2)),
        noOps('nine', every(MIN, 9)),
        on('real', each(every(1, 60), {})),
      ),
    );
    expect(found(report, 'hot-loop')).toEqual([
      'warning configmaps/ns/hot',
      'info configmaps/ns/slower',
      'info configmaps/ns/nineteen',
      'info configmaps/ns/ten',
    ]);
  });

  it('proves all but the last no-op from metadata, and counts a writer that undoes itself', async () => {
    const toggles = every(1, 30, 1).map((time) => ({ time, body: { data: { on: String(time % 2) } } }));
    const report = await reportOn(audit(on('same', each(every(1, 21), { noOp: true })), on('toggled', toggles)));
    expect(report.findings).toMatchObject([
      { kind: 'hot-loop', severity: 'warning', subject: 'configmaps/ns/same', count: 20 },
      { kind: 'hot-loop', severity: 'warning', subject: 'configmaps/ns/toggled' },
    ]);
  });

  it('notes three rewrites in the log of the cluster-version operator', async () => {
    const log = (name, count) =>
      every(200, count).map(
        (time) =>
          `${stamp(time)} Updating Deployment ns/${name} with empty diff: possible hotloop after wrong comparison\n`,
      );
    expect(found(await reportOn([...log('two', 2), ...log('three', 3)].join('')), 'hot-loop')).toEqual([
      'info deployments/ns/three',
    ]);
  });
});

describe('conflict-storm', () => {
  const times = { storm: [...every(1, 9), 10 * MIN], slower: [...every(1, 9), 10 * MIN + 1], nine: every(1, 9) };

  it('takes ten 409s in 10 min; those of creates are info', async () => {
    const refused = Object.entries(times).flatMap(([name, some]) => on(name, each(some, { code: 409 })));
    const report = await reportOn(audit(refused, on('exists', each(every(1, 10), { code: 409, verb: 'create' }))));
    expect(found(report, 'conflict-storm')).toEqual(['warning configmaps/ns/storm', 'info configmaps/ns/exists']);
  });

  it('takes as many log lines, and never adds them to the 409s', async () => {
    const log = Object.entries(times).flatMap(([name, some]) =>
      some.map((time) => conflictLine(time, 'configmaps', name)),
    );
    const report = await reportOn({ log: log.join(''), audit: audit(on('nine', each(times.nine, { code: 409 }))) });
    expect(listWarnings(report)).toEqual(['conflict-storm configmaps/ns/storm']);
  });
});
