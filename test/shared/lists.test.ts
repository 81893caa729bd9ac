import { median as sortedMedian } from 'es-toolkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { concatenate, lowerMedian, median } from '../../shared/lib/lists';

it('finds the medians that sorting does', () => {
  const property = fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 40 }), (numbers) => {
    expect(median(numbers)).toBe(sortedMedian(numbers));
    expect(lowerMedian(numbers)).toBe(numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) / 2)] ?? NaN);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('concatenates more lists than a call can have arguments', () => {
  const lists = Array.from({ length: 200_000 }, (_, index) => [index]);
  expect(concatenate(lists)).toEqual(lists.flat());
});
