// The legend of a chart in which a worse state is a taller mark, so that colour is never the only signal.
import type { PropsWithChildren } from 'react';
import classes from './height-legend.module.css';

export interface StateMark {
  name: string;
  /** A CSS background. */
  fill: string;
  height: number;
}

/** The marks that the home and fleet pages share. */
export const STATE_MARKS = {
  fine: { name: 'Fine', fill: 'var(--fine)', height: 2 },
  known: { name: 'Known issue', fill: 'var(--writes)', height: 8 },
  warning: { name: 'Warning', fill: 'var(--degraded-edge)', height: 12 },
  critical: { name: 'Critical', fill: 'var(--unavailable-fill)', height: 18 },
};

export const HeightLegend = ({ marks, children }: PropsWithChildren<{ marks: readonly StateMark[] }>) => (
  <div className={classes.legend}>
    <span>Taller is worse:</span>
    {marks.map(({ name, fill, height }) => (
      <span key={name}>
        <span className={classes.mark} style={{ background: fill, height }} />
        {name}
      </span>
    ))}
    {children}
  </div>
);
