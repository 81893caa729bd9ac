import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseTime, toRfc3339 } from '../../shared/lib/time';

const instants = fc.integer({ min: 1e12, max: 4e15 });

it('reads back every instant that it prints', () => {
  fc.assert(
    fc.property(instants, (at) => parseTime(toRfc3339(at)) === at),
    { seed: 1 },
  );
});

it.each([
  '2025-03-04T10:00:00.5+02:00',
  '2025-03-04 23:59:59.25 -0730',
  '2024-02-29t00:00:00.123000999z',
  '2025-03-04T10:00:00-00:30',
])('reads %s as Date does', (text) => {
  expect(parseTime(text)).toBe(Date.parse(text) * 1000);
});

it.each(['2025-02-30T10:00:00Z', '2025-03-04T24:00:00Z', '0001-01-01T00:00:00Z', '2025-03-04T10:00:00', '', 5])(
  'refuses %j',
  (text) => expect(parseTime(text)).toBeNull(),
);
