import type { ChartRow } from '../../../shared/charts/chart-rows';
import { useTimeline } from '../timeline/timeline-context';
import classes from './lanes.module.css';

const Key = ({ className, path, label }: { className?: string; path: string; label: string }) => (
  <span className={classes.key}>
    <svg className={classes.lane} width={16} height={11} aria-hidden>
      <path className={className} d={path} />
    </svg>
    {label}
  </span>
);

/** Explains the marks of these rows that have no label of their own. */
export function LaneLegend({ rows }: { rows: ChartRow[] }) {
  const { axis } = useTimeline();
  if (!axis) return null;
  const lanes = rows.flatMap((row) => row.lanes);
  return (
    <>
      {lanes.some(({ bars }) =>
        bars.some(({ startUnknown, from }) => startUnknown && from > axis.from && from <= axis.to),
      ) && <Key className={classes.ticks} path="M15.5 .5H8l-6 5l6 5h7.5" label="Began earlier" />}
      {lanes.some(({ ticks }) => ticks?.length) && (
        <Key className={classes.ticks} path="M12.5 1v9" label="A condition changed" />
      )}
      <Key className={classes.seen} path="M0 5.5h16" label="Fine" />
      <Key className={classes.unseen} path="M0 5.5h16" label="Not in the data" />
    </>
  );
}
