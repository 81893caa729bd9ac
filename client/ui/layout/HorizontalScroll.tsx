import { Box } from '@mantine/core';
import type { ComponentProps } from 'react';

/** A box whose content scrolls sideways. It can take the focus, so that the keyboard can scroll it. */
export const HorizontalScroll = (props: ComponentProps<'div'>) => (
  <Box tabIndex={0} style={{ overflowX: 'auto' }} {...props} />
);
