import classes from './layout/layout.module.css';

/** Marks the object of an incident to look at first, which need not be the one that failed first. */
export const StartTag = () => <span className={classes.startTag}>Start here</span>;
