import { range } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { Random } from '../../server/demo/simulation';
import { measureDailyRate } from '../../server/queries/fleet/daily-rate';
import { layOutDailyRate } from '../../shared/charts/daily-rate-layout';
import { describeSinceLastSeen } from '../../shared/format/rate-text';
import { DAY, toRfc3339 } from '../../shared/lib/time';
import { T0 } from '../support/stories';

/** Each text is a day from 4 March on, with a letter for each run: y showed it, n did not, - could not have. */
function measure(days: string[]) {
  const runs = days.flatMap((letters, index) =>
    letters.split('').map((letter) => ({ letter, range: { to: toRfc3339(T0 + index * DAY) } })),
  );
  const select = (wanted) => new Set(runs.filter(({ letter }) => letter === wanted));
  return measureDailyRate(runs, { showed: select('y'), couldShow: select('n') });
}

const repeat = (count, letters) => range(count).map(() => letters);
const listShifts = ({ shifts }) => shifts.map(({ direction, day }) => `${direction} ${day}`);
const CLEAN = 'n'.repeat(10);
const FAULTY = 'ynnnynnnny';

describe('the days on which a rate changed', () => {
  it('are its rise and its end', () => {
    const rate = measure([...repeat(10, CLEAN), ...repeat(8, FAULTY), ...repeat(9, CLEAN)]);
    expect(listShifts(rate)).toEqual(['rose 2025-03-14', 'stopped 2025-03-22']);
    expect(rate.shifts[0]).toMatchObject({ before: { hits: 0, runs: 100 }, after: { hits: 24, runs: 80 } });
    expect(rate.sinceLastSeen).toMatchObject({ cleanRuns: 90, stopped: true });
  });

  it('include its return, and a fall that is no end', () => {
    const rate = measure([...repeat(8, FAULTY), ...repeat(9, CLEAN), ...repeat(8, FAULTY)]);
    expect(listShifts(rate)).toEqual(['stopped 2025-03-12', 'rose 2025-03-21']);
    expect(rate.sinceLastSeen.stopped).toBe(false);
    expect(listShifts(measure([...repeat(8, 'yyyyyyyynn'), ...repeat(8, 'nnnnnnnnny')]))).toEqual(['fell 2025-03-12']);
  });

  it('leave out a rise that would be significant only if its day had been named beforehand', () => {
    // 6 of 100 against 0 of 100 gives p = 0.014, and 19 days are tried in two directions.
    const rate = measure([
      ...repeat(10, CLEAN),
      ...range(10).map((day) => (day % 3 === 1 || day === 8 ? CLEAN : 'nnnnnnnnny')),
    ]);
    expect(rate.shifts).toEqual([]);
  });

  it.each([
    [30, 0.1],
    [30, 0.5],
    [120, 0.2],
  ])('are found in at most 1 of 20 series of %i days at a constant rate of %f', (dayCount, share) => {
    const random = new Random(dayCount);
    const drawDay = () => range(12).map(() => (random.next() < share ? 'y' : 'n'));
    const rates = range(200).map(() => measure(range(dayCount).map(() => drawDay().join(''))));
    expect(rates.filter(({ shifts }) => shifts.length > 0).length).toBeLessThanOrEqual(10);
  });
});

describe('whether it has stopped', () => {
  it('takes as many clean runs as make chance unlikely', () => {
    // After the first, 2 of 2 runs showed it. The chance that both come before k clean ones is 2 / ((k + 1)(k + 2)).
    expect(measure(['yyy', 'nnnn']).sinceLastSeen).toEqual({ cleanRuns: 4, neededRuns: 5, stopped: false });
    const stopped = measure(['yyy', 'nnnnn']);
    expect(stopped.shifts).toMatchObject([{ direction: 'stopped', day: '2025-03-05', p: expect.closeTo(2 / 42, 10) }]);
  });

  it('is not shown by runs that could not have shown it, or by those of the same day', () => {
    expect(measure(['yyy', 'n--------']).sinceLastSeen).toMatchObject({ cleanRuns: 1, stopped: false });
    expect(describeSinceLastSeen(measure(['yyynnnnnnnn']))).toContain('too early');
  });

  it('is not shown by other jobs than those that showed it', () => {
    const listRuns = (job, days) =>
      days.flatMap((day) => range(5).map(() => ({ labels: { job }, range: { to: toRfc3339(T0 + day * DAY) } })));
    const [faulty, others] = [listRuns('metal', [0, 1]), listRuns('aws', [2, 3, 4])];
    const measureWith = (later) =>
      measureDailyRate([...faulty, ...later], { showed: new Set(faulty), couldShow: new Set(later) });
    expect(measureWith(others).shifts).toEqual([]);
    expect(describeSinceLastSeen(measureWith(others))).toBe(
      'No later run of the jobs that showed it could have shown it.',
    );
    expect(listShifts(measureWith([...others, ...listRuns('metal', [5])]))).toEqual(['stopped 2025-03-06']);
  });

  it('cannot be told of something that was seen once', () => {
    expect(measure(['y', ...repeat(30, CLEAN)]).sinceLastSeen).toEqual({
      cleanRuns: 300,
      neededRuns: null,
      stopped: false,
    });
  });
});

it('draws a day without a run that could show it as a gap, and not as zero', () => {
  const rate = measure(['yn', 'nn', '--', '', 'yy']);
  expect(rate.days.map(({ day }) => day)).toEqual(['2025-03-04', '2025-03-05', '2025-03-08']);
  const { path } = layOutDailyRate(rate, null, { left: 0, right: 500, top: 0, bottom: 100 });
  expect(path).toBe('M50.0 50.0h0L150.0 100.0M450.0 0.0h0');
});
