import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ABSENT, findFieldChanges, hashLeaf, hashName, hashValue } from '../../shared/domain/writes/body-shapes';

const NAMES = ['a', 'b', 'c'];
const sortChanges = (changes) => changes.map((change) => JSON.stringify(change)).toSorted();

it('finds the changes that applying each body to the last state shows', () => {
  const value = fc.constantFrom(undefined, null, '1', '2', '3');
  const body = fc.record({ values: fc.tuple(...NAMES.map(() => value)), partial: fc.boolean() });
  const property = fc.property(fc.array(body, { maxLength: 12 }), (bodies) => {
    const writes = bodies.map(({ values, partial }, line) => {
      const leaves = NAMES.flatMap((name, index) => (values[index] === undefined ? [] : hashLeaf(name, values[index])));
      return { line, code: 200, partial: partial && line > 0, shape: leaves.toSorted().join(' ') };
    });
    const state = NAMES.map(() => ABSENT);
    const expected = writes.flatMap(({ line, partial, shape }) =>
      NAMES.flatMap((name, index) => {
        const written = bodies[line].values[index];
        if (shape === writes[line - 1]?.shape || (partial && written === undefined)) return [];
        const [before, after] = [state[index], hashValue(written ?? null)];
        state[index] = after;
        return line === 0 || before === after ? [] : [[line, hashName(name), before, after]];
      }),
    );
    const found = findFieldChanges(writes).map(({ write, field, before, after }) => [write.line, field, before, after]);
    expect(sortChanges(found.filter(([line]) => line > 0))).toEqual(sortChanges(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
