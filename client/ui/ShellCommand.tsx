import { Code } from '@mantine/core';

const STYLE = { display: 'block', padding: '5px 8px', overflowWrap: 'anywhere', userSelect: 'all' } as const;

/** A command for the user to run. One click selects all of it. */
export const ShellCommand = Code.withProps({ color: 'var(--backdrop)', fz: 12, lh: 'inherit', mt: 4, style: STYLE });
