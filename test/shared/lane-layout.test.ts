import fc from 'fast-check';
import { range } from 'es-toolkit';
import { expect, it } from 'vitest';
import { MIN_BAR_WIDTH, layOutLane } from '../../shared/charts/lane-layout';
import { estimateTextWidth, fitText } from '../../shared/charts/text-width';
import { moveAxis } from '../../shared/charts/time-axis';
import { HOUR, MILLISECOND, MINUTE, SECOND, subtractSpans } from '../../shared/lib/time';

const WIDTH = 600;
const LETTER_WIDTH = 6.6;
const AXIS = { from: HOUR, to: 2 * HOUR };

const bar = (from, to, fields = {}) => ({
  from: HOUR + from,
  to: HOUR + to,
  tone: 'unavailable',
  label: 'RouteDown',
  state: '',
  heading: '',
  hasDuration: true,
  ...fields,
});
const layOut = (bars, fields = {}, axis = AXIS) =>
  layOutLane({ seen: [AXIS], bars, undated: [], ...fields }, axis, WIDTH, LETTER_WIDTH);
const listLabels = ({ labels }) => labels.map(({ text, isOnBar }) => `${isOnBar ? 'on' : 'beside'}: ${text}`);

it('writes the reason on a long outage, and the length beside a short one', () => {
  expect(listLabels(layOut([bar(0, 20 * MINUTE), bar(30 * MINUTE, 30 * MINUTE + 200 * MILLISECOND)]))).toEqual([
    'on: RouteDown',
    'beside: 200 ms · RouteDown',
  ]);
});

it('keeps the label in view when the zoom cuts off the start of its bar', () => {
  const { labels } = layOut([bar(0, HOUR)], {}, { from: HOUR + 50 * MINUTE, to: HOUR + 51 * MINUTE });
  expect(labels).toEqual([expect.objectContaining({ text: 'RouteDown', x: 6 })]);
});

it('joins outages that overlap on the screen, so that their number does not grow the drawing', () => {
  const layout = layOut(
    range(10_000).map((index) => bar(index * 300 * MILLISECOND, index * 300 * MILLISECOND + MILLISECOND)),
  );
  expect(layout.shapes.map(({ path }) => path.match(/M/g).length)).toEqual([1]);
  expect(listLabels(layOut([bar(MINUTE, MINUTE + SECOND), bar(MINUTE + 2 * SECOND, MINUTE + 3 * SECOND)]))).toEqual([
    'beside: 2 times · RouteDown',
  ]);
});

it('draws the worse state last, and gives no label to one that it covers', () => {
  const layout = layOut([bar(0, 20 * MINUTE), bar(MINUTE, 20 * MINUTE, { tone: 'degraded', label: 'Hidden' })]);
  expect(layout.shapes.map(({ tone }) => tone)).toEqual(['degraded', 'unavailable']);
  expect(listLabels(layout)).toEqual(['on: RouteDown']);
});

it('dots the time that nobody saw, and shows what was seen for only a moment', () => {
  const { lines } = layOut([], {
    seen: [
      { from: HOUR, to: HOUR + 6 * MINUTE },
      { from: 2 * HOUR, to: 2 * HOUR },
    ],
  });
  expect(lines).toEqual({
    seen: `M0 6.5H60M${WIDTH - MIN_BAR_WIDTH} 6.5H600`,
    unseen: `M60 6.5H${WIDTH - MIN_BAR_WIDTH}`,
    ticks: '',
  });
});

it('never lets two labels overlap, or one leave the lane', () => {
  const bars = fc.array(
    fc
      .tuple(
        fc.nat(HOUR),
        fc.nat(10 * MINUTE),
        fc.constantFrom('unavailable', 'degraded', 'progressing'),
        fc.string({ minLength: 1, maxLength: 40 }),
      )
      .map(([from, length, tone, label]) => bar(from, from + length, { tone, label })),
    { maxLength: 12 },
  );
  const property = fc.property(bars, (own) => {
    const places = layOut(own)
      .labels.toSorted((a, b) => a.x - b.x)
      .flatMap(({ x, text }) => [x, x + estimateTextWidth(text, LETTER_WIDTH)]);
    const edges = [0, ...places, WIDTH];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 15 });
});

it('cuts a text only where it does not fit, and never within a character', () => {
  expect([fitText('nnnn', 40, 10), fitText('nnnnn', 40, 10)]).toEqual(['nnnn', 'nn…']);
  expect(fitText('n😀😀😀', 40, 10).isWellFormed()).toBe(true);
});

it.each([
  [{ shift: -0.5 }, [100, 120]],
  [{ shift: 0.5 }, [115, 135]],
  [{ scale: 0.5 }, [110, 120]],
  [{ scale: 100 }, [100, 200]],
])('moves the axis by %j without leaving the data', (move, [from, to]) => {
  const inSeconds = (start, end) => ({ from: start * SECOND, to: end * SECOND });
  expect(moveAxis(inSeconds(105, 125), inSeconds(100, 200), move)).toEqual(inSeconds(from, to));
});

it('keeps the two ends of a span whose whole middle is removed', () => {
  expect(subtractSpans([{ from: 1, to: 9 }], [{ from: 1, to: 9 }])).toEqual([
    { from: 1, to: 1 },
    { from: 9, to: 9 },
  ]);
  expect(subtractSpans([{ from: 1, to: 9 }], [{ from: 0, to: 4 }])).toEqual([{ from: 4, to: 9 }]);
});
