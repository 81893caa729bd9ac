import classes from './layout/layout.module.css';

/** Marks the object at which an incident starts. */
export const StartTag = () => <span className={classes.startTag}>Start</span>;
