import type { ComponentProps, PointerEvent, ReactNode } from 'react';
import { useTimeline, type RenderTooltip } from './timeline-context';
import classes from './timeline.module.css';

type Props = ComponentProps<'div'> & {
  /** Usually a `RowName` or a `FoldButton`. */
  name: ReactNode;
  /** Stands just left of the plot, and names its lanes or its scale. */
  lanes?: ReactNode;
  /** Stands at the right, and gives the latest state or the totals. */
  side?: ReactNode;
  /** A colour that marks the row as part of the open incident or of the selected finding. */
  markColour?: string;
  renderTooltip?: RenderTooltip;
};

/** One row of a timeline. Its children are the plot, which is `useTimeline().width` pixels wide. */
export function TimelineRow({ name, lanes, side, markColour, renderTooltip, children, ...rest }: Props) {
  const { handlePointer } = useTimeline();
  const handle = (event: PointerEvent): void => handlePointer.current?.(event, renderTooltip);
  const style = markColour ? ({ '--mark': markColour } as object) : undefined;
  return (
    <div className={classes.row} data-marked={Boolean(markColour)} style={style} {...rest}>
      <div className={classes.name}>{name}</div>
      {lanes && <div className={classes.lanes}>{lanes}</div>}
      <div
        className={classes.plot}
        data-plot
        onPointerMove={handle}
        onPointerLeave={handle}
        onPointerDown={handle}
        onPointerUp={handle}
        onPointerCancel={handle}
      >
        {children}
      </div>
      <div className={classes.side}>{side}</div>
    </div>
  );
}
