// Tests that folding repeated saves changes no answer: each is compared with the one from every fact, loaded whole.
import { sumBy } from 'es-toolkit';
import { expect, it, vi } from 'vitest';
import { Random } from '../../server/demo/simulation';
import { Evaluator } from '../../server/evaluate/evaluator';
import { buildOverview } from '../../server/queries/overview';
import { listWindowMessages } from '../../server/queries/search/window-messages';
import { Store } from '../../server/store/store';
import { DAY_S, openCluster } from '../support/captures';
import {
  MIN,
  OLM_NAMESPACE,
  at,
  changeEvent,
  conflictLine,
  every,
  lines,
  operator,
  release,
  stamp,
} from '../support/fixtures';
import { dateLine, jsonList, table, withHeartbeat, yamlList } from '../support/saves';
import { deployment, node, pod } from '../support/subjects';

const END = 120 * MIN;
const OWNER = { apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: 'a' };

const pickTime = (random) => random.between(0, END);

/** Returns a function that says what a value was at a time, and since when. It takes the values in turn. */
function generateChanges(random, values, maxChanges) {
  const count = random.between(0, maxChanges + 1);
  const times = [-END, ...every(0, count).map(() => pickTime(random))].toSorted((a, b) => a - b);
  return (time) => {
    const index = times.findLastIndex((since) => since <= time);
    return { value: values[index % values.length], since: times[index], index };
  };
}

/** Returns, for each command that a loop may run, a function that gives its output at a time. */
function generateCluster(random, heartbeatPeriod = 5 * MIN) {
  const [available, degraded, ready] = [
    ['True', 'False'],
    ['False', 'True'],
    [true, false],
  ].map((values) => generateChanges(random, values, 6));
  const [message, version] = [
    ['first', 'second', ''],
    ['4.19.1', '4.19.2'],
  ].map((values) => generateChanges(random, values, 3));
  const phase = generateChanges(random, ['Succeeded', 'Installing'], 8);
  const listOperators = (time) => {
    const conditions = {
      Available: [available(time).value, available(time).since, 'Why', message(time).value],
      Degraded: [degraded(time).value, degraded(time).since, 'Why', message(time).value],
    };
    const revision = 100 + sumBy([available, degraded, message, version], (find) => find(time).index);
    return [operator('dns', conditions, { version: version(time).value, revision }), operator('etcd'), release()];
  };
  const listOthers = (time) => {
    const notReadySince = ready(time).value ? undefined : ready(time).since;
    const progressing = { Progressing: ['True', 0, 'Rolling', message(time).value] };
    return [
      withHeartbeat(node('w1', { notReadySince }), time - (time % heartbeatPeriod)),
      pod('openshift-dns/dns-1', { notReadySince, waiting: notReadySince && 'CrashLoopBackOff' }),
      deployment('openshift-dns/dns', progressing, { ownerReferences: [OWNER, OWNER] }),
    ];
  };
  const operatorRow = (time) => {
    const since = `${Math.floor((time - available(time).since) / MIN)}m`;
    return [
      'dns',
      version(time).value,
      available(time).value,
      'False',
      degraded(time).value,
      since,
      message(time).value,
    ];
  };
  return [
    (time) => jsonList(listOperators(time)),
    (time) => `${yamlList(listOperators(time))}---\n`,
    (time) => jsonList(listOthers(time)),
    (time) =>
      table('co', ['NAME', 'VERSION', 'AVAILABLE', 'PROGRESSING', 'DEGRADED', 'SINCE', 'MESSAGE'], operatorRow(time)),
    (time) =>
      table(
        'nodes',
        ['NAME', 'STATUS', 'ROLES', 'AGE', 'VERSION'],
        ['w1', ready(time).value ? 'Ready' : 'NotReady', 'worker', '9d', 'v1.32.5'],
      ),
    (time) =>
      table(
        `csv -n ${OLM_NAMESPACE}`,
        ['NAME', 'DISPLAY', 'VERSION', 'REPLACES', 'PHASE'],
        ['shop.v1.0.0', 'Shop', '1.0.0', '', phase(time).value],
      ),
  ];
}

/** Returns the text of each save of a loop that runs some of the commands, with irregular steps and a few pauses. */
function generateSaves(random, commands) {
  const share = random.pick([0, 0, 0.4]);
  const chosen = [random.pick(commands), ...commands.filter(() => random.next() < share)];
  const clockError = random.pick([0, 0, 0, 4 * MIN]);
  const saves = [];
  for (
    let time = Math.round(pickTime(random) / 2);
    time < END;
    time += random.pick([30, 60, 60, 60, 61, 61, 90, 290, 7 * MIN])
  ) {
    const logLine = random.next() < 0.05 ? conflictLine(time, 'configmaps', 'settings') : '';
    saves.push(dateLine(time + clockError) + logLine + [...new Set(chosen)].map((print) => print(time)).join(''));
  }
  return saves;
}

/** Each changes the cluster in one way. */
function listEdits(random, cluster) {
  const commands = generateCluster(random);
  const saves = generateSaves(random, commands);
  const deleted = pod('openshift-dns/dns-1');
  deleted.metadata.deletionTimestamp = stamp(pickTime(random));
  const later = [
    () => cluster.add({ 'longer.txt': saves.join('') }),
    () => cluster.add({ 'copy.txt': `\n${saves.slice(0, 20).join('')}` }),
    () =>
      cluster.add(
        Object.fromEntries(generateSaves(random, commands).map((text, index) => [`saves/${index}.txt`, text])),
      ),
    () => cluster.add({ 'other-cluster.txt': generateSaves(random, generateCluster(random)).join('') }),
    () => cluster.add({ 'undated.txt': random.pick(commands)(pickTime(random)) }),
    () =>
      cluster.add({
        'events.json': lines(changeEvent(pickTime(random), 'dns', 'Degraded', 'True'), {
          type: 'DELETED',
          object: deleted,
        }),
      }),
  ];
  return [
    () => cluster.add({ 'loop.txt': saves.slice(0, 20).join('') }),
    ...every(0, random.between(1, 4)).map(() => random.pick(later)),
  ];
}

async function listEveryFact(store, cluster, afterBatch, lastBatch) {
  const select = `SELECT id, batch AS "storedIn", live, path, line, body FROM facts
    WHERE cluster = ? AND batch > ? AND batch <= ? ORDER BY 1, 2`;
  const rows = await store.db.query(select, [cluster, afterBatch, lastBatch]);
  return rows.map(({ body, ...columns }) => Object.assign(JSON.parse(body), columns));
}

async function listAnswers(store, queries) {
  const evaluator = new Evaluator(store);
  const answers = [];
  for (const query of queries) {
    const windowReport = await evaluator.evaluate('test', query);
    const subjects = [...windowReport.model.subjects.values()].map(({ conditions, details, line }) => ({
      conditions,
      details,
      line,
    }));
    answers.push({ query, ...buildOverview(windowReport), subjects, messages: [...listWindowMessages(windowReport)] });
  }
  return answers;
}

async function expectSameAnswers(random, { store }) {
  const { revision } = await store.findCluster('test');
  const windows = every(0, 8).map(() => {
    const from = pickTime(random);
    return {
      from: at(from),
      to: at(from + random.pick([10, 2 * MIN, 30 * MIN])),
      revision: random.pick([undefined, ...every(1, revision, 1)]),
    };
  });
  const folded = await listAnswers(store, [{}, ...windows]);
  const spy = vi
    .spyOn(Store.prototype, 'listFacts')
    .mockImplementation((...batches) => listEveryFact(store, ...batches));
  const whole = await listAnswers(store, [{}, ...windows]).finally(() => spy.mockRestore());
  for (const [index, answer] of folded.entries()) expect(answer).toEqual(whole[index]);
}

it.each(every(1, 12, 1))(
  'gives the answers that all saves give, for any window and revision (seed %i)',
  async (seed) => {
    const [random, cluster] = [new Random(seed), await openCluster()];
    for (const edit of listEdits(random, cluster)) await edit();
    await expectSameAnswers(random, cluster);
    await cluster.remove(1);
    await expectSameAnswers(random, cluster);
  },
);

it.each([0, 1, 2, 3, 4, 5])('holds as many facts for 200 unchanged saves as for 20 (command %i)', async (index) => {
  const unchanging = { between: () => 0 };
  const print = generateCluster(unchanging, DAY_S)[index];
  const countFacts = async (saves) => {
    const cluster = await openCluster();
    await cluster.add(
      every(MIN, saves)
        .map((time) => dateLine(time) + print(time))
        .join(''),
    );
    const { facts, model } = (await cluster.evaluate()).analysis;
    return [facts.filter(({ kind }) => kind !== 'clock').length, [...model.snapshots.values()].flat().length];
  };
  expect(await countFacts(200)).toEqual(await countFacts(20));
});
