import type { PropsWithChildren, ReactNode } from 'react';
import classes from './timeline.module.css';

/** `legend` holds the key and any controls. `sideHeading` stands above the notes at the right of the rows. */
type Props = PropsWithChildren<{ title: string; hint?: ReactNode; legend?: ReactNode; sideHeading?: ReactNode }>;

/** A group of a timeline's rows under a heading. */
export const TimelineSection = ({ title, hint, legend, sideHeading, children }: Props) => (
  <section aria-label={title}>
    <header className={classes.sectionHeader}>
      <div>
        <h2>{title}</h2>
        <span>{hint}</span>
        <div className={classes.legend}>{legend}</div>
      </div>
      <div className={classes.sideHeading}>{sideHeading}</div>
    </header>
    {children}
  </section>
);

/** Text across a timeline, such as a caveat or the reason why a section has no rows. */
export const TimelineNotice = ({ children }: PropsWithChildren) => <div className={classes.notice}>{children}</div>;
