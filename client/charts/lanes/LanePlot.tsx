import type { Lane } from '../../../shared/charts/chart-rows';
import { layOutLane } from '../../../shared/charts/lane-layout';
import { TONE_TEXTS } from '../../../shared/charts/palette';
import { useTimeline } from '../timeline/timeline-context';
import classes from './lanes.module.css';

/** From the middle of a lane down to the baseline of its labels, in pixels. */
const BASELINE_OFFSET = 4;

/** One lane of a row: its line, its bars and their labels. */
export function LanePlot({ lane }: { lane: Lane }) {
  const { axis, width } = useTimeline();
  const { height, lines, shapes, labels } = layOutLane(lane, axis, width);
  return (
    <svg className={classes.lane} width={width} height={height} data-lane={lane.name ?? ''}>
      {/* Without an axis there is no tooltip. */}
      {!axis && lane.undated[0]?.message && <title>{lane.undated[0].message}</title>}
      {lines.unseen && <path className={classes.unseen} data-unseen d={lines.unseen} />}
      {lines.seen && <path className={classes.seen} data-seen d={lines.seen} />}
      {lines.ticks && <path className={classes.ticks} d={lines.ticks} />}
      {shapes.map(({ tone, path, isUndated }, index) => (
        <path
          key={index}
          data-tone={tone}
          data-undated={isUndated}
          d={path}
          fill={`var(--${tone}-fill)`}
          stroke={isUndated ? 'var(--text)' : `var(--${tone}-edge)`}
          strokeDasharray={isUndated && '3 2'}
        />
      ))}
      {labels.map(({ x, text, tone = 'neutral', isOnBar }, index) => (
        <text
          key={index}
          x={x}
          y={height / 2 + BASELINE_OFFSET}
          fill={isOnBar ? `var(--${tone}-label)` : `var(--${TONE_TEXTS[tone]})`}
        >
          {text}
        </text>
      ))}
    </svg>
  );
}
