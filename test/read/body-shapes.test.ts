// Shapes are stored, and a fight may have rounds in the data of an earlier release. So a body's shape must not change.
import { expect, it } from 'vitest';
import { Random } from '../../server/demo/simulation';
import { hashAuditedBody, hashSavedObject } from '../../server/read/kube/object-body';
import { ReadContext } from '../../server/read/read-context';
import { hash } from '../../shared/lib/hash';

const APP = 'deployments.apps/shop/web';
const OBJECTS = [APP, 'deployments.apps/shop/cart', 'pods/shop/web-1'];
const LONG = 'x'.repeat(300);
const KEYS = [
  ...'a b a.b 0 spec status env name type password metadata annotations labels replicas $patch é'.split(' '),
  '',
  'a[web]',
  '$setElementOrder/env',
  'kubectl.kubernetes.io/last-applied-configuration',
  `${LONG}1`,
  `${LONG}2`,
];
const SCALARS = [
  null,
  true,
  1,
  '1',
  0.5,
  '',
  'web',
  'proxy',
  'delete',
  '\ud83d',
  'a PRIVATE KEY',
  `${LONG}1`,
  `${LONG}2`,
];

const repeat = (random, max, create) => Array.from({ length: random.between(0, max + 1) }, create);

function createObject(random, depth) {
  return Object.fromEntries(repeat(random, 4, () => [random.pick(KEYS), createValue(random, depth + 1)]));
}

function createValue(random, depth) {
  const kind = depth > 10 ? 0 : random.between(0, 10);
  if (kind < 6) return random.pick(SCALARS);
  if (kind < 8) return createObject(random, depth);
  if (kind === 8) return repeat(random, 2, () => createValue(random, depth + 1));
  return repeat(random, 2, () => ({ name: random.pick(SCALARS), ...createObject(random, depth + 1) }));
}

function createJsonPatch(random) {
  const pointer = () => repeat(random, 3, () => `/${random.pick([...KEYS, '-'])}`).join('');
  return repeat(random, 4, () => ({
    op: random.pick(['add', 'replace', 'remove', 'move', 'copy', 'test']),
    path: pointer(),
    from: pointer(),
    value: createValue(random, 3),
  }));
}

const READERS = {
  saved: (random, object, context) => hashSavedObject(object, createObject(random, 0), context),
  audited(random, object, context) {
    const write = { object, subresource: random.pick(['', '', 'status', 'scale']), partial: random.next() < 0.3 };
    return hashAuditedBody(createObject(random, 0), write, context);
  },
  patched: (random, object, context) =>
    hashAuditedBody(createJsonPatch(random), { object, subresource: '', partial: true }, context),
};

/** `texts` collects each different text of each object. */
function createRecorder() {
  const texts = new Set();
  const fields = ({ object }, sent) => {
    for (const { leaf, name, value } of sent) texts.add(JSON.stringify([object, leaf, name, value]));
  };
  return { texts, context: new ReadContext('input', { write() {}, fact() {}, fields }) };
}

// The checksums are those that the code of the last release gives.
it.each([
  ['saved', 4919089475155556, 7188337478080194],
  ['audited', 8684844362717903, 2509426662484798],
  ['patched', 907241172280745, 8173426204520033],
])(
  'gives random %s bodies the shapes and texts that earlier releases stored',
  (kind, shapesChecksum, textsChecksum) => {
    const [random, { texts, context }] = [new Random(1), createRecorder()];
    const shapes = Array.from({ length: 2000 }, () => READERS[kind](random, random.pick(OBJECTS), context));
    expect([hash(shapes.join('\n')), hash(Array.from(texts, String).toSorted().join('\n'))]).toEqual([
      shapesChecksum,
      textsChecksum,
    ]);
  },
);

it('gives the same shapes and texts after it has had to forget earlier fields', () => {
  const read = (context) => hashSavedObject(APP, { spec: { size: 1, ports: [{ name: 'web', port: 80 }] } }, context);
  const [fresh, busy] = [createRecorder(), createRecorder()];
  const shape = read(fresh.context);
  const data = Object.fromEntries(Array.from({ length: 20 }, (_, key) => [key, String(key).padEnd(2 ** 20)]));
  const largeShapes = ['a', 'b'].map((name) => hashSavedObject(`configmaps/shop/${name}`, { data }, busy.context));
  expect(largeShapes[0].split(' ')).toHaveLength(20);
  expect(largeShapes[1]).toBe(largeShapes[0]);
  expect(busy.texts.size).toBe(40);
  busy.texts.clear();
  expect(read(busy.context)).toBe(shape);
  expect(busy.texts).toEqual(fresh.texts);
});
