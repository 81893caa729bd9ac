// Tests that an item that an earlier save had is read exactly as if it were the first.
import { expect, it } from 'vitest';
import { MIN, OLM_NAMESPACE, changeEvent, csv, every, operator, release } from '../support/fixtures';
import { dateLine, jsonList, yamlList } from '../support/saves';
import { node, pod } from '../support/subjects';
import { read } from './support';

const withBadCondition = { ...operator('broken'), status: { conditions: [{ type: 'Available', status: 'Maybe' }] } };

const listItems = (time) => [
  operator('dns', time === 4 * MIN ? { Degraded: ['True', time] } : {}),
  withBadCondition,
  release(),
  node('w1'),
  pod('openshift-dns/dns-1'),
  csv('shop.v1', [[0, 'Succeeded', 'InstallSucceeded', OLM_NAMESPACE]]),
  { type: 'DELETED', object: pod('openshift-dns/dns-2') },
  { ...changeEvent(0, 'dns', 'Degraded', 'True'), message: 'Back-off', type: 'Normal' },
];

const countLines = (text) => text.split('\n').length - 1;

it.each([
  ['JSON', jsonList],
  ['YAML', (items) => `${yamlList(items)}---\n`],
])('gives the same facts, counts and problems for saves in %s together as for each alone', async (_format, print) => {
  const saves = every(MIN, 7).map((time) => dateLine(time) + print(listItems(time)));
  const alone = await Promise.all(
    saves.map((save, index) => read('\n'.repeat(countLines(saves.slice(0, index).join(''))) + save)),
  );
  const together = await read(saves.join(''));
  // A fact's ID is a hash of its JSON, so the order of its properties counts too.
  expect(together.facts.map((fact) => JSON.stringify(fact))).toEqual(
    alone.flatMap(({ facts }) => facts.map((fact) => JSON.stringify(fact))),
  );
  expect(together.problems).toEqual(alone.flatMap(({ problems }) => problems));
  expect(together.inputs[0].records).toBe(alone[0].inputs[0].records * saves.length);
});

it('takes the cluster ID from the last save, also if an earlier save had its text', async () => {
  const saves = ['first', 'first', 'first', 'second', 'first'].map(
    (clusterID, index) => dateLine(index * MIN) + jsonList([{ ...release(), spec: { clusterID } }]),
  );
  expect((await read(saves.join(''))).labels).toEqual([{ path: 'input', labels: { 'cluster-id': 'first' } }]);
});
