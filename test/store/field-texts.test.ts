// A reader spools a field's text once, and each object and capture that has the field must still get the right one.
import { afterAll, expect, it } from 'vitest';
import { readAuditEvent } from '../../server/read/audit/audit-event';
import { ReadContext } from '../../server/read/read-context';
import { removeCapture } from '../../server/store/captures/capture-edits';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { Spool } from '../../server/store/spool';
import { hashLeaf } from '../../shared/domain/writes/body-shapes';
import { folder } from '../support/product';

const store = await EmbeddedStore.open(folder());
afterAll(() => store.close());

let eventCount = 0;
/** Each write is the path of its log, the resource and name of its object, and its body's `spec`. */
function spoolWrites(writes) {
  const spool = new Spool(folder());
  for (const [path, resource, name, spec] of writes) {
    eventCount += 1;
    const event = {
      auditID: String(eventCount),
      verb: 'update',
      user: { username: 'ann' },
      requestURI: `/api/v1/namespaces/shop/${resource}/${name}`,
      objectRef: { resource, namespace: 'shop', name },
      requestObject: { spec },
      stageTimestamp: new Date(Date.UTC(2025, 2, 4) + eventCount * 1000).toISOString(),
    };
    readAuditEvent(event, eventCount, new ReadContext(path, spool));
  }
  return spool.close();
}

function commit(cluster, spools, paths = ['log']) {
  const captures = paths.map((path) => ({ name: path, paths: [path], inputs: [], foundLabels: {} }));
  return store.commitImport(cluster, [{ clusterId: null, captures }], { spools, labels: {} });
}

async function listValues(cluster, resource, name) {
  const texts = await store.listFieldTexts(cluster, [`${resource}/shop/${name}`]);
  return texts.map(({ value }) => value).toSorted((a, b) => a.localeCompare(b));
}

function findValuesWithOneHash() {
  const byLeaf = new Map();
  for (let count = 0; ; count++) {
    const value = `value-${count}`;
    const leaf = hashLeaf('spec.mode', value);
    if (byLeaf.has(leaf)) return [byLeaf.get(leaf), value];
    byLeaf.set(leaf, value);
  }
}

it.each([1, 2])('keeps apart two values with one hash, in %i spools', async (spoolCount) => {
  const [cluster, values] = [`collision-${spoolCount}`, findValuesWithOneHash()];
  const writes = values.map((mode, index) => ['log', 'services', `s${index}`, { mode }]);
  await commit(cluster, spoolCount === 1 ? [spoolWrites(writes)] : writes.map((write) => spoolWrites([write])));
  expect(await listValues(cluster, 'services', 's0')).toEqual([values[0]]);
  expect(await listValues(cluster, 'services', 's1')).toEqual([values[1]]);
});

it("hides a pod's environment, though another object showed the same field before", async () => {
  const writes = ['services', 'pods'].map((resource) => ['log', resource, 'a', { env: { MODE: 'slow' } }]);
  await commit('environment', [spoolWrites(writes)]);
  expect(await listValues('environment', 'services', 'a')).toEqual(['slow']);
  expect(await listValues('environment', 'pods', 'a')).toEqual([expect.stringMatching(/^\(hidden /)]);
});

it('keeps the texts of one capture when another that the same reader read first is removed', async () => {
  const spool = spoolWrites([
    ['first', 'services', 'a', { mode: 'shared', size: 'only first' }],
    ['second', 'services', 'a', { mode: 'shared' }],
    ['second', 'services', 'b', { mode: 'shared' }],
  ]);
  await commit('removal', [spool], ['first', 'second']);
  expect(await listValues('removal', 'services', 'a')).toEqual(['only first', 'shared']);
  const { captures } = await store.findCluster('removal');
  await removeCapture(store, 'removal', String(captures.find(({ name }) => name === 'first').id));
  for (const name of ['a', 'b']) expect(await listValues('removal', 'services', name)).toEqual(['shared']);
});
