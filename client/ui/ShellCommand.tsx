import { Code } from '@mantine/core';

const STYLE = {
  display: 'block',
  padding: '6px 10px',
  border: '1px solid var(--grid)',
  overflowWrap: 'anywhere',
  userSelect: 'all',
} as const;

/** A command for the user to run. One click selects all of it. */
export const ShellCommand = Code.withProps({ color: 'var(--band)', fz: 12, lh: '18px', mt: 6, style: STYLE });
