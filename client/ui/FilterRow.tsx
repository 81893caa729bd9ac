import type { PropsWithChildren } from 'react';
import classes from './filter-field.module.css';

/** Several `FilterField`s side by side. The chips of all of them stand below, each with its field's placeholder. */
export const FilterRow = ({ label, children }: PropsWithChildren<{ label: string }>) => (
  <search className={classes.row} aria-label={label}>
    {children}
  </search>
);
