import type { PropsWithChildren, ReactNode } from 'react';
import classes from './findings.module.css';

/** Puts the incidents, findings and further panels to the left of the charts, or above them in a narrow window. */
export const FindingsLayout = ({ sidePanels, children }: PropsWithChildren<{ sidePanels: ReactNode }>) => (
  <div className={classes.columns}>
    <div className={classes.stack}>{sidePanels}</div>
    <div className={classes.stack}>{children}</div>
  </div>
);
