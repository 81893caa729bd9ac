// A small line of how often a finding occurred, oldest runs first. It is a file of its own so that it can load late.
import { Line, LineChart, YAxis } from 'recharts';

const MARGIN = { top: 3, bottom: 3, left: 2, right: 2 };
const LINE = { dot: { r: 1.5 }, activeDot: false, stroke: 'var(--link)', strokeWidth: 2 };

export type TrendChartProps = { proportions: (number | null)[]; width: number; height: number };

export function TrendChart({ proportions, ...size }: TrendChartProps) {
  const points = proportions.map((proportion) => ({ proportion }));
  return (
    <LineChart {...size} data={points} margin={MARGIN} accessibilityLayer={false}>
      <YAxis hide domain={[0, 'dataMax']} />
      <Line dataKey="proportion" isAnimationActive={false} {...LINE} />
    </LineChart>
  );
}
