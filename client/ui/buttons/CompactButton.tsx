import { Button } from '@mantine/core';

/** A button that is no taller than a line of text. */
export const CompactButton = Button.withProps({ size: 'compact-xs' });
