import { UnstyledButton } from '@mantine/core';

/** A button that looks like a link. */
export const LinkButton = UnstyledButton.withProps({ c: 'var(--link)', fz: 'inherit' });
