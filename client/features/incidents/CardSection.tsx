import type { PropsWithChildren, ReactNode } from 'react';
import classes from './incidents.module.css';

/** One part of an incident's card, under a small heading. */
export const CardSection = ({ title, tools, children }: PropsWithChildren<{ title: string; tools?: ReactNode }>) => (
  <div className={classes.section}>
    <div className={classes.sectionHeading}>
      <h3>{title}</h3>
      {tools}
    </div>
    {children}
  </div>
);
