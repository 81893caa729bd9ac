import type { PropsWithChildren, ReactNode } from 'react';
import classes from './findings.module.css';

type Props = PropsWithChildren<{ sidePanels: ReactNode; lastPanels?: ReactNode }>;

/** Puts the panels to the left of the charts. In a narrow window `sidePanels` stand above them, and `lastPanels` below. */
export const FindingsLayout = ({ sidePanels, lastPanels, children }: Props) => (
  <div className={classes.columns}>
    <div className={classes.side}>
      {sidePanels}
      {lastPanels && <div className={classes.last}>{lastPanels}</div>}
    </div>
    <div className={classes.stack}>{children}</div>
  </div>
);
